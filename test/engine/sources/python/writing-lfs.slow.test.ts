import fc from "fast-check";
import { applyEdits } from "jsonc-parser";
import { describe, expect, test } from "vitest";
import { InputError } from "../../../../engine/core/problem.ts";
import { RowsInMemory } from "../../../../engine/data/store/row-store.ts";
import { languageOf } from "../../../../engine/sources/languages.ts";
import { PYTHON } from "../../../../scripts/python-env.ts";
import { toJsonLines } from "../../../support/folders.ts";
import { expectVotesOfDrafts } from "../../../support/lfs/writing.ts";
import { CLASSES, clue, ROWS } from "../../../support/models/clues.ts";

const { writeLf } = languageOf("a.py");
const IMPORT = "from snorkel.labeling import labeling_function\n";
const OLD = `${IMPORT}\n\n@labeling_function()\ndef old(x):\n    return -1\n`;
const APPLY = "from snorkel.labeling import PandasLFApplier\n";

/** Writes each draft that Python can express, runs the file, and gives the number of LFs that vote. */
async function expectVotesOfClues(start, rows, drafts) {
  const files = {
    "lflens.json": { corpus: "rows.jsonl", classes: CLASSES, python: PYTHON },
    "rows.jsonl": toJsonLines(rows.map((row, id) => ({ id, ...row }))),
    "lfs/a.py": start,
  };
  const isExcused = (error, { clue }, read) => {
    const isOfText = read.every((row) => typeof (row[clue.column] ?? "") === "string");
    return error instanceof InputError && (clue.kind === "pattern" || !isOfText);
  };
  return (await expectVotesOfDrafts(files, "lfs/a.py", drafts, isExcused)).voting;
}

test.each([
  ["an empty file", ""],
  ["a docstring and a future import", '"""Rules."""\nfrom __future__ import annotations'],
  ["an alias", "from snorkel.labeling import (\n    labeling_function as rule,\n)\nimport re as regex  # no line end"],
  ["names that are taken", "re = 1\ndef labeling_function(): pass\nsays_free = 2\n"],
  [
    "imports that are too late or too deep",
    `${OLD}\ndef load():\n    import re\n\n${APPLY}PandasLFApplier([old])\nimport re\n`,
  ],
  ["a list that is filled later", `${APPLY}${OLD}\nlfs = []\nlfs.append(old)\nPandasLFApplier(lfs=lfs)\n`],
  ["a comprehension", `${APPLY}${OLD}\nlfs = [lf for lf in [old]]\nPandasLFApplier(lfs)\n`],
  ["a list in a function", `${APPLY}${OLD}\ndef main():\n    lfs = [old]\n    PandasLFApplier(lfs)\n\nmain()\n`],
  ["Windows line ends", `${APPLY}${OLD}\nlfs = [\n    old\n]\nPandasLFApplier(lfs)\n`.replaceAll("\n", "\r\n")],
])("LFs written into %s vote where their clues hold", async (title, start) => {
  const drafts = fc.sample(fc.record({ clue, className: fc.constantFrom(...CLASSES) }), {
    seed: title.length,
    numRuns: 60,
  });
  expect(await expectVotesOfClues(start, ROWS, drafts)).toBeGreaterThan(15);
});

test("LFs are written for the cells that pandas makes of a CSV file", async () => {
  const files = {
    "lflens.json": { corpus: "rows.csv", classes: CLASSES, fields: { text: "body" } },
    "rows.csv": 'body,text,sure,code,town\n"cafe\u0301\r\nnow",a,True,007,Zoe\u0308\n,b,False,012,NA\n',
    "lfs/a.py": "",
  };
  const drafts = [
    { kind: "words", column: "text", words: "café" },
    { kind: "pattern", column: "text", source: "é\\nn", flags: "u" },
    ...Object.entries({ sure: "True", code: "007", town: "Zoë" }).map(([column, value]) => ({
      kind: "value",
      column,
      value,
    })),
  ].map((clue) => ({ clue, className: CLASSES[0] }));
  expect(await expectVotesOfDrafts(files, "lfs/a.py", drafts)).toEqual({ added: 5, voting: 5 });
});

test.each([4, 100])("regular expressions find the same of %i rows in both languages", async (count) => {
  const character = fc.constantFrom(...'aabkKiIsſ\u212aİıéÉ_7٣ \n\r\u2028\u0085\ufeff\x1c😀好-."\\');
  const atom = fc.constantFrom(
    ...String.raw`a k i s é 😀 " \\ \. . \d \D \w \W \s \S \n [^a] [a-z] [^\s] [\W_] [] [^] [&--] İ \p{sc=Han}`.split(
      " ",
    ),
  );
  const piece = fc.oneof(
    {
      weight: 3,
      arbitrary: fc.tuple(atom, fc.constantFrom("", "", "*", "+", "{1,2}?")).map((parts) => parts.join("")),
    },
    fc.constantFrom("^", "$", "\\b", "\\B", "|", "(.)\\1"),
    fc.tuple(fc.constantFrom("(", "(?=", "(?!", "(?<=", "(?<!"), atom).map((parts) => `${parts.join("")})`),
  );
  const patterns = fc.record({
    kind: fc.constant("pattern"),
    column: fc.constant("text"),
    source: fc.array(piece, { minLength: 1, maxLength: 3 }).map((pieces) => pieces.join("")),
    flags: fc.constantFrom("", "i", "u", "iu", "m", "imsu"),
  });
  const rows = fc.sample(fc.record({ text: fc.string({ unit: character, maxLength: 5 }) }), {
    seed: 3,
    numRuns: count,
  });
  const drafts = fc.sample(patterns, { seed: count, numRuns: 200 }).map((clue) => ({ clue, className: CLASSES[0] }));
  expect(await expectVotesOfClues("", rows, drafts)).toBeGreaterThan(50);
});

const FREE = { kind: "words", column: "text", words: "free" };
const write = (clue, text = "", rows = [{ text: "Free hugs" }]) =>
  writeLf(
    { clue, className: "SPAM" },
    {
      text,
      rows: new RowsInMemory(rows),
      answers: { shape: "one", classes: ["HAM", "SPAM"], groups: [] },
      lfNames: [],
    },
  );

test.each([
  ["(?<=a+)b", "", "looks behind"],
  ["(a)?\\1b", "", "\\1 means something else"],
  ["\\p{Lu}", "u", "no \\p{Lu}"],
  ["[a--b]", "v", "no flag v"],
  ["[😀😁]", "", "Add the flag u"],
  ["^..$", "", "Add the flag u"],
])("/%s/%s is refused", (source, flags, reason) => {
  expect(() => write({ kind: "pattern", column: "text", source, flags }, "", [{ text: "😀" }])).toThrow(reason);
});

describe("what is written", () => {
  const says = (vote, abstain) =>
    `@labeling_function()\ndef says_free(x):\n    return ${vote} if re.search(r"\\bfree\\b", x.text, re.I) else ${abstain}`;
  const TOP = `import re\n${IMPORT}`;
  const NEW = `${says(1, -1)}\n\n\n`;

  // Each case marks what is inserted as «this».
  test.each([
    ["an empty file", `«${TOP}\n\n${says(1, -1)}\n»`],
    ["the file's constants", `${TOP}ABSTAIN = -1\nHam, Spam = 0, 1\nLIMIT = 1\n«\n\n${says("Spam", "ABSTAIN")}\n»`],
    ["constants of other names", `${TOP}YES = 1\nLIMIT = 1\ndef f(x):\n    return YES\n«\n\n${says("YES", -1)}\n»`],
    ["constants of other values", `${TOP}SPAM = 0\nABSTAIN = -1\nABSTAIN = 0\n«\n\n${says(1, -1)}\n»`],
    [
      "after the last LF",
      `${IMPORT.trim()}«\nimport re»${OLD.slice(IMPORT.length - 1, -1)}«\n\n\n${says(1, -1)}»\n\nprint(1)\n`,
    ],
    [
      "the last applier's list",
      `${TOP}LFApplier([a])\n\n\n«${NEW}»# All.\nlfs = [a, b«, says_free»]\nLFApplier(lfs)\n`,
    ],
    ["a line of its own", `${TOP}\n\n«${NEW}»lfs = [\n  a«,»  # first«\n  says_free,»\n] + more\nLFApplier(lfs=lfs)\n`],
    [
      "a list that is passed on",
      `${TOP}def run(df, lfs):\n    LFApplier(lfs)\n\n\n«${NEW}»run(df, [a«, says_free»])\n`,
    ],
    [
      "a list made in branches",
      `${TOP}if a:\n    lfs = [a]\nelse:\n    lfs = []\n\n\n«${NEW}»LFApplier(«[*»lfs«, says_free]»)\n`,
    ],
    ["a notebook's magics", `%%time\n!pip install snorkel\n${TOP}%%time\n«\n\n${NEW}»LFApplier([«says_free»])\n%ls`],
  ])("%s", (_, marked) => {
    const text = marked.replace(/«.*?»/gs, "");
    expect(applyEdits(text, write(FREE, text).edits)).toBe(marked.replace(/[«»]/g, ""));
  });
});
