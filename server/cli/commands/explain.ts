import {
  contentOf,
  describeLabel,
  type Explanation,
  excerpt,
  explainId,
  likeliestClasses,
  percent,
  type Snapshot,
} from "../../../engine/index.ts";
import { projectCommand } from "../options.ts";
import { snapshotOf } from "../project.ts";
import { newTable, print, tellWarnings } from "../terminal.ts";

const CONTENT_LENGTH = 400;

export const explainCommand = projectCommand("explain", "show why one row got its label")
  .requiredOption("--id <id>", "the row's id, as `lflens label` writes it")
  .addHelpText(
    "after",
    "\nEach number in the table adds to the log odds of its class. Together they give the probabilities.",
  )
  .option("--json", "print JSON in place of a table")
  .action(async (dir: string, { id, json }: { id: string; json?: boolean }) => {
    const snapshot = await snapshotOf(dir);
    const { row, explanation, warnings } = explainId(snapshot, id);
    print(json ? JSON.stringify(explanation) : describe(explanation, snapshot, row));
    tellWarnings(warnings);
  });

function describe(explanation: Explanation, { task, dataset, labelModel }: Snapshot, row: number): string {
  const { probabilities, prior, other, votes } = explanation;
  const shown = likeliestClasses(explanation);
  const cells = (part: number[]): string[] =>
    shown.map((index) => (part[index] < 0.005 ? "" : `+${part[index].toFixed(2)}`));
  const table = newTable(
    ["from", "vote"],
    shown.map((index) => excerpt(task.classes[index], 20)),
  );
  table.push(["class balance", "", ...cells(prior)]);
  for (const { lf, vote, contribution } of votes)
    table.push([excerpt(lf, 40), excerpt(vote, 20), ...cells(contribution)]);
  if (cells(other).some(Boolean)) table.push(["abstentions and the rest", "", ...cells(other)]);
  table.push(["probability", "", ...shown.map((index) => percent(probabilities[index]))]);
  return [
    contentOf(dataset, row, CONTENT_LENGTH),
    table.toString(),
    ...votes.flatMap(({ lf, reason }) => (reason ? `${lf}: ${reason}` : [])),
    describeLabel(explanation),
    `Label model: ${labelModel.summary}`,
  ].join("\n");
}
