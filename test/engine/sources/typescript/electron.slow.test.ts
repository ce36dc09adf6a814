// In desktop VS Code, workers are started from Electron. Scripts stand in for one that ignores or refuses our flags.
import fs from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { comments, IMPORT, ROWS } from "../../../support/comments.ts";
import { openProject, votesOf } from "../../../support/engine.ts";
import { exists, makeFolder, readText } from "../../../support/folders.ts";

function startWorkersWith(script) {
  const { execPath } = process;
  process.execPath = path.join(makeFolder({ electron: `#!/bin/sh\nnode='${execPath}'\n${script}\n` }), "electron");
  fs.chmodSync(process.execPath, 0o755);
  onTestFinished(() => {
    process.execPath = execPath;
  });
}

const FORBIDDEN = {
  writes: 'fs.writeFileSync("new.txt", "")',
  awaits: 'await fs.promises.open("new.txt", "w")',
  truncates: 'fs.openSync("rows.csv", fs.constants.O_WRONLY | fs.constants.O_TRUNC)',
  creates: 'fs.readFileSync("new.txt", { encoding: "utf8", flag: "a+" })',
  touches: 'fs.lutimesSync("rows.csv", 0, 0)',
  deletes: 'fs.rmSync("rows.csv")',
  runs: 'execSync("echo x > new.txt")',
  spawns: 'new ChildProcess().spawn({ file: "touch", args: ["touch", "new.txt"] })',
  loads: 'process.dlopen({}, "addon.node")',
};

test("where the permission flag is ignored, LFs still can't write, start a program or load an addon", async () => {
  startWorkersWith('while :; do case "$1" in --*) shift;; *) exec "$node" "$@";; esac; done');
  const lfs = Object.entries(FORBIDDEN).map(([name, call]) => `export const ${name} = lf(async () => { ${call}; });`);
  const code = `${IMPORT}import fs from "node:fs";
import { ChildProcess, execSync } from "node:child_process";
export const hasNoFlag = lf(() => (process.permission ? null : "HAM"));
${lfs.join("\n")}`;
  const { root, project } = openProject(comments({ "lfs/rules.ts": code }));
  const snapshot = await project.refresh();
  expect(votesOf(snapshot).hasNoFlag).toBe("00000");
  const refused = snapshot.problems.filter(({ message }) => message.includes("An LF may not"));
  expect(refused.flatMap(({ lfs }) => lfs).sort()).toEqual(Object.keys(FORBIDDEN).sort());
  expect([readText(root, "rows.csv"), exists(root, "new.txt")]).toEqual([ROWS, false]);
});

test("where the flag is refused, LFs don't run without it, and the user is told", async () => {
  startWorkersWith('case "$1" in *permission) echo "bad option: $1" >&2; exit 9;; esac; exec "$node" "$@"');
  const { project, printed } = openProject(comments());
  expect(await project.refresh()).toMatchObject({
    lfs: [],
    problems: [{ message: expect.stringContaining("exit code 9") }],
  });
  expect(printed()).toContain("bad option");
});
