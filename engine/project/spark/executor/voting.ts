import fs from "node:fs";
import path from "node:path";
import { countPatterns } from "../../../analysis/pattern-counts.ts";
import { groupIntoPatterns } from "../../../analysis/patterns.ts";
import { NO_VOTES, NONE } from "../../../analysis/votes.ts";
import { TIMEOUTS } from "../../../core/limits.ts";
import type { Row } from "../../../core/row.ts";
import { readBags } from "../../../data/bags.ts";
import { originalOf } from "../../../data/columns/originals.ts";
import { readTable } from "../../../data/files/read-table.ts";
import { contentReader, idOfText, toRows } from "../../../data/rows.ts";
import { notationsOf } from "../../../data/schema.ts";
import { RowsInMemory, SampledRows } from "../../../data/store/row-store.ts";
import { findColumn, NO_COLUMN, type Table } from "../../../data/table.ts";
import { Embeddings } from "../../../model-runner/embeddings.ts";
import { LfApplier } from "../../../sources/applier.ts";
import type { LfRun, RunResult } from "../../../sources/result.ts";
import type { NamedVotes } from "../../../sources/vote-columns/read.ts";
import { readVoteColumn } from "../../../sources/vote-columns/read.ts";
import { readLabels } from "../../../tasks/label-cells.ts";
import type { LoadedConfig } from "../../config/config.ts";
import { bagNamerOf } from "../../dataset/grouping.ts";
import { findTestDuplicates } from "../../dataset/test-duplicates.ts";
import { goldId } from "../../gold/gold-lines.ts";
import { aliasesOf } from "../../sdk-types.ts";
import { spellingOf, toPortable } from "../answers.ts";
import { ownCellsOf } from "../own-columns.ts";
import type { ExecutorPaths, Messages, PlacedPartition, Send, StratumTraits, VotePlan } from "../protocol.ts";
import { ROWS_PER_MESSAGE } from "../protocol.ts";
import { cannot } from "../unsupported.ts";
import { rowOrderProblems } from "./row-order.ts";
import type { RowTables } from "./row-tables.ts";

/** How many characters of what LFs print go to the executor's log in each task. */
const MAX_PRINTED = 10_000;

/** The executor's copy of a driver's file. The copy mirrors the driver's folders, so relative paths work. */
export function copyOf(file: string, { copy }: ExecutorPaths): string {
  return path.join(copy, file);
}

/** Runs the LFs on partitions, and counts the rows of each stratum. */
export class Voting {
  private readonly labelledIds: Set<string>;
  private readonly contentOf: (row: Row) => string;
  private testTables?: Table[];
  private printed = 0;

  constructor(
    private readonly plan: VotePlan,
    private readonly loaded: LoadedConfig,
    private readonly tables: RowTables,
    private readonly paths: ExecutorPaths,
    private readonly send: Send,
  ) {
    this.labelledIds = new Set(plan.labelledIds);
    const read = contentReader(plan.schema);
    this.contentOf = (row) => (plan.schema.id === undefined ? "" : idOfText(read(row) ?? ""));
  }

  async vote(partition: PlacedPartition): Promise<void> {
    const { schema, trialRows, keepsRows } = this.plan;
    let { firstRow } = partition;
    for await (const { table: part } of this.tables.of(partition, this.plan, this.plan)) {
      // JSON leaves out the keys of empty cells, so a partition may lack some of its file's columns.
      const lacking = partition.columns.filter((name) => findColumn(part.columns, name) < 0);
      const table = { ...part, columns: [...part.columns, ...lacking], records: part.records.slice(0, trialRows) };
      const rows = toRows([table], schema, firstRow);
      const run = await this.runLfs(table, rows, firstRow);
      if (trialRows !== undefined) return;
      const keys = await this.count(table, rows, run, partition);
      if (keepsRows && partition.isInCorpus) await this.sendRows(table, rows, keys, firstRow);
      firstRow += rows.length;
    }
  }

  private async runLfs(table: Table, rows: Row[], firstRow: number): Promise<RunResult> {
    const { plan, loaded } = this;
    // Python LFs get a row's number in the whole corpus as `x.name`.
    process.env.LFLENS_FIRST_ROW = String(firstRow);
    const read = loaded.config.voteColumns.flatMap((column) => readVoteColumn([table], rows, column, loaded.task));
    const votesOf = new Map(read.map(({ name, votes }) => [name, votes]));
    const columnVotes = plan.voteSources.map((name) => ({ name, votes: votesOf.get(name) ?? NO_VOTES }));
    const applier = await this.applyTo(rows, columnVotes);
    const run = applier.result();
    // With a single partition the order of rows is that of a local run. A trial is only made where there are several.
    if (firstRow > 0 || plan.trialRows !== undefined) {
      const runAfresh = async (some: Row[]): Promise<LfRun[]> => (await this.applyTo(some, columnVotes)).result().lfs;
      run.problems.push(...(await rowOrderProblems(run, rows, applier.statefulLfs(), runAfresh)));
    }
    await this.sendLfs(run, applier.inputFiles(), firstRow);
    return run;
  }

  /** Runs the sources on the rows, in workers that have ended when it returns. */
  private async applyTo(rows: Row[], columnVotes: NamedVotes[]): Promise<LfApplier> {
    const { plan, paths, loaded } = this;
    const { schema, python } = plan;
    const { timeout = TIMEOUTS.usual, memory } = loaded.config;
    const store = new SampledRows(rows, plan.specimens);
    const { encoder } = loaded.config.endModel;
    // Executors may lack the encoder, or have another one under its name.
    const refusal = cannot("LFs that compare by meaning");
    const embeddings = new Embeddings({ root: plan.root, encoder, trusted: true, mayDownload: false, refusal });
    const applier = new LfApplier({
      ...{ timeout, memory, cores: 1, trusted: true, isLive: false, hasPairs: schema.hasPairs },
      root: copyOf(plan.root, paths),
      rows: store,
      task: loaded.task,
      answers: loaded.task.answers,
      dataset: { rows: store, schema, pairing: plan.pairing, columnVotes },
      corpus: plan.corpusOutline,
      aliases: aliasesOf({ schema, rows: store }),
      notations: notationsOf(schema),
      log: (text) => this.print(text),
      explain: () => {},
      python: { configured: python && fs.existsSync(python) ? python : paths.python, askEditor: async () => undefined },
      locate: loaded.locate,
      embeddings,
    });
    const files = plan.lfFiles.map((file) => copyOf(file, paths));
    const request = {
      ...loaded,
      files,
      onDemand: [],
      unsaved: new Map(),
      usableGold: new Int32Array(),
      goldTexts: plan.goldTexts,
    };
    await applier.run(request, {}).finally(() => {
      applier.close();
      embeddings.close();
    });
    return applier;
  }

  /** Reports the LFs and their problems. Most of it is the same for every partition, and Spark drops the repeats. */
  private async sendLfs({ lfs, problems, dependencies }: RunResult, files: string[], firstRow: number): Promise<void> {
    const { send, paths } = this;
    for (const [place, { name, location, state, uses, likelyFix, isUnused }] of lfs.entries())
      await send("lf", { place, name, location, state, uses, likelyFix, isUnused });
    await send("dependencies", dependencies ?? []);
    const withDriverPaths = (text: string): string => text.replaceAll(paths.copy, "");
    const asOnDriver = problems.map(({ message, failure, ...rest }) => ({
      ...rest,
      message: withDriverPaths(message),
      failure: failure && { ...failure, detail: withDriverPaths(failure.detail) },
    }));
    if (problems.length > 0)
      await send("problems", { firstRow, problems: asOnDriver, errors: lfs.map((lf) => lf.errors) });
    for (const file of files.filter((each) => each.startsWith(paths.copy))) {
      const stats = fs.statSync(file, { throwIfNoEntry: false });
      // Folders are reported too, since the copy may lack some of their files.
      if (!stats || stats.isDirectory()) await send("missing", file.slice(paths.copy.length));
    }
  }

  /** Sends the number of rows in each stratum, and returns the key of each row's stratum. */
  private async count(table: Table, rows: Row[], { lfs }: RunResult, partition: PlacedPartition): Promise<string[]> {
    const { schema, testFiles } = this.plan;
    const { task } = this.loaded;
    const gold = readLabels(task, [table], rows, () => (testFiles.includes(partition.path) ? NO_COLUMN : schema.label));
    const isNamed = rows.map(({ id }) => this.labelledIds.size > 0 && this.labelledIds.has(goldId(id)));
    const withGold = [...rows.keys()].filter((row) => gold[row] !== NONE || isNamed[row]);
    const duplicates = await this.testDuplicatesAmong(withGold, table, rows);
    const usableGold = gold.map((label, row) => (duplicates.has(row) ? NONE : label));
    const { patternCounts, ofRow } = countPatterns(
      lfs.map(({ column }) => column),
      { corpusSize: rows.length, gold, usableGold, picked: new Set() },
    );
    const { patterns, ofRow: patternOf } = groupIntoPatterns(patternCounts, task.logic);

    const counts = new Map<number | string, Messages["counts"][number]>();
    const keys = rows.map((each, row) => {
      const named = isNamed[row] ? { id: each.id, content: this.contentOf(each) } : undefined;
      const needsText = named || (this.plan.sendsGoldTexts ? gold[row] !== NONE : originalOf(each));
      const spelling = task.answers.shape === "spans" && needsText ? spellingOf(each) : undefined;
      const group = named || spelling ? JSON.stringify([ofRow[row], duplicates.has(row), named, spelling]) : ofRow[row];
      let counted = counts.get(group);
      if (!counted) {
        const { lfs: places, classes } = patterns[patternOf[ofRow[row]]];
        const ofGold = {
          gold: toPortable(task, gold[row]),
          isInCorpus: partition.isInCorpus,
          isInTest: duplicates.has(row),
          named,
        };
        const traits = JSON.stringify({
          lfs: places,
          classes: classes.map((vote) => toPortable(task, vote)),
          ...ofGold,
          spelling,
        } satisfies StratumTraits);
        counted = { stratum: traits, key: idOfText(traits), count: 0 };
        counts.set(group, counted);
      }
      counted.count++;
      return counted.key;
    });
    for (const all = [...counts.values()]; all.length > 0; ) await this.send("counts", all.splice(-ROWS_PER_MESSAGE));
    return keys;
  }

  private async testDuplicatesAmong(withGold: number[], table: Table, rows: Row[]): Promise<Set<number>> {
    const { root, options, schema, testFiles, pairing } = this.plan;
    const { config } = this.loaded;
    if (withGold.length === 0 || testFiles.length === 0 || !config.useGold) return new Set();
    this.testTables ??= await Promise.all(
      testFiles.map(async (file) => this.tables.make(await readTable(root, file, options), pairing)),
    );
    const tables = this.testTables.filter(({ records }) => records.length > 0);
    const namer = bagNamerOf(config, pairing);
    const compared = namer ? [...rows.keys()] : withGold;
    const store = new RowsInMemory(compared.map((row) => rows[row]));
    const duplicates = await findTestDuplicates(config, schema, store, { tables, rows: toRows(tables, schema) }, {});
    const found = new Set(duplicates.map((at) => compared[at]));
    if (!namer) return found;
    const inBags = new Set(readBags([table], namer).flatMap((bag) => (bag.some((row) => found.has(row)) ? bag : [])));
    return new Set(withGold.filter((row) => inBags.has(row)));
  }

  private async sendRows(table: Table, rows: Row[], keys: string[], firstRow: number): Promise<void> {
    const { schema, ownColumns } = this.plan;
    const ownCells = ownCellsOf(table, schema, ownColumns);
    for (let start = 0; start < rows.length; start += ROWS_PER_MESSAGE) {
      const records = rows.slice(start, start + ROWS_PER_MESSAGE).map((each, at) => {
        const row = start + at;
        const forClashes = schema.id !== undefined && {
          // A local run counts a repeated document once, so on Spark every repeat of its pairs must show.
          c: table.pairs?.[row].document ? String(firstRow + row) : this.contentOf(each),
          r: firstRow + row,
          l: table.lineOf?.(row),
        };
        return { i: each.id, k: keys[row], ...forClashes, ...ownCells(row) };
      });
      await this.send("rows", records);
    }
  }

  private print(text: string): void {
    if (this.printed < MAX_PRINTED) process.stderr.write(text.slice(0, MAX_PRINTED - this.printed));
    this.printed += text.length;
  }
}
