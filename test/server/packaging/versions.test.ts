import { spawnSync } from "node:child_process";
import path from "node:path";
import { downloadDirToExecutablePath } from "@vscode/test-electron/out/util.js";
import { expect, test } from "vitest";
import { CLI } from "../../../scripts/paths.ts";
import { makeFolder } from "../../support/folders.ts";

test.for([
  ["18.20.4", 2],
  ["20.9.0", 2],
  ["20.10.0", 0],
  ["22.1.0", 0],
])("on Node %s the command exits with %i", ([version, status]) => {
  const pretend = `data:text/javascript,Object.defineProperty(process.versions, "node", { value: "${version}" })`;
  const run = spawnSync(process.execPath, ["--import", pretend, CLI, "--version"], { encoding: "utf8" });
  expect([run.status, run.stderr.includes(`needs Node 20.10 or later, and this is ${version}`)]).toEqual([
    status,
    status > 0,
  ]);
});

test("the editor tests find VS Code's program on macOS, which is no longer named Electron", () => {
  const contents = "Visual Studio Code.app/Contents";
  const folder = makeFolder({
    [`${contents}/Info.plist`]: "<plist><dict><key>CFBundleExecutable</key><string>Code</string></dict></plist>",
    [`${contents}/MacOS/Code`]: "",
  });
  expect(downloadDirToExecutablePath(folder, "darwin-arm64")).toBe(path.join(folder, contents, "MacOS/Code"));
});
