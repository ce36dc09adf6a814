import path from "node:path";
import {
  counted,
  describeEstimate,
  describeGold,
  describeLabelScore,
  describeOverruled,
  describePolarity,
  describeRowsAsked,
  describeSlices,
  excerpt,
  type Figures,
  figuresAsJson,
  formatCount,
  percent,
  quoted,
  scoreLabels,
  wordsOf,
} from "../../../engine/index.ts";
import { type AskOptions, askingCommand } from "../asking.ts";
import { classTables } from "../class-tables.ts";
import { snapshotOf } from "../project.ts";
import { onSpark, type SparkFlags, withSparkFlags } from "../spark.ts";
import { EXIT, newTable, print, printable, tellProblems } from "../terminal.ts";

const COLUMNS = `
Columns:
  coverage          the share of all rows on which the LF votes
  overlap           the share of all rows on which it votes and another LF does too
  conflict          the share of all rows on which it votes and another LF disagrees
  learned accuracy  the label model's estimate of the share of its votes that are right, with a 90% interval
  gold accuracy     the share of its votes that are right on rows with gold (a true label), and how many those are

With tags or spans, an accuracy counts single tag votes or spans, and a span must be exactly right. Two LFs overlap
only where they speak of the same tag or the same words. Further tables give the figures of each tag or class.`;

export const statsCommand = withSparkFlags(
  askingCommand("stats", "show each LF's coverage, overlap, conflict and accuracy"),
)
  .addHelpText("after", COLUMNS)
  .option("--json", "print JSON in place of a table")
  .action(async (dir: string, { json, ...options }: { json?: boolean } & AskOptions & SparkFlags) => {
    const local = options.spark === undefined ? await snapshotOf(dir, options) : undefined;
    const snapshot =
      local ?? (await onSpark(options, (spark, cluster, job) => spark.figuresOnSpark(path.resolve(dir), cluster, job)));
    print(json ? JSON.stringify(figuresAsJson(snapshot)) : toTable(snapshot));
    const overruled = local && !json && describeOverruled(local);
    if (overruled) print(printable(overruled));
    tellProblems(snapshot.problems.filter(({ severity }) => !json || severity === "error"));
    if (snapshot.problems.some(({ severity }) => severity === "error")) process.exitCode = EXIT.brokenLf;
  });

function toTable(snapshot: Figures): string {
  const { corpusSize, coverage, conflict, lfs, allLfs, task, labelModel } = snapshot;
  const { claim } = wordsOf(task);
  const table = newTable(
    ["LF", "votes for"],
    [
      ...(claim ? ["rows", `${claim}s`] : ["votes"]),
      "coverage",
      "overlap",
      "conflict",
      "learned accuracy",
      "gold accuracy",
    ],
  );
  for (const lf of allLfs) {
    const shares = lf.onRowsAsked ?? lf;
    table.push([
      excerpt(lf.name, 40) + (lf.isUnused ? " (not in use)" : "") + (lf.onRowsAsked ? " *" : ""),
      excerpt(describePolarity(lf, task).join(", "), 24),
      ...(claim ? [lf.votes, lf.claims] : [lf.votes]).map(formatCount),
      ...[shares.coverage, shares.overlap, shares.conflict].map((share) => percent(share)),
      lf.learnedAccuracy ? describeEstimate(lf.learnedAccuracy) : "unknown",
      lf.goldAccuracy ? describeGold(lf.goldAccuracy, undefined, lf.pickedClaims) : "",
    ]);
  }
  const notes = allLfs.flatMap(({ name, onRowsAsked }) =>
    onRowsAsked ? printable(`* ${quoted(name)} ${describeRowsAsked(onRowsAsked)}`) : [],
  );
  const totals = `${counted(corpusSize, "row")} · ${counted(lfs.length, "LF")} · coverage ${percent(coverage)} · conflict ${percent(conflict)}`;
  const slices = describeSlices(snapshot).map((line) => printable(line));
  if (allLfs.length === 0) return [totals, ...slices].join("\n");
  const score = scoreLabels(snapshot);
  const scored = score ? [printable(describeLabelScore(score, snapshot))] : [];
  return [
    table.toString(),
    ...notes,
    ...classTables(snapshot, score),
    totals,
    `Label model: ${labelModel.summary}`,
    ...scored,
    ...slices,
  ].join("\n");
}
