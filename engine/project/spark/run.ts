// `stats` and `label` on Spark. Executors read, vote and write; this process sees counts, and fits the label model.

import { spansOfList } from "../../analysis/lists/spans.ts";
import type { Job } from "../../core/job.ts";
import { describeProblem, InputError, type Problem, problem } from "../../core/problem.ts";
import { counted, formatCount, quoted, quotedList } from "../../core/wording.ts";
import { nameOf } from "../../data/files/urls.ts";
import type { IdClashes, KeyedAnswer, Message, SparkOptions } from "../../execution/spark/cluster.ts";
import { requireWholeFolders, shipmentOf, WHAT_IS_SENT } from "../../execution/spark/shipment.ts";
import { chooseGoldTexts, type GoldText } from "../../sources/gold-names/names.ts";
import { usesGoldNames } from "../../sources/gold-names/source.ts";
import type { RunResult } from "../../sources/result.ts";
import { type LoadedConfig, readConfig } from "../config/config.ts";
import { findFiles } from "../config/find-files.ts";
import { makeRows } from "../dataset/assemble.ts";
import { outlineCorpus } from "../dataset/corpus-outline.ts";
import { filesOf, readOptions, readSplit, splits } from "../dataset/data-files.ts";
import { loadRowMaker } from "../dataset/row-maker.ts";
import { countOfEntries, hasEntries, type Written } from "../export/write-labels.ts";
import { type Figures, type Fit, fitPatternCounts } from "../fit.ts";
import { readGoldLines } from "../gold/gold-lines.ts";
import { labelFromGold, labelOfPattern } from "../labels.ts";
import { problemsOfLfs, requireEveryLf, requireNoBrokenLf } from "../snapshot.ts";
import { answerOf, rowOf } from "./answers.ts";
import { gatherPatternCounts, gatherRun, type RowGroup } from "./gather.ts";
import { type Outline, outlineOf, surveyFiles } from "./outline.ts";
import { OutputFolder } from "./output-folder.ts";
import { kindsIn, type OwnColumn, ownNamesAmong, typeOfKinds } from "./own-columns.ts";
import { groupBySize, wholeFile } from "./partitions.ts";
import type { Plan, SparkCluster, VotePlan } from "./protocol.ts";
import { bodiesOf } from "./protocol.ts";
import { findPython, listUrls, partitionBytesFor, withCluster } from "./session.ts";
import {
  cannot,
  requireDuplicatesByContent,
  requireNoPictures,
  requireSamePairing,
  requireSplittable,
  requireSupported,
} from "./unsupported.ts";

export { predictOnSpark } from "./predict.ts";

const TRIAL_ROWS = 1000;
/** Limits on the table of answers, which the driver holds and sends to every executor. */
const MAX = { strata: 1e6, probabilities: 2e7 };
/** Matches the errors of compilers and interpreters for a module that is missing. */
const NOT_FOUND = /Could not resolve|Cannot find|No module named/;

export async function figuresOnSpark(root: string, options: SparkOptions, job: Job): Promise<Figures> {
  const run = new SparkRun(root, await readConfig(root), job);
  return run.within(options, async (cluster, outline, plan) => (await run.vote(cluster, outline, plan)).figures);
}

export async function labelOnSpark(
  root: string,
  out: string,
  { withColumns, ...options }: SparkOptions & { withColumns?: boolean },
  job: Job,
): Promise<Written> {
  const loaded = await readConfig(root);
  const output = new OutputFolder(out, { root, config: loaded.config });
  const run = new SparkRun(root, loaded, job, output);
  return run.within(options, async (cluster, outline, basis) => {
    const ownColumns = withColumns ? ownColumnsOf(outline) : [];
    const plan = { ...basis, keepsRows: true, ownColumns };
    await run.tryLfs(cluster, outline, plan);
    const { figures, groups, warnings } = await run.vote(cluster, outline, plan);
    requireEveryLf(figures);
    const { answers, labelled, withEntries } = answersOf(figures, groups);
    const rows = figures.corpusSize;
    await output.write(cluster, { task: loaded.task, rows, ownColumns, answers });
    return { file: out, rows, labelled, ...countOfEntries(loaded.task, withEntries), warnings };
  });
}

class SparkRun {
  private shipment: [string, string][] = [];

  constructor(
    private readonly root: string,
    private readonly loaded: LoadedConfig,
    private readonly job: Job,
    private readonly output?: OutputFolder,
  ) {}

  /** Starts Spark, surveys the data, does the work and stops Spark. */
  async within<Result>(
    options: SparkOptions,
    work: (cluster: SparkCluster, outline: Outline, plan: VotePlan) => Promise<Result>,
  ): Promise<Result> {
    const { root, loaded, job } = this;
    const { config } = loaded;
    requireSupported(root, loaded);
    const lfFiles = findFiles(root, config.lfs);
    const onDisk = splits.flatMap((split) => findFiles(root, config[split]));
    this.shipment = shipmentOf(root, lfFiles, onDisk);
    const python = await findPython(root, config.python);

    return withCluster({ python, root, options, shipment: this.shipment }, job, async (cluster) => {
      let listed: string[] = [];
      for (const split of splits)
        listed = [
          ...new Set(listed.concat(await listUrls(cluster, config[split], `"${split}"`, loaded.locate(split)))),
        ];
      const [corpus, dev, testFiles] = splits.map((split) => filesOf(root, loaded, split, listed));
      const dataFiles = [...corpus, ...dev, ...testFiles];
      const reading = readOptions(config);
      for (const file of dataFiles) requireSplittable(root, file, reading);
      const files = [...corpus.map((file) => wholeFile(file, true)), ...dev.map((file) => wholeFile(file, false))].map(
        (file) => ({ ...file, isWhole: config.candidates !== undefined && !config.fields.spans }),
      );
      const testTables = await readSplit(root, testFiles, "test", config, job);
      const labelledIds = [...new Set((await readGoldLines(root)).lines.map(({ id }) => id))];
      await this.output?.prepare(cluster, dataFiles);

      const plan: Plan = { root, options: reading, partitionBytes: await partitionBytesFor(files, cluster) };
      const surveys = await surveyFiles(files, plan, cluster, job);
      requireNoPictures(surveys);
      const [inCorpus, inDev] = [true, false].map((is) => surveys.some(({ partition }) => partition.isInCorpus === is));
      this.requireRows("corpus", corpus, inCorpus);
      this.requireRows("dev set", dev, inDev);
      const [test] = await makeRows(
        [testTables],
        await loadRowMaker({ root, trusted: true }, config, surveys[0].pairing),
        job,
      );
      const outline = outlineOf(surveys, test, config);
      requireSamePairing(surveys, outline.schema);
      const { schema, pairing, specimens, voteSources, hasGold } = outline;
      if (hasGold || labelledIds.length > 0) requireDuplicatesByContent(loaded, schema);
      const outlined = outlineCorpus(root, config, outline.heads, schema, listed);
      const forVotes = {
        schema,
        pairing,
        specimens,
        corpusOutline: outlined,
        voteSources,
        lfFiles,
        testFiles,
        labelledIds,
        python,
      };
      const basis = { ...plan, ...forVotes, keepsRows: schema.id !== undefined, ownColumns: [] };
      const learnsNames = usesGoldNames(loaded) && config.useGold && (hasGold || labelledIds.length > 0);
      const goldTexts = learnsNames ? await this.findGoldTexts(cluster, outline, basis) : undefined;
      return work(cluster, outline, { ...basis, goldTexts });
    });
  }

  /** Runs the LFs on the first rows, so that a plainly broken one doesn't cost a whole run. */
  async tryLfs(cluster: SparkCluster, { partitions }: Outline, plan: VotePlan): Promise<void> {
    if (partitions.length === 1) return;
    const messages = await cluster.run(
      "vote",
      { ...plan, trialRows: TRIAL_ROWS },
      [partitions.slice(0, 1)],
      "Trying the LFs",
    );
    try {
      requireNoBrokenLf(this.runOf(messages));
    } catch (error) {
      if (!(error instanceof InputError)) this.job.announce?.("The LFs were tried on the first rows only.");
      throw error;
    }
  }

  /** Runs the LFs on all rows and fits the label model. */
  async vote(
    cluster: SparkCluster,
    outline: Outline,
    plan: VotePlan,
  ): Promise<{ figures: Figures; groups: RowGroup[]; warnings: string[] }> {
    const { root, loaded } = this;
    const max = Math.floor(Math.min(MAX.strata, MAX.probabilities / loaded.config.classes.length));
    const { messages, clashes } = await cluster.vote(plan, groupBySize(outline.partitions, plan.partitionBytes), {
      types: plan.ownColumns.map(({ type }) => type),
      hasIds: plan.schema.id !== undefined,
      maxCounts: max,
    });
    const counts = bodiesOf(messages, "counts").flat();
    const run = this.runOf(messages);
    if (counts.length > max)
      throw new InputError(
        `The rows have over ${formatCount(max)} different patterns of votes and gold, which is more than the driver takes. Use fewer LFs, or label the corpus in parts.`,
      );
    const { patternCounts, groups, problems: ofGold } = await gatherPatternCounts(counts, run, root, loaded);
    const { fit, evidence } = fitPatternCounts(loaded, run, patternCounts);
    const ofLfs = problemsOfLfs(fit, evidence, outline.schema.text !== undefined);
    const ofData = [...outline.problems, ...this.reportClashes(clashes, outline), ...ofGold];
    const repeated = ofLfs.filter(({ code }) => ["unknown-lf", "not-separable", "unstable"].includes(code));
    return {
      figures: { ...fit, problems: [...ofLfs, ...ofData] },
      groups,
      warnings: [...repeated, ...ofData].map(describeProblem),
    };
  }

  /** Reads the rows once without LFs, since only the driver can apply gold.jsonl to them. */
  private async findGoldTexts(cluster: SparkCluster, outline: Outline, plan: VotePlan): Promise<GoldText[]> {
    const withoutLfs = { ...plan, lfFiles: [], voteSources: [], keepsRows: false, sendsGoldTexts: true };
    const { figures, groups } = await this.vote(cluster, outline, withoutLfs);
    const { task, patternCounts } = figures;
    return chooseGoldTexts(
      groups.flatMap(({ stratum, spelling }) => {
        const { usableGold } = patternCounts.strata[stratum];
        return spelling && task.lists && usableGold >= 0
          ? { text: spelling.text, spans: spansOfList(task.lists.at(usableGold)) }
          : [];
      }),
    );
  }

  private runOf(messages: Message[]): RunResult {
    const run = gatherRun(messages, this.root);
    requireWholeFolders(bodiesOf(messages, "missing"), this.root, this.shipment);
    if (run.problems.some(({ code, message }) => code === "lf-error" && NOT_FOUND.test(message)))
      this.job.announce?.(WHAT_IS_SENT);
    return run;
  }

  private reportClashes({ count, first }: IdClashes, { schema, pairing, partitions }: Outline): Problem[] {
    if (count === 0) return [];
    const { path } = partitions.findLast(({ firstRow }) => firstRow <= first[0].row) ?? partitions[0];
    if (pairing && pairing !== "spans")
      throw new InputError(
        cannot(`a document twice, and the pair ${quoted(first[0].id)} comes again`, "Remove the repeats."),
        { file: nameOf(this.root, path), line: first[0].line ?? undefined },
      );
    const more = count > first.length ? ` and ${formatCount(count - first.length)} more` : "";
    const message =
      `Column ${quoted(schema.id ?? "")} gives ${counted(count, "id")} to different rows: ${quotedList(first.map(({ id }) => id))}${more}. ` +
      "All the rows are kept, but gold.jsonl can't label them.";
    return [problem("duplicate-id", message, { file: nameOf(this.root, path), line: first[0].line ?? undefined })];
  }

  private requireRows(name: string, files: string[], hasRows: boolean): void {
    if (files.length > 0 && !hasRows)
      throw new InputError(`The ${name} is empty: it has no rows.`, { file: nameOf(this.root, files[0]) });
  }
}

function answersOf(fit: Fit, groups: RowGroup[]): { answers: KeyedAnswer[]; labelled: number; withEntries: number } {
  const { config, task, patternCounts, stratumTable, labelModel } = fit;
  let [labelled, withEntries] = [0, 0];
  const labels = patternCounts.strata.map(({ gold, count, isInCorpus }, stratum) => {
    if (!isInCorpus) return undefined;
    const label =
      config.useGold && gold >= 0
        ? labelFromGold(gold, task)
        : labelOfPattern(labelModel, stratumTable.patterns[stratumTable.ofRow[stratum]]);
    if (label.label !== null) labelled += count;
    if (hasEntries(label)) withEntries += count;
    return label;
  });
  const answers = groups.flatMap(({ key, stratum, spelling }): KeyedAnswer[] => {
    const label = labels[stratum];
    return label ? [[key, answerOf(task, label, rowOf("", spelling))]] : [];
  });
  return { answers, labelled, withEntries };
}

function ownColumnsOf({ columns, schema, specimens }: Outline): OwnColumn[] {
  return ownNamesAmong(columns, schema).map((name) => ({ name, type: typeOfKinds(kindsIn(specimens, name, schema)) }));
}
