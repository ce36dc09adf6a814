import type { Job } from "../../core/job.ts";
import type { RowStore } from "../../data/store/row-store.ts";
import { type Crash, GuestProcess } from "../../execution/guest-process.ts";
import type { RunnerContext } from "../lf-files/runner.ts";
import type { GuestLanguage, LaunchOptions, Program } from "./language.ts";
import { Questions, type Unanswered } from "./meaning/questions.ts";
import {
  type Answer,
  type EncoderUse,
  type Influence,
  type Reply,
  type Request,
  STALL_FD,
  type Voted,
  type Work,
} from "./protocol.ts";

export type WorkResult = Answer | Crash | Unanswered;

export interface Listener {
  signal?: AbortSignal;
  onInfluence?(influence: Influence | EncoderUse): void;
  onVoted?(voted: Voted): void;
  onProgress?(fraction: number): void;
  /** Takes the encoder's progress while the worker waits for it. */
  report?: Job["report"];
}

/** Anything on the machine may kill a worker, so users' code is blamed only after this many crashes. */
export const MOST_CRASHES = 3;
/** How long cancelled work may take to stop before its process is killed. */
const CANCEL_GRACE_MS = 150;

/** A process in which users' LFs run, and what we know of the files and rows that it holds. */
export class LfWorker extends GuestProcess<Request, Reply> {
  /** The version of each file that the worker has evaluated, by path. */
  readonly loaded = new Map<string, Program>();
  /** The parts of the rows that stay in the worker for the next edit. */
  readonly keptParts = new Set<number>();
  /** The memory that the worker took when it last answered. */
  megabytes = 0;
  hasRunCode = false;
  /** A part that the worker holds only until it is given another. */
  private temporaryPart?: number;
  /** What the watchdog wrote before it killed the worker. */
  private watchdogReport = "";

  constructor(
    private readonly context: RunnerContext,
    language: GuestLanguage,
    options: LaunchOptions,
  ) {
    const { trusted, answers, aliases, notations = {}, log } = context;
    if (!trusted) throw new Error("Users' code must not run in a workspace that is not trusted.");
    super(language.launch(options), log);
    this.launched.child.stdio[STALL_FD]?.on("data", (chunk: Buffer) => {
      this.watchdogReport += chunk;
    });
    this.send({ type: "start", answers, aliases, notations, megabytes: options.megabytes });
  }

  /** Sends a part of the rows, unless the worker has it already. */
  sendPart(rows: RowStore, part: number, keeps: boolean): void {
    if (this.keptParts.has(part) || this.temporaryPart === part) return;
    this.send({ type: "rows", start: rows.parts[part].start, rows: rows.packed(part), keeps });
    this.temporaryPart = keeps ? undefined : part;
    if (keeps) this.keptParts.add(part);
  }

  /** Work that finishes although it was cancelled still gives its answer. */
  async ask(request: Work, { signal, onInfluence, onVoted, onProgress, report }: Listener): Promise<WorkResult> {
    signal?.throwIfAborted();
    this.hasRunCode = true;
    let [isInUsersCode, isKilledForCancel] = [false, false];
    let grace: NodeJS.Timeout | undefined;
    // Only users' code is killed for a cancel. Taking in rows or importing packages would just have to start over.
    const updateGrace = (): void => {
      if (isInUsersCode && signal?.aborted)
        grace ??= setTimeout(() => {
          isKilledForCancel = true;
          this.kill();
        }, CANCEL_GRACE_MS);
      else {
        clearTimeout(grace);
        grace = undefined;
      }
    };
    const cancel = (): void => {
      this.send({ type: "cancel" });
      updateGrace();
    };
    signal?.addEventListener("abort", cancel);
    const questions = new Questions(this.context, request, {
      send: (answer) => this.send(answer),
      onInfluence,
      report,
    });
    const result = await this.exchange(request, (reply): WorkResult | undefined => {
      if (questions.unanswered && ["compare", "progress", "voted"].includes(reply.type)) return questions.unanswered;
      if (reply.type === "read" || reply.type === "installed" || reply.type === "variable" || reply.type === "varies")
        onInfluence?.(reply);
      else if (reply.type === "compare") questions.take(reply);
      else if (reply.type === "voted") questions.endLf((comparisons) => onVoted?.({ ...reply.voted, comparisons }));
      else if (reply.type === "progress") onProgress?.(reply.fraction);
      else if (reply.type === "begun" || reply.type === "waiting") {
        isInUsersCode = reply.type === "begun";
        updateGrace();
      } else return reply;
      return undefined;
    });
    clearTimeout(grace);
    questions.end();
    signal?.removeEventListener("abort", cancel);

    if (questions.unanswered) {
      // Code that has caught the error may have kept a wrong value, which another LF could read.
      if (request.type !== "apply" || result.type !== "failed") this.kill();
      return questions.unanswered;
    }
    if (isKilledForCancel) return { type: "cancelled" };
    if (result.type === "crashed" && this.watchdogReport) return JSON.parse(this.watchdogReport);
    if (result.type === "stalled" || result.type === "overflowed") this.kill();
    if (result.type === "loaded" || result.type === "applied") this.megabytes = result.megabytes;
    return result;
  }
}
