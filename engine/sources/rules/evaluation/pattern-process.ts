import { GuestPool } from "../../../execution/guest-pool.ts";
import { GuestProcess, launchNode } from "../../../execution/guest-process.ts";
import { OutOfTime, timerDelay } from "../../../execution/time-limit.ts";
import type { Pattern } from "../checks/checked.ts";
import type { Extent } from "../syntax/tokens.ts";

/** The code of the thread that searches. Users' expressions reach it as data, never as code. */
const MATCHER = `
const { parentPort } = require("node:worker_threads");
parentPort.on("message", ({ source, flags, texts, most, group }) => {
  const before = process.cpuUsage();
  const extents = [];
  try {
    const pattern = new RegExp(source, flags + (group ? "dg" : "g"));
    for (const text of texts)
      for (const { index, 0: found, indices } of text.matchAll(pattern)) {
        const [start, end] = group ? (indices.groups?.[group] ?? [0, 0]) : [index, index + found.length];
        if (extents.push({ start, end }) >= most) break;
      }
    parentPort.postMessage({ extents, milliseconds: process.cpuUsage(before).user / 1000 });
  } catch (error) {
    parentPort.postMessage({ error: error.message });
  }
});`;

/** The code of the process's main thread, which stays free to end the process when its parent is gone. */
const SUPERVISOR = `
const worker = new (require("node:worker_threads").Worker)(${JSON.stringify(MATCHER)}, { eval: true });
worker.on("message", (answer) => process.send(answer));
process.on("message", (search) => worker.postMessage(search));
process.on("disconnect", () => process.kill(process.pid, "SIGKILL"));`;

interface Search extends Pattern {
  texts: string[];
  /** The search ends after this many matches. */
  most: number;
  /** The named group whose extent is wanted, in place of the whole match. */
  group?: string;
}

interface Found {
  extents: Extent[];
  /** The processor time that the search took. */
  milliseconds: number;
}

class Matcher extends GuestProcess<Search, Found | { error: string }> {
  /** Once the process has answered a first search, it no longer keeps ours alive. */
  readonly started = this.exchange({ source: "", flags: "", texts: [], most: 1 }, (reply) => reply).then(() => {
    this.launched.child.unref();
    this.launched.child.channel?.unref();
  });
}

/** Runs regular expressions that may take long, one at a time. Only a process can be stopped while V8 compiles one. */
export class PatternProcess {
  private readonly pool = new GuestPool(
    () => new Matcher(launchNode(["-e", SUPERVISOR], { stdio: ["ignore", "ignore", "ignore", "ipc"] })),
  );

  /** Starting the process takes time, which must not count against a search. */
  async start(): Promise<Matcher> {
    const matcher = this.pool.start();
    await matcher.started;
    return matcher;
  }

  /** Throws an OutOfTime, or what the expression threw. */
  async find(search: Search, milliseconds: number, signal?: AbortSignal): Promise<Found> {
    const matcher = await this.start();
    signal?.throwIfAborted();
    const kill = (): void => matcher.kill();
    let isLate = false;
    const timer = setTimeout(() => {
      isLate = true;
      kill();
    }, timerDelay(milliseconds));
    signal?.addEventListener("abort", kill);
    const answer = await matcher.exchange(search, (reply) => reply);
    clearTimeout(timer);
    signal?.removeEventListener("abort", kill);

    if ("extents" in answer) return answer;
    signal?.throwIfAborted();
    throw isLate ? new OutOfTime() : new Error("error" in answer ? answer.error : "its process ended");
  }

  close(): void {
    this.pool.close();
  }
}
