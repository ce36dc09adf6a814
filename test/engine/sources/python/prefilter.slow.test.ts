// An LF that only runs regular expressions is spared the rows in which they can't match. No vote may change by that.
import { execFileSync } from "node:child_process";
import seedrandom from "seedrandom";
import { expect, test } from "vitest";
import { openProject, votesOf } from "../../../support/engine.ts";
import { dedent, faultsOf, HEAD } from "../../../support/lfs/python.ts";

const random = seedrandom("prefilter");
const pick = (list) => list[Math.floor(random() * list.length)];
const some = (most, make) => Array.from({ length: 1 + random() * most }, make).join("");

const LETTERS = [..."iiskkbISK  1.\néÉİıſ\u212a😀"];
function randomPattern(depth = 2) {
  const inner = () => randomPattern(depth - 1);
  const simple = () => pick([..."iskbiskbISK é1.İ", "is", "ki", "[sk]", "[^b]", "\\w", "\\."]);
  const group = () => `(${pick(["", "?:", "?i:", "?-i:"])}${inner()}${pick(["", `|${inner()}`, "|"])})`;
  const repeated = () =>
    (depth > 0 ? pick([simple, simple, group]) : simple)() + pick(["", "", "", "?", "{1,2}?", "{2}"]);
  return some(3, () => (depth > 0 && random() < 0.15 ? pick([`(?!${inner()})`, "\\b", "^", "$"]) : repeated()));
}

function randomLf(at) {
  const text = () => pick(["x.text", 'x["text"]', "x.text.lower()", "x.title"]);
  const [method, flags] = [pick(["search", "search", "match", "findall"]), pick(["0", "re.I", "re.I | re.A", "re.X"])];
  const compiled = `P${at}.${method}(${text()})`;
  const inline = `re.search(r"${randomPattern().replaceAll(" ", "\\ ")}", ${text()}, flags=${flags})`;
  const body = pick([
    `return 1 if ${compiled} else 0`,
    `return 1 if ${inline} is None else 0`,
    `return 0 if ${compiled} or ${inline} else 1`,
    `if not ${compiled}: return 0\n  if ${inline}: return 0\n  return 1`,
  ]);
  const definition = `P${at} = re.compile(r"${randomPattern().replaceAll(" ", "\\ ")}", ${flags})`;
  return `${definition}\n@labeling_function()\ndef lf${at}(x):\n  ${body}\n`;
}

async function run(source, rows) {
  const { project } = openProject({
    "lflens.json": { corpus: "rows.jsonl", classes: ["NO", "YES"] },
    "rows.jsonl": rows.map((row) => JSON.stringify(row)).join("\n"),
    "lfs/rules.py": `${HEAD}import re\n${source}`,
  });
  const snapshot = await project.refresh();
  return { votes: votesOf(snapshot), faults: faultsOf(snapshot) };
}

const PLAIN_PYTHON = `
import json, re, sys
source, rows = json.loads(sys.stdin.buffer.read())
class Row(dict): __getattr__ = dict.get
lfs = []
exec(source, {"re": re, "labeling_function": lambda: lfs.append})
print(json.dumps({lf.__name__: "".join(str(lf(Row(row))) for row in rows) for lf in lfs}))`;

test("random regular expressions vote as in plain Python", async () => {
  const text = () => `${some(8, () => pick(LETTERS))}b`;
  const rows = Array.from({ length: 300 }, () => ({ text: text(), title: text() }));
  const source = Array.from({ length: 300 }, (_, at) => randomLf(at)).join("");
  const expected = JSON.parse(execFileSync("python3", ["-c", PLAIN_PYTHON], { input: JSON.stringify([source, rows]) }));
  expect(new Set(Object.values(expected)).size).toBeGreaterThan(100);
  expect(await run(source, rows)).toEqual({ votes: expected, faults: [] });
});

test("an expression isn't run on a row that lacks its literals", async () => {
  // On the first row, it would backtrack for years.
  const source = `
    def make(word):
      return LabelingFunction(word, lambda x, vote: vote if re.search(f"(a+)+{word}", x.text) else -1, {"vote": 1})
    slow = make("end")`;
  const found = await run(dedent(source), [{ text: "a".repeat(80) }, { text: "aaend" }]);
  expect(found).toEqual({ votes: { end: "-1" }, faults: [] });
});

test("LFs that only look like searches, and rows without a text, are asked", async () => {
  const source = `
    class Short:
      def search(self, text): return len(text) == 3
    SHORT, WORD = Short(), re.compile("word")
    @labeling_function()
    def own_search(x): return 1 if SHORT.search(x.text) else 0
    @labeling_function()
    def reads_more(x): return 1 if WORD.search(x.text) or x.text == "one" else 0
    @labeling_function()
    def changes_text(x): return 1 if WORD.search(x.text.replace("one", "word")) else 0
    @labeling_function()
    def on_number(x): return 1 if WORD.search(x.note) else 0
    @labeling_function()
    def never_abstains(x):
      if WORD.search(x.text): return 1`;
  const rows = [
    { text: "a word", note: "a word" },
    { text: "one", note: [7] },
    { text: "other", note: "none" },
  ];
  const { votes, faults } = await run(dedent(source), rows);
  expect(votes).toEqual({
    own_search: "010",
    reads_more: "110",
    changes_text: "110",
    on_number: "1-0",
    never_abstains: "1--",
  });
  expect(faults).toEqual([expect.stringContaining("TypeError"), expect.stringContaining("returned None")]);
});
