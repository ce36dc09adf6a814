import {
  contentOf,
  describeLabel,
  type Explanation,
  excerpt,
  explainEntries,
  explainId,
  formatCount,
  formatTerm,
  hasSpans,
  hiddenPlaceOf,
  likeliestClasses,
  mostTelling,
  percent,
  type Snapshot,
} from "../../../engine/index.ts";
import { projectCommand } from "../options.ts";
import { snapshotOf } from "../project.ts";
import { newTable, print, tellWarnings } from "../terminal.ts";

const CONTENT_LENGTH = 400;
const MOST_ENTRIES = 40;

export const explainCommand = projectCommand("explain", "show why one row got its label")
  .requiredOption("--id <id>", "the row's id, as `lflens label` writes it")
  .addHelpText(
    "after",
    "\nEach number in the table adds to the log odds of its class, tag or span. Together they give the probabilities.",
  )
  .option("--json", "print JSON in place of a table")
  .action(async (dir: string, { id, json }: { id: string; json?: boolean }) => {
    const snapshot = await snapshotOf(dir);
    const { row, explanation, warnings } = explainId(snapshot, id);
    print(json ? JSON.stringify(explanation) : describe(explanation, snapshot, row));
    tellWarnings(warnings);
  });

function describe(explanation: Explanation, snapshot: Snapshot, row: number): string {
  const { task, dataset, labelModel } = snapshot;
  const place = hiddenPlaceOf(snapshot, dataset.rows.at(row));
  return [
    contentOf(dataset, row, CONTENT_LENGTH),
    ...(place ? [excerpt(place, CONTENT_LENGTH)] : []),
    ...(task.lists ? tableOfEntries(explanation, snapshot, row) : [tableOfClasses(explanation, snapshot)]),
    ...explanation.votes.flatMap(({ lf, reason }) => (reason ? `${lf}: ${reason}` : [])),
    describeLabel(explanation),
    `Label model: ${labelModel.summary}`,
  ].join("\n");
}

function tableOfClasses(explanation: Explanation, { task }: Snapshot): string {
  const { probabilities, prior, other, picture, votes } = explanation;
  const shown = likeliestClasses(explanation);
  const cells = (part: number[]): string[] => shown.map((index) => formatTerm(part[index]));
  const table = newTable(
    ["from", "vote"],
    shown.map((index) => excerpt(task.classes[index], 20)),
  );
  table.push(["class balance", "", ...cells(prior)]);
  for (const { lf, vote, contribution } of votes)
    table.push([excerpt(lf, 40), excerpt(vote, 20), ...cells(contribution)]);
  if (cells(other).some(Boolean))
    table.push([picture ? "the picture, and the rest" : "abstentions and the rest", "", ...cells(other)]);
  table.push(["probability", "", ...shown.map((index) => percent(probabilities[index]))]);
  return table.toString();
}

/** Each tag or span has a line with its probability, and under it the terms of its log odds. */
function tableOfEntries(explanation: Explanation, snapshot: Snapshot, row: number): string[] {
  const all = explainEntries(snapshot, row, explanation);
  if (all.length === 0) return [];
  const shown = mostTelling(all, MOST_ENTRIES);
  const noun = hasSpans(snapshot.task) ? "span" : "tag";
  const table = newTable([`${noun}, and its terms`, "vote"], ["adds", "probability"]);
  for (const { index, name, probability, threshold, isInLabel, terms } of shown) {
    const span = explanation.candidates?.[index];
    const standing = [isInLabel ? "proposed" : "not proposed", threshold && `threshold ${percent(threshold, 0)}`];
    const title = excerpt(name, 50) + (span ? ` ${span.start}–${span.end}` : "");
    table.push([title, standing.filter(Boolean).join(", "), "", percent(probability)]);
    for (const { from, vote = "", logOdds } of terms)
      table.push([`  ${excerpt(from, 40)}`, excerpt(vote, 40), formatTerm(logOdds), ""]);
  }
  const more = `These are the ${shown.length} likeliest of ${formatCount(all.length)} ${noun}s; --json has all.`;
  return [table.toString(), ...(all.length > shown.length ? [more] : [])];
}
