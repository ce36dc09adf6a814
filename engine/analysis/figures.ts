import { sum } from "./math/arithmetic.ts";
import type { Stratum } from "./pattern-counts.ts";
import { hasConflict, type Pattern, type PatternTable } from "./patterns.ts";
import { PLAIN_VOTES, type VoteLogic } from "./vote-logic.ts";
import { NONE, type VoteColumn } from "./votes.ts";

/** The figures of one LF that need no model, as in Snorkel's `LFAnalysis`. Shares are of all the corpus's rows. */
export interface CountedFigures {
  /** The codes of its answers in the corpus, ascending. That of a plain vote is its class. */
  polarity: number[];
  /** The rows that it votes on. */
  votes: number;
  /** The tags or spans in those votes. Where a vote is no list, this is `votes`. */
  claims: number;
  /** How many of the claims are on rows without gold. */
  votesWithoutGold: number;
  coverage: number;
  overlap: number;
  conflict: number;
  /** The share of its claims on gold rows that are right, and their number. */
  goldAccuracy: { value: number; rows: number } | null;
  /** How many of those claims are on rows that were picked for labelling other than at random. */
  pickedClaims: number;
}

const [CONFLICT, NOT_PLAIN] = [-2, -3];

/**
 * Counts coverage, overlap and conflict over the corpus, and gold accuracy over the corpus and `dev`. A "row" of the
 * table or of a column is a stratum here.
 */
export class FigureCounter {
  private readonly corpusSize: number;
  // These are indexed by stratum. They are typed arrays because each LF reads them in scattered order.
  private readonly inCorpus: Float64Array;
  private readonly gold: Int32Array;
  private readonly voteCounts: Uint32Array;
  /** The class that all votes agree on, or `CONFLICT`, or `NONE` without votes, or `NOT_PLAIN`. */
  private readonly agreed: Int32Array;

  constructor(
    private readonly table: PatternTable,
    private readonly strata: Stratum[],
    private readonly logic: VoteLogic = PLAIN_VOTES,
  ) {
    const { patterns, ofRow } = table;
    const agreed = patterns.map((pattern) => {
      if (pattern.classes.some((vote) => vote >= logic.plainBelow)) return NOT_PLAIN;
      return hasConflict(pattern) ? CONFLICT : (pattern.classes[0] ?? NONE);
    });
    this.inCorpus = new Float64Array(strata.map(({ count, isInCorpus }) => (isInCorpus ? count : 0)));
    this.gold = new Int32Array(strata.map(({ gold }) => gold));
    this.voteCounts = ofRow.map((pattern) => patterns[pattern].lfs.length);
    this.agreed = new Int32Array(strata.map((_, stratum) => agreed[ofRow[stratum]]));
    this.corpusSize = sum(this.inCorpus);
  }

  totals(): { corpusSize: number; coverage: number; conflict: number } {
    const { corpusSize, agreed, logic } = this;
    let [covered, conflicts] = [0, 0];
    for (const [stratum, count] of this.inCorpus.entries()) {
      if (agreed[stratum] !== NONE) covered += count;
      if (agreed[stratum] === NOT_PLAIN ? hasConflict(this.patternOf(stratum), logic) : agreed[stratum] === CONFLICT)
        conflicts += count;
    }
    return { corpusSize, coverage: covered / corpusSize, conflict: conflicts / corpusSize };
  }

  /** An LF that is not in the table, such as a muted one, gets the figures that it would have if it were. */
  of({ rows, classes }: VoteColumn, isInTable = true): CountedFigures {
    const { strata, inCorpus, gold, voteCounts, agreed, logic } = this;
    const distinct = new Set<number>();
    let [votes, claims, votesWithoutGold, overlaps, conflicts, goldRows, right] = [0, 0, 0, 0, 0, 0, 0];
    let pickedClaims = 0;
    for (let at = 0; at < rows.length; at++) {
      const [stratum, vote] = [rows[at], classes[at]];
      const size = logic.claimsIn(vote);
      if (gold[stratum] >= 0) {
        goldRows += size * strata[stratum].count;
        right += logic.rightIn(vote, gold[stratum]) * strata[stratum].count;
        if (strata[stratum].isPicked) pickedClaims += size * strata[stratum].count;
      }
      const count = inCorpus[stratum];
      if (count === 0) continue;
      votes += count;
      claims += size * count;
      if (gold[stratum] < 0) votesWithoutGold += size * count;
      distinct.add(vote);
      if (vote < logic.plainBelow && agreed[stratum] !== NOT_PLAIN) {
        if (voteCounts[stratum] > Number(isInTable)) overlaps += count;
        if (agreed[stratum] !== NONE && agreed[stratum] !== vote) conflicts += count;
        continue;
      }
      const all = this.patternOf(stratum).classes;
      const others = isInTable ? all.toSpliced(all.indexOf(vote), 1) : all;
      if (others.some((other) => logic.overlap(vote, other))) overlaps += count;
      if (others.some((other) => logic.conflict(vote, other))) conflicts += count;
    }
    const polarity = new Set<number>();
    for (const vote of distinct) for (const code of logic.answersIn(vote)) polarity.add(code);
    return {
      polarity: [...polarity].sort((a, b) => a - b),
      votes,
      claims,
      votesWithoutGold,
      coverage: votes / this.corpusSize,
      overlap: overlaps / this.corpusSize,
      conflict: conflicts / this.corpusSize,
      goldAccuracy: goldRows > 0 ? { value: right / goldRows, rows: goldRows } : null,
      pickedClaims,
    };
  }

  private patternOf(stratum: number): Pattern {
    return this.table.patterns[this.table.ofRow[stratum]];
  }
}
