import path from "node:path";
import { describe, expect, test } from "vitest";
import { defaultThreshold } from "../../../../engine/analysis/meaning/likeness.ts";
import { RowsInMemory } from "../../../../engine/data/store/row-store.ts";
import { formatRules } from "../../../../engine/sources/rules/editing/format.ts";
import { writeRule } from "../../../../engine/sources/rules/editing/write-lf.ts";
import { errorsOf, openProject, votesOf } from "../../../support/engine.ts";
import { toJsonLines } from "../../../support/folders.ts";
import { tinyEncoder, under } from "../../../support/models/encoders.ts";

const FILE = "lfs/a.lfr";
/** Their cosines with "card" are 1, 0.805, 0.605, 0.285 and 0. */
const WORDS = { card: [1, 0], post: [805, 593], wallet: [605, 796], tune: [285, 959], song: [0, 1] };
const ROWS = ["card", "post", "wallet", "tune", "song", ""].map((text, age) => ({
  text,
  age,
  title: age === 4 ? "post" : "song",
  like: "post",
}));

function open(rules, { rows = ROWS, encoder = "encoder", files = {} } = {}) {
  const opened = openProject({
    "lflens.json": { corpus: "rows.jsonl", classes: ["A", "B"], endModel: { encoder } },
    "rows.jsonl": toJsonLines(rows),
    [FILE]: rules,
    ...under("encoder", tinyEncoder(WORDS)),
    ...files,
  });
  const type = (text) => {
    opened.project.setUnsavedText(path.join(opened.root, FILE), text);
    return opened.project.refresh();
  };
  return { ...opened, type };
}

test("is like is a test like any other", async () => {
  const expected = {
    'text is like "card"': "111---",
    'text is like "card" at least 0.8': "11----",
    'TEXT IS LIKE "card" AT LEAST 1': "1-----",
    'text is like "card" at least 25%': "1111--",
    'text is not like "card"': "---11-",
    'not text is like "card"': "---111",
    'text is like "card", "song" at least 0.9': "1--11-",
    'text is like any of ("card", "song") at least 0.99': "1---1-",
    "text is like ends at least 0.9": "1--11-",
    'text is like file "ends.txt" at least 0.9': "1--11-",
    'text is like file "none.txt"': "------",
    'title is like "card"': "----1-",
    'text is like "card" and age > 0 or text has "song"': "-11-1-",
    'text is like "card" at least 0.2 and text is not like "card" at least 0.7': "--11--",
    "text is like": "-1----",
  };
  const conditions = Object.keys(expected);
  const rules = conditions.map((condition, at) => `rule r${at}: B if ${condition}\n`).join("");
  const files = { "ends.txt": "card\nsong\n", "none.txt": "" };
  const snapshot = await open(`list ends = "card", "song"\n${rules}`, { files }).project.refresh();
  expect(errorsOf(snapshot)).toEqual([]);
  const votes = votesOf(snapshot);
  expect(Object.fromEntries(conditions.map((condition, at) => [condition, votes[`r${at}`]]))).toEqual(expected);
});

test("an edit leaves the other rules' votes alone, and the words beside a likeness are highlighted", async () => {
  const other = 'rule other: A if text is like "song" and text has "tune"\n';
  const { project, type } = open(`${other}rule a: B if text is like "card"`);
  const before = await project.refresh();
  const after = await type(`${other}rule a: B if text is like "card" at least 0.9`);
  expect(votesOf(after)).toEqual({ other: "---0--", a: "1-----" });
  expect(after.lfs[0].column).toBe(before.lfs[0].column);
  expect(await project.matches(after, 3)).toEqual([{ lf: "other", column: "text", start: 0, end: 4 }]);
});

test("on other rows, such as the test set's, it compares those", async () => {
  const { runOn, dataset } = await open('rule a: B if text is like "card"').project.refresh();
  const rows = new RowsInMemory([dataset.rows.at(4), dataset.rows.at(1)]);
  const [{ column }] = await runOn({ ...dataset, rows }, {});
  expect([...column.rows]).toEqual([1]);
});

test.for([
  ["nobody/no-such-encoder", "no-encoder"],
  ["lfs", "lf-error"],
])("with the encoder %s, the rule gets a problem and the others vote", async ([encoder, code]) => {
  const { project } = open('rule a: B if text is like "card"\nrule b: A if text has "song"', { encoder });
  const snapshot = await project.refresh();
  expect(errorsOf(snapshot)).toMatchObject([{ code, lfs: ["a"], location: { file: FILE, line: 1 } }]);
  expect(votesOf(snapshot)).toEqual({ a: "------", b: "----0-" });
});

describe("mistakes", () => {
  test.for([
    ['text like "card"', /write "is like"/, 'text is like "card"'],
    ['text not like "card"', /write "is like"/, 'text is not like "card"'],
    ['text is similar to "card"', /write "is like"/, 'text is like "card"'],
    ['text is lkie "card"', /Did you mean "like"/, 'text is like "card"'],
    ['text is like "card" 0.7', /follows "at least"/, 'text is like "card" at least 0.7'],
    ['text is like "card", 0.7', /follows "at least"/, 'text is like "card" at least 0.7'],
    ['text is like "card" > 0.7', /follows "at least"/, 'text is like "card" at least 0.7'],
    ['text is like "card" at least 70', /at most 1/, 'text is like "card" at least 0.7'],
    ['text is like "card" at least 0,7', /at most 1/, 'text is like "card" at least 0.7'],
    ['text is like "card" at least 0', /above 0/],
    ['text is like "card" at least', /a number between 0 and 1/],
    ['text is like " "', /Write a phrase/],
    ['age is like "card"', /"age" holds numbers/],
    ['words(text) is like "card"', /Only a whole column/],
  ])("%s", async ([condition, message, mended]) => {
    const text = `rule a: B if ${condition}`;
    const [error, ...others] = errorsOf(await open(text).project.refresh());
    expect(others).toEqual([]);
    expect(error.message).toMatch(message);
    const fixed = error.quickFixes.map(({ change }) => {
      const [{ offset, length, content }] = change.fix.edits;
      return text.slice(0, offset) + content + text.slice(offset + length);
    });
    expect(fixed).toEqual(mended ? [`rule a: B if ${mended}`] : []);
  });
});

test("formatting tidies a likeness, and a clue is written as one", () => {
  expect(formatRules('rule a:B if text  IS Like "x"  AT  least  .6')).toBe(
    'rule a: B if text is like "x" at least .6\n',
  );
  const clue = { kind: "like", column: "home town", phrase: 'my "card"', threshold: 0.62 };
  const { code } = writeRule(
    { clue, className: "B" },
    { text: "", answers: { shape: "one", classes: ["A", "B"], groups: [] }, lfNames: [] },
  );
  expect(code).toMatch(/^rule \w+: B if `home town` is like "my \\"card\\"" at least 0\.62\n$/);
});

test("the default threshold rises with the cosine that an encoder gives to unrelated texts", async () => {
  // Every text has an axis of its own, and one that all share.
  const encoderWith = (cosine) => async (texts) =>
    texts.map((_, own) =>
      Float32Array.from([...texts.map((__, at) => (at === own ? Math.sqrt(1 - cosine) : 0)), Math.sqrt(cosine)]),
    );
  expect(await defaultThreshold(encoderWith(0))).toBe(0.53);
  expect(await defaultThreshold(encoderWith(0.75))).toBe(0.88);
});
