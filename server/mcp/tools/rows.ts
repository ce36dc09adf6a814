import * as z from "zod";
import {
  type AgentProject,
  type AgentRowSet,
  explainVisibleRow,
  InputError,
  listVisibleRows,
  searchVisibleRows,
} from "../../../engine/index.ts";
import { content, id, paged, pageFacts, pageOfRows, paging, row, span, textLength, toRow } from "../shapes.ts";
import type { AddTool } from "../tool.ts";

const SETS = {
  all: "the corpus",
  uncovered: "no LF votes on them",
  votes: '"lf" votes on them',
  conflict: '"lf" and "otherLf" disagree on them',
  slice: 'they are in "slice"',
  uncertain: "their votes leave the most doubt, which come first",
  wrong: "their votes give another label than their gold",
  doubted: "their votes strongly contradict their gold, which may be wrong",
  overruled: "their picture overrules their votes",
};
const SET_NAMES = Object.keys(SETS) as (keyof typeof SETS)[];

const rowPaging = { ...paging(20, 100), textLength: textLength(200, 5000) };
const classCounts = z.array(z.object({ className: z.string(), rows: z.int() }));
const byClass = z.record(z.string(), z.number());
const spans = z.array(span.extend({ text: content }));

export function addRowTools(addTool: AddTool, project: AgentProject): void {
  addTool("list_rows", {
    title: "List rows",
    description:
      "Lists a set of rows with their votes, labels and gold. Unless the set is ranked, they come in a fixed random order, so the first page is a fair sample.",
    effect: "reads",
    input: {
      set: z
        .enum(SET_NAMES)
        .optional()
        .describe(
          `${SET_NAMES.map((name) => `${name}: ${SETS[name]}.`).join(" ")} By default, it follows from the LFs or the slice that you name.`,
        ),
      lf: z.string().optional(),
      otherLf: z.string().optional(),
      slice: z.string().optional(),
      ...rowPaging,
    },
    output: { rows: z.array(row), ...paged },
    run: (input, job) =>
      project.answer(job, async (view) => {
        const { total, rows } = await listVisibleRows(view, setOf(input), pageOfRows(input), job);
        return { rows: rows.map(toRow), ...pageFacts(total, input.offset, rows.length) };
      }),
  });

  addTool("search_rows", {
    title: "Search rows",
    description:
      "Finds the corpus rows that match a query, and counts their labels and gold by class, which shows whether the query would make a good LF.",
    effect: "reads",
    input: {
      query: z
        .string()
        .max(10_000)
        .describe("A word or phrase, a /regular expression/i, or ~ and what the rows should mean (needs the encoder)."),
      column: z.string().optional().describe("One of describe_project's searchableColumns. The default is the first."),
      ...rowPaging,
    },
    output: { labels: classCounts, unlabelled: z.int(), gold: classCounts, rows: z.array(row), ...paged },
    run: (input, job) =>
      project.answer(job, async (view) => {
        const { total, rows, ...mix } = await searchVisibleRows(view, input, pageOfRows(input), job);
        return { ...mix, rows: rows.map(toRow), ...pageFacts(total, input.offset, rows.length) };
      }),
  });

  addTool("explain_row", {
    title: "Explain a row",
    description: "Gives one row's cells, and shows how its votes add up to its label.",
    effect: "reads",
    input: { id, textLength: textLength(4000, 30_000) },
    output: {
      id: z.string(),
      pair: z.string().optional(),
      cells: z.array(z.object({ column: z.string(), content })),
      label: z.string().nullable(),
      labels: z.array(z.string()).optional().describe("The label's tags."),
      spans: spans.optional().describe("The label's spans."),
      gold: z.string().nullable(),
      goldLabels: z.array(z.string()).nullable().optional(),
      goldSpans: spans.nullable().optional(),
      verdict: z.string(),
      probabilities: byClass.describe("From the votes alone, for the likeliest classes, tags or spans."),
      prior: byClass.describe("What the class balance adds to each class's log odds."),
      votes: z.array(
        z.object({
          lf: z.string(),
          vote: z.string(),
          classes: z.array(z.string()).optional().describe("The classes that a coarse vote leaves possible."),
          labels: z.array(z.string()).optional(),
          spans: spans.optional(),
          contribution: byClass.describe("What the vote adds to each class's log odds."),
          file: z.string().nullable(),
          line: z.int().nullable(),
          reason: z.string().optional(),
        }),
      ),
      other: byClass.describe("What abstentions and the rest add."),
      caveats: z.array(z.string()),
    },
    run: ({ id, textLength }, job) => project.answer(job, (view) => explainVisibleRow(view, id, textLength)),
  });
}

type SetInput = { set?: keyof typeof SETS } & Partial<Record<"lf" | "otherLf" | "slice", string>>;

function setOf({ set, lf, otherLf, slice }: SetInput): AgentRowSet {
  if (slice && (set ?? "slice") === "slice" && !lf && !otherLf) return { kind: "slice", slice };
  if (lf && (set ?? "votes") === "votes" && !otherLf && !slice) return { kind: "votes", lf };
  if (lf && otherLf && (set ?? "conflict") === "conflict" && !slice) return { kind: "conflict", a: lf, b: otherLf };
  if (set !== "slice" && set !== "votes" && set !== "conflict" && !lf && !otherLf && !slice)
    return { kind: set ?? "all" };
  throw new InputError(
    'The set "votes" takes "lf", "conflict" takes "lf" and "otherLf", "slice" takes "slice", and the others take none.',
  );
}
