import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import seedrandom from "seedrandom";
import { expect, test } from "vitest";
import { lflens } from "../../support/cli.ts";
import { comments } from "../../support/comments.ts";
import { draftsIn, filesIn, manyRows, processesOf, startLflens } from "../../support/faults.ts";
import { makeFolder, readJsonLines, readText, writeFiles } from "../../support/folders.ts";

const project = (rows, config) => makeFolder(comments({ "rows.csv": manyRows(rows) }, config));
const runsOf = (root) => filesIn(root).filter((name) => /^\.lflens\/runs\/\d+\//.test(name));
const filesOfRun = (run) =>
  ["details.json", "model.json", "report.json", "report.md", "run.json"].map((name) => `.lflens/runs/${run}/${name}`);

async function onFullDisk(cwd, fileBytes, ...args) {
  const child = startLflens(args, { cwd, fileBytes });
  const [stderr, [status]] = await Promise.all([text(child.stderr), once(child, "exit")]);
  return { status, stderr };
}

async function killOnceItWrites(cwd, folder, args) {
  const child = startLflens(args, { cwd, stdio: "ignore" });
  const watcher = fs.watch(path.join(cwd, folder), (_, name) => name.endsWith(".part") && child.kill("SIGKILL"));
  await once(child, "exit");
  watcher.close();
}

test("training that is killed at any moment leaves only whole runs, and no process", async () => {
  const root = project(400, { endModel: { model: "logistic" } });
  const started = performance.now();
  expect((await lflens(root, "train")).status).toBe(0);
  const [duration, random] = [performance.now() - started, seedrandom("training")];
  for (let round = 0; round < 4; round++) {
    const child = startLflens(["train"], { cwd: root, stdio: "ignore" });
    const exited = once(child, "exit");
    await setTimeout((duration * (round + random())) / 4);
    child.kill("SIGKILL");
    await exited;
    await expect.poll(() => processesOf(child)).toEqual([]);
  }
  await killOnceItWrites(root, ".lflens/runs", ["train"]);

  const runs = fs.readdirSync(path.join(root, ".lflens/runs")).filter((name) => !name.startsWith("."));
  expect(runsOf(root)).toEqual(runs.flatMap(filesOfRun));
  for (const file of runsOf(root).filter((name) => name.endsWith(".json")))
    expect(JSON.parse(readText(root, file))).toHaveProperty("version");
  expect((await lflens(root, "train")).status).toBe(0);
  expect(draftsIn(root)).toEqual([]);
});

test("an export that is killed leaves the older file, and the next one clears up", async () => {
  const root = project(10_000);
  writeFiles(root, { "out.jsonl": "older\n" });
  await killOnceItWrites(root, ".", ["label", "--out", "out.jsonl"]);
  expect([1, 10_000]).toContain(readText(root, "out.jsonl").split("\n").length - 1);
  expect((await lflens(root, "label", "--out", "out.jsonl")).status).toBe(0);
  expect([readJsonLines(root, "out.jsonl").length, draftsIn(root)]).toEqual([10_000, []]);
});

test("on a full disk, an export and a run say so and change nothing", async () => {
  const root = project(400, { endModel: { model: "logistic" } });
  writeFiles(root, { "out.jsonl": "older\n" });
  await lflens(root, "train");
  const before = filesIn(root);
  expect(await onFullDisk(root, 1024, "label", "--out", "out.jsonl")).toEqual({
    status: 2,
    stderr: expect.stringMatching(/Can't write to .*out\.jsonl\. Writing failed: the file would be larger/),
  });
  expect(await onFullDisk(root, 1024, "train")).toEqual({
    status: 2,
    stderr: expect.stringContaining("The run can't be saved: the file would be larger"),
  });
  expect([filesIn(root), readText(root, "out.jsonl")]).toEqual([before, "older\n"]);
});

test("on a full disk, there are figures but no half-written types", async () => {
  const root = project(4);
  expect(await onFullDisk(root, 512, "stats")).toEqual({
    status: 0,
    stderr: expect.stringContaining(`The types for "lflens" can't be written: the file would be larger`),
  });
  expect(filesIn(root).filter((name) => name.startsWith(".lflens/"))).toEqual([".lflens/.gitignore"]);
});

test("a corpus that keeps growing while it is read is refused by name", async () => {
  const root = project(50_000);
  const writer = setInterval(() => fs.appendFileSync(path.join(root, "rows.csv"), "more,buy\n"), 1);
  const { status, stdout, stderr } = await lflens(root, "stats").finally(() => clearInterval(writer));
  expect([status, stdout]).toEqual([2, ""]);
  expect(stderr).toContain("rows.csv: The file changed while it was read");
});
