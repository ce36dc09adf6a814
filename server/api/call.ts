// What all calls of the library share: their paths, and the options that follow and cancel them.
import path from "node:path";
import { fileURLToPath } from "node:url";
import type { Job } from "../../engine/light.ts";
import type { CallOptions } from "./declared.ts";
import { failure } from "./error.ts";

export function pathOf(call: string, given: unknown): string {
  if (given instanceof URL && given.protocol === "file:") return fileURLToPath(given);
  if (typeof given === "string" && given !== "") return path.resolve(given);
  throw failure("bad-usage", `${call}: The first argument must be a folder's path, or its file: URL.`);
}

/**
 * Takes the `CallOptions` out of a call's options, and gives `work` the rest. The job is also cancelled by `closing`,
 * and by a callback that throws. Then the call rejects with that reason, whatever the engine has made of it.
 */
export async function withJob<Result>(
  call: string,
  options: unknown,
  work: (job: Job & { signal: AbortSignal }, rest: object) => Promise<Result>,
  closing?: AbortSignal,
): Promise<Result> {
  const { signal, onProgress, onMessage, ...rest } = callOptionsOf(call, options);
  const [stop, end] = [new AbortController(), new AbortController()];
  for (const each of [signal, closing]) {
    each?.throwIfAborted();
    each?.addEventListener("abort", () => stop.abort(each.reason), { signal: end.signal });
  }
  const guarded = <Value>(callback: ((value: Value) => void) | undefined): typeof callback =>
    callback &&
    ((value) => {
      try {
        callback(value);
      } catch (error) {
        stop.abort(error);
      }
    });
  try {
    return await work({ signal: stop.signal, report: guarded(onProgress), announce: guarded(onMessage) }, rest);
  } catch (error) {
    stop.signal.throwIfAborted();
    throw error;
  } finally {
    // A reason of our own spares making a DOMException, which would cost as much as classifying a row.
    end.abort(null);
  }
}

function callOptionsOf(call: string, options: unknown = {}): CallOptions {
  if (typeof options !== "object" || options === null || Array.isArray(options))
    throw failure("bad-usage", `${call}: The options must be an object.`);
  const given: CallOptions = options;
  if (given.signal !== undefined && !(given.signal instanceof AbortSignal))
    throw failure("bad-usage", `${call}: "signal" must be an AbortSignal.`);
  for (const name of ["onProgress", "onMessage"] as const)
    if (given[name] !== undefined && typeof given[name] !== "function")
      throw failure("bad-usage", `${call}: "${name}" must be a function.`);
  return given;
}
