// Runs our own operations in a child process, for native code, which can't be stopped safely in a thread and whose
// crash would end the whole program. The other side is subprocess-entry.ts.
import { type ChildProcess, fork } from "node:child_process";
import { createRequire } from "node:module";
import os from "node:os";
import type { Job } from "../core/job.ts";
import { InputError } from "../core/problem.ts";
import type { Operations, Reply, Request } from "./subprocess-entry.ts";

type Arguments<Operation> = Operation extends (job: Job, ...args: infer Rest) => unknown ? Rest : never;

/** The process has crashed or been killed. */
export class SubprocessEnded extends Error {}

/** It keeps its parent alive only while a call is under way, and ends with its parent. */
export class Subprocess<Offered extends Operations> {
  private readonly child: ChildProcess;
  private readonly calls = new Map<number, { onReply(reply: Reply): void; reject(reason: unknown): void }>();
  private lastId = 0;
  /** Why no more calls are taken. */
  private ending?: Error;

  /** `entry` names a built module, as the "imports" of package.json do. */
  constructor(entry: string, env: NodeJS.ProcessEnv = {}) {
    this.child = fork(createRequire(import.meta.url).resolve(entry), {
      // In desktop VS Code the executable is Electron.
      env: { ...process.env, ...env, ELECTRON_RUN_AS_NODE: "1" },
      execArgv: [],
      serialization: "advanced",
      stdio: ["ignore", "ignore", "ignore", "ipc"],
    })
      .on("message", (reply: Reply) => this.calls.get(reply.id)?.onReply(reply))
      .on("error", (error) => this.end(new SubprocessEnded(error.message)))
      .on("exit", (code, signal) => this.end(new SubprocessEnded(signal ?? `exit status ${code}`)));
    this.holdParentWhileBusy();
  }

  get hasEnded(): boolean {
    return this.ending !== undefined;
  }

  /** Lets other work have the cores first. Call it at once, since on Linux only threads that start later inherit it. */
  lowerPriority(): void {
    const { pid } = this.child;
    // Raising a priority needs rights, so one that is lower already stays.
    if (pid) os.setPriority(pid, Math.max(os.getPriority(), os.constants.priority.PRIORITY_BELOW_NORMAL));
  }

  /** Several calls may be under way at once. Cancelling one leaves the process and the other calls running. */
  async run<Name extends keyof Offered & string>(
    name: Name,
    args: Arguments<Offered[Name]>,
    { signal, report, announce }: Job,
  ): Promise<Awaited<ReturnType<Offered[Name]>>> {
    signal?.throwIfAborted();
    if (this.ending) throw this.ending;
    const id = ++this.lastId;
    const cancel = (): void => {
      this.calls.get(id)?.reject(signal?.reason);
      this.child.send({ id } satisfies Request);
    };
    signal?.addEventListener("abort", cancel);
    try {
      return await new Promise((resolve, reject) => {
        const onReply = ({ progress, announcement, value, error, isInputError }: Reply): void => {
          if (progress) report?.(progress);
          else if (announcement !== undefined) announce?.(announcement);
          else if (error === undefined) resolve(value as Awaited<ReturnType<Offered[Name]>>);
          else reject(isInputError ? new InputError(error) : new Error(error));
        };
        this.calls.set(id, { onReply, reject });
        this.holdParentWhileBusy();
        this.child.send({ id, call: { name, args } } satisfies Request);
      });
    } finally {
      signal?.removeEventListener("abort", cancel);
      this.calls.delete(id);
      this.holdParentWhileBusy();
    }
  }

  /** Calls that are under way reject, and so do later ones. */
  close(): void {
    this.end(new Error("The process has been closed."));
  }

  private end(reason: Error): void {
    this.ending ??= reason;
    this.child.kill("SIGKILL");
    for (const { reject } of this.calls.values()) reject(this.ending);
  }

  private holdParentWhileBusy(): void {
    for (const handle of [this.child, this.child.channel]) handle?.[this.calls.size > 0 ? "ref" : "unref"]();
  }
}
