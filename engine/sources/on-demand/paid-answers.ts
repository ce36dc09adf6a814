// What all sources that run on command share: their stored answers as votes, quotes, and the asking itself.

import { sum } from "../../analysis/math/arithmetic.ts";
import { groupBy } from "../../core/grouping.ts";
import { hashOf } from "../../core/hash.ts";
import type { Job } from "../../core/job.ts";
import { type Problem, problem } from "../../core/problem.ts";
import { counted, quoted } from "../../core/wording.ts";
import type { Asked, AskRequest, Quote, SourceContext } from "../source.ts";
import { AnswerStore } from "./answer-store.ts";
import { type Asker, type CallsMade, makeCalls, type Success } from "./calls.ts";
import { RowKeys } from "./keys.ts";
import { cellsReader, withCellsRead } from "./match-rows.ts";
import type { Answer } from "./rounds.ts";
import type { RowChoice, RowLimit } from "./row-choice.ts";
import { VoteSpelling } from "./stored-answer.ts";
import { type Call, type PaidLf, StoredVotes, withReplyRead } from "./stored-votes.ts";

export type { PaidLf } from "./stored-votes.ts";

export class PaidAnswers {
  /** Grows whenever the answers on disk have changed. */
  revision = 0;
  private readonly store: AnswerStore;
  private readonly keys = new Map<string, RowKeys>();
  private stored = new Map<string, StoredVotes>();

  constructor(private readonly context: SourceContext) {
    this.store = new AnswerStore(context);
  }

  /**
   * Finds each LF's stored answers. Those in an earlier format are tied to the present conditions, so `isSettled` must
   * say whether the LF is as it has been saved.
   */
  update(lfs: PaidLf[], isSettled: (lf: string) => boolean = () => true): void {
    const identityOf = ({ conditions, answers, columns }: PaidLf): string => hashOf([conditions, answers, columns]);
    const known = new Map(Array.from(this.stored.values(), (stored) => [identityOf(stored.lf), stored]));
    if (lfs.length > 0 && (known.size === 0 || this.store.changedOnDisk())) {
      this.store.refresh();
      this.revision++;
      known.clear();
    }
    for (const lf of lfs)
      if (this.store.needsMigrating(lf.conditions) && isSettled(lf.conditions.lf)) {
        const { conditions, readable } = lf;
        this.store.migrate(conditions, (answers) =>
          readable ? withCellsRead(answers, this.keysOf(lf), readable) : answers,
        );
        known.delete(identityOf(lf));
      }
    this.stored = new Map(
      lfs.map((lf) => [lf.conditions.lf, Object.assign(known.get(identityOf(lf)) ?? this.votesOf(lf), { lf })]),
    );
  }

  /** For an LF of the last `update`. */
  storedOf(name: string): StoredVotes {
    return this.stored.get(name) as StoredVotes;
  }

  changedOnDisk(): boolean {
    return this.stored.size > 0 && this.store.changedOnDisk();
  }

  /** The calls that are open before any answers are kept or set aside, and however small the sample. */
  quote(name: string, request: AskRequest): Quote {
    const stored = this.storedOf(name);
    const openCalls = (only: RowChoice): number =>
      chosenCalls(stored, { ...request, only }).filter(({ answer }) => !answer).length;
    const calls = chosenCalls(stored, request);
    const only = limitOf(stored.lf, request);
    const answered = calls.filter(({ answer }) => answer).length;
    const earlier = calls.filter((call) => call.earlier).length;
    const kept = stored.calls().filter(({ answer }) => answer?.isKept).length;
    return {
      ...{ lf: name, calls: calls.length - answered, earlier },
      ...(earlier > 0 && { whyEarlier: stored.whyEarlier() }),
      ...(answered > 0 && { answered }),
      ...(kept > 0 && { kept }),
      ...(only && { only }),
      ...(request.listsChoices && {
        callsIfOnly: { all: openCalls("all"), uncovered: openCalls("uncovered"), uncertain: openCalls("uncertain") },
      }),
    };
  }

  /** One row for each call that asking would make. */
  rowsToAsk(name: string, request: AskRequest): number[] {
    return callsToMake(this.storedOf(name), request).map(({ rows }) => rows[0]);
  }

  /**
   * Gives a function that asks these LFs as they are now, whatever is typed before it is called. It goes row by row,
   * and one asker gets all the calls about a row.
   */
  prepare(names: string[], askers: Asker[], request: AskRequest): (job: Job) => Promise<Asked> {
    const lfs = new Map(names.map((name) => [name, this.storedOf(name).lf]));
    // Each asker reads the LF's files at its own time, so each stores its answers in a round of its own.
    const rounds = new Map(
      Array.from(lfs, ([name, { conditions }]) => [name, askers.map(() => this.store.newRound(conditions))]),
    );
    return async (job) => {
      const calls = [...lfs].flatMap(([name, lf]) =>
        this.settleEarlier(lf, request).map((call) => ({ ...call, lf: name })),
      );
      const made = await makeCalls(
        {
          askers,
          batches: [...groupBy(calls, ({ key }) => key)].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, all]) => all),
          rowOf: ({ rows }) => this.context.rows.at(rows[0]),
          onAnswer: ({ lf, key }, success, asker) => {
            const answer = this.answerOf(lfs.get(lf) as PaidLf, key, success, request);
            rounds.get(lf)?.[asker].add(key, answer, success.reads ?? []);
          },
        },
        job,
      );
      return {
        answered: sum(Array.from(made.values(), ({ answered }) => answered)),
        problems: [...made].flatMap(([name, each]) => problemOf(lfs.get(name) as PaidLf, each) ?? []),
      };
    };
  }

  /** Sets answers aside or keeps them, as the request says, and gives the calls that are then to make. */
  private settleEarlier(lf: PaidLf, request: AskRequest): Call[] {
    // The store is read afresh, since another window may have added to it.
    const store = new AnswerStore(this.context);
    store.refresh();
    const stored = this.votesOf(lf, store);
    const calls = callsToMake(stored, request);
    if (calls.length > 0 || request.keepsEarlier) store.requireWritable();
    if (request.setsAside) store.setAside(lf.conditions, request.setsAside);
    if (request.keepsEarlier) {
      // The present version may read other columns than the one that answered.
      const readOf = lf.readable && cellsReader(stored.keys, lf.readable);
      store.keep(
        lf.conditions,
        stored.calls().flatMap(({ key, earlier }) => (earlier ? [[key, { ...earlier, read: readOf?.(key) }]] : [])),
      );
    }
    return calls;
  }

  private answerOf(lf: PaidLf, key: string, { answer, columns }: Success, request: AskRequest): Answer {
    const given =
      typeof answer === "object" && answer && "reply" in answer ? { vote: null, ...answer } : { vote: answer };
    return {
      ...withReplyRead(given, lf, new VoteSpelling(lf.answers ?? this.context.answers)),
      read: columns && cellsReader(this.keysOf(lf), columns)(key),
      only: limitOf(lf, request),
    };
  }

  private votesOf(lf: PaidLf, store = this.store): StoredVotes {
    return new StoredVotes(lf, store.answersOf(lf.conditions), this.context, this.keysOf(lf));
  }

  private keysOf({ columns }: PaidLf): RowKeys {
    const name = JSON.stringify(columns ?? null);
    const keys = this.keys.get(name) ?? new RowKeys(this.context, columns);
    this.keys.set(name, keys);
    return keys;
  }
}

export function limitOf(lf: PaidLf, request: AskRequest): RowLimit | undefined {
  const only = request.only ?? lf.only;
  return only === "all" ? undefined : only;
}

/** The calls about the rows that the request is limited to, answered or not. */
function chosenCalls(stored: StoredVotes, request: AskRequest): Call[] {
  const [name, only] = [stored.lf.conditions.lf, limitOf(stored.lf, request)];
  const chosen = only && request.rowsOf(name, only);
  const isWanted = (row: number): boolean => (!chosen || chosen.has(row)) && (request.among?.(name, row) ?? true);
  return stored.calls().filter(({ rows }) => rows.some(isWanted));
}

function callsToMake(stored: StoredVotes, request: AskRequest): Call[] {
  const { setsAside, keepsEarlier, sample } = request;
  const isOpen = ({ answer, earlier }: Call): boolean =>
    answer ? setsAside === "all" || (setsAside === "kept" && answer.isKept === true) : !(keepsEarlier && earlier);
  return sample === 0 ? [] : chosenCalls(stored, request).filter(isOpen).slice(0, sample);
}

function problemOf({ conditions: { lf }, location }: PaidLf, made: CallsMade): Problem | undefined {
  const { failure, failed, gaveUp } = made;
  const findings = [
    failure?.failure,
    failure && !failure.isFatal && `It failed on ${counted(failed, "row")}, which the next run asks again.`,
    gaveUp && `${failure ? "It " : ""}gave no vote so many times in a row that no more were asked.`,
  ].filter(Boolean);
  if (findings.length === 0) return undefined;
  return problem("lf-error", [quoted(lf), ...findings].join(" "), failure?.location ?? location, [lf]);
}
