import fs from "node:fs";
import path from "node:path";
import picomatch from "picomatch";
import { globSync, isDynamicPattern } from "tinyglobby";
import { compareNames } from "../../core/wording.ts";
import { companionsOf } from "../../data/files/data-file.ts";
import { isFile, isFolder, possibleSplits, splitPart, withPart } from "../../data/files/data-path.ts";
import { isInside, relativePath } from "../../storage/files.ts";

/** A path, a glob or a list of them, as lflens.json gives it. */
export type Patterns = string | string[] | undefined;

/** Files that even the widest glob is never meant to match. */
const NEVER_MATCHED = [
  "**/node_modules/**",
  "**/*.d.ts",
  "lflens.json",
  "gold.jsonl",
  "agent-labels.jsonl",
  "tsconfig.json",
  "package.json",
  "package-lock.json",
  // What Hadoop and Spark keep beside the files of a table.
  "**/{_SUCCESS,_metadata,_common_metadata,_lflens.json}",
  "**/{_temporary,_spark_metadata}/**",
  // What Excel, Windows and SQLite keep beside files.
  "**/~$*",
  "**/{Thumbs.db,desktop.ini}",
  "**/*.{sqlite,sqlite3,db,db3}-{wal,shm,journal}",
];

export function splitPatterns(patterns: Patterns): { wanted: string[]; ignored: string[] } {
  const all = [patterns ?? []].flat().map((pattern) => pattern.replaceAll("\\", "/"));
  return {
    wanted: all.filter((pattern) => !pattern.startsWith("!")),
    ignored: [...NEVER_MATCHED, ...all.filter((pattern) => pattern.startsWith("!")).map((pattern) => pattern.slice(1))],
  };
}

/** A glob, and the folder that it starts from. */
interface Search {
  folder: string;
  glob: string;
  /** Globs from that folder, which need not be searched. */
  ignore: string[];
  /** Tests a path from that folder against the globs that leave files out from higher up. */
  isWanted(name: string): boolean;
}

/** Starts from the deepest folder that the pattern spells out, since a glob can't lead to another drive or to a share. */
function searchFor(root: string, pattern: string, ignored: string[]): Search {
  const from = (top: string, each: string): string => relativePath(top, path.resolve(root, each)) || "**";
  let folder = path.resolve(root, pattern);
  while (!isFolder(folder) && path.dirname(folder) !== folder) folder = path.dirname(folder);
  const prefix = folder === path.resolve(root) ? "" : relativePath(root, folder).replace(/\/?$/, "/");
  const isIgnored = picomatch(
    ignored.flatMap((each) => withContents(from(root, each))),
    { nocase: true },
  );
  return {
    folder,
    glob: from(folder, pattern),
    ignore: ignored.flatMap((each) => {
      if (each.startsWith("**")) return each;
      return isInside(folder, path.resolve(root, each)) ? from(folder, each) : [];
    }),
    isWanted: (name) => !isIgnored(prefix + name),
  };
}

/** A glob that matches a folder stands for the files below it too. */
const withContents = (glob: string): string[] => [glob, `${glob}/*`, `${glob}/*/**`];

/** Each pattern with its data paths, in name order. A file's own name wins over reading it as a glob or as `FILE#NAME`. */
export function matchPatterns(root: string, patterns: Patterns): { pattern: string; files: string[] }[] {
  const { wanted, ignored } = splitPatterns(patterns);
  const filesOf = (pattern: string): string[] => {
    const { folder, glob, ignore, isWanted } = searchFor(root, pattern, ignored);
    return globSync(glob, { cwd: folder, ignore, caseSensitiveMatch: false })
      .filter(isWanted)
      .sort(compareNames)
      .map((name) => path.resolve(folder, name));
  };
  const match = (pattern: string): string[] => {
    const ways = [{ file: pattern, part: undefined }, ...possibleSplits(pattern).filter(({ file }) => file !== "")];
    const literal = ways.find(({ file }) => isFile(path.resolve(root, file)));
    if (literal) return [withPart(path.resolve(root, literal.file), literal.part)];
    for (const { file, part } of ways) {
      const files = filesOf(file);
      if (files.length > 0) return files.map((each) => withPart(each, part));
    }
    return [];
  };
  return wanted.map((pattern) => ({ pattern, files: match(pattern) }));
}

/** The files of a folder or of a glob, given by its absolute path. For one file, or a part of one, it gives nothing. */
export function filesOfInput(input: string): string[] | undefined {
  if (isFolder(input)) return matchPatterns(input, "**")[0].files;
  const isGlob = !fs.existsSync(splitPart(input).file) && isDynamicPattern(input.replaceAll("\\", "/"));
  return isGlob ? matchPatterns(path.parse(input).root, input)[0].files : undefined;
}

/** The files on disk that the patterns stand for, with those that are read along with them. */
export function findFiles(root: string, patterns: Patterns): string[] {
  const files = matchPatterns(root, patterns).flatMap((match) => match.files.map((each) => splitPart(each).file));
  return [...new Set([...files, ...files.flatMap(companionsOf)])];
}

/** Whether `findFiles` would give this file, if it existed. */
export function wouldMatch(root: string, patterns: Patterns, file: string): boolean {
  const { wanted, ignored } = splitPatterns(patterns);
  return wanted
    .flatMap((pattern) => [
      pattern,
      ...possibleSplits(pattern)
        .map((way) => way.file)
        .filter((each) => path.extname(each) !== ""),
    ])
    .some((pattern) => {
      const { folder, glob, ignore, isWanted } = searchFor(root, pattern, ignored);
      // Most disks of Windows and macOS ignore letter case.
      const [top, lower] = [folder.toLowerCase(), file.toLowerCase()];
      const name = relativePath(top, lower);
      const options = { ignore: ignore.flatMap(withContents), nocase: true };
      return isInside(top, lower) && isWanted(name) && picomatch.isMatch(name, withContents(glob), options);
    });
}
