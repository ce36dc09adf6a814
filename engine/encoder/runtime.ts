import os from "node:os";
import type * as Runtime from "onnxruntime-node";
import { InputError, messageOf } from "../core/problem.ts";
import { excerpt } from "../core/wording.ts";

const MOST_THREADS = 4;

/** By default it leaves half of the cores to the editor and the LFs. */
export async function openSession(
  model: Buffer,
  threads = Math.min(MOST_THREADS, Math.ceil(os.availableParallelism() / 2)),
): Promise<{ session: Runtime.InferenceSession; Tensor: typeof Runtime.Tensor }> {
  const { InferenceSession, Tensor } = await loadRuntime();
  const session = await InferenceSession.create(model, {
    logSeverityLevel: 4,
    intraOpNumThreads: threads,
    // Idle threads would otherwise use the processor while they wait.
    extra: { session: { intra_op: { allow_spinning: "0" } } },
  });
  return { session, Tensor };
}

async function loadRuntime(): Promise<typeof Runtime> {
  try {
    return (await import("onnxruntime-node")).default;
  } catch (error) {
    // Windows says only that a module can't be found, and names our own file, which is there.
    const needs = process.platform === "win32" ? ", which needs Microsoft's Visual C++ Redistributable," : "";
    throw new InputError(
      `No encoder can run on this machine, since ONNX Runtime${needs} doesn't load: ${excerpt(messageOf(error), 200)}`,
    );
  }
}
