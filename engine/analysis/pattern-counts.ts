import { splitByVotes, votesOnSets } from "./partition.ts";
import { NONE, type VoteColumn } from "./votes.ts";

/** Rows that have the same votes, the same gold and the same flags, and so can be counted together. */
export interface Stratum {
  count: number;
  /** The gold class, or -1. */
  gold: number;
  /** The gold class where models may learn from it, or else -1. */
  usableGold: number;
  /** Whether the rows were chosen for labelling because of their votes, and so are no random sample. */
  isPicked: boolean;
  /** Whether the rows are in the test set too. Their gold is then not usable. */
  isInTest: boolean;
  /** False for rows of `dev`. */
  isInCorpus: boolean;
}

/** The vote matrix with equal rows merged. It is all that the figures, the advice and the label model read. */
export interface PatternCounts {
  strata: Stratum[];
  /** Each LF's votes, with strata in place of rows. No result depends on the order of the strata. */
  columns: VoteColumn[];
}

interface RowFacts {
  /** The corpus's rows come first, and those of `dev` follow. */
  corpusSize: number;
  gold: Int32Array;
  usableGold: Int32Array;
  picked: { has(row: number): boolean };
  inTest?: ReadonlySet<number>;
}

/** A row's flags and gold class are packed into one number, which is its starting set in the partition. */
const [IN_DEV, IN_TEST, HAS_GOLD, USABLE, PICKED, PER_CLASS] = [1, 2, 4, 8, 16, 32];

/** Merges equal rows into strata. `ofRow` gives each row's stratum. */
export function countPatterns(
  columns: VoteColumn[],
  facts: RowFacts,
): { patternCounts: PatternCounts; ofRow: Uint32Array } {
  const { corpusSize, gold, usableGold, picked, inTest = new Set() } = facts;
  const startingSets = new Uint32Array(gold.length).fill(IN_DEV, corpusSize);
  for (const row of inTest) startingSets[row] |= IN_TEST;
  let topClass = 0;
  for (let row = 0; row < gold.length; row++) {
    if (gold[row] < 0) continue;
    topClass = Math.max(topClass, gold[row]);
    startingSets[row] +=
      PER_CLASS * gold[row] + HAS_GOLD + (usableGold[row] === NONE ? 0 : USABLE) + (picked.has(row) ? PICKED : 0);
  }
  const partition = splitByVotes(columns, startingSets, PER_CLASS * (topClass + 1));
  const strata = partition.firstRows.map(
    (row, index): Stratum => ({
      count: partition.sizes[index],
      gold: gold[row],
      usableGold: usableGold[row],
      isPicked: gold[row] >= 0 && picked.has(row),
      isInTest: inTest.has(row),
      isInCorpus: row < corpusSize,
    }),
  );
  return {
    patternCounts: { strata, columns: columns.map((column) => votesOnSets(column, partition)) },
    ofRow: partition.ofRow,
  };
}

/** How many votes one of the `PatternCounts` columns casts for each class. */
export function votesByClass({ rows, classes }: VoteColumn, strata: Stratum[], classCount: number): Float64Array {
  const counts = new Float64Array(classCount);
  for (let vote = 0; vote < rows.length; vote++) counts[classes[vote]] += strata[rows[vote]].count;
  return counts;
}
