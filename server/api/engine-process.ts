// A project's work runs in a child process. So the caller's event loop stays free, its signals and its environment are
// left alone, and nothing that the engine starts can keep it alive. The other side is process/main.ts.
import { type Job, OneAtATime, Subprocess } from "../../engine/light.ts";
import { failure, LfLensError } from "./error.ts";
import type { Command, ResultOf } from "./process/commands.ts";
import type { Operations } from "./process/main.ts";

/** After this long without a call, the process ends and gives its memory back. The next call starts another. */
const IDLE_MS = 60_000;

export class EngineProcess {
  private readonly turns = new OneAtATime();
  private child?: Subprocess<Operations>;
  /** The environment and the current folder that the child has started with. */
  private surroundings?: string;
  private idleTimer?: NodeJS.Timeout;

  constructor(
    private readonly root: string,
    private readonly key?: string,
  ) {}

  /** Calls take turns. One that is cancelled while it waits rejects at once, and one that runs first winds down. */
  run<Name extends Command>(
    command: Name,
    options: object,
    job: Job & { signal: AbortSignal },
  ): Promise<ResultOf<Name>> {
    const { signal } = job;
    const copy = copyOf(command, options);
    return new Promise<unknown>((resolve, reject) => {
      const leave = (): void => reject(signal.reason);
      signal.addEventListener("abort", leave);
      const call = (): Promise<unknown> => {
        signal.removeEventListener("abort", leave);
        return this.call(command, copy, job);
      };
      this.turns.run(call).then(resolve, reject);
    }) as Promise<ResultOf<Name>>;
  }

  /** Waits for the calls that have been made. */
  stop(): Promise<void> {
    return this.turns.run(() => this.endChild());
  }

  private async call(
    command: Command,
    options: object,
    { signal, ...job }: Job & { signal: AbortSignal },
  ): Promise<unknown> {
    const child = await this.currentChild();
    signal.throwIfAborted();
    clearTimeout(this.idleTimer);
    // Handing the signal to `run` would end the wait too, before answers that are paid for have been stored.
    const cancel = (): unknown => child.run("cancel", [], {}).catch(() => {});
    signal.addEventListener("abort", cancel);
    const outcome = await child
      .run("call", [{ root: this.root, key: this.key, command, options }], job)
      .catch(({ message }: Error) => failure("internal-error", `The process of LF Lens has failed: ${message}.`));
    signal.removeEventListener("abort", cancel);
    this.idleTimer = setTimeout(() => this.stop(), IDLE_MS).unref();
    if ("problems" in outcome) throw new LfLensError(outcome.problems);
    return outcome.result;
  }

  private async currentChild(): Promise<Subprocess<Operations>> {
    const surroundings = JSON.stringify([process.cwd(), process.env]);
    if (surroundings !== this.surroundings) await this.endChild();
    this.surroundings = surroundings;
    if (!this.child || this.child.hasEnded) this.child = new Subprocess("#project-process");
    return this.child;
  }

  /** The child exits by itself, since killing it would leave its temporary files behind. That ends the call too. */
  private async endChild(): Promise<void> {
    clearTimeout(this.idleTimer);
    await this.child?.run("exit", [], {}).catch(() => {});
    this.child = undefined;
  }
}

/** The caller may change its options while the call waits for its turn. */
function copyOf(command: Command, options: object): object {
  try {
    return structuredClone(options);
  } catch {
    throw failure(
      "bad-usage",
      `${command}: Only "onProgress" and "onMessage" can be functions. The rest must be plain data.`,
    );
  }
}
