import type { AnswerColumn, AnswerSpace } from "../../analysis/answers.ts";
import { sum } from "../../analysis/math/arithmetic.ts";
import { increment } from "../../core/grouping.ts";
import { AnswerColumnBuilder, joinAnswers } from "../lf-files/answer-column.ts";
import type { WorkResult } from "./lf-worker.ts";
import { MOST_COMPARISONS } from "./meaning/comparer.ts";
import type { Fault, Voted } from "./protocol.ts";

/** What one LF made of some rows. */
export interface Applied extends Omit<Voted, "votes" | "lists"> {
  column: AnswerColumn;
}

/** One LF's votes so far. Parts come in any order, and what counts is what a run in order would have found first. */
export class PartialVotes {
  /** The LF has kept others waiting. */
  isSlow = false;
  /** The LF was running when memory ran out. Only a run on its own can show that it is to blame. */
  ranOutOfMemory = false;
  /** A row that got another answer when asked again. The LF then runs in one worker, in the order of the rows. */
  knownUnstableRow?: number;
  /** The LF's code can keep something from one row for the next, so it must run in order too. */
  remembers = false;
  /** The timeout or crash that has ended the LF's run. */
  stoppedBy?: WorkResult;
  rowsDone = 0;
  private readonly done: (Applied | undefined)[] = [];
  private readonly crashes = new Map<number, number>();
  private firstMissing = 0;

  /** Parts from `end` on are not needed. */
  constructor(
    private readonly space: AnswerSpace,
    private end: number,
  ) {}

  get runsAlone(): boolean {
    return this.ranOutOfMemory || this.remembers || this.knownUnstableRow !== undefined;
  }

  get isComplete(): boolean {
    while (this.done[this.firstMissing]) this.firstMissing++;
    return this.firstMissing >= this.end;
  }

  needs(part: number): boolean {
    return part < this.end && !this.done[part];
  }

  add(part: number, start: number, { votes, lists, ...voted }: Voted): void {
    if (!this.needs(part)) return;
    this.done[part] = { ...voted, column: columnOf(this.space, { votes, lists }, start) };
    this.rowsDone += votes.length;
    if (voted.unstableRow !== undefined) [this.end, this.stoppedBy] = [part + 1, undefined];
  }

  stopAt(part: number, result: WorkResult): void {
    if (this.needs(part)) [this.end, this.stoppedBy] = [part, result];
  }

  /** Gives how many workers have now crashed on this part. */
  countCrash(part: number): number {
    return increment(this.crashes, part);
  }

  get unstableRow(): number | undefined {
    return this.stoppedBy ? undefined : this.done[this.end - 1]?.unstableRow;
  }

  total(): Applied {
    const parts = this.done.slice(0, this.end) as Applied[];
    const faults = new Map<Fault["code"], Fault>();
    for (const fault of parts.flatMap((part) => part.faults)) {
      const first = faults.get(fault.code);
      faults.set(fault.code, first ? { ...first, rows: first.rows + fault.rows } : fault);
    }
    const comparisons = new Map(
      parts
        .flatMap((part) => part.comparisons ?? [])
        .map((each) => [JSON.stringify([each.column, each.phrases, each.threshold]), each]),
    );
    return {
      column: joinAnswers(
        this.space,
        parts.map(({ column }) => column),
      ),
      seconds: sum(parts.map(({ seconds }) => seconds)),
      comparisons: [...comparisons.values()].slice(0, MOST_COMPARISONS),
      faults: [...faults.values()].sort((a, b) => a.firstRow - b.firstRow),
      unstableRow: faults.size > 0 ? undefined : (this.knownUnstableRow ?? this.unstableRow),
    };
  }
}

function columnOf(space: AnswerSpace, { votes, lists }: Pick<Voted, "votes" | "lists">, start: number): AnswerColumn {
  const builder = new AnswerColumnBuilder(space);
  const isList = space.shape !== "one";
  for (let row = 0; row < votes.length; row++)
    if (votes[row] >= 0) builder.add(start + row, isList ? lists[votes[row]] : votes[row]);
  return builder.build();
}
