// Votes against a class, for a group and for several tags, in every language.
import { spawnSync } from "node:child_process";
import path from "node:path";
import { applyEdits } from "jsonc-parser";
import { expect, test } from "vitest";
import { dataForWriters } from "../../../../engine/project/editing/new-lf.ts";
import { languageOf } from "../../../../engine/sources/languages.ts";
import { openProject, snapshotOf } from "../../../support/engine.ts";
import { answersOf, answersProject, COARSE, faultsOf, SPANS, TAGS } from "../../../support/lfs/answers.ts";

const TEXTS = ["a purr", "a wheel"];
const ts = (name, answer) => `export const ts_${name} = lf((row) => (row.text.includes("purr") ? ${answer} : null));\n`;
const py = (name, answer) =>
  `@labeling_function()\ndef py_${name}(x):\n    return ${answer} if re.search("purr", x.text) else -1\n`;
const lfr = (name, answer) => `rule lfr_${name}: ${answer} if text has "purr"\n`;
const all = (write, answers) => answers.map((answer, at) => write(at, answer)).join("");
const inEveryLanguage = (answers) =>
  Object.fromEntries(
    ["ts", "py", "lfr"].flatMap((language) => answers.map((each, at) => [`${language}_${at}`, [each, ""]])),
  );

test("a single-label LF may rule a class out, or vote for a group", async () => {
  const code = ['against("car")', '"animal"', 'against("animal")', "against(0)", '"dog"'];
  const rules = ["not car", "Animal", 'NOT "animal"', "not cat", "dog"];
  const { project } = openProject(
    answersProject(COARSE, TEXTS, { ts: all(ts, code), py: all(py, code), lfr: all(lfr, rules) }),
  );
  const snapshot = await project.refresh();
  expect(faultsOf(snapshot)).toEqual([]);
  // Answers that leave the same classes are one vote.
  const { task } = snapshot;
  const expected = ["not car", "animal", "not animal", "not cat", "dog"].map((cell) =>
    task.describe(task.readVote(cell)),
  );
  expect(answersOf(snapshot)).toEqual(inEveryLanguage(expected));
  expect(await project.matches(snapshot, 0)).toHaveLength(15);
});

test("a multi-label LF may vote for and against several tags, in any order", async () => {
  const code = ['"tea"', 'against("cake")', '[against("cake"), "bread", 0]', "[]"];
  const { project } = openProject(
    answersProject(TAGS, TEXTS, {
      ts: all(ts, [...code, 'new Set(["tea", "bread"])']),
      py: all(py, [...code, '{"tea", "bread"}']),
      lfr: `${all(lfr, ["tea", "not cake", 'not cake, "bread"'])}rule lfr_3: tea if text has "no"\n${lfr(4, "tea,bread")}`,
    }),
  );
  const snapshot = await project.refresh();
  expect(faultsOf(snapshot)).toEqual([]);
  expect(answersOf(snapshot)).toEqual(inEveryLanguage(["tea", "not cake", "bread, not cake", "", "bread, tea"]));
  expect(await project.matches(snapshot, 0)).toHaveLength(12);
});

test.for([
  [COARSE, '["cat", "dog"]', "cat, dog", /"classGroups".*"task": "multi-label"/],
  [TAGS, '["cake", against("cake")]', "cake, not cake", /both for and against "cake"/],
  [TAGS, '["tea", "caek"]', "tea, caek", /caek.*"cake"/],
  [COARSE, 'against("bus")', "not bus", /bus.*"cat", "dog", "car".*"animal"/],
])("a bad vote is explained: %$", async ([config, code, rule, message]) => {
  const snapshot = await snapshotOf(
    answersProject(config, TEXTS, { ts: ts(0, code), py: py(0, code), lfr: lfr(0, rule) }),
  );
  expect(faultsOf(snapshot)).toEqual(new Array(3).fill(expect.stringMatching(message)));
});

test("a list that changes from call to call is unstable, and one that is only in another order is not", async () => {
  const snapshot = await snapshotOf(
    answersProject(TAGS, ["a"], {
      ts: `let n = 0, m = 0;
export const grows = lf(() => (n++ ? ["tea", "cake"] : ["tea"]));
export const turns = lf(() => (m++ ? ["tea", "cake"] : ["cake", "tea"]));`,
      py: "TAGS = []\n@labeling_function()\ndef shares(x):\n    TAGS.append(min(len(TAGS), 2))\n    return TAGS\n",
    }),
  );
  const unstable = snapshot.problems.filter(({ code }) => code === "unstable").flatMap(({ lfs }) => lfs);
  expect(unstable.sort()).toEqual(["grows", "shares"]);
});

test.for([TAGS, SPANS])("slices say yes or no in a project of $task", async (config) => {
  const { slices } = await snapshotOf(
    answersProject(config, TEXTS, {
      ts: 'export const a = slice((row) => row.text.includes("wheel"));',
      py: 'from lflens import slicing_function\n@slicing_function()\ndef b(x):\n    return "wheel" in x.text\n',
      lfr: 'slice c: text has "wheel"',
    }),
  );
  expect(slices.map(({ name, items }) => [name, ...items]).sort()).toEqual([
    ["a", 1],
    ["b", 1],
    ["c", 1],
  ]);
});

const WORDS = { kind: "words", column: "text", words: 'a "PURR\\' };
const PATTERN = { kind: "pattern", column: "text", source: "p\\w+", flags: "i" };

test.for(["ts", "py", "lfr"])("new LFs in .%s give every kind of answer", async (extension) => {
  const file = `lfs/new.${extension}`;
  const written = async (config, drafts) => {
    const { root, project } = openProject(answersProject(config, ['so a "purr\\ 😀 Pet', "no"], {}, { [file]: "" }));
    const into = { ...dataForWriters(await project.refresh()), text: "", lfNames: [] };
    for (const [clue, className] of drafts)
      into.text = applyEdits(into.text, languageOf(file).writeLf({ clue, className }, into).edits);
    project.setUnsavedText(path.join(root, file), into.text);
    const snapshot = await project.refresh();
    expect(faultsOf(snapshot)).toEqual([]);
    return Object.values(answersOf(snapshot)).map((answers) => answers.join(""));
  };
  expect(
    await written(COARSE, [
      [WORDS, "not cat"],
      [PATTERN, "animal"],
    ]),
  ).toEqual(["not cat", "animal"]);
  expect(
    await written(TAGS, [
      [WORDS, "not tea"],
      [PATTERN, "cake"],
    ]),
  ).toEqual(["not tea", "cake"]);
  expect(
    await written(SPANS, [
      [WORDS, "Drug"],
      [PATTERN, "not Drug"],
      [WORDS, "no entity"],
      [PATTERN, "Term"],
    ]),
  ).toEqual(['Drug:a "purr\\', "not Drug:purr|not Drug:Pet", 'no entity:a "purr\\', "Term:purr|Term:Pet"]);
  await expect(written(SPANS, [[{ kind: "value", column: "id", value: "0" }, "Drug"]])).rejects.toThrow(
    "marks no part",
  );
});

test.for([
  [COARSE, 'lf(() => against("animal"))', 'lf(() => ["cat"])'],
  [TAGS, 'lf(() => ["tea", against("cake")])', 'lf(() => [against("cat")])'],
  [SPANS, 'lf(() => [[0, 1, NO_ENTITY], { start: 0, end: 1, label: "Term" }])', 'patternSpans(/a/, "Durg")'],
])("%$: the generated types take the project's answers, and no others", async ([config, right, wrong]) => {
  const code = `export const right = ${right};\n// @ts-expect-error\nexport const wrong = ${wrong};\n`;
  const compilerOptions = { strict: true, noEmit: true, types: [], paths: { lflens: ["./.lflens/lflens.d.ts"] } };
  const { root, project } = openProject(
    answersProject(config, TEXTS, { ts: code }, { "tsconfig.json": { compilerOptions } }),
  );
  await project.refresh();
  expect(
    spawnSync(process.execPath, ["node_modules/typescript/bin/tsc", "-p", root], { encoding: "utf8" }),
  ).toMatchObject({ stdout: "", status: 0 });
});
