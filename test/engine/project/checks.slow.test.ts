import path from "node:path";
import { expect, test } from "vitest";
import { exportModel, Project, runChecks, takeSnapshot, train } from "../../../engine/index.ts";
import { checkedProject, configWith, RULES, TEST_ROWS, WORSE_RULES } from "../../support/checked-project.ts";
import { makeFolder, writeFiles } from "../../support/folders.ts";

async function withSnapshot(root, work) {
  const project = new Project(root, { trusted: true, isLive: false, log: () => {} });
  return work(await takeSnapshot(project, {})).finally(() => project.close());
}

async function trained(root = makeFolder(checkedProject({}))) {
  await withSnapshot(root, (snapshot) => train(snapshot, {}, {}));
  return root;
}

async function check(root, checks, more) {
  writeFiles(root, { "lflens.json": configWith(checks, more) });
  return (await withSnapshot(root, (snapshot) => runChecks(snapshot, {}, {}))).checks;
}

const unmeasured = (reason) => ({ passed: false, value: null, finding: expect.stringMatching(reason) });

test("the test score and each slice are held against their bounds", async () => {
  const root = await trained();
  expect(await check(root, { testScore: 0.9, slices: 0.8 })).toMatchObject([
    { name: "testScore", value: 0.9, passed: true },
    { name: "slices", slice: "prizes", value: 0.75, passed: false },
    { name: "slices", slice: "music", value: 1, passed: true },
  ]);
  expect(await check(root, { testScore: 0.91, slices: { prizes: 0.75 } })).toMatchObject([
    { passed: false },
    { slice: "prizes", passed: true },
  ]);
});

test("a missing or outdated model never passes", async () => {
  const root = makeFolder(checkedProject({}));
  expect(await check(root, { testScore: 0 })).toMatchObject([unmeasured(/no trained end model/)]);
  await trained(root);
  expect(await check(root, { testScore: 0 }, { endModel: { l2: 1 } })).toMatchObject([unmeasured(/other settings/)]);
  expect(await check(root, { testScore: 0 }, { test: undefined })).toMatchObject([unmeasured(/no test set/)]);
  writeFiles(root, { "lfs/rules.lfr": WORSE_RULES });
  const outdated = unmeasured(/run 1 was trained on other labels/);
  expect(await check(root, { testScore: 0, slices: { music: 0 } })).toMatchObject([outdated, outdated]);
});

test("the test rows and the slices count as they are now, and not as they were in the run", async () => {
  const root = await trained();
  writeFiles(root, {
    "test.csv": TEST_ROWS.replace("song it 1,HAM", "song it 1,SPAM"),
    "lfs/rules.lfr": `${RULES}slice races: text contains "race"\nslice none: text contains "absent"\n`,
  });
  expect(await check(root, { testScore: 0.9, slices: { races: 0.5, none: 0, prises: 0 } })).toMatchObject([
    { value: 0.8, passed: false },
    { value: 0, passed: false },
    unmeasured(/no test row is in it/),
    unmeasured(/Did you mean "prizes"/),
  ]);
  writeFiles(root, { "lfs/rules.lfr": RULES.replace(/slice.*\n/g, "") });
  expect(await check(root, { slices: 0 })).toMatchObject([unmeasured(/no slices/)]);
});

test("a fall is measured from a run or an export, on the same rows", async () => {
  const root = await trained();
  await exportModel(root, { out: path.join(root, "model") }, {});
  expect(await check(root, { baseline: "model" })).toMatchObject([{ name: "fall", bound: 0, value: 0, passed: true }]);
  expect(await check(root, { baseline: 1 })).toMatchObject([unmeasured(/the run being checked/)]);

  writeFiles(root, { "lfs/rules.lfr": WORSE_RULES });
  await trained(root);
  for (const baseline of [1, "model"])
    expect(await check(root, { baseline, fall: 0.2, sliceFall: 0.2 })).toMatchObject([
      {
        value: expect.closeTo(0.2),
        passed: true,
        finding: expect.stringMatching(/3 rows turned wrong, and 1 right\.$/),
      },
      { slice: "prizes", value: 0.5, passed: false },
      { slice: "music", value: 0, passed: true },
    ]);
  expect(await check(root, { baseline: 1, fall: 0.19 })).toMatchObject([{ passed: false }]);
  expect(await check(root, { baseline: 7 })).toMatchObject([unmeasured(/no run 7/)]);
  expect(await check(root, { baseline: "nowhere" })).toMatchObject([unmeasured(/no exported model/)]);
  expect(await check(root, { fall: 1 })).toMatchObject([unmeasured(/no baseline/)]);

  writeFiles(root, { "test.csv": "text,label\nwin a race,HAM\nbuy it,SPAM\n" });
  expect(await check(root, { baseline: "model" })).toMatchObject([
    { value: -0.5, passed: true, finding: expect.stringMatching(/scored on them anew/) },
  ]);
});
