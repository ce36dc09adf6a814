import { spawn } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import readline from "node:readline";
import { expect, onTestFinished, test } from "vitest";
import { DIST, ROOT } from "../../../scripts/paths.ts";
import { lflens } from "../../support/cli.ts";
import { comments, ROWS } from "../../support/comments.ts";
import { makeFolder, writeFiles } from "../../support/folders.ts";

/** TypeScript's server with the plugin. It leaves watching files to its editor, as in VS Code, and hears of no change. */
function startTypeScript() {
  const plugins = makeFolder({
    "node_modules/plugin/index.js": fs.readFileSync(path.join(DIST, "typescript-plugin.cjs")),
  });
  const flags = [
    "--globalPlugins",
    "plugin",
    "--pluginProbeLocations",
    plugins,
    "--canUseWatchEvents",
    "--disableAutomaticTypingAcquisition",
  ];
  const server = spawn(process.execPath, [path.join(ROOT, "node_modules/typescript/lib/tsserver.js"), ...flags]);
  onTestFinished(() => server.kill());
  const waiting = [];
  readline.createInterface(server.stdout).on("line", (line) => {
    const { request_seq: request, body } = line.startsWith("{") ? JSON.parse(line) : {};
    waiting[request]?.(body);
  });
  return (command, args) =>
    new Promise((resolve) => {
      server.stdin.write(
        `${JSON.stringify({ seq: waiting.push(resolve) - 1, type: "request", command, arguments: args })}\n`,
      );
    });
}

test("types that are written or changed late are seen, even if the editor's watcher misses them", async () => {
  const root = makeFolder(
    comments({ "lfs/rules.ts": 'import { lf } from "lflens";\nexport const a = lf((row) => (row.stars ? 1 : null));' }),
  );
  const file = path.join(root, "lfs/rules.ts");
  const ask = startTypeScript();
  const errors = async () => (await ask("semanticDiagnosticsSync", { file })).map(({ text }) => text).join();
  await ask("updateOpen", { openFiles: [{ file, projectRootPath: root }] });
  expect(await errors()).toContain("Cannot find module 'lflens'");

  await lflens(root, "stats");
  await expect.poll(errors).toBe("");
  writeFiles(root, { "rows.csv": ROWS.replace("stars", "rating") });
  await lflens(root, "stats");
  await expect.poll(errors).toContain("'stars' does not exist");
});

test("a script in a project has the types of the library", async () => {
  const script =
    'import { openProject } from "lflens";\nopenProject().then((project) => project.next({ count: "3" }));';
  const root = makeFolder(comments({ "script.ts": script }));
  await lflens(root, "stats");
  const file = path.join(root, "script.ts");
  const ask = startTypeScript();
  await ask("updateOpen", { openFiles: [{ file, projectRootPath: root }] });
  const errors = (await ask("semanticDiagnosticsSync", { file })).map(({ text }) => text);
  expect(errors).toEqual(["Type 'string' is not assignable to type 'number'."]);
});
