import { once } from "node:events";
import path from "node:path";
import { Worker } from "node:worker_threads";
import { ALLOWED_MEGABYTES, ALLOWED_MS, BEATS, IS_PAUSED, ROW, SLOT_COUNT, TICKS } from "./heartbeat-slots.ts";

const IDLE_BEAT_MS = 1000;
/** Between requests only a timer that users' code left behind can stall the worker. */
const IDLE_SECONDS = 10;

/** The worker's signs of life, in memory that the watchdog thread reads. */
export class Heartbeat {
  private readonly slots = new Int32Array(new SharedArrayBuffer(4 * SLOT_COUNT));
  private idleTimer?: NodeJS.Timeout;
  /** Settles once the watchdog runs. An endless loop that began before that might never be ended. */
  readonly isWatched: Promise<unknown>;

  constructor() {
    this.idle();
    const watchdog = new Worker(path.join(__dirname, "lf-watchdog.cjs"), {
      workerData: this.slots,
      argv: process.argv.slice(2),
    });
    this.isWatched = once(watchdog, "message");
    watchdog.unref();
  }

  /** From now on, the process is killed if this long passes without a beat. */
  allow(seconds: number): void {
    clearInterval(this.idleTimer);
    this.beat(-1);
    Atomics.store(this.slots, ALLOWED_MS, Math.ceil(seconds * 1000));
  }

  allowMemory(megabytes: number): void {
    Atomics.store(this.slots, ALLOWED_MEGABYTES, megabytes);
  }

  get ticks(): number {
    return this.slots[TICKS];
  }

  get row(): number {
    return this.slots[ROW];
  }

  /** The time that `wait` takes doesn't count. */
  paused<Result>(wait: () => Result): Result {
    Atomics.store(this.slots, IS_PAUSED, 1);
    try {
      return wait();
    } finally {
      Atomics.store(this.slots, IS_PAUSED, 0);
    }
  }

  beat(row: number): void {
    this.slots[ROW] = row;
    this.slots[BEATS]++;
  }

  idle(): void {
    this.allow(IDLE_SECONDS);
    this.idleTimer = setInterval(() => this.beat(-1), IDLE_BEAT_MS);
  }
}
