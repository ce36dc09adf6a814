import path from "node:path";
import { expect, test } from "vitest";
import { lflens } from "../../support/cli.ts";
import { comments, IMPORT } from "../../support/comments.ts";
import { makeFolder } from "../../support/folders.ts";
import { failureOf, library, open } from "../../support/library.ts";

const printed = async (root, ...args) => JSON.parse((await lflens(root, ...args, "--json")).stdout).problems;

test("a failure has the problems that --json prints", async () => {
  const root = makeFolder(comments({ "lfs/bad.ts": `${IMPORT}export const bad = lf(() => "EGGS");` }));
  const project = await open(root);
  const error = await failureOf(project.train());
  expect(error).toBeInstanceOf(library.LfLensError);
  expect(error.problems).toStrictEqual(await printed(root, "train"));
  expect([error.code, error.message]).toEqual(["bad-vote", expect.stringMatching(/^lfs\/bad.ts:2: .*EGGS/)]);
  expect((await project.stats()).problems).toContainEqual(error.problems[0]);

  const empty = makeFolder();
  expect((await failureOf(library.openProject(empty))).problems).toStrictEqual(await printed(empty, "stats"));
  expect((await failureOf(project.predict([{ text: "a" }]))).message).toContain("no trained end model");
  expect((await failureOf(project.run(7))).message).toBe("There is no run 7.");
  expect((await failureOf(project.label({ out: "s3a://bucket/labels.csv" }))).message).toContain(
    "only Spark can reach",
  );
});

test("bad options are refused by name, before any work", async () => {
  const root = makeFolder(comments());
  const project = await open(root);
  const cases = [
    [() => library.openProject(3), "openProject: The first argument must be a folder's path"],
    [() => library.loadModel(), "loadModel: The first argument must be a folder's path"],
    [() => library.loadModel(root, { run: 1 }), 'loadModel: There is no option "run"'],
    [() => project.label("labels.csv"), "label: The options must be an object."],
    [() => project.label({ withColums: true }), 'There is no option "withColums". Did you mean "withColumns"?'],
    [() => project.next({ count: "3" }), 'next: Bad "count": expected number, received string.'],
    [() => project.train({ model: "forest" }), 'Bad "model": expected one of "auto"'],
    [() => project.report(), 'report: Bad "out": it is required.'],
    [() => project.explain(), "expected a row's id"],
    [() => project.stats({ signal: {} }), '"signal" must be an AbortSignal'],
    [() => project.stats({ progress() {} }), 'Only "onProgress" and "onMessage" can be functions'],
    [() => project.stats({ ask: "no" }), 'Bad "ask"'],
    [() => project.stats({ ask: false, sample: 5 }), '"sample" asks, and "ask" is false'],
    [() => project.votes({ keepAnswers: true, askAgain: true }), `"keepAnswers" can't be used with "askAgain"`],
    [() => project.stats({ lf: "buy" }), '"lf" needs an option such as "ask"'],
    [() => project.stats({ allowHost: "two words" }), 'Bad "allowHost": expected a host'],
    [() => project.label({ spark: "local", run: 1, out: path.join(root, "a") }), `"spark" can't be used with "fill"`],
    [() => project.label({ spark: "local" }), '"spark" needs "out"'],
    [() => project.predict({ input: "rows.csv", spark: "local" }), '"spark" needs "out"'],
  ];
  for (const [call, words] of cases)
    expect(await failureOf(call())).toMatchObject({ code: "bad-usage", message: expect.stringContaining(words) });
});

test("an LF file that imports the library is told why it can't", async () => {
  const root = makeFolder(comments({ "lfs/main.ts": 'import { openProject } from "lflens";\nawait openProject();' }));
  expect(await printed(root, "train")).toMatchObject([
    { file: "lfs/main.ts", line: 1, message: expect.stringContaining("an LF file can't import it") },
  ]);
});
