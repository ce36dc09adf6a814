// `predict` on Spark. Every executor gets the exported model, and classifies its own partitions.
import fs from "node:fs";
import os from "node:os";
import { groupBy } from "../../core/grouping.ts";
import type { Job } from "../../core/job.ts";
import { describeProblem, InputError } from "../../core/problem.ts";
import { foldName } from "../../core/wording.ts";
import { isFolder } from "../../data/files/data-path.ts";
import { isUrl, nameOf } from "../../data/files/urls.ts";
import { allColumns, requireColumn } from "../../data/schema.ts";
import type { Table } from "../../data/table.ts";
import type { Message, SparkOptions } from "../../execution/spark/cluster.ts";
import { shipmentOfModel } from "../../execution/spark/shipment.ts";
import { needsPicture } from "../../model-runner/inputs.ts";
import { withDraft } from "../../storage/write-atomically.ts";
import { createTask } from "../../tasks/index.ts";
import { matchPatternsAndUrls } from "../config/find-urls.ts";
import { withoutCompanions } from "../dataset/data-files.ts";
import { joinHeads } from "../dataset/join-scans.ts";
import { countOfEntries, type Written } from "../export/write-labels.ts";
import { exportModel } from "../exported/export-model.ts";
import { ENTRIES } from "../exported/format.ts";
import { optionsFor } from "../prediction/input-files.ts";
import { LEARNED_FROM } from "../prediction/learned-columns.ts";
import { type ModelFiles, type ModelSource, readModel } from "../prediction/sources.ts";
import type { DownloadOptions } from "../training/download.ts";
import { lackingColumns } from "./lacking-columns.ts";
import { OutputFolder } from "./output-folder.ts";
import { type OwnColumn, typeOfKinds } from "./own-columns.ts";
import { cutIntoPartitions, groupBySize, wholeFile } from "./partitions.ts";
import { bodiesOf, type PartReport, type PredictPlan, type SparkCluster, throwFirstError } from "./protocol.ts";
import { findPython, listUrls, partitionBytesFor, withCluster } from "./session.ts";
import { cannot, requireSplittable } from "./unsupported.ts";

interface SparkPredictOptions extends SparkOptions, DownloadOptions {
  /** A file, a folder or a glob, as an absolute path or a URL. */
  input: string;
  /** A folder, as an absolute path or a URL. */
  out: string;
  withColumns?: boolean;
}

export async function predictOnSpark(source: ModelSource, options: SparkPredictOptions, job: Job): Promise<Written> {
  const { input, out, withColumns, master, settings } = options;
  const model = await readModel(source, options);
  if (model.inputs.some(needsPicture)) throw new InputError(cannot("a model of pictures"));
  const { config } = model;
  const root = config ? model.root : process.cwd();
  const output = new OutputFolder(out, { root, config, input });
  const python = await findPython(root, config?.python);

  return withExport(source, options, job, (folder) => {
    const shipment = shipmentOfModel(
      folder,
      [ENTRIES.model, ENTRIES.encoder, ENTRIES.dictionaries, ENTRIES.tagger],
      model.saved.model === "embedding",
    );
    return withCluster({ python, root, options: { master, settings }, shipment }, job, async (cluster) => {
      const files = (await findInput(input, root, cluster)).map((file) => ({
        ...wholeFile(file, true),
        options: optionsFor(file, model.settings),
      }));
      for (const file of files) requireSplittable(root, file.path, file.options);
      const paths = files.map((file) => file.path);
      await output.prepare(cluster, paths);
      const partitionBytes = await partitionBytesFor(files, cluster);
      const plan: PredictPlan = { root, options: {}, partitionBytes, settings: model.settings, ownColumns: [] };
      const partitions = await cutIntoPartitions(files, plan, cluster, job);
      const numbered = partitions.map((partition, index) => ({ ...partition, index }));
      const tasks = groupBySize(numbered, partitionBytes);
      const check = (messages: Message[]): PartReport[] => checkedReports(messages, model, nameOf(root, input));

      // The columns' types must be known before the first row is kept, so the rows are read once more for them.
      if (withColumns)
        plan.ownColumns = ownColumnsOf(check(await cluster.run("columns", plan, tasks, "Finding the columns")));
      const { ownColumns } = plan;
      const types = ownColumns.map(({ type }) => type);
      const reports = check(await cluster.predict(plan, tasks, types));
      const total = (key: "rows" | "labelled" | "withEntries"): number =>
        reports.reduce((sum, report) => sum + report[key], 0);
      const task = createTask(model);
      await output.write(cluster, { task, rows: total("rows"), ownColumns });
      const problems = joinHeads(reports.map(({ head }) => head)).flatMap((head) => head.problems);
      const ofCells = new Set(reports.flatMap((report) => report.warnings));
      const warnings = [...model.warnings, ...problems.map(describeProblem), ...ofCells];
      return {
        file: out,
        rows: total("rows"),
        labelled: total("labelled"),
        ...countOfEntries(task, total("withEntries")),
        warnings,
      };
    });
  });
}

/** Gives `work` an exported model's folder. A project's run is exported for that time. */
async function withExport<Result>(
  source: ModelSource,
  { mayDownload }: DownloadOptions,
  job: Job,
  work: (folder: string) => Promise<Result>,
): Promise<Result> {
  if ("folder" in source) return work(source.folder);
  return withDraft(os.tmpdir(), async (out) => {
    // A model holds words of the corpus, and other users share this folder.
    fs.mkdirSync(out, { mode: 0o700 });
    await exportModel(source.root, { out, run: source.run, mayDownload }, job);
    return work(out);
  });
}

async function findInput(input: string, root: string, cluster: SparkCluster): Promise<string[]> {
  const listed = await listUrls(cluster, input, "--input");
  const [base, pattern] = !isUrl(input) && isFolder(input) ? [input, "**"] : [root, input];
  const files = withoutCompanions(matchPatternsAndUrls(base, pattern, listed)[0].files);
  if (files.length === 0) throw new InputError(`No file matches ${JSON.stringify(input)} in --input.`);
  return files;
}

/** Puts the reports in the order of the rows, and makes the checks that need all of them. */
function checkedReports(messages: Message[], model: ModelFiles, file: string): PartReport[] {
  throwFirstError(messages);
  const reports = bodiesOf(messages, "part").sort((a, b) => a.place[0] - b.place[0] || a.place[1] - b.place[1]);
  const heads = reports.filter(({ rows }) => rows > 0).map(({ head }) => head);
  if (heads.length === 0) throw new InputError("The file is empty: it has no rows of data.", { file });
  const all: Table = { ...heads[0], columns: allColumns(heads) };
  for (const name of lackingColumns(all.columns, model)) requireColumn(all, name, LEARNED_FROM);
  return reports;
}

function ownColumnsOf(reports: PartReport[]): OwnColumn[] {
  const found = reports.flatMap(({ columns }) => columns);
  const names = allColumns(reports.map(({ head, columns }) => ({ ...head, columns: columns.map(({ name }) => name) })));
  const byName = groupBy(found, ({ name }) => foldName(name));
  return names.map((name) => ({
    name,
    type: typeOfKinds(byName.get(foldName(name))?.flatMap(({ kinds }) => kinds) ?? []),
  }));
}
