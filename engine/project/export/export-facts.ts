import type { Job } from "../../core/job.ts";
import { InputError } from "../../core/problem.ts";
import { counted, formatCount } from "../../core/wording.ts";
import type { Table } from "../../data/table.ts";
import { readConfig } from "../config/config.ts";
import { labelsFromVotes, overrulingGold } from "../labels.ts";
import { withCorpusModel } from "../prediction/corpus-model.ts";
import { Model } from "../prediction/model.ts";
import { filesOfRun } from "../prediction/sources.ts";
import { hasRun, loadModel, type RunChoice } from "../runs/runs.ts";
import { dataWarnings, requireEveryLf, type Snapshot } from "../snapshot.ts";
import type { DownloadOptions } from "../training/download.ts";
import { type AnyOutput, type Destination, outputTo } from "./destination.ts";
import { type FactSources, Facts } from "./facts.ts";

export const factSources = ["model", "votes"] as const;

export interface FactOptions extends RunChoice {
  /** By default the end model, once there is one. */
  from?: (typeof factSources)[number];
  /** The least probability of a fact. */
  least?: number;
}

interface WrittenFacts {
  file: string;
  facts: number;
  candidates: number;
  sources: FactSources;
  warnings: string[];
}

const NO_PAIRS =
  'Facts are pairs of entities, and these rows are none. Set "candidates" or "fields.spans" in lflens.json.';

export function requirePairs({ dataset, locate }: Snapshot): void {
  if (!dataset.pairing) throw new InputError(NO_PAIRS, locate("corpus"));
}

/** Writes the related pairs of the corpus as a table of facts. */
export async function exportFacts(
  snapshot: Snapshot,
  out: Destination,
  options: FactOptions,
  job: Job,
): Promise<WrittenFacts> {
  const { root, config, dataset } = snapshot;
  requirePairs(snapshot);
  const output = outputTo(out, root, config, snapshot.codeFiles);
  const from = options.from ?? (options.run !== undefined || hasRun(root) ? "model" : "votes");
  if (from === "votes") requireEveryLf(snapshot);
  // Pairs are always held in memory.
  const [rows, tables] = [dataset.rows.slice(0, dataset.corpusSize), dataset.corpusTables() as Table[]];
  const byModel = from === "model" && (await withCorpusModel(snapshot, options, job, (label) => label(rows, job)));
  const byVotes = labelsFromVotes(snapshot);
  const facts = new Facts(config, options.least);
  facts.add(tables, rows, (row) => overrulingGold(snapshot, row) ?? (byModel ? byModel[row] : byVotes(row)));
  return { ...(await write(facts, output, job)), warnings: dataWarnings(snapshot) };
}

/** The facts in a file of new documents. Like `predictFile`, it needs only the saved model. */
export async function extractFacts(
  root: string,
  { input, out, least, mayDownload, run }: { input: string; out: Destination } & FactOptions & DownloadOptions,
  job: Job,
): Promise<WrittenFacts> {
  const { config } = await readConfig(root);
  const model = await loadModel(root, { run }, config);
  const output = outputTo(out, root, config, [input, ...model.codeFiles]);
  const [facts, warnings] = [new Facts(config, least), new Set<string>()];
  const opened = await Model.open(filesOfRun(root, config, model, { mayDownload }), job);
  await opened.closingAfter(async () => {
    for await (const { table, rows, columns } of (await opened.rowReader()).readFile(input, warnings, job)) {
      if (!table.pairs) throw new InputError(NO_PAIRS, { file: table.file });
      const labels = await opened.labelRows(rows, columns, opened.task, job);
      facts.add([table], rows, (row) => labels[row]);
    }
  });
  return { ...(await write(facts, output, job)), warnings: [...warnings] };
}

async function write(facts: Facts, output: AnyOutput, job: Job): Promise<Omit<WrittenFacts, "warnings">> {
  const lines = facts.lines(output.format);
  await output.write(facts.columns, [lines], job);
  return { file: output.file, facts: lines.count, candidates: facts.candidates, sources: facts.sources() };
}

export function describeFacts({ file, facts, candidates, sources }: WrittenFacts): string {
  const written = `Wrote ${counted(facts, "fact")} from ${counted(candidates, "candidate")} to ${file}`;
  const named = { gold: "from gold", votes: "by the LFs' votes", model: "by the end model" };
  const used = (["gold", "votes", "model"] as const).filter((source) => sources[source] > 0);
  if (used.length === 0) return `${written}.`;
  if (used.length === 1) return `${written}, all ${named[used[0]]}.`;
  return `${written}: ${used.map((source) => `${formatCount(sources[source])} ${named[source]}`).join(" and ")}.`;
}
