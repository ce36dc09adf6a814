import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout } from "node:timers/promises";

export const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

export function timed(command, ...args) {
  const started = performance.now();
  const output = execFileSync(command, args, { encoding: "utf8", maxBuffer: 2 ** 30, stdio: "pipe" });
  return { seconds: (performance.now() - started) / 1000, output };
}

/** The user and system time of a command, with all its threads and children, as the shell's `times` gives it. */
export function processorTime(command, ...args) {
  const env = { ...process.env, OMP_NUM_THREADS: "1", OPENBLAS_NUM_THREADS: "1" };
  const output = execFileSync("sh", ["-c", '"$@" >/dev/null && times', "sh", command, ...args], {
    encoding: "utf8",
    env,
    stdio: "pipe",
  });
  return [...output.matchAll(/(\d+)m([\d.]+)s/g)].reduce(
    (total, [, minutes, seconds]) => total + 60 * minutes + Number(seconds),
    0,
  );
}

/** The most bytes that a process and all below it hold at once. Looking takes time, so this is a run of its own. */
export async function peakMemory(command, ...args) {
  const child = spawn(command, args, { stdio: "ignore" });
  const ended = once(child, "exit");
  let peak = 0;
  while (child.exitCode === null && child.signalCode === null) {
    const all = execFileSync("ps", ["-A", "-o", "pid=,ppid=,rss="], { encoding: "utf8" })
      .trim()
      .split("\n")
      .map((line) => line.trim().split(/\s+/).map(Number));
    const family = new Set([child.pid]);
    for (const parent of family) for (const [id, parentId] of all) if (parentId === parent) family.add(id);
    peak = Math.max(
      peak,
      all.reduce((total, [id, , kilobytes]) => total + (family.has(id) ? 1024 * kilobytes : 0), 0),
    );
    await setTimeout(50);
  }
  if ((await ended)[0] !== 0) throw new Error(`${args.join(" ")} failed.`);
  return peak;
}
