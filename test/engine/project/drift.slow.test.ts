import path from "node:path";
import Papa from "papaparse";
import seedrandom from "seedrandom";
import { describe, expect, test } from "vitest";
import { findDrift, train } from "../../../engine/index.ts";
import { pubTator } from "../../support/data/documents.ts";
import { openProject } from "../../support/engine.ts";
import { toJsonLines, writeFiles } from "../../support/folders.ts";
import { ASKERS, askingProject, startService } from "../../support/lfs/service.ts";

const CONFIG = { corpus: "corpus.jsonl", classes: ["HAM", "SPAM"] };
const RULES = { "lfs/rules.lfr": 'rule buy: SPAM if text contains "buy"\nrule song: HAM if text contains "song"\n' };

/** Gives a function that compares rows, or the text of a file, with the project's corpus. */
async function driftOf(files, { trains = false } = {}) {
  const { root, project } = openProject(files);
  const snapshot = await project.refresh();
  if (trains) await train(snapshot, {}, {});
  return (rows, file = "new.jsonl") => {
    writeFiles(root, { [file]: typeof rows === "string" ? rows : toJsonLines(rows) });
    return findDrift(snapshot, { input: path.join(root, file) }, {});
  };
}

const figure = (figures, kind, name) => figures.find((each) => each.kind === kind && each.name === name);

/** Made-up messages, in which a third of the words are rare. */
function messages(seed, count, { spam = 0.3, prefix = "" } = {}) {
  const random = seedrandom(seed);
  const word = () => prefix + String(Math.floor(1e5 ** random())).replace(/\d/g, (digit) => "abcdefghij"[digit]);
  return Array.from({ length: count }, (_, at) => {
    const isSpam = random() < spam;
    const words = [isSpam ? "buy" : "song", ...Array.from({ length: 4 + 12 * random() }, word)];
    return { id: `${seed}-${at}`, text: words.join(" "), label: isSpam ? "SPAM" : "HAM" };
  });
}

const texts = (files = {}, config = {}) => ({
  "lflens.json": { ...CONFIG, useGold: false, ...config },
  "corpus.jsonl": toJsonLines(messages("corpus", 600)),
  ...RULES,
  ...files,
});

const withCopies = (rows, count) =>
  rows.flatMap((row) =>
    Array.from({ length: count }, (_, at) => ({ id: `${row.id}.${at}`, text: `${row.text} ${at}` })),
  );

describe("texts", () => {
  test("rows drawn as the corpus's were don't drift, though many of their words are new", async () => {
    const drift = await driftOf(texts());
    for (const [seed, count] of [20, 20, 200, 200, 1000].entries()) {
      const { moved, unknownWords, warnings } = await drift(messages(`held ${seed}`, count));
      expect([moved, warnings.length]).toEqual([[], count < 100 ? 1 : 0]);
      expect(Math.min(unknownWords.corpus, unknownWords.input)).toBeGreaterThan(0.2);
    }
    expect((await drift(messages("corpus", 300))).moved).toEqual([]);
  });

  test("near-copies on either side are no drift, but a flood of one row is", async () => {
    const drift = await driftOf(texts());
    const copied = await drift(withCopies(messages("held", 40), 25));
    expect([copied.moved, copied.input]).toEqual([[], { rows: 1000, compared: 1000, distinct: 40 }]);
    expect((await drift(withCopies(messages("held", 1), 1000))).drifted).toBe(true);

    const fromCopies = await driftOf(texts({ "corpus.jsonl": toJsonLines(withCopies(messages("corpus", 300), 4)) }));
    expect((await fromCopies(messages("held", 500))).moved).toEqual([]);
  });

  test("another mix of classes moves the LFs and both models, whatever the order of the rows", async () => {
    const files = texts({ "test.jsonl": toJsonLines(messages("test", 300)) }, { test: "test.jsonl" });
    const drift = await driftOf(files, { trains: true });
    const rows = messages("held", 400, { spam: 0.7 });
    const spam = rows.filter(({ label }) => label === "SPAM");
    const { moved, steady } = await drift(rows);
    for (const [kind, name] of [
      ["lf", "buy"],
      ["class", "SPAM"],
      ["prediction", "SPAM"],
      ["word", "buy"],
    ]) {
      const { corpus, input, rows: shown } = figure(moved, kind, name);
      expect([corpus, input]).toEqual([expect.closeTo(0.3, 1), expect.closeTo(spam.length / 400, 1)]);
      expect(spam.map(({ id }) => id)).toContain(shown[0].id);
    }
    expect(figure(moved, "lf", "song").rows[0].content).toMatch(/^buy/);
    expect(figure(steady, "unknown-words", null)).toBeDefined();
    expect((await drift(rows.toReversed())).steady).toEqual(steady);
    expect((await drift(messages("held", 400))).moved).toEqual([]);
  });

  test("test rows that are unlike the corpus don't make the corpus's own kind drift", async () => {
    const files = texts({ "test.jsonl": toJsonLines(messages("test", 300, { spam: 0.9 })) }, { test: "test.jsonl" });
    const { moved, steady } = await (await driftOf(files, { trains: true }))(messages("held", 400));
    expect([moved, figure(steady, "prediction", "SPAM").test]).toEqual([[], expect.closeTo(0.9, 1)]);
  });

  test("20 rows of another vocabulary drift by their unknown words", async () => {
    const { moved, unknownWords } = await (await driftOf(texts()))(messages("held", 20, { prefix: "z" }));
    expect(figure(moved, "unknown-words", null).input).toBeGreaterThan(0.9);
    expect(unknownWords.commonest).toContain("zb");
  });

  test("of many rows a fair sample is compared, and a sure but small move doesn't count", async () => {
    const drift = await driftOf(texts({ "corpus.jsonl": toJsonLines(messages("corpus", 8000)) }));
    const { moved, steady, input } = await drift([
      ...messages("first", 8000, { spam: 0 }),
      ...messages("last", 4500, { spam: 1 }),
    ]);
    expect([moved, input.rows, input.compared]).toEqual([[], 12_500, 10_000]);
    expect(figure(steady, "lf", "buy")).toMatchObject({ input: expect.closeTo(0.36, 1), p: expect.closeTo(0, 6) });
  });
});

describe("what can't be compared is named, and is no drift", () => {
  const reasons = ({ notCompared }) =>
    Object.fromEntries(notCompared.map(({ kind, name, reason }) => [name ?? kind, reason]));

  test("LFs that need a column, vote columns, the gold model and a missing end model", async () => {
    const full = (rows) => rows.map((row, at) => ({ ...row, stars: at % 5, crowd: row.label }));
    const lfs = `import { lf } from "lflens";
      export const quiet = lf((row) => (row.stars === 4 ? "HAM" : null));
      export const throws = lf((row) => (row.stars.toFixed() === "1" ? "SPAM" : null));`;
    const files = { "corpus.jsonl": toJsonLines(full(messages("corpus", 600))), "lfs/stars.ts": lfs };
    const drift = await driftOf(texts(files, { voteColumns: ["crowd"], useGold: true, endModel: { goldVoter: true } }));

    const bare = await drift(messages("held", 300).map(({ text }) => ({ text })));
    expect(bare.moved).toEqual([]);
    expect(Object.entries(reasons(bare)).sort()).toEqual([
      ["crowd", expect.stringContaining("lacks this column")],
      ["goldModel", expect.stringContaining("has learned from")],
      ["prediction", expect.stringContaining("No end model")],
      ["quiet", expect.stringContaining('lacks: "stars"')],
      ["stars", expect.stringContaining("doesn't read it")],
      ["throws", expect.stringContaining('lacks: "stars"')],
    ]);

    const whole = await drift(Papa.unparse(full(messages("held", 300))), "new.csv");
    expect([whole.moved, figure(whole.steady, "lf", "quiet").input]).toEqual([[], 0.2]);
    expect(figure(whole.steady, "lf", "crowd").input).toBe(1);
  });

  test("an on-demand LF, which is not asked", async () => {
    const service = await startService();
    const drift = await driftOf(askingProject(ASKERS[0], service, 20));
    expect([reasons(await drift([{ text: "buy it" }])).model, service.asked]).toEqual([
      expect.stringContaining("on demand"),
      [],
    ]);
  });
});

describe("tables", () => {
  function table(seed, count, change = (row) => row) {
    const random = seedrandom(seed);
    const pick = (...values) => values[Math.floor(random() * values.length)];
    return Array.from({ length: count }, (_, at) =>
      change(
        { price: Math.round(1e4 * random()) / 100, colour: pick("red", "green", "blue"), size: pick(1, 2, 3) },
        at,
      ),
    );
  }
  const tables = (change) => ({ "lflens.json": CONFIG, "corpus.jsonl": toJsonLines(table("corpus", 800, change)) });

  test.each([
    ["numbers", (row) => ({ ...row, price: row.price + 25 }), /"price" (above|below)/],
    ["a category", (row, at) => (at % 3 ? row : { ...row, colour: "red" }), /"red" in "colour"/],
    ["a code", (row, at) => (at % 3 ? row : { ...row, size: 3 }), /"3" in "size"/],
    ["unseen values", (row, at) => (at % 9 ? row : { ...row, colour: `hue ${at}` }), /unseen value in "colour"/],
    ["empty cells", (row, at) => (at % 4 ? row : { ...row, price: null }), /"price" empty/],
  ])("names the column with other %s, and no other", async (_, change, trait) => {
    const { moved } = await (await driftOf(tables()))(table("held", 400, change));
    expect(moved).toMatchObject([{ kind: "column", trait: expect.stringMatching(trait) }]);
  });

  test("a file with decimal commas gives the figures of a clean one", async () => {
    const drift = await driftOf(tables());
    const rows = table("held", 400);
    const lines = rows.map(({ price, colour, size }) => `${size};${String(price).replace(".", ",")};${colour}\n`);
    const clean = await drift(rows);
    expect(clean.moved).toEqual([]);
    expect(await drift(`Size;Price;Colour\n${lines.join("")}`, "new.csv")).toEqual(clean);
  });

  test("a table of few different rows still shows a shift", async () => {
    const drift = await driftOf(tables(({ colour }) => ({ colour })));
    expect((await drift(table("held", 400, ({ colour }) => ({ colour })))).drifted).toBe(false);
    expect((await drift(table("held", 400, ({ colour }, at) => ({ colour: at % 3 ? colour : "red" })))).drifted).toBe(
      true,
    );
  });

  test("a missing column is named, and an input with none of them is refused", async () => {
    const drift = await driftOf(tables());
    const { drifted, notCompared } = await drift(table("held", 400, ({ price }) => ({ price })));
    expect([drifted, figure(notCompared, "column", "colour").reason]).toEqual([false, "The input lacks it."]);
    await expect(drift([{ text: "hello" }])).rejects.toThrow(/nothing to compare.*"price"/);
  });
});

test("pairs count by their documents", async () => {
  const drugs = Array.from({ length: 12 }, (_, at) => `[zorbin${at}|Chemical|C${at}]`).join(", ");
  const abstracts = (seed, count, disease) =>
    messages(seed, count)
      .map(({ text }, at) => pubTator(at + seed.length * 100, `Of [${disease}|Disease|D].`, `${text}: ${drugs}.`))
      .join("");
  const drift = await driftOf({
    "lflens.json": {
      ...CONFIG,
      corpus: "corpus.pubtator",
      candidates: { pair: ["Chemical", "Disease"], within: "document" },
    },
    "corpus.pubtator": abstracts("corpus", 30, "fever"),
  });
  const one = await drift(abstracts("held", 1, "rash"), "new.pubtator");
  expect([one.drifted, one.input]).toEqual([false, { rows: 12, compared: 12, distinct: 1 }]);
  expect((await drift(abstracts("held", 20, "fever"), "new.pubtator")).moved).toEqual([]);
  const { moved } = await drift(abstracts("held", 20, "rash"), "new.pubtator");
  expect(moved).toContainEqual(expect.objectContaining({ trait: 'with an unseen value in "b"', corpus: 0, input: 1 }));
});
