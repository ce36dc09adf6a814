import * as z from "zod";
import { type AgentProject, driftOfFile, runVisibleChecks } from "../../../engine/index.ts";
import type { AddTool } from "../tool.ts";

const MOST_LISTED = 40;

export function addCheckTools(addTool: AddTool, project: AgentProject): void {
  addTool("run_checks", {
    title: "Run the checks",
    description: 'Tests the project against the "checks" in lflens.json, as its CI would.',
    effect: "reads",
    input: {},
    output: {
      passed: z.boolean(),
      checks: z.array(
        z.object({
          name: z.string(),
          slice: z.string().optional(),
          bound: z.number(),
          value: z.number().nullable(),
          passed: z.boolean(),
          finding: z.string(),
        }),
      ),
    },
    run: (_, job) => project.answer(job, (view) => runVisibleChecks(view, job)),
  });

  addTool("find_drift", {
    title: "Find drift",
    description:
      'Compares a file of new rows with the corpus, and names what has moved. It shows no rows, words or cells. The user gets those from "lflens drift".',
    effect: "reads",
    input: { file: z.string().describe("A data file inside the project, by its path from the project's folder.") },
    output: {
      drifted: z.boolean(),
      moved: z.array(
        z.object({
          kind: z.string(),
          trait: z.string().describe("The rows that are counted."),
          corpus: z.number().describe("Their share of the corpus."),
          input: z.number().describe("Their share of the new rows."),
        }),
      ),
      input: z
        .object({ rows: z.int(), distinct: z.int() })
        .describe("With few distinct rows, only a large move shows."),
      movedWords: z.int().describe("How many common words have become more or less frequent."),
      movedColumns: z.array(z.string()),
      notCompared: z.array(z.object({ kind: z.string(), name: z.string().nullable() })),
    },
    run: ({ file }, job) =>
      project.answer(job, async (view) => {
        const drift = await driftOfFile(view, file, job);
        const { moved, notCompared } = drift;
        return { ...drift, moved: moved.slice(0, MOST_LISTED), notCompared: notCompared.slice(0, MOST_LISTED) };
      }),
  });
}
