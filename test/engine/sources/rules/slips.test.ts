import path from "node:path";
import { applyEdits } from "jsonc-parser";
import { expect, test } from "vitest";
import { errorsOf, openProject, votesOf } from "../../../support/engine.ts";
import { toJsonLines } from "../../../support/folders.ts";

const FILE = "lfs/a.lfr";
const ROWS = [
  { text: "free cash now", author: "Ann", age: 18, over: 18 },
  { text: "freedom song", author: "Bob", age: 40, over: 1 },
  { text: "cash", author: "Cy", age: 65, over: 1 },
  { text: "", author: "", age: 70, over: 1 },
];

function open(rows = ROWS) {
  const config = { corpus: "rows.jsonl", classes: ["HAM", "SPAM"] };
  const { root, project } = openProject(
    { "lflens.json": config, "rows.jsonl": toJsonLines(rows), [FILE]: "" },
    { trusted: false },
  );
  return (text) => {
    project.setUnsavedText(path.join(root, FILE), text);
    return project.refresh();
  };
}

const asRule = (condition) => `list none = "song"\nrule a: SPAM if ${condition}`;

test.for([
  ['text has "free" or "song"', "11--"],
  ['text has "x", "free", or "song"', "11--"],
  ['text has "free" and "cash"', "1---"],
  ['text has any of "free" and "song"', "11--"],
  ['text has "song" or "cash" and age > 20', "-11-"],
  ['not text has "free" or "song"', "--11"],
  ['author = "Ann" or "Cy"', "1-1-"],
  ['author is not "Ann" or "Cy"', "-1--"],
  ["age = 18 or 40", "11--"],
  ["words > 1", "11--"],
  ['text has none of "free", "song"', "--11"],
  ['text includes "free"', "11--"],
  ['text does not contain "free"', "--11"],
  ['text doesn’t have "free" or "song"', "--11"],
  ['text not contains "free"', "--11"],
  ["text doesn't match /^f/", "--11"],
  ['text begins with "cash"', "--1-"],
  ['author equals "ann"', "1---"],
  ['author isn\'t "ann"', "-11-"],
  ['author is one of "Ann", "Bob"', "11--"],
  ["age is greater than 40", "--11"],
  ["age is less than or equal to 40", "11--"],
  ["age at least 65", "--11"],
  // These only look like the wordings above.
  ["age is over", "1---"],
  ["age is over and age is over 1", "1---"],
  ["text has none", "-1--"],
  ["age = 70 or 40 > age", "1--1"],
  ['text has "song" or "Cy" = author', "-11-"],
])("%s is understood", async ([condition, votes]) => {
  const snapshot = await open()(asRule(condition));
  expect([errorsOf(snapshot), votesOf(snapshot)]).toEqual([[], { a: votes }]);
});

test("words is a column where the data has one, and no count where no column is the text", async () => {
  const withColumn = await open([{ text: "a b c", words: 1 }])(asRule("words = 1"));
  expect(votesOf(withColumn)).toEqual({ a: "1" });
  const withoutText = await open([{ age: 1 }, { age: 2 }])(asRule("words < 5"));
  expect(errorsOf(withoutText)[0].message).toContain('no column "words"');
});

/** The text after each quick fix of its first error. Each must then be free of errors. */
async function fixesOf(text) {
  const type = open();
  const [error] = errorsOf(await type(text));
  const fixed = error.quickFixes.map(({ change }) => applyEdits(text, change.fix.edits));
  for (const each of fixed) expect(errorsOf(await type(each)), each).toEqual([]);
  return fixed;
}

test.for([
  ["text has free", 'text has "free"'],
  ["text has free cash and age > 1", 'text has "free cash" and age > 1'],
  ["author = Ann", 'author = "Ann"'],
  ['has "free"', 'text has "free"'],
  ['it contains "free"', 'text contains "free"'],
  ['"free"', 'text has "free"'],
  ['"free" in text', 'text contains "free"', 'text has "free"'],
  ['"free" not in text', 'not text contains "free"', 'not text has "free"'],
  ["age > 18 and < 65", "age > 18 and age < 65"],
  ["words(text) > 1 # why\n  and < 5", "words(text) > 1 # why\n  and words(text) < 5"],
  ['age > 1 and author has "a" or contains "b"', 'age > 1 and author has "a" or author contains "b"'],
  ['text has "a" and not "b"', 'text has "a" and not text has "b"'],
  ['text has none or "b"', 'text has none or text has "b"'],
  ['text has "a" but not text has "b"', 'text has "a" and not text has "b"'],
  ['text has "a && b" && age > 1', 'text has "a && b" and age > 1'],
  ["age > 1||age < 0", "age > 1 or age < 0"],
  ["!(age > 1)", "not (age > 1)"],
  ["age => 18", "age >= 18"],
  ["age === 18", "age = 18"],
  ["18 < age <= 65", "(18 < age and age <= 65)"],
  ["age between 18 and 65", "(age >= 18 and age <= 65)", "(age > 18 and age < 65)"],
  ["text has more than 20 words", "words(text) > 20"],
  ["text is shorter than 5", "words(text) < 5", "length(text) < 5"],
  ["text is at least 5 characters", "length(text) >= 5"],
  ["text > 20 words", "words(text) > 20"],
  ["length > 20", "words(text) > 20", "length(text) > 20"],
  ["length of text > 20", "words(text) > 20", "length(text) > 20"],
  ["number of words in text > 2", "words(text) > 2"],
  ["word count > 2", "words(text) > 2"],
  ["len(text) > 20", "length(text) > 20"],
  ["text.length > 20", "length(text) > 20"],
  ['row.text.includes("a")', 'text includes "a"'],
  ['row.author = "a"', 'author = "a"'],
  ["author is null", "author is empty"],
  ["author isn't empty", "author is not empty"],
  ["author not empty", "author is not empty"],
  ['not text has "a" and "b"', 'not text has any of "a", "b"', 'not text has all of "a", "b"'],
  ['text has all of "a" or "b"', 'text has any of "a", "b"', 'text has all of "a", "b"'],
  ['author = "a" and "b"', 'author = "a" or "b"'],
  ['author = "a", "b"', 'author in "a", "b"'],
  ['text has any "a", "b"', 'text has any of "a", "b"'],
  ['text has one of "a", "b"', 'text has any of "a", "b"'],
  ['text has both "a" and "b"', 'text has all of "a" and "b"'],
  ['text has no "a"', 'text has none of "a"'],
  ['text has "a" "b"', 'text has "a", "b"'],
  ['text contains the word "a"', 'text has "a"'],
  ['text mentions "a"', 'text has "a"', 'text contains "a"'],
  ['text starts "a"', 'text starts with "a"'],
  ['text matches "a/b"', "text matches /a\\/b/i", 'text contains "a/b"'],
  ['text has neither "a" nor "b"', 'text has none of "a", "b"'],
  ['text lacks "a"', 'text has none of "a"', 'text contains none of "a"'],
  ['text ends in "a"', 'text ends with "a"'],
  ['text is not contains "a"', 'text does not contain "a"'],
  ['text has a "link"', 'text has "link"'],
  ["text has any of free, win", 'text has any of "free", "win"'],
  ["text contains http://x.com", 'text contains "http://x.com"'],
  ["text contains $", 'text contains "$"'],
  ['text has "a" unless age > 1', 'text has "a" and not age > 1'],
  ['text has "a", age > 1', 'text has "a" and age > 1', 'text has "a" or age > 1'],
  ['text has "a" else HAM', 'text has "a"'],
  ["age > = 5", "age >= 5"],
  ["text contains /a+/", "text matches /a+/"],
  ['text has "😀";', 'text has "😀"'],
  ['text has "a" // why', 'text has "a" # why'],
  ['text has "a" or "b" and "c"', '(text has "a" or "b") and text has "c"', 'text has "a" or (text has "b" and "c")'],
])("%s has a quick fix for each meaning", async ([condition, ...meant]) => {
  expect(await fixesOf(asRule(condition))).toEqual(meant.map(asRule));
});

test.for([
  ["rule a: SPAM when age > 1", "rule a: SPAM if age > 1"],
  ["rule a: if age > 1 then SPAM", "rule a: SPAM if age > 1"],
  ["if age > 1 then SPAM", "rule unnamed: SPAM if age > 1"],
  ["SPAM if age > 1", "rule unnamed: SPAM if age > 1"],
  ["rule SPAM if age > 1", "rule unnamed: SPAM if age > 1"],
  ["a: SPAM if age > 1", "rule a: SPAM if age > 1"],
  ["rule a SPAM if age > 1", "rule a: SPAM if age > 1"],
  ["rule a = SPAM if age > 1", "rule a: SPAM if age > 1"],
  ["rule my first rule: SPAM if age > 1", "rule my_first_rule: SPAM if age > 1"],
  ['list l: "a"', 'list l = "a"'],
  ["// why", "# why"],
])("so has %s", async ([text, meant]) => {
  for (const before of ["", "rule b: HAM if age > 2\n"]) expect(await fixesOf(before + text)).toEqual([before + meant]);
});
