import * as z from "zod";
import {
  type AgentProject,
  dataWarnings,
  describeRun,
  endModelNames,
  InputError,
  listRuns,
  type RunReport,
  readReport,
  readRun,
  requireNoBrokenLf,
  train,
} from "../../../engine/index.ts";
import { classScores, count, estimate, problems, scores as testScores, toProblems } from "../shapes.ts";
import type { AddTool } from "../tool.ts";

const MOST_CLASSES = 20;

const scores = { endModel: estimate.optional(), labelModel: estimate.optional(), majority: estimate.optional() };
const facts = {
  run: z.int(),
  finishedAt: z.string(),
  model: z.string(),
  trainedOn: z.int(),
  test: z.object(testScores).nullable(),
};
/** A run without its mistakes, which are test rows. */
const details = {
  ...facts,
  summary: z.string(),
  report: z
    .object({
      tried: z.array(z.object({ finding: z.string(), isKept: z.boolean() })),
      strongest: z.array(z.object({ className: z.string(), features: z.array(z.string()) })),
      test: z
        .object({
          measure: z.string(),
          groups: z.array(z.object({ name: z.string(), rows: z.int(), ...scores })),
          slices: z
            .array(z.object({ name: z.string(), rows: z.int().nullable(), ...scores, caveat: z.string().optional() }))
            .optional(),
          confusion: z
            .object({ classes: z.array(z.string()), rows: z.array(z.array(z.int())) })
            .optional()
            .describe("A row for each true class, with a count for each predicted class and then one for no label."),
          classes: z.array(classScores).optional().describe("Tags and spans have these in place of confusion."),
          curve: z.array(z.object({ trainedOn: z.int(), score: estimate })),
          caveats: z.array(z.string()),
        })
        .optional(),
    })
    .optional(),
};

export function addRunTools(addTool: AddTool, project: AgentProject): void {
  addTool("train", {
    title: "Train",
    description:
      "Trains an end model on the label model's labels, scores it on the test set, and saves the run. It may take minutes. Differences within the intervals may be chance.",
    effect: "trains",
    input: { model: z.enum(endModelNames).optional().describe('The default is "endModel" in lflens.json.') },
    output: { ...details, warnings: z.array(z.string()), ...problems },
    async run({ model }, job) {
      await project.prepareTraining(job);
      return project.answer(job, async ({ snapshot, whole }) => {
        requireNoBrokenLf(snapshot);
        // The run keeps the whole messages, for the user.
        const run = await train(whole, { model, mayDownload: "if-configured" }, job);
        const ofData = dataWarnings(whole);
        const warnings = run.warnings.filter((each) => !ofData.includes(each));
        const ofProject = toProblems(snapshot.problems.filter(({ severity }) => severity === "warning"));
        return {
          ...run,
          ...ofProject,
          run: run.number,
          summary: describeRun(run).join(" "),
          report: cut(run.report),
          warnings,
        };
      });
    },
  });

  addTool("list_runs", {
    title: "List the runs",
    description: "Lists the trained runs with their test scores, the latest first.",
    effect: "reads",
    input: { limit: count(10, 100) },
    output: { runs: z.array(z.object(facts)), total: z.int() },
    run: ({ limit }, job) =>
      project.answer(job, async () => {
        const { runs, total } = await listRuns(project.root, limit);
        return { runs: runs.flatMap(({ number, record }) => (record ? { ...record, run: number } : [])), total };
      }),
  });

  addTool("get_run", {
    title: "Get a run",
    description: "Gives what train gave for an earlier run, and the LFs that it learned from.",
    effect: "reads",
    input: { run: z.int() },
    output: { ...details, lfs: z.array(z.string()) },
    run: ({ run }, job) =>
      project.answer(job, async () => {
        const { runs } = await listRuns(project.root, Number.POSITIVE_INFINITY);
        if (!runs.some(({ number }) => number === run))
          throw new InputError(`There is no run ${run}. list_runs gives the numbers.`);
        const [record, report] = [await readRun(project.root, run), await readReport(project.root, run)];
        const [summary, lfs] = [describeRun(record).join(" "), record.lfs.map(({ name }) => name)];
        return { ...record, run, summary, lfs, report: report && cut(report) };
      }),
  });
}

function cut(report: RunReport): RunReport {
  return { ...report, strongest: report.strongest.slice(0, MOST_CLASSES) };
}
