import { setImmediate } from "node:timers/promises";
import seedrandom from "seedrandom";
import { NONE } from "../../../analysis/votes.ts";
import type { Row } from "../../../core/row.ts";
import type { Fault, Thrown, Voted } from "../../guest/protocol.ts";
import type { Heartbeat } from "./heartbeat.ts";
import type { LfFunction } from "./load.ts";
import { describeThrown, UnansweredError } from "./thrown.ts";
import type { VoteReader } from "./vote.ts";

interface ApplyContext {
  rows: Row[];
  /** The first row's number in the corpus. */
  start: number;
  rechecks: number;
  readVote: VoteReader;
  heartbeat: Heartbeat;
  onPause(fraction: number): void;
  isCancelled(): boolean;
  takeStrayErrors(): unknown[];
}

const FAILED = -2;
/** The rows to ask again are drawn from this many times as many, at the start of the part. */
const CANDIDATES_PER_RECHECK = 40;
const STACK_DEPTH = Error.stackTraceLimit;

/** Asks one LF about every row of a part. Gives nothing if cancelled. */
export async function applyLf(lfFunction: LfFunction, context: ApplyContext): Promise<Voted | undefined> {
  const { rows, start, rechecks, readVote, heartbeat, onPause, isCancelled, takeStrayErrors } = context;
  const faults = new Map<Fault["code"], Fault>();
  const fail = (code: Fault["code"], row: number, describe: () => Thrown): number => {
    const fault = faults.get(code) ?? { ...describe(), code, rows: 0, firstRow: start + row };
    fault.rows = Math.min(rows.length, fault.rows + 1);
    faults.set(code, fault);
    // Only the first error's place is shown, and a million stack traces take many seconds.
    if (code === "lf-error") Error.stackTraceLimit = 0;
    return FAILED;
  };
  const threw = (row: number, error: unknown): number => {
    if (error instanceof UnansweredError) throw error;
    return fail("lf-error", row, () => describeThrown(error));
  };
  const misvoted = (row: number, why: () => string): number =>
    fail("bad-vote", row, () => ({ message: why(), frames: [] }));
  const lists: number[][] = [];
  const indexOfList = new Map<string, number>();
  const numbered = (list: number[]): number => {
    const key = list.join();
    if (!indexOfList.has(key)) indexOfList.set(key, lists.push(list) - 1);
    return indexOfList.get(key) as number;
  };
  const answered = (row: number, answer: unknown): number => {
    const vote = readVote(answer, rows[row]);
    if (typeof vote === "number") return vote;
    return typeof vote === "function" ? misvoted(row, vote) : numbered(vote);
  };
  // This is kept out of `ask`, or every call of that would allocate the variables that these callbacks capture.
  const awaited = (row: number, promise: unknown): Promise<number> =>
    Promise.resolve(promise).then(
      (answer) => answered(row, answer),
      (error: unknown) => threw(row, error),
    );
  const ask = (row: number): number | Promise<number> => {
    heartbeat.beat(start + row);
    try {
      const answer = lfFunction(rows[row]);
      const isPromise =
        typeof answer === "object" && typeof (answer as PromiseLike<unknown> | null)?.then === "function";
      return isPromise ? awaited(row, answer) : answered(row, answer);
    } catch (error) {
      return threw(row, error);
    }
  };

  const votes = new Int32Array(rows.length);
  let next = 0;
  /** Goes on until the watchdog ticks, or an answer must be waited for. */
  const advance = (ticks: number): Promise<number> | undefined => {
    while (next < rows.length && heartbeat.ticks === ticks) {
      const vote = ask(next++);
      if (typeof vote !== "number") return vote;
      votes[next - 1] = vote;
    }
    return undefined;
  };
  const began = process.cpuUsage();
  try {
    while (next < rows.length) {
      const { ticks } = heartbeat;
      for (let vote = advance(ticks); vote; vote = advance(ticks)) votes[next - 1] = await vote;
      await setImmediate();
      for (const error of takeStrayErrors()) threw(Math.max(0, next - 1), error);
      if (next === rows.length) break;
      if (isCancelled()) return undefined;
      onPause(next / rows.length);
    }
  } finally {
    Error.stackTraceLimit = STACK_DEPTH;
  }
  const { user, system } = process.cpuUsage(began);
  const voted = { votes, lists, faults: [...faults.values()], seconds: (user + system) / 1e6 };
  const unstable = faults.size > 0 ? undefined : await findUnstableRow(votes, rechecks, ask);
  // Asking again may have thrown.
  Error.stackTraceLimit = STACK_DEPTH;
  return unstable === undefined ? voted : { ...voted, unstableRow: start + unstable };
}

/** Each row is asked twice running, which is what trips a shared expression with the g flag. */
async function findUnstableRow(
  votes: Int32Array,
  rechecks: number,
  ask: (row: number) => number | Promise<number>,
): Promise<number | undefined> {
  const random = seedrandom.alea("unstable");
  for (const abstains of [false, true]) {
    const pool: number[] = [];
    for (let row = 0; row < votes.length && pool.length < CANDIDATES_PER_RECHECK * rechecks; row++)
      if ((votes[row] === NONE) === abstains) pool.push(row);
    for (let draw = 0; draw < rechecks && pool.length > 0; draw++) {
      const [row] = pool.splice(Math.floor(random() * pool.length), 1);
      for (let again = 0; again < 2; again++) {
        const vote = ask(row);
        if ((typeof vote === "number" ? vote : await vote) !== votes[row]) return row;
      }
    }
  }
  return undefined;
}
