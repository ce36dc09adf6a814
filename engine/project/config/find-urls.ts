// Finds the files that patterns such as s3a://bucket/mail/*.csv stand for, by the same rules as on a disk.
import picomatch from "picomatch";
import { compareNames } from "../../core/wording.ts";
import { isUrl } from "../../data/files/urls.ts";
import { matchPatterns, type Patterns, splitPatterns } from "./find-files.ts";

/** Gives what a folder holds. A file holds itself, under an empty name. */
type ListUrl = (url: string) => Promise<{ name: string; isFolder: boolean }[]>;

export function urlsAmong(patterns: Patterns): string[] {
  return splitPatterns(patterns).wanted.filter(isUrl);
}

/** Lists the files that a pattern may match. It enters no folder that the pattern rules out. */
export async function listCandidates(pattern: string, list: ListUrl): Promise<string[]> {
  const { base, glob } = picomatch.scan(withoutLastSlash(pattern));
  // `**`, or a brace with a slash in it, can stand for any number of levels.
  const levels = glob.split("/").filter(Boolean);
  const open = levels.findIndex((level) => /\*\*|\{[^}]*$/.test(level));
  const fixed = open < 0 ? levels : levels.slice(0, open);
  const files: string[] = [];
  async function walk(folder: string, depth: number): Promise<void> {
    for (const { name, isFolder } of await list(folder)) {
      const url = childOf(folder, name);
      if (!isFolder) files.push(url);
      else if (picomatch.isMatch(name, fixed[depth] ?? "*", { nocase: true })) await walk(url, depth + 1);
    }
  }
  await walk(base, 0);
  return files;
}

/** Like `matchPatterns`, but a pattern that is a URL is matched against the `listed` files. */
export function matchPatternsAndUrls(
  root: string,
  patterns: Patterns,
  listed: string[],
): { pattern: string; files: string[] }[] {
  const { ignored } = splitPatterns(patterns);
  return matchPatterns(root, patterns).map(({ pattern, files }) => {
    if (!isUrl(pattern)) return { pattern, files };
    if (listed.includes(pattern)) return { pattern, files: [pattern] };
    const [isWanted, isIgnored] = [matcherOf([pattern]), matcherOf(ignored)];
    return { pattern, files: listed.filter((url) => isWanted(url) && !isIgnored(url)).sort(compareNames) };
  });
}

/** Whether the patterns would match this file, if it existed. */
export function wouldMatchUrl(patterns: Patterns, url: string): boolean {
  return matcherOf(urlsAmong(patterns))(url) && !matcherOf(splitPatterns(patterns).ignored)(url);
}

/** A folder stands for all the files below it. */
function matcherOf(patterns: string[]): (url: string) => boolean {
  const globs = patterns.map(withoutLastSlash).flatMap((glob) => [glob, `${glob}/**`]);
  const isMatch = picomatch(globs, { nocase: true });
  return (url) => isMatch(url);
}

/** A file is its own entry, with an empty name. */
export function childOf(folder: string, name: string): string {
  return name === "" || folder.endsWith("/") ? folder + name : `${folder}/${name}`;
}

export function withoutLastSlash(url: string): string {
  return url.replace(/(?<![:/])\/+$/, "");
}
