import fs from "node:fs";
import path from "node:path";
import picomatch from "picomatch";
import { globSync } from "tinyglobby";
import { relativePath } from "../files.ts";
import { compareNames } from "../wording.ts";

/** A path, a glob or a list of them, as lflens.json gives it. */
export type Patterns = string | string[] | undefined;

/** A wide glob never means these. */
const NEVER_MATCHED = [
  "**/node_modules/**",
  "**/*.d.ts",
  "lflens.json",
  "gold.jsonl",
  "tsconfig.json",
  "package.json",
  "package-lock.json",
];

function split(patterns: Patterns): { wanted: string[]; ignored: string[] } {
  const all = [patterns ?? []].flat().map((pattern) => pattern.replaceAll("\\", "/"));
  return {
    wanted: all.filter((pattern) => !pattern.startsWith("!")),
    ignored: [...NEVER_MATCHED, ...all.filter((pattern) => pattern.startsWith("!")).map((pattern) => pattern.slice(1))],
  };
}

/** Each pattern with its files, as absolute paths in name order. A file's own name wins over reading it as a glob. */
export function matchPatterns(root: string, patterns: Patterns): { pattern: string; files: string[] }[] {
  const { wanted, ignored } = split(patterns);
  return wanted.map((pattern) => {
    const literal = path.resolve(root, pattern);
    if (fs.existsSync(literal) && fs.statSync(literal).isFile()) return { pattern, files: [literal] };
    const names = globSync(pattern, { cwd: root, ignore: ignored, caseSensitiveMatch: false });
    return { pattern, files: names.sort(compareNames).map((name) => path.resolve(root, name)) };
  });
}

export function findFiles(root: string, patterns: Patterns): string[] {
  return [...new Set(matchPatterns(root, patterns).flatMap(({ files }) => files))];
}

/** Whether `findFiles` would give this file, if it existed. */
export function wouldMatch(root: string, patterns: Patterns, file: string): boolean {
  const { wanted, ignored } = split(patterns);
  const globs = wanted
    .map((pattern) => relativePath(root, path.resolve(root, pattern)))
    .flatMap((glob) => [glob, path.posix.join(glob, "*/**"), path.posix.join(glob, "*")]);
  return picomatch.isMatch(relativePath(root, file), globs.filter(Boolean), { ignore: ignored, nocase: true });
}
