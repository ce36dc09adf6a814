import * as z from "zod";
import {
  type AgentProject,
  blocksLabels,
  classFiguresOf,
  conflictingPairs,
  excerpt,
  relativePath,
  requireLf,
  type Snapshot,
  scoreLabels,
  searchableColumns,
  sortLfs,
} from "../../../engine/index.ts";
import {
  classScores,
  goldScore,
  lf,
  paged,
  pageFacts,
  paging,
  problems,
  slices,
  toLf,
  toProblems,
  toSlices,
} from "../shapes.ts";
import type { AddTool } from "../tool.ts";

const MOST_LISTED = 200;
const MOST_CLASSES = 50;
const DESCRIPTION_LENGTH = 200;

const classFigures = z.object({
  name: z.string(),
  claims: z.int().describe("All LFs' tag votes or spans for or against it."),
  coverage: z.number(),
  conflict: z.number(),
  labelled: z.int().describe("The rows whose label from the votes has it."),
  threshold: z.number().nullable(),
  goldScore: classScores.omit({ name: true }).optional(),
});

export function addFigureTools(addTool: AddTool, project: AgentProject): void {
  addTool("describe_project", {
    title: "Describe the project",
    description: "Gives what you need before writing an LF: the classes, the columns, and the files that hold LFs.",
    effect: "reads",
    input: {},
    output: {
      folder: z.string(),
      task: z.string().describe('"single-label", "multi-label" (a row has any number of tags) or "spans".'),
      classes: z.array(z.object({ name: z.string(), description: z.string().optional() })),
      classGroups: z.record(z.string(), z.array(z.string())).optional().describe("An LF may vote for a group."),
      positive: z.string().optional().describe("The class whose F1 is the score."),
      rows: z.int(),
      goldRows: z.int().describe("The rows of the corpus and of the dev set that have gold."),
      withheldRows: z.int().describe("The rows with a test row's content. Figures count them, but no tool shows them."),
      hasTestSet: z.boolean(),
      hasPairs: z.boolean().describe("Whether each row is a pair of entities, a and b, in a text."),
      columns: z.array(z.string()).describe("What an LF can read of a row."),
      searchableColumns: z.array(z.string()),
      lfFiles: z.array(z.string()),
      lfPatterns: z.array(z.string()).describe("A new LF file must match one of these."),
      runsCode: z.boolean().describe("False in an untrusted workspace, where only rules run."),
    },
    run: (_, job) =>
      project.answer(job, ({ snapshot, guard, code }) => {
        const { root, config, task, dataset, gold } = snapshot;
        const { text, hasPairs, columns } = dataset.schema;
        return {
          folder: root,
          task: config.task,
          classes: config.describedClasses.map(({ name, description }) => ({
            name,
            description: description && excerpt(description, DESCRIPTION_LENGTH),
          })),
          classGroups: config.classGroups,
          positive: task.classes[task.positive ?? -1],
          rows: dataset.corpusSize,
          goldRows: gold.classes.filter((label) => label >= 0).length,
          withheldRows: guard.withheldCount,
          hasTestSet: dataset.test !== undefined,
          hasPairs,
          columns: ["id", ...(text ? ["text"] : []), ...columns.map(({ key }) => key)].slice(0, MOST_LISTED),
          searchableColumns: searchableColumns(snapshot).slice(0, MOST_LISTED),
          lfFiles: code.files.slice(0, MOST_LISTED).map((file) => relativePath(root, file)),
          lfPatterns: [config.lfs].flat(),
          runsCode: project.options.trusted,
        };
      }),
  });

  addTool("get_figures", {
    title: "Get the figures",
    description:
      "Gives each LF's coverage, conflict and accuracy, the totals, the label model's score on gold, the slices, and the project's problems. Call it again after you edit a file.",
    effect: "reads",
    input: {
      sortBy: z.enum(["source", "name", "coverage", "overlap", "conflict", "accuracy", "gold"]).default("source"),
      descending: z.boolean().default(false),
      ...paging(50, 200),
    },
    output: {
      rows: z.int(),
      coverage: z.number().describe("The share of rows with a vote."),
      conflict: z.number().describe("The share of rows with votes that can't all be right."),
      labelModel: z.string(),
      goldScore,
      classes: z.array(classFigures).optional().describe(`For tags and spans, the ${MOST_CLASSES} with most votes.`),
      lfs: z.array(lf.extend({ file: z.string().optional(), line: z.int().optional() })),
      ...paged,
      slices,
      ...problems,
    },
    run: ({ sortBy: by, descending: isDescending, offset, limit }, job) =>
      project.answer(job, ({ snapshot, view }) => {
        const { corpusSize: rows, coverage, conflict, labelModel, allLfs } = snapshot;
        const shown = sortLfs(view.snapshot, { by, isDescending }).slice(offset, offset + limit);
        return {
          ...{ rows, coverage, conflict, labelModel: labelModel.summary, goldScore: scoreLabels(snapshot) },
          classes: toClasses(snapshot),
          lfs: shown.map((each) => ({ ...toLf(each, snapshot), ...each.location })),
          ...pageFacts(allLfs.length, offset, shown.length),
          slices: toSlices(snapshot),
          ...toProblems(snapshot.problems),
        };
      }),
  });

  addTool("get_conflicts", {
    title: "Get the conflicts",
    description: "Lists the pairs of LFs that disagree, most rows first. To read a pair's rows, use list_rows.",
    effect: "reads",
    input: { lf: z.string().optional().describe("Lists only the pairs with this LF."), ...paging(20, 200) },
    output: {
      pairs: z.array(
        z.object({
          a: z.string(),
          b: z.string(),
          rows: z.int(),
          kinds: z
            .record(z.string(), z.int())
            .optional()
            .describe("For spans, the rows that conflict on type, and on boundary."),
          gold: z
            .object({ rows: z.int(), a: z.int(), b: z.int() })
            .nullable()
            .describe("How many of the rows have gold, and on how many each LF is right."),
        }),
      ),
      ...paged,
      ...problems,
    },
    run: ({ lf: name, offset, limit }, job) =>
      project.answer(job, async ({ snapshot }) => {
        if (name !== undefined) requireLf(snapshot, name);
        const { pairs } = await conflictingPairs(snapshot, job);
        const own = pairs.filter(({ a, b }) => name === undefined || a === name || b === name);
        const shown = own.slice(offset, offset + limit);
        const errors = snapshot.problems.filter(blocksLabels);
        return { pairs: shown, ...pageFacts(own.length, offset, shown.length), ...toProblems(errors) };
      }),
  });
}

function toClasses(snapshot: Snapshot): z.input<typeof classFigures>[] | undefined {
  const scores = snapshot.task.lists && scoreLabels(snapshot)?.classes;
  return classFiguresOf(snapshot)
    ?.map((figures, index) => ({ ...figures, goldScore: scores?.[index] }))
    .sort((a, b) => b.claims - a.claims)
    .slice(0, MOST_CLASSES);
}
