// Splits votes that are lists into the votes on each tag.
import type { Lists } from "../../analysis/lists/lists.ts";
import type { Stratum } from "../../analysis/pattern-counts.ts";
import type { Pattern, PatternTable } from "../../analysis/patterns.ts";
import { NONE } from "../../analysis/votes.ts";
import { addToGroup } from "../../core/grouping.ts";

/** What an LF says of a tag. A tagger omits a tag where it answers the row with other tags alone. */
export const [FOR, AGAINST, OMITTED] = [0, 1, 2];
const STANCES = 3;

/** A vote on a tag is an LF and its stance, as one number. */
export const tagVote = (lf: number, stance: number): number => lf * STANCES + stance;
export const lfOf = (vote: number): number => Math.floor(vote / STANCES);
export const stanceOf = (vote: number): number => vote % STANCES;

export function countStance(votes: number[], stance: number): number {
  let count = 0;
  for (const vote of votes) if (stanceOf(vote) === stance) count++;
  return count;
}

/** Rows with the same votes on one tag. `usableGold` is 1 or 0. `gold` is that too, or 0 where it is hidden. */
export interface TagGroup extends Stratum {
  /** Ascending. */
  votes: number[];
}

/** How to read the lists of a project. */
export interface TagSpace {
  lists: Lists;
  tagCount: number;
  /** The LFs that choose among all the tags, as a crowd worker or a model does, so that what they omit is evidence. */
  taggers: ReadonlySet<number>;
}

/** The LFs that vote for most of the tags that get any vote, and for more than one, and not always for the same. */
export function findTaggers(patterns: Pattern[], lists: Lists, tagCount: number): Set<number> {
  const distinct = new Map<number, Set<number>>();
  for (const { lfs, classes } of patterns)
    for (const [at, lf] of lfs.entries()) distinct.set(lf, (distinct.get(lf) ?? new Set<number>()).add(classes[at]));
  const tagsIn = (votes: Set<number>): number[] =>
    [...new Set([...votes].flatMap((vote) => lists.at(vote)))].filter((code) => code < tagCount);
  const byLf = Array.from(distinct, ([lf, votes]) => ({ lf, tags: tagsIn(votes), varies: votes.size > 1 }));
  const voted = new Set(byLf.flatMap(({ tags }) => tags)).size;
  return new Set(byLf.filter(({ tags, varies }) => varies && tags.length > Math.max(1, voted / 2)).map(({ lf }) => lf));
}

interface PatternByTag {
  /** The votes on each tag that some LF names. */
  named: Map<number, number[]>;
  /** The votes on every other tag. */
  omissions: number[];
}

export function splitPattern({ lfs, classes }: Pattern, { lists, tagCount, taggers }: TagSpace): PatternByTag {
  const named = new Map<number, number[]>();
  const answering: number[] = [];
  for (const [at, lf] of lfs.entries()) {
    const codes = lists.at(classes[at]);
    if (taggers.has(lf) && codes[0] < tagCount) answering.push(lf);
    for (const code of codes) {
      // An LF that says both of a tag is taken to mean the exception.
      if (code < tagCount && codes.includes(code + tagCount)) continue;
      addToGroup(named, code % tagCount, tagVote(lf, code < tagCount ? FOR : AGAINST));
    }
  }
  if (answering.length > 0)
    for (const votes of named.values()) {
      const naming = votes.map(lfOf);
      for (const lf of answering) if (!naming.includes(lf)) votes.push(tagVote(lf, OMITTED));
      votes.sort((a, b) => a - b);
    }
  return { named, omissions: answering.map((lf) => tagVote(lf, OMITTED)) };
}

/**
 * Each tag's groups, in a canonical order. A stratum is visited only for the tags that its votes or its gold name, and
 * is otherwise counted once for all tags. So a hundred tags cost little more than one.
 */
export function groupByTag({ patterns, ofRow }: PatternTable, strata: Stratum[], space: TagSpace): TagGroup[][] {
  type Groups = Map<string, TagGroup>;
  const add = (groups: Groups, key: string, like: TagGroup, count: number): void => {
    const group = groups.get(key);
    if (group) group.count += count;
    else groups.set(key, { ...like, count });
  };
  const common: Groups = new Map();
  const byTag = Array.from({ length: space.tagCount }, (): Groups => new Map());
  for (const [at, stratum] of strata.entries()) {
    const { named, omissions } = splitPattern(patterns[ofRow[at]], space);
    const goldTags = stratum.usableGold >= 0 ? space.lists.at(stratum.usableGold) : [];
    const rest = groupOf(stratum, omissions, false);
    const restKey = keyOf(rest);
    add(common, restKey, rest, stratum.count);
    for (const tag of goldTags) if (!named.has(tag)) named.set(tag, omissions);
    for (const [tag, votes] of named) {
      const group = groupOf(stratum, votes, goldTags.includes(tag));
      add(byTag[tag], keyOf(group), group, stratum.count);
      add(byTag[tag], restKey, rest, -stratum.count);
    }
  }
  return byTag.map((groups) => {
    for (const [key, group] of common) add(groups, key, group, group.count);
    return [...groups.keys()]
      .sort()
      .map((key) => groups.get(key) as TagGroup)
      .filter(({ count }) => count > 0);
  });
}

function groupOf(stratum: Stratum, votes: number[], hasTag: boolean): TagGroup {
  const { count, gold, usableGold, isPicked, isInTest, isInCorpus } = stratum;
  const known = usableGold >= 0 ? Number(hasTag) : NONE;
  const shown = isInTest && gold >= 0 ? Math.max(0, known) : known;
  return { votes, count, gold: shown, usableGold: known, isPicked: isPicked && known >= 0, isInTest, isInCorpus };
}

function keyOf({ votes, gold, usableGold, isPicked, isInTest, isInCorpus }: TagGroup): string {
  return `${votes} ${gold}${usableGold}${Number(isPicked)}${Number(isInTest)}${Number(isInCorpus)}`;
}

export function rowsIn(groups: TagGroup[]): number {
  return groups.reduce((total, { count }) => total + count, 0);
}
