import { setTimeout } from "node:timers/promises";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { Embeddings } from "../../../../engine/model-runner/embeddings.ts";
import { lflens } from "../../../support/cli.ts";
import { errorsOf, snapshotOf, votesOf } from "../../../support/engine.ts";
import { makeFolder, writeFiles } from "../../../support/folders.ts";
import { openRunner, PYTHON, runOnce, TYPESCRIPT } from "../../../support/lfs/guests.ts";
import { MEANING_CONFIG, MEANING_PROJECT, WITHOUT_ENCODER } from "../../../support/lfs/meaning.ts";
import { notebookOf } from "../../../support/lfs/notebook.ts";
import { tinyEncoder, under } from "../../../support/models/encoders.ts";

/** Each member after `head` is an expression that gives a vote, or code that an LF needs. */
const LANGUAGES = [
  {
    ...TYPESCRIPT,
    head: 'import { isLike, lf, similarity } from "lflens";\n',
    like: (phrase) => `isLike(x, "${phrase}", 0.9) ? 1 : -1`,
    built: '["tab"].some((start) => isLike(x, start + "lets", 0.9)) ? 1 : -1',
    joined: 'isLike(x.text + " " + (x.title ?? ""), "buy tune", 0.99) ? 1 : -1',
    perRow: 'similarity(x, x.title || "hello") > 0.5 ? 1 : -1',
    careful: 'function careful(x) { try { return isLike(x, "tablets", 0.9) ? 1 : -1; } catch { return 0; } }\n',
    endless: 'function endless(x) { for (;;) isLike(x, "tablets"); }\n',
    mistakes: ['isLike(x, " ")', 'isLike(x, "tune", 60)', 'isLike(x.n, "tune")'],
  },
  {
    ...PYTHON,
    head: "from lflens import is_like, similarity\nfrom snorkel.labeling import labeling_function\n",
    like: (phrase) => `1 if is_like(x, "${phrase}", 0.9) else -1`,
    built: '1 if any(is_like(x, start + "lets", 0.9) for start in ["tab"]) else -1',
    joined: '1 if is_like(f"{x.text} {x.title}", "buy tune", threshold=0.99) else -1',
    perRow: "1 if similarity(x, str(x.title)) > 0.5 else -1",
    careful:
      'def careful(x):\n    try:\n        return 1 if is_like(x, "tablets", 0.9) else -1\n    except:\n        return 0\n',
    endless: 'def endless(x):\n    while True:\n        is_like(x, "tablets")\n',
    mistakes: ['is_like(x, " ")', 'is_like(x, "tune", 60)', 'is_like(x.n, "tune")'],
  },
];

/** For rows with the texts "text 0" to "text 11": the even ones are like "even", and the others like "odd". */
const PARITY = {
  ...{ even: [1, 0], odd: [0, 1] },
  ...Object.fromEntries(Array.from({ length: 12 }, (_, n) => [n, n % 2 ? [0, 1] : [1, 0]])),
};

function embeddingsIn(root) {
  const embeddings = new Embeddings({ root, encoder: "encoder", trusted: true, mayDownload: false });
  onTestFinished(() => embeddings.close());
  return embeddings;
}

describe.each(LANGUAGES)("$name", (language) => {
  const { file, head, lf, like } = language;
  const parityProject = (source) => makeFolder({ ...under("encoder", tinyEncoder(PARITY)), [file]: head + source });

  test("phrases and texts may be built while the LF runs, and differ from row to row", async () => {
    const source = ["built", "joined", "perRow"].map((name) => lf(name, language[name])).join("");
    const snapshot = await snapshotOf({ ...MEANING_PROJECT, [file]: head + source });
    expect(errorsOf(snapshot)).toEqual([]);
    expect(votesOf(snapshot)).toEqual({ built: "1----1", joined: "1-----", perRow: "-1----" });
  });

  test("an LF that catches every error still can't vote without the encoder", async () => {
    const source = head + language.careful + lf("near", "careful(x)");
    const snapshot = await snapshotOf({ ...MEANING_PROJECT, ...WITHOUT_ENCODER, [file]: source });
    expect(errorsOf(snapshot)).toMatchObject([{ code: "no-encoder", lfs: ["near"] }]);
    expect(votesOf(snapshot).near).toBe("------");
  });

  test("one worker finds all the LFs that lack the encoder", async () => {
    const root = makeFolder({ [file]: head + lf("even", like("even")) + lf("odd", like("odd")) });
    const { run, children } = openRunner(language, root, { embeddings: embeddingsIn(root) });
    expect((await run()).problems).toEqual(
      ["even", "odd"].map((name) => expect.stringContaining(`"${name}" can't compare`)),
    );
    expect(children).toHaveLength(1);
  });

  test("a call that several LFs share offers no place for a threshold", async () => {
    const source = head + language.careful + lf("one", "careful(x)") + lf("two", "careful(x)");
    const { lfs } = await snapshotOf({ ...MEANING_PROJECT, [file]: source });
    const likeness = { column: "text", phrases: ["tablets"], threshold: 0.9, place: undefined };
    expect(lfs.map(({ likenesses }) => likenesses)).toEqual([[likeness], [likeness]]);
  });

  test("a blank phrase, a threshold out of range and a number for a text are errors", async () => {
    const root = parityProject(language.mistakes.map((mistake, at) => lf(`wrong${at}`, mistake)).join(""));
    expect((await runOnce(language, root, { embeddings: embeddingsIn(root) })).problems).toEqual(
      ["isn't blank", "over 0 and at most 1", "Only a row or a text"].map((part) => expect.stringContaining(part)),
    );
  });

  test("several workers get the answers for their own parts", async () => {
    const root = parityProject(lf("even", like("even")) + lf("odd", like("odd")));
    const options = { embeddings: embeddingsIn(root), perPart: 3, limits: { workers: 2 } };
    const { run, children } = openRunner(language, root, options);
    expect((await run()).votes).toEqual({ even: "1-".repeat(6), odd: "-1".repeat(6) });
    expect(children).toHaveLength(2);
  });

  test("other LFs don't wait for the encoder, and the wait is no timeout, but an endless loop is", async () => {
    const root = parityProject(language.endless + lf("even", like("even")) + lf("loop", "endless(x)") + lf("all", "0"));
    const embeddings = embeddingsIn(root);
    const { run, runner } = openRunner(language, root, { embeddings, timeout: 1, perPart: 12 });
    const ofRows = embeddings.ofRows.bind(embeddings);
    let statesMeanwhile: string[] = [];
    vi.spyOn(embeddings, "ofRows").mockImplementationOnce(async (...given) => {
      await setTimeout(1500);
      statesMeanwhile = runner.result().lfs.map(({ state }) => state);
      return ofRows(...given);
    });
    const { votes, problems } = await run();
    expect(statesMeanwhile).toEqual(["running", "running", "fresh"]);
    expect(votes.even).toBe("1-".repeat(6));
    expect(problems).toEqual([expect.stringMatching(/^lf-timeout "loop"/)]);
  });

  test("cached votes count only for the encoder that gave them", async () => {
    const root = parityProject(lf("even", like("even")));
    const runAnew = () => runOnce(language, root, { embeddings: embeddingsIn(root), digest: "rows" });
    await runAnew();
    expect(await runAnew()).toMatchObject({ ran: [], votes: { even: "1-".repeat(6) } });
    writeFiles(root, under("encoder", tinyEncoder({ ...PARITY, even: [0, 1] })));
    expect(await runAnew()).toMatchObject({ ran: ["even"], votes: { even: "-1".repeat(6) } });
  });

  test("an LF votes once its encoder has come", async () => {
    const root = makeFolder({ [file]: head + lf("even", like("even")) });
    const { run } = openRunner(language, root, { embeddings: embeddingsIn(root), isLive: true });
    expect((await run()).problems).toHaveLength(1);
    writeFiles(root, under("encoder", tinyEncoder(PARITY)));
    expect(await run()).toMatchObject({ problems: [], votes: { even: "1-".repeat(6) } });
  });

  test("an on-demand LF compares by meaning, and its answers are outdated by another encoder", async () => {
    const config = { ...MEANING_CONFIG, onDemand: file, concurrency: 1 };
    const root = makeFolder({ ...MEANING_PROJECT, "lflens.json": config, [file]: head + lf("near", like("tablets")) });
    const votes = (...flags) => lflens(root, "votes", "--out", "votes.csv", ...flags);
    expect((await votes("--ask")).stderr).toContain("6 rows, 2 with a vote");
    expect((await votes()).stderr).toContain("6 rows, 2 with a vote");
    writeFiles(root, under("encoder", tinyEncoder({ buy: [1, 1] })));
    expect((await votes()).stderr).toMatch(/answered 0 of 6 rows.*sentence encoder/);
  });
});

test("CommonJS and a namespace import have the helpers too", async () => {
  const vote = '(row) => (L.isLike(row, "tablets", 0.9) ? 1 : null)';
  const snapshot = await snapshotOf({
    ...MEANING_PROJECT,
    "lfs/a.js": `const L = require("lflens");\nexports.required = L.lf(${vote});\n`,
    "lfs/b.ts": `import * as L from "lflens";\nexport const named = L.lf(${vote});\n`,
  });
  expect(votesOf(snapshot)).toEqual({ required: "1----1", named: "1----1" });
});

test("a threshold goes after the last argument of a call on several lines", async () => {
  const call = 'isLike(\n  row,\n  "tablets",\n)';
  const source = `import { isLike, lf } from "lflens";\nexport const near = lf((row) => (${call} ? 1 : null));\n`;
  const { lfs } = await snapshotOf({ ...MEANING_PROJECT, "lfs/a.ts": source });
  expect(lfs[0].likenesses[0].place).toEqual({
    location: { file: "lfs/a.ts", line: 4, column: 12, endColumn: 12 },
    prefix: " ",
  });
});

test("Python compares a text that pandas takes for a gap", async () => {
  const { file, head, lf, like } = LANGUAGES[1];
  const encoder = under("encoder", tinyEncoder({ na: [1, 0] }));
  const files = { "rows.csv": "id,text\na,NA\nb,\nc,hello\n", [file]: head + lf("near", like("na")) };
  expect(votesOf(await snapshotOf({ ...MEANING_PROJECT, ...encoder, ...files }))).toEqual({ near: "1--" });
});

test("in a notebook an LF compares the text as its preprocessor leaves it, and its threshold is in its cell", async () => {
  const cells = [
    "# Spam",
    "import lflens\nfrom snorkel.labeling import labeling_function\nfrom snorkel.preprocess import preprocessor",
    '@preprocessor()\ndef swap(x):\n    x.text = str(x.text).replace("song", "pills")\n    return x',
    '@labeling_function(pre=[swap])\ndef near(x):\n    return 1 if lflens.is_like(x, threshold=0.9, phrases="buy") else -1',
  ];
  const snapshot = await snapshotOf({ ...MEANING_PROJECT, "lfs/spam.ipynb": notebookOf(cells) });
  expect(votesOf(snapshot)).toEqual({ near: "111--1" });
  expect(snapshot.lfs[0].likenesses[0].place).toEqual({
    location: { file: "lfs/spam.ipynb", cell: 4, line: 3, column: 44, endColumn: 47 },
    prefix: "",
  });
});
