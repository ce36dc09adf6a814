// Finds mentions in plain text, by the dictionaries, names and patterns in the config's `candidates.entities`.
import path from "node:path";
import type { Job } from "../../core/job.ts";
import { foldName } from "../../core/wording.ts";
import { within } from "../../execution/time-limit.ts";
import { relativePath } from "../../storage/files.ts";
import { readBytes } from "../files/bytes.ts";
import { Dictionary, type Match } from "./dictionary.ts";
import type { TaggedMention } from "./mentions.ts";
import { nameKey } from "./names.ts";
import { type CandidateSettings, compilePattern } from "./settings.ts";

/** How long the patterns may run on one document. */
export const PATTERN_SECONDS = 5;

/** Finds mentions in a row's text, beside those that a tagger has found. Throws an OutOfTime where a pattern doesn't end. */
export type Finder = (text: string, predicted: TaggedMention[]) => TaggedMention[];

export type Tagger = (text: string, job: Job) => Promise<TaggedMention[]>;

export async function loadFinder(root: string, { entities }: CandidateSettings): Promise<Finder> {
  const finders: Finder[] = [];
  for (const [type, { dictionary: files = [], names = [], pattern = [] }] of Object.entries(entities)) {
    const dictionary = new Dictionary();
    for (const name of names) dictionary.add(name);
    for (const name of [files].flat()) {
      const absolute = path.resolve(root, name);
      const file = relativePath(root, absolute);
      dictionary.addFile(await readBytes(absolute, file), file, type);
    }
    const patterns = [pattern].flat().map(compilePattern);
    finders.push((text, predicted) =>
      withoutOverlaps([
        ...dictionary.find(text),
        ...matchesOf(patterns, text),
        ...predicted.filter((each) => foldName(each.type) === foldName(type)),
      ]).map((found) => ({ ...found, type })),
    );
  }
  const listed = Object.keys(entities).map(foldName);
  return (text, predicted) => [
    ...finders.flatMap((finder) => finder(text, predicted)),
    ...predicted.filter(({ type }) => !listed.includes(foldName(type))),
  ];
}

function matchesOf(patterns: RegExp[], text: string): Match[] {
  if (patterns.length === 0) return [];
  return within(1000 * PATTERN_SECONDS, () => patterns.flatMap((pattern) => [...text.matchAll(pattern)]))
    .filter(([match]) => match.trim() !== "")
    .map(({ 0: match, index }) => ({ start: index, end: index + match.length, ids: [nameKey(match)] }));
}

/** Of overlapping matches, keeps the one that starts first, then the longer one, and then the dictionary's. */
function withoutOverlaps(found: Match[]): Match[] {
  let reach = 0;
  return found
    .sort((a, b) => a.start - b.start || b.end - a.end)
    .filter(({ start, end }) => {
      if (start < reach) return false;
      reach = end;
      return true;
    });
}
