import { OneAtATime } from "../../core/one-at-a-time.ts";
import { GuestPool } from "../../execution/guest-pool.ts";
import { GuestProcess } from "../../execution/guest-process.ts";
import { startPython } from "./process.ts";
import type { Analysis } from "./protocol.ts";

/** A file's text, a notebook's cells with `null` for those that aren't code, or nothing where there is no file. */
export type Content = string | (string | null)[] | undefined;

interface AnalysisRequest {
  file: string;
  /** Whether to plan for the file's slicing functions, in place of its LFs. */
  runsSlices?: boolean;
  /** Whether its LFs run on demand. */
  isPaid?: boolean;
}

type Reply = Analysis | { type: "read"; file: string };

const TIMEOUT_SECONDS = 60;

/** The process that finds which statements LFs depend on. It runs none of them, so it outlasts every edit. */
export class Analyser {
  private readonly pool: GuestPool<GuestProcess<object, Reply>>;
  private readonly queue = new OneAtATime();

  constructor(
    readonly executable: string,
    root: string,
    log: (text: string) => void,
  ) {
    this.pool = new GuestPool(() => new GuestProcess(startPython<Reply>(executable, root, "analyse"), log));
  }

  /** Anything on the machine may kill the process, so it gets a second try. */
  async analyse(request: AnalysisRequest, read: (file: string) => Content): Promise<Analysis> {
    const analysis = await this.ask(request, read);
    return analysis.type === "failed" ? this.ask(request, read) : analysis;
  }

  close(): void {
    this.pool.close();
  }

  private ask(request: AnalysisRequest, read: (file: string) => Content): Promise<Analysis> {
    return this.queue.run(async (): Promise<Analysis> => {
      if (this.pool.isClosed) return { type: "failed", message: "the project is closed" };
      const python = this.pool.start();
      const timer = setTimeout(() => python.kill(), 1000 * TIMEOUT_SECONDS);
      const result = await python.exchange(request, (reply) =>
        reply.type === "read" ? void python.send({ content: read(reply.file) }) : reply,
      );
      clearTimeout(timer);
      return result.type === "crashed"
        ? { type: "failed", message: `${this.executable} ended (${result.how})` }
        : result;
    });
  }
}
