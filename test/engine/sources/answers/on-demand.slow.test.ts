// The new kinds of answers are stored, by name.
import { globSync } from "tinyglobby";
import { expect, test } from "vitest";
import { openProject, problemsOf } from "../../../support/engine.ts";
import { fixtureProject, readJsonLines, writeFiles } from "../../../support/folders.ts";
import { answersOf, answersProject, COARSE, faultsOf, SPANS, TAGS } from "../../../support/lfs/answers.ts";
import { startChatServer } from "../../../support/lfs/chat-server.ts";

async function ask(files) {
  const { root, project } = openProject(files);
  await project.refresh();
  await project.ask({}, {});
  return { root, snapshot: await openProject(root).project.refresh() };
}

const paid = (config, answer) =>
  answersProject({ ...config, onDemand: "lfs/*" }, ["😀 flu"], {
    ts: `export const ts = lf((row) => ${answer.replaceAll("FLU", "3, 6")});`,
    py: `@labeling_function()\ndef py(x):\n    return ${answer.replaceAll("FLU", "2, 5")}\n`,
  });

test.for([
  [COARSE, 'against("cat")', "not cat"],
  [TAGS, '["tea", against("cake")]', "tea, not cake"],
  [SPANS, '[[FLU, "Term"]]', "Term:flu"],
  [SPANS, "[[FLU, NO_ENTITY]]", "no entity:flu"],
])("%$: answers outlast the session", async ([config, answer, expected]) => {
  const { root, snapshot } = await ask(paid(config, answer));
  expect(faultsOf(snapshot)).toEqual([]);
  expect(answersOf(snapshot)).toEqual({ ts: [expected], py: [expected] });
  // Only a line that earlier releases would misread has the new version.
  for (const file of globSync(".lflens/answers/*.jsonl", { cwd: root }))
    expect(readJsonLines(root, file).map(({ version }) => version)).toEqual([3, 4]);
});

test("a new group leaves answers as they were, and those for a group that is gone don't count", async () => {
  const files = paid(COARSE, '"animal"');
  const { root } = await ask(files);
  const withGroups = (classGroups) => {
    writeFiles(root, { "lflens.json": { ...files["lflens.json"], classGroups } });
    return openProject(root).project.refresh();
  };
  expect(answersOf(await withGroups({ loud: ["dog", "car"], ...COARSE.classGroups }))).toEqual({
    ts: ["animal"],
    py: ["animal"],
  });
  expect(problemsOf(await withGroups({}), "unanswered")).toHaveLength(2);
});

test("answers of version 4 still count", async () => {
  const spans = ["Term:flu|no entity:shot|not Drug:arm", ""];
  expect(answersOf(await openProject(fixtureProject("answers-v4")).project.refresh())).toEqual({
    ts: spans,
    py: spans,
  });
});

test("an LLM votes for the tags that it names, and against the rest", async () => {
  const replies = ["Tags: **Tea**, bread.", '["cake"]', "None", "abstain", "tea, but not cake"];
  const { url } = await startChatServer(({ row }) => replies[row.at(-1)]);
  const texts = replies.map((_, at) => `row ${at}`);
  const { snapshot } = await ask(answersProject({ ...TAGS, llm: { url, model: "m" } }, texts, {}));
  expect(answersOf(snapshot).llm).toEqual([
    "bread, tea, not cake",
    "cake, not bread, not tea",
    "not bread, not cake, not tea",
    "",
    "",
  ]);
  expect(problemsOf(snapshot, "unreadable-reply")).toMatchObject([{ message: expect.stringContaining("on 1 row") }]);
  await expect(ask(answersProject({ ...SPANS, llm: { url, model: "m" } }, texts, {}))).rejects.toThrow(
    "can't mark spans",
  );
});
