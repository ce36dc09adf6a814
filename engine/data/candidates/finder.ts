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
import type { Range } from "./places.ts";
import { type CandidateSettings, compilePattern } from "./settings.ts";

/** How long the patterns may run on one document. */
export const PATTERN_SECONDS = 5;

/**
 * Finds mentions in a document's text, beside those that a tagger has found. Each of the `blocks` is searched on its
 * own, so that no mention runs from one cell into the next. Throws an OutOfTime where a pattern doesn't end.
 */
export type Finder = (text: string, predicted: TaggedMention[], blocks: Range[]) => TaggedMention[];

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
    finders.push((text, predicted, blocks) =>
      withoutOverlaps([
        ...inEachBlock(text, blocks, (own) => dictionary.find(own)),
        ...matchesOf(patterns, text, blocks),
        ...predicted.filter((each) => foldName(each.type) === foldName(type)),
      ]).map((found) => ({ ...found, type })),
    );
  }
  const listed = Object.keys(entities).map(foldName);
  return (text, predicted, blocks) => [
    ...finders.flatMap((finder) => finder(text, predicted, blocks)),
    ...predicted.filter(({ type }) => !listed.includes(foldName(type))),
  ];
}

function inEachBlock(text: string, blocks: Range[], find: (own: string) => Match[]): Match[] {
  return blocks.flatMap(({ start: shift, end }) =>
    find(text.slice(shift, end)).map((found) => ({ ...found, start: shift + found.start, end: shift + found.end })),
  );
}

function matchesOf(patterns: RegExp[], text: string, blocks: Range[]): Match[] {
  if (patterns.length === 0) return [];
  const find = (own: string): Match[] =>
    patterns
      .flatMap((pattern) => [...own.matchAll(pattern)])
      .filter(([match]) => match.trim() !== "")
      .map(({ 0: match, index }) => ({ start: index, end: index + match.length, ids: [nameKey(match)] }));
  return within(1000 * PATTERN_SECONDS, () => inEachBlock(text, blocks, find));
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
