import type { Job } from "../../core/job.ts";
import { allOrStop } from "../../execution/all-or-stop.ts";
import type { RunnerContext } from "../lf-files/runner.ts";
import type { Lf, Program } from "./language.ts";
import type { LfFile } from "./lf-file.ts";
import { type LfWorker, MOST_CRASHES, type WorkResult } from "./lf-worker.ts";
import { loadInOrder } from "./loading.ts";
import { outcomeOfStop, outcomeOfVotes } from "./outcome.ts";
import { PartialVotes } from "./partial-votes.ts";
import { FIRST_SLOT, type WorkerPool } from "./pool.ts";
import type { ApplyRequest } from "./protocol.ts";

/** While other LFs wait, one that spends this long on a row, or in the editor on a part, goes to the back of the queue. */
const SLOW_SECONDS = 0.5;
/** To find unstable LFs, this many rows with a vote and as many without are asked again in each of the first parts. */
const RECHECKED = { rows: 12, parts: 12 };
/** In a later part one row of each kind is asked again, if the part has this many rows. */
const ROWS_WORTH_A_RECHECK = 100;

interface PendingLf {
  file: LfFile;
  lf: Lf;
}

/** One LF's run on one part. */
interface Assignment {
  pending: PendingLf;
  votes: PartialVotes;
  /** Whether it gets only `SLOW_SECONDS` for a row, because other LFs are waiting. */
  hasShortLimit: boolean;
}

/**
 * Runs the LFs that have no outcome yet over all the rows, in passes. In a pass each part of the rows goes to one
 * worker, which runs all the pass's LFs on it. Slow LFs, and those that must run alone, get later passes.
 */
export class Scheduler {
  private readonly context: RunnerContext;
  private readonly unfinished: Set<PendingLf>;
  /** These two count a row once for each LF. */
  private readonly rowsInAll: number;
  private rowsDone = 0;

  constructor(
    private readonly pool: WorkerPool,
    private readonly files: LfFile[],
    counted: Set<Lf>,
    /** In a cold run every worker loads every file, and is asked afterwards which LFs have changed something. */
    private readonly isCold: boolean,
    private readonly job: Job,
  ) {
    this.context = pool.context;
    this.unfinished = new Set(files.flatMap((file) => file.pending(counted).map((lf) => ({ file, lf }))));
    this.rowsInAll = this.unfinished.size * this.context.rows.length;
  }

  async run(): Promise<void> {
    const { unfinished } = this;
    for (const pending of unfinished) {
      // The votes of a cancelled run are kept, unless the LF must meet all the rows in one go.
      const earlier = pending.file.partialVotes.get(pending.lf.fingerprint);
      if (!earlier || earlier.runsAlone) this.restart(pending);
      this.rowsDone += votesOf(pending).rowsDone;
      this.recordIfComplete(pending);
    }
    for (;;) {
      for (const pending of unfinished) if (pending.file.failure) unfinished.delete(pending);
      const [first] = [...unfinished].sort((a, b) => rankOf(a) - rankOf(b));
      if (!first) return;
      const isAlone = first.lf.changesState || votesOf(first).runsAlone;
      await this.pass(isAlone ? [first] : [...unfinished].filter((pending) => rankOf(pending) === rankOf(first)));
    }
  }

  private async pass(lfs: PendingLf[]): Promise<void> {
    const { pool } = this;
    const [rank, votes] = [rankOf(lfs[0]), lfs.map(votesOf)];
    const lfsNeeding = (part: number): PendingLf[] =>
      lfs.filter(
        (pending, at) =>
          this.isCurrent(pending, votes[at]) &&
          !pending.file.failure &&
          rankOf(pending) === rank &&
          votes[at].needs(part),
      );
    const untaken = new Set(this.context.rows.parts.keys());
    const work = async (slot: number, mayTake: (part: number) => boolean): Promise<void> => {
      for (const part of untaken) {
        if (!mayTake(part)) continue;
        untaken.delete(part);
        while (lfsNeeding(part).length > 0) await this.apply(slot, part, lfsNeeding);
      }
    };

    if (votes[0].runsAlone) {
      if (votes[0].ranOutOfMemory) pool.stopUsed();
      pool.at(FIRST_SLOT)?.loaded.delete(lfs[0].file.path);
      return work(FIRST_SLOT, () => true);
    }
    if (pool.size === undefined) {
      for (const slot of pool.slots) pool.start(slot);
      const first = [...untaken].find((part) => lfsNeeding(part).length > 0);
      await work(FIRST_SLOT, (part) => part === first);
      // A worker that has just been stopped says nothing of the memory that the LFs need.
      if (!pool.at(FIRST_SLOT)) return;
      pool.fitToMemory();
    }
    const working = pool.slots.map((slot) => work(slot, (part) => pool.mayTake(slot, part)));
    await allOrStop(working, () => untaken.clear());
    if (!this.isCold || !pool.language.canInspect) return;
    const unsuspected = lfs.filter(({ lf }) => !lf.remembers);
    await Promise.all(pool.living.map((worker) => this.restartRemembering(worker, unsuspected)));
  }

  /** An LF that turns out to remember earlier rows starts over, since each worker has shown it only some of them. */
  private async restartRemembering(worker: LfWorker, lfs: PendingLf[]): Promise<void> {
    for (const file of new Set(lfs.map((pending) => pending.file))) {
      if (!worker.loaded.has(file.path)) continue;
      const result = await worker.ask({ type: "inspect", file: file.path }, { signal: this.job.signal });
      const changed = new Set(result.type === "inspected" ? result.definitions : []);
      for (const pending of lfs.filter((each) => each.file === file && changed.has(each.lf.definition))) {
        pending.lf.remembers = true;
        if (this.context.rows.parts.length === 1) continue;
        this.unfinished.add(pending);
        this.restart(pending);
      }
    }
  }

  /** Runs the LFs that need a part, one after the other, until one of them fails or is too slow. */
  private async apply(slot: number, part: number, lfsNeeding: (part: number) => PendingLf[]): Promise<void> {
    const { context, pool, files, job } = this;
    const needed = new Set(lfsNeeding(part).map(({ file }) => file));
    const isNeeded = (file: LfFile): boolean => this.isCold || needed.has(file) || file.sideEffects !== undefined;
    const worker = await loadInOrder(pool, slot, { files, isNeeded }, job);
    const assignments = lfsNeeding(part).map((pending, place) => ({
      pending,
      votes: votesOf(pending),
      hasShortLimit: this.hasShortLimit(pending, place),
    }));
    if (!worker || assignments.length === 0) return;

    const { start, length } = context.rows.parts[part];
    let at = 0;
    const report = (rows: number): void => {
      const fraction = Math.min(1, (this.rowsDone + rows) / this.rowsInAll);
      if (at < assignments.length) job.report?.({ message: `Running ${assignments[at].pending.lf.name}`, fraction });
    };
    worker.sendPart(context.rows, part, !assignments[0].votes.ranOutOfMemory && pool.shouldKeep(worker, part));
    report(0);
    // A part can take minutes without any one row being slow. Cancelling sends that LF to the back of the queue.
    const tooSlow = new AbortController();
    let since: number | undefined;
    const cancelIfSlow = (fraction: number): void => {
      since ??= performance.now();
      const isSlow = performance.now() - since > 1000 * SLOW_SECONDS && fraction < 0.5;
      if (isSlow && context.isLive && assignments[at]?.hasShortLimit && !assignments[at].pending.lf.changesState)
        tooSlow.abort();
    };
    const result = await worker.ask(this.requestOf(assignments, part), {
      signal: AbortSignal.any([tooSlow.signal, ...(job.signal ? [job.signal] : [])]),
      report: job.report,
      onInfluence: (influence) => assignments[Math.min(at, assignments.length - 1)].pending.file.note(influence),
      onProgress: (fraction) => {
        report(fraction * length);
        cancelIfSlow(fraction);
      },
      onVoted: (voted) => {
        const { pending, votes } = assignments[at++];
        since = undefined;
        this.rowsDone += length;
        votes.add(part, start, voted);
        if (context.isLive && voted.seconds > SLOW_SECONDS) votes.isSlow = true;
        if (this.isCurrent(pending, votes)) this.recordIfComplete(pending);
        report(0);
      },
    });
    if (at < assignments.length) this.blame(assignments[at], part, result);
    if (result.type === "cancelled") job.signal?.throwIfAborted();
  }

  private requestOf(assignments: Assignment[], part: number): ApplyRequest {
    const { rows, timeout, isSample } = this.context;
    const { start, length } = rows.parts[part];
    const { knownUnstableRow, remembers, runsAlone } = assignments[0].votes;
    const isInOrder = knownUnstableRow !== undefined || remembers;
    // Asking about a row again before the last part would change what the LF remembers.
    const mayRecheck = !isInOrder || (knownUnstableRow === undefined && part === rows.parts.length - 1);
    const rechecks = part < RECHECKED.parts || isInOrder ? RECHECKED.rows : Number(length >= ROWS_WORTH_A_RECHECK);
    return {
      type: "apply",
      start,
      lfs: assignments.map(({ pending: { file, lf }, hasShortLimit }) => ({
        file: file.path,
        definition: lf.definition,
        seconds: hasShortLimit ? SLOW_SECONDS : timeout,
      })),
      rechecks: mayRecheck && !isSample ? rechecks : 0,
      resumes: isInOrder && part > 0,
      megabytes: runsAlone ? this.pool.limits.megabytes : this.pool.megabytesEach,
    };
  }

  private hasShortLimit(pending: PendingLf, place: number): boolean {
    const { rows, timeout } = this.context;
    const waiting = this.unfinished.size - 1 - (rows.parts.length === 1 ? place : 0);
    return waiting > 0 && SLOW_SECONDS < timeout && !votesOf(pending).isSlow && !votesOf(pending).runsAlone;
  }

  /** Decides what becomes of the LF that was running when its worker gave no more votes. */
  private blame({ pending, votes, hasShortLimit }: Assignment, part: number, result: WorkResult): void {
    if (!this.isCurrent(pending, votes)) return;
    if (result.type === "cancelled" || (result.type === "stalled" && hasShortLimit)) votes.isSlow = true;
    else if (result.type === "overflowed" && !votes.ranOutOfMemory) this.restart(pending).ranOutOfMemory = true;
    else if (result.type !== "crashed" || votes.countCrash(part) >= MOST_CRASHES) votes.stopAt(part, result);
    this.recordIfComplete(pending);
  }

  private recordIfComplete(pending: PendingLf): void {
    const { context, pool } = this;
    const [{ file, lf }, votes] = [pending, votesOf(pending)];
    if (!votes.isComplete) return;
    const { unstableRow, stoppedBy } = votes;
    if (unstableRow !== undefined && context.rows.parts.length > 1) {
      this.restart(pending).knownUnstableRow = unstableRow;
      return;
    }
    this.unfinished.delete(pending);
    if (stoppedBy) file.record(lf, outcomeOfStop(stoppedBy, context));
    else file.record(lf, outcomeOfVotes(votes.total(), file.program as Program, context, pool.language));
  }

  /** Drops an LF's votes so far, but keeps what has been learned of its behaviour. */
  private restart({ file, lf }: PendingLf): PartialVotes {
    const { isSlow = false, ranOutOfMemory = false, knownUnstableRow } = file.partialVotes.get(lf.fingerprint) ?? {};
    const { length } = this.context.rows.parts;
    const remembers = length > 1 && lf.remembers === true;
    const votes = Object.assign(new PartialVotes(this.context.answers, length), {
      isSlow,
      ranOutOfMemory,
      knownUnstableRow,
      remembers,
    });
    file.partialVotes.set(lf.fingerprint, votes);
    return votes;
  }

  /** While one worker runs an LF, another's result may finish it or make it start over. */
  private isCurrent(pending: PendingLf, votes: PartialVotes): boolean {
    return this.unfinished.has(pending) && votesOf(pending) === votes;
  }
}

function votesOf({ file, lf }: PendingLf): PartialVotes {
  return file.partialVotes.get(lf.fingerprint) as PartialVotes;
}

/**
 * LFs of a lower rank run first. Those of one rank share a pass, unless they must run alone. LFs by meaning come last,
 * since they may wait minutes for the encoder.
 */
function rankOf(pending: PendingLf): number {
  const { isSlow, runsAlone } = votesOf(pending);
  return (
    (pending.lf.mayUseMeaning ? 8 : 0) + (isSlow ? 4 : 0) + (runsAlone ? 2 : 0) + (pending.lf.changesState ? 1 : 0)
  );
}
