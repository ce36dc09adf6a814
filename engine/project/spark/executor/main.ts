// The entry of the Node process that does one Spark task. It reads the task from standard input, and writes messages to
// standard output.
import { once } from "node:events";
import { createInterface } from "node:readline";
import { InputError } from "../../../core/problem.ts";
import { unreadable } from "../../../data/files/bytes.ts";
import { withUrlReader } from "../../../data/files/urls.ts";
import { StorageError } from "../../../execution/spark/failures.ts";
import { UrlReader } from "../../../execution/spark/url-reader.ts";
import { readConfig } from "../../config/config.ts";
import { Model } from "../../prediction/model.ts";
import { readModel } from "../../prediction/sources.ts";
import type { ExecutorPaths, Partition, Probe, Send, SparkStep } from "../protocol.ts";
import { Predicting } from "./predicting.ts";
import { probe } from "./read-partition.ts";
import { RowTables } from "./row-tables.ts";
import { survey } from "./survey.ts";
import { copyOf, Voting } from "./voting.ts";

const send: Send = async (kind, body) => {
  if (!process.stdout.write(`${kind}\t${JSON.stringify(body)}\n`)) await once(process.stdout, "drain");
};

/** Bad input is sent as a message, since Spark would run a task that fails again. */
async function reportingErrors(work: () => Promise<void>, file?: string): Promise<void> {
  await work().catch((error: unknown) => {
    const cause = error instanceof StorageError && file ? unreadable(error, file) : error;
    if (!(cause instanceof InputError)) throw error;
    return send("error", { reason: cause.reason, location: cause.location, fixedBy: cause.fixedBy });
  });
}

async function forEach<Input extends Partition | Probe>(
  inputs: Input[],
  work: (input: Input) => Promise<void>,
): Promise<void> {
  for (const input of inputs) await reportingErrors(() => work(input), "file" in input ? input.file.path : input.path);
}

async function perform({ step, plan, inputs }: SparkStep, paths: ExecutorPaths): Promise<void> {
  if (step === "probe") return forEach(inputs, (input) => probe(input, plan, send));
  if (step === "columns" || step === "predict") {
    const exported = await readModel({ folder: paths.model }, {});
    // The export has its own copies of the dictionaries.
    const files = { ...exported, settings: { ...plan.settings, candidates: exported.settings.candidates } };
    const model = step === "predict" ? await Model.open(files, {}) : undefined;
    const predicting = new Predicting(plan, files, model, send);
    return forEach(inputs, (partition) => predicting.predict(partition)).finally(() => model?.close());
  }
  const loaded = await readConfig(copyOf(plan.root, paths));
  const tables = new RowTables(copyOf(plan.root, paths), loaded.config);
  if (step === "survey") return forEach(inputs, (partition) => survey(partition, plan, loaded.config, tables, send));
  const voting = new Voting(plan, loaded, tables, paths, send);
  return forEach(inputs, (partition) => voting.vote(partition));
}

const lines = createInterface({ input: process.stdin });
// Python keeps the input open for as long as it wants the task done.
lines.on("close", () => process.exit(1));
const [request] = await once(lines, "line");
const { paths, ...step } = JSON.parse(request) as SparkStep & { paths: ExecutorPaths };
await withUrlReader(new UrlReader(() => paths.pipes), () => reportingErrors(() => perform(step, paths)));
process.stdout.write("", () => process.exit(0));
