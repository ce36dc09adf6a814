import * as z from "zod";
import {
  type AgentProject,
  adviseOnSuggestions,
  blocksLabels,
  counted,
  examplesOfTrial,
  type Job,
  type Snapshot,
  scoreLabels,
  suggestWithRules,
  type Trial,
  tryLfs,
} from "../../../engine/index.ts";
import { PrintLimiter } from "../../print-limiter.ts";
import {
  content,
  count,
  estimate,
  goldScore,
  lf,
  problems,
  row,
  slices,
  toLf,
  toProblems,
  toRow,
  toSlices,
} from "../shapes.ts";
import type { AddTool } from "../tool.ts";

const MOST = { characters: 200_000, lfs: 50, examples: 60 };
const EXAMPLE_LENGTH = 160;

const RULES = `One or more rules, each of the form "rule NAME: CLASS if CONDITION":
rule begging: SPAM if text has any of "please", "subscribe" and not text contains "http"
rule short: HAM if words(text) < 5 or text matches /^(lol|wow)\\b/i
rule senior: HAM if age >= 45 and education in ("Masters", "Doctorate")
"has" finds whole words or phrases, and "contains" any letters. There are also "starts with", "ends with", "is empty", "length(text)", and "is like" for meaning. Only "matches" heeds letter case. "slice NAME: CONDITION" names a subset of rows to score. read_manual has the whole language.`;

const CODE = `The text of a whole LF file. An LF returns a class to vote for it, and abstains otherwise.
typescript: import { lf } from "lflens"; export const begging = lf((row) => (/please/i.test(row.text) ? "SPAM" : null));
python: from snorkel.labeling import labeling_function, and then @labeling_function() on a function of a row x, which returns a class's index or -1.
In a multi-label or span project, it returns a list of tags or of spans. It may not write, connect, or read the project's data files. read_manual has the conventions.`;

const HOW_IT_JOINS =
  "It saves nothing. An LF with the name of one of the project's stands in for that one, and the others are added.";

const options = {
  without: z.array(z.string()).default([]).describe("The names of LFs to leave out, to see what removing them does."),
  examples: z.int().min(0).max(20).default(3).describe("How many examples and mistakes to show for each LF."),
};

const totals = z.object({ rows: z.int(), coverage: z.number(), conflict: z.number(), goldScore });
const output = {
  ...problems,
  lfs: z.array(
    lf.extend({
      replaces: z.boolean().optional().describe("Whether it stands in for an LF of the project."),
      examples: z.array(row),
      mistakes: z.array(row).describe("Rows on which it votes against gold."),
    }),
  ),
  slices,
  before: totals,
  after: totals.optional().describe("Missing where the text has an error."),
  effect: z
    .object({
      added: z.int().describe("Rows that gained their first vote."),
      removed: z.int().describe("Rows that lost their last vote."),
      labels: z.int().describe("Rows whose label changed."),
      fixed: z.int().describe("Gold rows whose label became wholly right."),
      broken: z.int().describe("Gold rows whose label is no longer wholly right."),
    })
    .optional()
    .describe("Missing where no vote changed."),
  printed: z.array(z.string()).optional(),
  notes: z.array(z.string()),
};

export function addTrialTools(addTool: AddTool, project: AgentProject): void {
  addTool("suggest_lfs", {
    title: "Suggest LFs",
    description:
      "Proposes LFs that cover more rows or settle conflicts. They rest on gold and on the present votes, so check that each makes sense.",
    effect: "reads",
    input: { count: count(10, 50) },
    output: {
      suggestions: z.array(
        z.object({
          label: z.string(),
          rule: z.string().optional().describe("For try_rule."),
          code: z.string().describe("The same in the language of the project's LF files."),
          helper: z.string().optional().describe('What the code must import from "lflens".'),
          precision: estimate,
          rows: z.int(),
          newRows: z.int().describe("How many of its rows have no vote yet."),
          settles: z.int().describe("How many of its rows have a conflict or a tie."),
          examples: z.array(z.object({ id: z.string(), content })),
        }),
      ),
      advice: z.string().optional().describe("What would bring more suggestions."),
    },
    run: ({ count }, job) =>
      project.answer(job, async ({ snapshot }) => {
        const suggestions = await suggestWithRules(snapshot, count, job);
        return { suggestions, advice: suggestions.length < count ? adviseOnSuggestions(snapshot) : undefined };
      }),
  });

  addTool("try_rule", {
    title: "Try a rule",
    description: `Runs LFs in the rule language, and gives their figures, examples, and effect on the labels. ${HOW_IT_JOINS}`,
    effect: "reads",
    input: { rule: z.string().max(MOST.characters).describe(RULES), ...options },
    output,
    run: ({ rule: text, without, examples }, job) => tryOut({ language: "rules", text, without }, examples, job),
  });

  addTool("try_code", {
    title: "Try an LF's code",
    description: `Runs LFs in TypeScript or Python, and gives their figures, examples, and effect on the labels. ${HOW_IT_JOINS} It needs the user's approval, so prefer try_rule.`,
    effect: "runs-code",
    input: {
      language: z.enum(["typescript", "python"]),
      code: z.string().max(MOST.characters).describe(CODE),
      ...options,
    },
    output,
    run: ({ language, code: text, without, examples }, job) => tryOut({ language, text, without }, examples, job),
  });

  function tryOut(trial: Omit<Trial, "log">, examples: number, job: Job): Promise<z.input<z.ZodObject<typeof output>>> {
    return project.answer(job, async (view) => {
      const { snapshot, guard } = view;
      const printed: string[] = [];
      const log = new PrintLimiter((line) => printed.push(line)).add;
      const { before, after, lfs, problems, effect } = await tryLfs(view, { ...trial, log }, job);
      const shown = lfs.slice(0, MOST.lfs);
      const limit = Math.min(examples, Math.floor(MOST.examples / 2 / shown.length));
      const described = shown.map(async (each) => {
        const rows = await examplesOfTrial(after, each, { limit, contentLength: EXAMPLE_LENGTH }, job);
        const replaces = snapshot.allLfs.some(({ name }) => name === each.name) || undefined;
        return {
          ...toLf(each, after),
          replaces,
          examples: rows.examples.map(toRow),
          mistakes: rows.mistakes.map(toRow),
        };
      });
      const notes = [
        lfs.length + after.slices.length + problems.length + trial.without.length === 0 &&
          "The text has no LF. The description of this tool shows how one is written.",
        lfs.length > shown.length && `These are the first of ${counted(lfs.length, "LF")}.`,
        limit < examples && "To see more examples, try fewer LFs at once.",
        snapshot.problems.some(blocksLabels) && "Some of the project's LFs can't vote. get_figures says why.",
        guard.withheldCount > 0 &&
          `These figures leave out the ${counted(guard.withheldCount, "withheld row")}, which get_figures counts.`,
      ];
      return {
        ...toProblems(problems),
        lfs: await Promise.all(described),
        slices: toSlices(after),
        before: totalsOf(before),
        after: problems.some(blocksLabels) ? undefined : totalsOf(after),
        effect,
        printed: printed.length > 0 ? printed : undefined,
        notes: notes.filter((note) => typeof note === "string"),
      };
    });
  }
}

function totalsOf(snapshot: Snapshot): z.input<typeof totals> {
  const { corpusSize: rows, coverage, conflict } = snapshot;
  return { rows, coverage, conflict, goldScore: scoreLabels(snapshot) };
}
