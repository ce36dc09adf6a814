import fs from "node:fs";
import { createRequire } from "node:module";
import { expect, test } from "vitest";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";
import { snippetsFor } from "../../../../engine/sources/rules/editing/snippets.ts";
import { DEPENDENCY_VERBS, KEYWORDS } from "../../../../engine/sources/rules/syntax/vocabulary.ts";
import manifest from "../../../../package.json";
import { openProject } from "../../../support/engine.ts";
import { answersOf, answersProject } from "../../../support/lfs/answers.ts";
import { tinyEncoder, under } from "../../../support/models/encoders.ts";

const [{ path: grammarFile, scopeName }] = manifest.contributes.grammars;
await oniguruma.loadWASM(fs.readFileSync(createRequire(import.meta.url).resolve("vscode-oniguruma/release/onig.wasm")));
const grammar = await new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  loadGrammar: async () => JSON.parse(fs.readFileSync(grammarFile, "utf8")),
}).loadGrammar(scopeName);

/** The coloured pieces of a text's last line, each with the first two parts of its scope. */
function colours(text) {
  const lines = text.split("\n");
  const { tokens } = lines.reduce(({ ruleStack }, line) => grammar.tokenizeLine(line, ruleStack), { ruleStack: null });
  return tokens
    .filter(({ scopes }) => scopes.length > 1)
    .map(({ startIndex, endIndex, scopes }) => [
      lines.at(-1).slice(startIndex, endIndex),
      scopes.at(-1).split(".", 2).join("."),
    ]);
}

test.for([
  [
    "Rule 规则-1: very good IF x",
    { Rule: "storage.type", "规则-1": "entity.name", "very good": "entity.name", IF: "keyword.control" },
  ],
  [
    "  words(in-stock) <= -1.5 # or",
    { words: "support.function", "in-stock": "variable.other", "-1.5": "constant.numeric", "# or": "comment.line" },
  ],
  ['text matches /["/#]\\//i or x', { '/["/#]\\//i': "string.regexp", or: "keyword.control" }],
  ["list l = ‘don’t # if’, “or”", { l: "variable.other", "don’t # if": "string.quoted", or: "string.quoted" }],
  [
    'text has "a\\"b" and `c or d`',
    { '\\"': "constant.character", and: "keyword.control", "c or d": "variable.other" },
  ],
  [
    'if llm says no to "Is it?" and llm has to',
    { "llm says no to": "keyword.other", llm: "variable.other", to: "variable.other" },
  ],
  ['text has "never closed\n`a b` fixes c', { "`a b`": "entity.name", fixes: "keyword.control", c: "entity.name" }],
  [
    "any mentions (same sentence and b after a) or pair in file 'f' by id or left(same) has before",
    {
      "any mentions": "keyword.other",
      "same sentence": "keyword.other",
      "b after a": "keyword.other",
      "by id": "keyword.other",
      left: "support.function",
      same: "variable.other",
      before: "variable.other",
    },
  ],
  ['rule a: bread, not "a b" if x', { 'bread, not "a b"': "entity.name", if: "keyword.control" }],
  [
    "rule a: no entity for each name in drugs with exact case",
    { "no entity": "entity.name", "for each name in": "keyword.other", "with exact case": "keyword.other" },
  ],
  ["rule a: A for each 2 words after cues", { "for each": "keyword.other", "words after": "keyword.other" }],
])("colours %s", ([text, expected]) => {
  expect(Object.fromEntries(colours(text))).toMatchObject(expected);
});

test("every keyword is coloured as one", () => {
  for (const word of KEYWORDS.keys()) {
    const { [word]: scope } = Object.fromEntries(colours(DEPENDENCY_VERBS.has(word) ? `a ${word} b` : word));
    expect(scope, word).toMatch(/^(keyword|storage|constant)\./);
  }
});

test("every snippet is a sound file of rules as it stands", async () => {
  const filled = snippetsFor({ answers: { shape: "one" }, hasPairs: true }).map(({ code }, at) => [
    `lfs/${at}.lfr`,
    code.replace(/\$\{\d[:|]([^,}]*).*?\}/g, "$1").replace("rule name", `rule name${at}`),
  ]);
  const { project } = openProject({
    "lflens.json": {
      corpus: "rows.jsonl",
      classes: ["CLASS", "OTHER"],
      endModel: { encoder: "encoder" },
      llm: { url: "http://127.0.0.1:8080/v1", model: "m", vote: false },
    },
    "rows.jsonl": JSON.stringify({ text: "x word y", span1: [0, 1], span2: [7, 8] }),
    ...under("encoder", tinyEncoder()),
    "known.csv": "x,y",
    "words.txt": "word",
    ...Object.fromEntries(filled),
  });
  const { problems, lfs } = await project.refresh();
  expect(problems.filter(({ severity }) => severity === "error")).toEqual([]);
  expect(lfs).toHaveLength(10);
});

test("so is every snippet for spans", async () => {
  const rules = snippetsFor({ answers: { shape: "spans" }, hasPairs: false })
    .filter(({ label }) => label !== "dependency")
    .map(({ code }, at) => code.replace(/\$\{\d:(.*?)\}/g, "$1").replace("name:", `name${at}:`));
  const config = { task: "spans", classes: ["CLASS"] };
  const files = answersProject(config, ["a pattern, cue word"], { lfr: rules.join("\n") }, { "words.txt": "a" });
  expect(Object.values(answersOf(await openProject(files).project.refresh())).flat()).toEqual([
    "CLASS:a",
    "CLASS:pattern",
    "CLASS:word",
  ]);
});
