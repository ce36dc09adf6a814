import { increment } from "../core/grouping.ts";
import { checkpoint, type Job } from "../core/job.ts";
import { hasConflict, type PatternTable } from "./patterns.ts";
import { PLAIN_VOTES, type VoteLogic } from "./vote-logic.ts";

/** Two LFs whose votes can't both be right on some rows. `a` has the lower number. */
export interface Conflict {
  a: number;
  b: number;
  rows: number;
  /** How many of these rows have gold, and on how many of those each LF is right. */
  gold: { rows: number; a: number; b: number };
  /** Where the task tells kinds of conflict apart, the rows that have each. A row may have several. */
  kinds?: Record<string, number>;
}

interface ConflictQuery {
  table: PatternTable;
  /** Only the first `corpusSize` rows are counted. The rest belong to `dev`. */
  corpusSize: number;
  gold: Int32Array;
  /** For each LF of the table, its number in the result, or -1 to leave it out. */
  numbers: number[];
  /** How many pairs to keep. */
  most: number;
  logic?: VoteLogic;
}

/** A pattern whose votes disagree. `sides` groups its LFs by their votes. */
interface ContestedPattern {
  rows: number;
  goldRows: number;
  /** How many rows have each gold label. */
  gold: Map<number, number>;
  sides: Map<number, number[]>;
}

const PAIRS_PER_CHECKPOINT = 2e6;

const byRows = (first: Conflict, second: Conflict): number =>
  second.rows - first.rows || first.a - second.a || first.b - second.b;

/** The pairs of LFs that conflict on the most rows. It counts one LF's pairs at a time, so memory stays linear. */
export async function countConflicts(query: ConflictQuery, job: Job): Promise<{ pairs: Conflict[]; total: number }> {
  const { numbers, most, logic = PLAIN_VOTES } = query;
  const { conflictKinds = [] } = logic;
  const lfCount = numbers.reduce((count, number) => Math.max(count, number + 1), 0);
  const votesOf = Array.from({ length: lfCount }, (): { contested: ContestedPattern; vote: number }[] => []);
  for (const contested of contestedPatterns(query))
    for (const [vote, lfs] of contested.sides) {
      const entry = { contested, vote };
      for (const lf of lfs) votesOf[lf].push(entry);
    }

  const [rows, goldRows, ownRight, otherRight] = [0, 1, 2, 3].map(() => new Uint32Array(lfCount));
  const ofKinds = conflictKinds.map(() => new Uint32Array(lfCount));
  let pairs: Conflict[] = [];
  let [total, fewestKept, work] = [0, 0, 0];
  for (const [a, votes] of votesOf.entries()) {
    for (const { contested, vote } of votes) {
      for (const [otherVote, side] of contested.sides) {
        const kinds = side[side.length - 1] > a ? logic.conflict(vote, otherVote) : 0;
        if (kinds === 0) continue;
        work += side.length;
        const [own, other] = [wins(contested, vote, otherVote, logic), wins(contested, otherVote, vote, logic)];
        for (let at = side.length - 1; at >= 0 && side[at] > a; at--) {
          const b = side[at];
          rows[b] += contested.rows;
          for (let kind = 0; kind < ofKinds.length; kind++) if (kinds & (1 << kind)) ofKinds[kind][b] += contested.rows;
          if (contested.goldRows === 0) continue;
          goldRows[b] += contested.goldRows;
          ownRight[b] += own;
          otherRight[b] += other;
        }
      }
    }
    for (let b = a + 1; b < lfCount; b++) {
      if (rows[b] > 0) total++;
      if (rows[b] <= fewestKept) continue;
      const kinds = Object.fromEntries(conflictKinds.map((name, kind) => [name, ofKinds[kind][b]]));
      const gold = { rows: goldRows[b], a: ownRight[b], b: otherRight[b] };
      pairs.push({ a, b, rows: rows[b], gold, ...(logic.conflictKinds && { kinds }) });
    }
    for (const counts of [rows, goldRows, ownRight, otherRight, ...ofKinds]) counts.fill(0);
    if (pairs.length > 2 * most) {
      pairs = pairs.sort(byRows).slice(0, most);
      fewestKept = pairs.at(-1)?.rows ?? 0;
    }
    if (work < PAIRS_PER_CHECKPOINT) continue;
    work = 0;
    await checkpoint(job, "Counting conflicts", a / lfCount);
  }
  return { pairs: pairs.sort(byRows).slice(0, most), total };
}

/** On how many of a pattern's gold rows a vote wins its conflict with another. */
function wins({ gold }: ContestedPattern, vote: number, other: number, logic: VoteLogic): number {
  let rows = 0;
  for (const [label, count] of gold) if (logic.winsConflict(vote, other, label)) rows += count;
  return rows;
}

function contestedPatterns({
  table: { patterns, ofRow },
  corpusSize,
  gold,
  numbers,
  logic,
}: ConflictQuery): ContestedPattern[] {
  const byPattern = patterns.map((pattern): ContestedPattern | undefined => {
    if (!hasConflict(pattern, logic)) return undefined;
    const sides: ContestedPattern["sides"] = new Map();
    for (const [at, vote] of pattern.classes.entries()) {
      if (!sides.has(vote)) sides.set(vote, []);
      if (numbers[pattern.lfs[at]] >= 0) sides.get(vote)?.push(numbers[pattern.lfs[at]]);
    }
    for (const lfs of sides.values()) lfs.sort((a, b) => a - b);
    return { rows: 0, goldRows: 0, gold: new Map(), sides };
  });
  for (let row = 0; row < corpusSize; row++) {
    const contested = byPattern[ofRow[row]];
    if (!contested) continue;
    contested.rows++;
    if (gold[row] < 0) continue;
    contested.goldRows++;
    increment(contested.gold, gold[row]);
  }
  return byPattern.filter((contested): contested is ContestedPattern => contested !== undefined && contested.rows > 0);
}
