import { type ChildProcess, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import fs from "node:fs";
import { createRequire } from "node:module";
import os from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { setTimeout } from "node:timers/promises";
import type { Job } from "../../core/job.ts";
import { InputError } from "../../core/problem.ts";
import { describeFileError } from "../../storage/files.ts";
import { ensureStateFolder, STATE_FOLDER } from "../../storage/state-folder.ts";
import { type Secrets, StorageError, shortened } from "./failures.ts";

/** What a task sends back. Spark keeps those of the kind `rows`, adds up `counts`, and hands on the rest. */
export interface Message {
  kind: string;
  body: unknown;
}

type Reply =
  | { item: [string, string] }
  | { progress: number }
  | { defaults: string }
  | { done: unknown }
  | { storageError: string }
  | { failure: string; log?: true };

/** Starts each of the driver's replies, to tell them from what Python's start-up scripts print. */
const MARK = "\x1e";
const LOG = { file: `${STATE_FOLDER}/spark.log`, bytes: 2 ** 20 };
const STOP_MS = 30_000;

/** The Python process that drives Spark. It ends Spark when its input closes. */
export class Driver {
  private readonly child: ChildProcess;
  private readonly replies: AsyncIterator<string>;
  /** Java inherits one of Python's pipes, so this settles only when both have ended. */
  private readonly ended: Promise<unknown>;
  /** A file without a name. A pipe could fill up and stop Java while this process waits for Java to read a file. */
  private readonly log: number;
  private readonly stop = (): unknown => this.child.stdin?.end();
  private closing?: Promise<string>;
  private startFailure?: string;

  constructor(
    python: string,
    private readonly root: string,
    private readonly secrets: Secrets,
  ) {
    const logFile = path.join(os.tmpdir(), `lflens-${randomUUID()}.log`);
    this.log = fs.openSync(logFile, "ax+", 0o600);
    fs.rmSync(logFile);
    const script = createRequire(import.meta.url).resolve("#spark-driver");
    // In a process group of its own, it doesn't get Ctrl+C, and all that it starts can be killed together.
    this.child = spawn(python, ["-B", "-X", "utf8", script], {
      detached: true,
      stdio: ["pipe", "pipe", this.log, "pipe"],
    });
    this.child.on("error", (error) => {
      this.startFailure = `Spark needs Python, but ${python} can't be run: ${describeFileError(error)}.`;
    });
    // Writing fails only if the process has ended, which `ask` reports.
    this.child.stdin?.on("error", () => {});
    this.child.stdio[3]?.on("data", (printed: Buffer) => this.closing ?? fs.writeFile(this.log, printed, () => {}));
    this.replies = createInterface({ input: this.child.stdout as Readable })[Symbol.asyncIterator]();
    this.ended = new Promise((resolve) => this.child.on("close", resolve));
  }

  /** Cancelling the job stops Spark. */
  async ask<Done>(request: object, message: string, job: Job): Promise<{ messages: Message[]; done: Done }> {
    const { signal, report } = job;
    signal?.throwIfAborted();
    report?.({ message });
    this.child.stdin?.write(`${JSON.stringify(request)}\n`);
    const messages: Message[] = [];
    signal?.addEventListener("abort", this.stop);
    try {
      for (;;) {
        const { done: hasEnded, value: line } = await this.replies.next();
        signal?.throwIfAborted();
        if (hasEnded) throw await this.withLog("Spark's driver ended early. It may have run out of memory.");
        if (!line.startsWith(MARK)) continue;
        const reply = JSON.parse(line.slice(MARK.length)) as Reply;
        if ("done" in reply) return { messages, done: reply.done as Done };
        if ("storageError" in reply) throw new StorageError(this.secrets.redact(reply.storageError));
        if ("failure" in reply) throw reply.log ? await this.withLog(reply.failure) : new InputError(reply.failure);
        if ("progress" in reply) report?.({ message, fraction: reply.progress });
        else if ("defaults" in reply) this.secrets.addDefaults(reply.defaults);
        else messages.push(this.messageOf(...reply.item));
      }
    } finally {
      signal?.removeEventListener("abort", this.stop);
    }
  }

  /** Stops Spark, and gives the end of its log. */
  close(): Promise<string> {
    this.closing ??= this.end();
    return this.closing;
  }

  private async end(): Promise<string> {
    this.stop();
    this.child.stdout?.resume();
    await Promise.race([this.ended, setTimeout(STOP_MS, undefined, { ref: false })]);
    try {
      if (this.child.pid) process.kill(-this.child.pid, "SIGKILL");
    } catch {
      // The whole group had ended already.
    }
    const { size } = fs.fstatSync(this.log);
    const tail = Buffer.alloc(Math.min(size, LOG.bytes));
    fs.readSync(this.log, tail, 0, tail.length, size - tail.length);
    fs.closeSync(this.log);
    return tail.toString();
  }

  private messageOf(kind: string, json: string): Message {
    const body = JSON.parse(json);
    return { kind, body: kind === "error" ? { ...body, reason: this.secrets.redact(body.reason) } : body };
  }

  private async withLog(reason: string): Promise<InputError> {
    const log = this.secrets.redact(await this.close());
    if (this.startFailure) return new InputError(this.startFailure);
    const where = await ensureStateFolder(this.root)
      .then(() => fs.promises.writeFile(path.join(this.root, LOG.file), log))
      .then(
        () => ` Its log is in ${LOG.file}.`,
        () => "",
      );
    return new InputError(`${shortened(this.secrets.redact(reason))}.${where}`);
  }
}
