// What only the rule language has to say about the kinds of answers.
import { expect, test } from "vitest";
import { ruleProjectOf } from "../../../../engine/project/editing/rule-project.ts";
import { completeRule } from "../../../../engine/sources/rules/editing/complete.ts";
import { describeRuleToken } from "../../../../engine/sources/rules/editing/describe.ts";
import { RuleDocument } from "../../../../engine/sources/rules/editing/document.ts";
import { formatRules } from "../../../../engine/sources/rules/editing/format.ts";
import { renameInRules } from "../../../../engine/sources/rules/editing/rename.ts";
import { snapshotOf } from "../../../support/engine.ts";
import { answersOf, answersProject, COARSE, faultsOf, SPANS, TAGS } from "../../../support/lfs/answers.ts";

const run = (config, lfr, texts = ["a b"]) => snapshotOf(answersProject(config, texts, { lfr }));
const editorOf = async (config) => ruleProjectOf(await run(config, ""), { trusted: true, openText: () => undefined });

test("a class's own name wins over the words and signs in it", async () => {
  const classes = ["spam", "not spam", "a, b", "for sale"];
  const votes = ["not spam", 'not "spam"', "not not spam", "a, b", "for sale, not spam"];
  const snapshot = await run(
    { ...TAGS, classes },
    votes.map((vote, at) => `rule r${at}: ${vote} if text has "a"`).join("\n"),
  );
  const codes = snapshot.lfs.map(({ column }) => snapshot.task.lists.at(column.classes[0]));
  expect(codes).toEqual([[1], [4], [5], [2], [1, 3]]);
});

test("a rule of spans may have a condition, a named list and several lines", async () => {
  const rules = `list drugs = "aspirin"
list cues = "took", "given"
rule known: Drug for each name in drugs if not text has "never"
rule cued: Drug
  for each word after cues`;
  expect(answersOf(await run(SPANS, rules, ["took 5-FU. Aspirin", "never given: aspirin"]))).toEqual({
    known: ["Drug:Aspirin", ""],
    cued: ["Drug:5-FU", ""],
  });
});

test.for([
  [SPANS, 'Drug if text has "a"', "a rule says what it labels"],
  [COARSE, "cat for each match of /a/", '"task": "spans"'],
  [COARSE, 'no entity if text has "a"', 'no class "no entity"'],
  [SPANS, "Drug, Illness for each match of /a/", '"classGroups"'],
  [SPANS, 'its type for each name in "a"', "Types come from a file"],
  [SPANS, 'Drug for each 0 words after "a"', "above 0"],
  [SPANS, 'Drug for each nmae in "a"', 'Did you mean "name"'],
  [SPANS, "Drug for each match of /(/", "is not valid"],
  [SPANS, 'Drug for each name in "a" and', '"if" or the end of the rule'],
  [TAGS, "tea, not", "write a class"],
])("%$: a mistake is explained", async ([config, rule, message]) => {
  expect(faultsOf(await run(config, `rule r: ${rule}`))).toEqual([expect.stringContaining(message)]);
});

test("completion offers what the project's task takes", async () => {
  const offered = (project, text) =>
    completeRule(new RuleDocument("a.lfr", text), text.length, project).items.map(({ label }) => label);
  const [coarse, tags, spans] = await Promise.all([COARSE, TAGS, SPANS].map(editorOf));
  expect(offered(coarse, "rule r: ")).toEqual(["cat", "dog", "car", "animal", "not"]);
  expect(offered(coarse, "rule r: not ")).toEqual(["cat", "dog", "car", "animal"]);
  expect(offered(coarse, "rule r: not cat ")).toEqual(["if"]);
  expect(offered(tags, "rule r: tea, ")).toEqual(["bread", "cake", "tea", "not"]);
  expect(offered(spans, "rule r: ")).toEqual(["Drug", "Illness", "Term", "no entity", "its type", "not"]);
  expect(offered(spans, "rule r: Drug ")).toEqual(expect.arrayContaining(["for each name in", "for each match of"]));
  expect(offered(spans, "rule r: Drug for each ")).toEqual(["match of", "name in", "word after"]);
  expect(offered(spans, 'rule r: Drug for each name in "a" ')).toEqual(["with exact case", "if"]);
});

test("hovers explain a vote and a search", async () => {
  const hover = async (config, text, word) => {
    const document = new RuleDocument("a.lfr", text);
    return describeRuleToken(document, document.tokenAt(text.indexOf(word) + 1), await editorOf(config));
  };
  expect(await hover(COARSE, 'rule r: not cat if text has "a"', "cat")).toContain(
    '"not cat", which leaves "dog", "car"',
  );
  expect(await hover(SPANS, 'rule r: Drug for each name in "a"', "name")).toContain("the longest first");
});

test("rules of spans are formatted, and their lists renamed", () => {
  expect(
    formatRules("rule a:Drug FOR EACH  match OF /a b/\nrule bb:no entity for each 2 Words after  cues if n>1"),
  ).toBe("rule a:  Drug      for each match of /a b/\nrule bb: no entity for each 2 words after cues if n > 1\n");
  const document = new RuleDocument("a.lfr", 'list cues = "a"\nrule r: Drug for each word after cues');
  expect(renameInRules(document, document.tokenAt(6), "signs", undefined, undefined)[0].edits).toHaveLength(2);
});
