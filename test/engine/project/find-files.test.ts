import path from "node:path";
import { expect, test } from "vitest";
import { findFiles, wouldMatch } from "../../../engine/project/config/find-files.ts";
import { relativePath } from "../../../engine/storage/files.ts";
import { makeFolder } from "../../support/folders.ts";

const FILES = [
  "a.csv",
  "data/a.csv",
  "data/old/b.csv",
  "../Data (1)/a.csv",
  "../Data (1)/~$a.csv",
  "../Data (1)/old/b.csv",
];

test.for([
  { patterns: ["*.CSV"], found: ["a.csv"] },
  { patterns: ["data"], found: ["data/a.csv", "data/old/b.csv"] },
  { patterns: ["data\\*.csv"], found: ["data/a.csv"] },
  { patterns: ["data", "!data/old"], found: ["data/a.csv"] },
  { patterns: ["data/old/*", "!data"], found: [] },
  { patterns: ["data/**", "!*/old/*"], found: ["data/a.csv"] },
  { patterns: ["missing/*.csv"], found: [] },
  { patterns: ["../Data (1)/*.csv"], found: ["../Data (1)/a.csv"] },
  { patterns: ["../Data (1)", "!**/old/**"], found: ["../Data (1)/a.csv"] },
  { patterns: ["../Data (1)", "!../*/a.csv"], found: ["../Data (1)/old/b.csv"] },
  { patterns: ["ROOT/../Data (1)/**/*.csv", "!ROOT/../Data (1)/old"], found: ["../Data (1)/a.csv"] },
])("$patterns finds $found, and would match no other file", ({ patterns, found }) => {
  const root = path.join(makeFolder(Object.fromEntries(FILES.map((name) => [`project/${name}`, ""]))), "project");
  const globs = patterns.map((pattern) => pattern.replace("ROOT", root));
  expect(findFiles(root, globs).map((file) => relativePath(root, file))).toEqual(found);
  expect(FILES.filter((name) => wouldMatch(root, globs, path.join(root, name)))).toEqual(found);
});
