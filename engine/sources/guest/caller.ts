import { OneAtATime } from "../../core/one-at-a-time.ts";
import type { Row } from "../../core/row.ts";
import { wholeRow } from "../../data/columns/sparse.ts";
import { GuestPool } from "../../execution/guest-pool.ts";
import type { Caller, CallOptions, CallResult, RunnerContext } from "../lf-files/runner.ts";
import type { GuestLanguage, Lf } from "./language.ts";
import type { Runnable } from "./lf-file.ts";
import { LfWorker, type Listener, type WorkResult } from "./lf-worker.ts";
import { asSentence, describeCrash } from "./outcome.ts";

export type CallableLf = Runnable & { lf: Lf };

/** Asks LFs about single rows, one at a time, in a process that holds no corpus. */
export class GuestCaller implements Caller {
  private readonly pool: GuestPool<LfWorker>;
  private readonly queue = new OneAtATime();

  constructor(
    context: RunnerContext,
    language: GuestLanguage,
    private readonly find: (name: string) => CallableLf | undefined,
    private readonly options: CallOptions,
    megabytes: number,
  ) {
    const { mayUseNetwork, traces } = options;
    // Tracing runs an LF a second time, and what that prints is in the log already.
    const log = traces ? () => {} : context.log;
    this.pool = new GuestPool(() => new LfWorker({ ...context, log }, language, { mayUseNetwork, traces, megabytes }));
  }

  call(name: string, row: Row): Promise<CallResult> {
    return this.queue.run(async (): Promise<CallResult> => {
      const found = this.pool.isClosed ? undefined : this.find(name);
      if (!found) return { failure: "is not there to be asked." };
      const result = await this.loadAndCall(found, row);
      if (result.type === "called") {
        const { vote, spans, columns } = result;
        return typeof vote === "string" ? { badVote: vote, columns } : { vote, spans, columns };
      }
      if (result.type === "stalled") return { failure: `was stopped after ${this.options.seconds} s.` };
      if (result.type !== "failed") return { failure: describeCrash(result) };
      const { program, lf } = found;
      const { message, frames, status, retryAfter } = result.thrown;
      const location = program.locate(program.anchor(frames), lf.location.line, lf.location.cell);
      return { failure: `threw: ${asSentence(message)}`, location, status, retryAfter };
    });
  }

  /** The next call gets a new process. */
  restart(): void {
    this.pool.stop();
  }

  close(): void {
    this.pool.close();
  }

  private async loadAndCall({ load, program, lf: { definition } }: CallableLf, row: Row): Promise<WorkResult> {
    const { seconds, traces, onRead } = this.options;
    const listener: Listener = { onInfluence: (each) => each.type === "read" && !each.isInDoubt && onRead?.(each) };
    const worker = this.pool.start();
    if (worker.loaded.get(load.file) !== program) {
      const result = await worker.ask(load, listener);
      if (result.type !== "loaded") return result;
      worker.loaded.set(load.file, program);
    }
    return worker.ask({ type: "call", file: load.file, definition, row: wholeRow(row), seconds, traces }, listener);
  }
}
