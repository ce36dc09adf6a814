import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { onTestFinished } from "vitest";

/** Objects are written as JSON. */
export function writeFiles(root, files) {
  for (const [name, content] of Object.entries(files)) {
    const file = path.join(root, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(
      file,
      typeof content === "string" || Buffer.isBuffer(content) ? content : JSON.stringify(content, null, 2),
    );
  }
}

/** A folder that is removed when the test ends. */
export function makeFolder(files = {}) {
  const root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "lflens-")));
  onTestFinished(() => fs.rmSync(root, { recursive: true, force: true, maxRetries: 5 }));
  writeFiles(root, files);
  return root;
}

export const readText = (root, name) => fs.readFileSync(path.join(root, name), "utf8");
export const exists = (root, name) => fs.existsSync(path.join(root, name));
export const toJsonLines = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join("");
export const readJsonLines = (root, name) =>
  readText(root, name)
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));

/** A copy of a project in test/fixtures, where its .lflens is named "state" so that git takes all of it. */
export function fixtureProject(name) {
  const root = makeFolder();
  fs.cpSync(new URL(`../fixtures/${name}`, import.meta.url), root, { recursive: true });
  fs.renameSync(path.join(root, "state"), path.join(root, ".lflens"));
  return root;
}
