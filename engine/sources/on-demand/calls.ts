import { addAbortListener } from "node:events";
import { setTimeout } from "node:timers/promises";
import pRetry, { type RetryContext } from "p-retry";
import { sum } from "../../analysis/math/arithmetic.ts";
import type { Job } from "../../core/job.ts";
import type { Location } from "../../core/location.ts";
import type { Row } from "../../core/row.ts";
import { formatCount } from "../../core/wording.ts";
import { allOrStop } from "../../execution/all-or-stop.ts";
import type { FileRead } from "../lf-files/runner.ts";
import type { StoredVote } from "./stored-answer.ts";

export interface Success {
  /** A vote, why what was returned is no vote, or a reply that is still to be read. */
  answer: StoredVote | { bad: string } | { reply: string };
  /** The columns that the answer may depend on. By default, the whole row. */
  columns?: string[];
  /** The files that have been read since the asker's last answer for this LF. */
  reads?: FileRead[];
}

export interface Failure {
  /** A sentence that follows the LF's name. */
  failure: string;
  location?: Location;
  status?: number;
  retryAfter?: number;
  /** The call is worth trying again, as if the service were busy. */
  isTransient?: boolean;
  /** No other call of this LF would do better. */
  isFatal?: boolean;
}

/** `undefined` says that no call was made and that the LF gets no more, as when a budget is spent. */
export type Outcome = Success | Failure | undefined;

/** Makes calls, one at a time. */
export interface Asker {
  ask(lf: string, row: Row): Promise<Outcome>;
}

interface Calls<Item extends { lf: string }> {
  /** One asker makes a batch's calls, one after the other, so that they can share what it remembers. */
  batches: Item[][];
  rowOf(item: Item): Row;
  /** There is one for each call that may run at a time. */
  askers: Asker[];
  onAnswer(item: Item, success: Success, asker: number): void;
}

export interface CallsMade {
  answered: number;
  failed: number;
  /** The failure that was fatal, or else the first. */
  failure?: Failure;
  /** Whether failures ended the calls early. */
  gaveUp: boolean;
}

interface Progress extends CallsMade {
  /** How many of its calls have not begun. */
  left: number;
  failuresInARow: number;
  isStopped: boolean;
}

const WAIT_SECONDS = { first: 1, longest: 120 };
const MOST_RETRIES = 5;
/** This many failures in a row mean a wrong key or a bug, and each may cost money. */
const MOST_FAILURES_IN_A_ROW = 10;
const BUSY_STATUSES = [408, 429, 502, 503, 504, 529];
const BUSY = /\b(?:429|503)\b|rate.?limit|too many requests|overloaded/i;

class ServiceBusy extends Error {
  constructor(readonly result: Failure) {
    super(result.failure);
  }
}

/**
 * Asks about each item once, and says for each LF how that went. While the service is busy all calls wait, for as long
 * as it asks or twice as long each time. After Cancel, calls that are on their way still give their answers, since
 * those are paid for, unless the job is given up.
 */
export async function makeCalls<Item extends { lf: string }>(
  { batches, rowOf, askers, onAnswer }: Calls<Item>,
  job: Job,
): Promise<Map<string, CallsMade>> {
  const made = new Map<string, Progress>();
  const items = batches.flat();
  for (const { lf } of items) {
    const progress = made.get(lf) ?? {
      answered: 0,
      failed: 0,
      gaveUp: false,
      left: 0,
      failuresInARow: 0,
      isStopped: false,
    };
    progress.left++;
    made.set(lf, progress);
  }
  const stop = new AbortController();
  const signal = AbortSignal.any([stop.signal, ...(job.signal ? [job.signal] : [])]);
  let [next, resumeAt] = [0, 0];
  const total = (key: "answered" | "failed"): number => sum(Array.from(made.values(), (each) => each[key]));
  const report = (note = ""): void => {
    const message = `Asking ${[...made.keys()].join(", ")}: ${formatCount(total("answered"))} of ${formatCount(items.length)} answered${note}`;
    job.report?.({ message, fraction: (total("answered") + total("failed")) / items.length });
  };

  const attempt = async (asker: Asker, item: Item): Promise<Outcome> => {
    while (Date.now() < resumeAt && !signal.aborted) {
      report(", waiting for the service");
      // The wait rejects only when it is cancelled, which is checked next.
      await setTimeout(resumeAt - Date.now(), undefined, { signal }).catch(() => {});
    }
    if (signal.aborted || made.get(item.lf)?.isStopped) return undefined;
    const outcome = await unlessGivenUp(asker.ask(item.lf, rowOf(item)), job);
    if (outcome && "failure" in outcome && isBusy(outcome)) throw new ServiceBusy(outcome);
    return outcome;
  };
  const shouldRetry = ({ error, retriesConsumed }: RetryContext): boolean => {
    if (!(error instanceof ServiceBusy)) return false;
    const seconds = error.result.retryAfter ?? WAIT_SECONDS.first * 2 ** retriesConsumed;
    resumeAt = Math.max(resumeAt, Date.now() + 1000 * Math.min(WAIT_SECONDS.longest, seconds));
    return true;
  };
  // p-retry gets no delay, since all calls share ours, and no signal, since it would drop an answer that comes after it.
  const ask = (asker: Asker, item: Item): Promise<Outcome> =>
    pRetry(() => attempt(asker, item), { retries: MOST_RETRIES, minTimeout: 0, shouldRetry }).catch((error: unknown) =>
      error instanceof ServiceBusy ? error.result : Promise.reject(error),
    );
  const work = async (asker: Asker, index: number): Promise<void> => {
    while (next < batches.length && !signal.aborted)
      for (const item of batches[next++]) {
        const progress = made.get(item.lf) as Progress;
        progress.left--;
        const outcome = await ask(asker, item);
        if (outcome && "answer" in outcome) onAnswer(item, outcome, index);
        count(progress, outcome);
        if ([...made.values()].every(({ isStopped }) => isStopped)) stop.abort();
        report();
      }
  };

  if (items.length > 0) report();
  await allOrStop(askers.map(work), () => stop.abort());
  return made;
}

/** The call itself ends when its asker is closed. */
function unlessGivenUp(call: Promise<Outcome>, { givenUp }: Job): Promise<Outcome> {
  if (!givenUp) return call;
  return new Promise((resolve, reject) => {
    // A signal of its own for each call keeps Node from warning of too many listeners.
    const listener = addAbortListener(AbortSignal.any([givenUp]), () => resolve(undefined));
    call.then(resolve, reject).finally(() => listener[Symbol.dispose]());
  });
}

function count(progress: Progress, outcome: Outcome): void {
  if (!outcome) {
    progress.isStopped = true;
    return;
  }
  if ("failure" in outcome) {
    progress.failed++;
    if (outcome.isFatal || !progress.failure) progress.failure = outcome;
  } else progress.answered++;
  const hasFailed = "failure" in outcome || "bad" in Object(outcome.answer);
  progress.failuresInARow = hasFailed ? progress.failuresInARow + 1 : 0;
  progress.gaveUp ||= progress.failuresInARow >= MOST_FAILURES_IN_A_ROW && progress.left > 0;
  progress.isStopped ||= progress.gaveUp || progress.failure?.isFatal === true;
}

function isBusy({ status, failure, isTransient, isFatal }: Failure): boolean {
  if (isFatal) return false;
  return isTransient ?? (status === undefined ? BUSY.test(failure) : BUSY_STATUSES.includes(status));
}
