// Clues by meaning: the phrases worth trying, and their thresholds.
import { groupBy } from "../../core/grouping.ts";
import { argmax } from "../math/arithmetic.ts";
import { dot } from "../meaning/dense.ts";
import { centreOf } from "../meaning/k-means.ts";
import { isLike, ROUNDING } from "../meaning/likeness.ts";
import type { Proposal } from "./candidates.ts";
import { type EvidenceRow, hasVote } from "./evidence.ts";

const LONGEST_PHRASE = 200;
const THRESHOLD_STEP = 0.05;

/** A text as a phrase that fits into an LF: on one line, and cut after a word if it is long. */
export function toPhrase(text: string): string {
  const line = text
    .trimStart()
    .slice(0, 8 * LONGEST_PHRASE)
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim();
  const characters = [...line];
  if (characters.length <= LONGEST_PHRASE) return line;
  return characters
    .slice(0, LONGEST_PHRASE)
    .join("")
    .replace(/ \S{0,30}$/u, "");
}

/** The highest valid threshold with two decimals that a row with this similarity reaches. */
export function thresholdFor(similarity: number): number {
  return Math.max(1, Math.floor(100 * (similarity + ROUNDING / 2))) / 100;
}

/** For each class, the most central of the uncovered rows that are likeliest to be of it. */
export function centralRows(evidence: EvidenceRow[], vectorOf: (row: number) => Float32Array): number[] {
  const open = evidence.filter((row) => row.isSampled && !hasVote(row));
  const byClass = groupBy(open, ({ gold, probabilities }) => (gold >= 0 ? gold : argmax(probabilities)));
  return [...byClass.values()].map((rows) => {
    const vectors = rows.map(({ row }) => vectorOf(row));
    const centre = centreOf(vectors);
    return rows[argmax(vectors.map((vector) => dot(vector, centre)))].row;
  });
}

/** Proposes a phrase at each threshold from `lowest` up. `similarities` has a number for each row of the evidence. */
export function proposeLike(
  { column, phrase }: { column: string; phrase: string },
  similarities: Float32Array,
  evidence: EvidenceRow[],
  lowest: number,
): Proposal[] {
  const proposals: Proposal[] = [];
  for (let threshold = lowest; threshold < 1; threshold = thresholdFor(threshold + THRESHOLD_STEP)) {
    const matches = evidence.filter((_, at) => isLike(similarities[at], threshold));
    if (matches.length === 0) break;
    proposals.push({ clue: { kind: "like", column, phrase, threshold }, matches, weight: 1 });
  }
  return proposals;
}
