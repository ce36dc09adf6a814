// Describes clusters of rows: by their typical terms, and by a threshold that sets their central row's neighbours apart.
import seedrandom from "seedrandom";
import { isFunctionWord } from "../../core/function-words.ts";
import { increment } from "../../core/grouping.ts";
import { toLengthOne } from "../meaning/k-means.ts";
import type { Clue } from "./clue.ts";
import { thresholdFor } from "./like-clues.ts";
import type { CorpusSample, EncodedRow } from "./sample.ts";

const WIDTH = 384;
const TYPICAL_TERMS = 4;
/** Of the rows that a group's LF by meaning would newly cover, this share must be the group's own. */
const LEAST_PURITY = 0.8;
/** Pronouns, auxiliaries, the halves of contractions, and the like. Question words stay, since they sort questions. */
const FILLERS = new Set(
  `i me we us our you he him his she her it its they them their there these those am be been were do does did has have had
  can could will would should may don doesn didn isn s t d m ll re ve as but if so than then just any some ? !`.split(
    /\s+/,
  ),
);

/** How many of the rows have each term. */
export function countTerms(rows: EncodedRow[]): Map<number, number> {
  const counts = new Map<number, number>();
  for (const { terms } of rows) for (const term of terms) increment(counts, term);
  return counts;
}

/** Vectors without an encoder: each row's atoms with their idf weights, folded into a few numbers by feature hashing. */
export function vectorsOfTerms(rows: EncodedRow[], termCount: number): Float32Array[] {
  const counts = countTerms(rows);
  const random = seedrandom("terms");
  const draws = Uint16Array.from({ length: termCount }, () => random() * 2 * WIDTH);
  return rows.map(({ atoms }) => {
    const vector = new Float32Array(WIDTH);
    for (const atom of atoms) {
      const count = counts.get(atom) as number;
      if (count > 1) vector[draws[atom] >> 1] += (draws[atom] & 1 ? 1 : -1) * Math.log((rows.length + 1) / count);
    }
    return toLengthOne(vector);
  });
}

/** The terms that most of a group's rows have and few others do, by their F1 as a test for being in the group. */
export function typicalClues(group: EncodedRow[], countsInAll: Map<number, number>, sample: CorpusSample): Clue[] {
  const ranked = [...countTerms(group)]
    .filter(([, count]) => count > 1)
    .map(([term, count]) => ({ term, score: count / (group.length + (countsInAll.get(term) as number)) }))
    .sort((a, b) => b.score - a.score || a.term - b.term);
  const clues: Clue[] = [];
  for (const { term } of ranked) {
    const clue = sample.clueOf(term);
    if (clue && isTelling(clue) && !clues.some((other) => saysTheSame(clue, other))) clues.push(clue);
    if (clues.length === TYPICAL_TERMS) break;
  }
  return clues;
}

/** "by" names no group, and "effects of" says no more than "effects". */
function isTelling(clue: Clue): boolean {
  return clue.kind !== "words" || !clue.words.split(" ").some((word) => isFunctionWord(word) || FILLERS.has(word));
}

function saysTheSame(a: Clue, b: Clue): boolean {
  if (a.kind !== "words" || b.kind !== "words") return a.column === b.column;
  return a.words.includes(b.words) || b.words.includes(a.words);
}

/** The lowest threshold, down to `lowest`, whose rows are nearly all members of the group. */
export function thresholdOfGroup(similarities: Float32Array, members: ReadonlySet<number>, lowest: number): number {
  const nearestFirst = [...similarities.keys()].sort((a, b) => similarities[b] - similarities[a]);
  const thresholds = nearestFirst.map((at) => thresholdFor(similarities[at]));
  let [threshold, inside] = [thresholds[0], 0];
  for (const [rank, at] of nearestFirst.entries()) {
    if (thresholds[rank] < lowest) break;
    if (!members.has(at)) continue;
    inside++;
    if (inside >= LEAST_PURITY * (thresholds.lastIndexOf(thresholds[rank]) + 1)) threshold = thresholds[rank];
  }
  return threshold;
}
