// What the entry module of a child process needs. The other side is subprocess.ts.
import type { Job, Progress } from "../core/job.ts";
import { InputError, messageOf } from "../core/problem.ts";

/** Their arguments and results are copied between processes, so they can hold no function. */
export type Operations = Record<string, (job: Job, ...args: never[]) => unknown>;

export interface Request {
  id: number;
  /** A request without a call cancels the earlier one that has its id. */
  call?: { name: string; args: unknown[] };
}

export interface Reply {
  id: number;
  /** One of these two is set while the call goes on. */
  progress?: Progress;
  announcement?: string;
  value?: unknown;
  error?: string;
  isInputError?: boolean;
}

export function serveParent(operations: Operations): void {
  const running = new Map<number, AbortController>();
  // Ctrl-C reaches the whole process group, and the parent decides what it means.
  process.on("SIGINT", () => {});
  process.on("disconnect", () => process.exit());
  process.on("message", async ({ id, call }: Request) => {
    if (!call) return running.get(id)?.abort();
    const reply = (content: Omit<Reply, "id">): unknown => process.send?.({ id, ...content });
    const stop = new AbortController();
    running.set(id, stop);
    try {
      const job: Job = {
        signal: stop.signal,
        report: (progress) => reply({ progress }),
        announce: (announcement) => reply({ announcement }),
      };
      reply({ value: await operations[call.name](job, ...(call.args as never[])) });
    } catch (error) {
      reply({ error: messageOf(error), isInputError: error instanceof InputError });
    } finally {
      running.delete(id);
    }
  });
}
