// Python and the engine, each on random rows, with models that today's engine trains.
import { afterAll, beforeAll, expect, test } from "vitest";
import { InputError } from "../../engine/core/problem.ts";
import { openModel } from "../../engine/project/prediction/model.ts";
import { makeFolder } from "../support/folders.ts";
import { miniLm } from "../support/models/encoders.ts";
import { editExport, PROJECTS, randomRows, trainAndExport } from "../support/models/exports.ts";
import { sameLines } from "../support/models/vectors.ts";
import { installWheel } from "../support/wheel.ts";

let wheel: Awaited<ReturnType<typeof installWheel>>;
beforeAll(async () => {
  wheel = await installWheel();
}, 120_000);
afterAll(() => wheel.remove());

/** Python has no Node here. It may say that a row needs the command, but it may never give another answer. */
async function expectSameAnswers(folder, rowOf, count = 500) {
  const draw = randomRows("new rows");
  const rows = Array.from({ length: count }, () => rowOf(draw));
  const outcomes = await wheel.predictBatches(
    folder,
    rows.map((row) => [row]),
  );
  const model = await openModel({ folder }, {}, {});
  const answers = new Set();
  await model.closingAfter(async () => {
    for (const [at, row] of rows.entries()) {
      if (outcomes[at].error === "CommandNotFoundError") continue;
      const expected = await model.predict([row]).then(sameLines, (error) => {
        if (!(error instanceof InputError)) throw error;
        return expect.objectContaining({ error: "InputError" });
      });
      expect(outcomes[at], JSON.stringify(row).slice(0, 600)).toEqual(expected);
      if (Array.isArray(outcomes[at])) answers.add(String(outcomes[at][0].probabilities));
    }
  });
  expect(outcomes.filter(({ error }) => error === "CommandNotFoundError").length).toBeLessThan(0.1 * count);
  expect(answers.size).toBeGreaterThan(0.3 * count);
}

const text = (draw) => ({ body: draw.text() });
const record = (draw) => draw.record();

test.each([
  ["text", text],
  ["table", record],
  ["sparse", (draw) => draw.sparseRecord()],
  ["embedding", text],
  ["unigram", record],
  ["tags", record],
  ["tags-embedding", text],
])("%s", async (name, rowOf) => {
  await expectSameAnswers(await trainAndExport(makeFolder(), PROJECTS[name]()), rowOf);
});

test("folded features, an adjustment and a threshold", async () => {
  const folder = await trainAndExport(makeFolder(), PROJECTS.table());
  // Training folds features only beyond millions of weights.
  editExport(folder, (saved) => {
    Object.assign(saved.learned, { size: 97, weights: saved.learned.weights.slice(0, 3 * (97 + 1)) });
    saved.adjustment = { power: 2.5, offsets: [0.3, -0.2, 0] };
    saved.threshold = { positive: 1, probability: 0.2 };
  });
  await expectSameAnswers(folder, record, 200);
});

test("the default encoder", async () => {
  (await miniLm()).close();
  const files = PROJECTS.text();
  files["lflens.json"].endModel = { model: "embedding" };
  await expectSameAnswers(await trainAndExport(makeFolder(), files), text, 100);
});
