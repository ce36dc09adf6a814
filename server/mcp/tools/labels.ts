import * as z from "zod";
import { AGENT_LABELS_FILE, AGENT_LF, type AgentProject, labelByAgent, rowsToLabel } from "../../../engine/index.ts";
import { content, count, id, pageOfRows, span, textLength } from "../shapes.ts";
import type { AddTool } from "../tool.ts";

const MOST_LABELS = 1000;

export function addLabelTools(addTool: AddTool, project: AgentProject): void {
  addTool("get_rows_to_label", {
    title: "Get rows to label",
    description:
      "Gives the rows whose labels would help most, among those that have neither gold nor a label of yours. They come without votes, so that your judgement is your own.",
    effect: "reads",
    input: {
      count: count(20, 100),
      textLength: textLength(1000, 10_000),
      skip: z.array(z.string()).max(MOST_LABELS).default([]).describe("The ids of rows that you couldn't decide."),
    },
    output: { rows: z.array(z.object({ id: z.string(), content })), note: z.string().optional() },
    run: ({ count, textLength, skip }, job) =>
      project.answer(job, (view) => {
        const { limit } = pageOfRows({ offset: 0, limit: count, textLength });
        const rows = rowsToLabel(view, limit, textLength, skip);
        return {
          rows,
          note: rows.length === 0 ? "Every row has gold or a label of yours, or was skipped." : undefined,
        };
      }),
  });

  addTool("label_rows", {
    title: "Vote on rows",
    description: `Saves your labels for corpus rows in ${AGENT_LABELS_FILE}. They are the votes of one LF, "${AGENT_LF}", which the label model weighs like any other, and never gold. Judge each row by its content, never by its votes or its gold, and leave out those that you aren't sure of. A row's latest label counts.`,
    effect: "adds",
    input: {
      labels: z
        .array(
          z.strictObject({
            id,
            label: z
              .union([z.string(), z.array(z.string()), z.array(span)])
              .nullable()
              .describe(
                'A class, or null to take your label back. In a multi-label project, a list of tags, with "not" before one that the row lacks. In a span project, a list of spans. An empty list abstains.',
              )
              .transform((label) => (Array.isArray(label) ? JSON.stringify(label) : label)),
            reason: z.string().max(500).optional().describe("A few words for the person who reviews the file."),
          }),
        )
        .min(1)
        .max(MOST_LABELS),
    },
    output: {
      saved: z.int(),
      skipped: z.array(
        z.object({ why: z.string(), indexes: z.array(z.int()).describe('Places in "labels", from 0.') }),
      ),
    },
    run: ({ labels }, job) =>
      project.answer(job, async (view) => {
        const skipped = await labelByAgent(view, labels);
        const reasons = [...new Set(skipped.map(({ why }) => why))];
        return {
          saved: labels.length - skipped.length,
          skipped: reasons.map((why) => ({
            why,
            indexes: skipped.filter((each) => each.why === why).map(({ index }) => index),
          })),
        };
      }),
  });
}
