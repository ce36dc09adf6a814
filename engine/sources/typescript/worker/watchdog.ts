// A thread of the worker. Code in an endless loop sees no message, so this ends it. It also ends a worker
// that takes too much memory, or is orphaned.
import { writeSync } from "node:fs";
import { parentPort, workerData } from "node:worker_threads";
import { MEGABYTE } from "../../guest/limits.ts";
import { type LimitExceeded, STALL_FD } from "../../guest/protocol.ts";
import { ALLOWED_MEGABYTES, ALLOWED_MS, BEATS, IS_PAUSED, ROW, TICKS } from "./heartbeat-slots.ts";

const TICK_MS = 40;

const slots: Int32Array = workerData;
// The parent passes its own id, since it may be gone by the time this thread starts.
const parent = Number(process.argv[2]);
let lastBeats = -1;
// Silence is counted in ticks and not by the clock, so that a laptop's sleep is no stall.
let silentMs = 0;

/** Signal 0 only asks whether a process exists, and throws if it does not. */
function isOrphan(): boolean {
  try {
    return process.ppid !== parent || !process.kill(parent, 0);
  } catch {
    return true;
  }
}

function end(exceeded: LimitExceeded): void {
  writeSync(STALL_FD, JSON.stringify(exceeded));
  process.kill(process.pid, "SIGKILL");
}

setInterval(() => {
  Atomics.add(slots, TICKS, 1);
  const beats = Atomics.load(slots, BEATS);
  silentMs = beats === lastBeats ? silentMs + (Atomics.load(slots, IS_PAUSED) ? 0 : TICK_MS) : 0;
  lastBeats = beats;
  if (isOrphan()) process.kill(process.pid, "SIGKILL");
  const megabytes = Atomics.load(slots, ALLOWED_MEGABYTES);
  if (megabytes > 0 && process.memoryUsage.rss() > megabytes * MEGABYTE) end({ type: "overflowed", megabytes });
  else if (silentMs >= Atomics.load(slots, ALLOWED_MS)) end({ type: "stalled", row: Atomics.load(slots, ROW) });
}, TICK_MS);
parentPort?.postMessage("watching");
