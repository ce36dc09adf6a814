// The tables that `stats` adds for tags and spans: one of the classes, and one of each LF on each of its classes.
import {
  type ClassFigures,
  classFiguresOf,
  describeEstimate,
  describeGold,
  excerpt,
  type Figures,
  formatCount,
  percent,
  type scoreLabels,
  wordsOf,
} from "../../engine/index.ts";
import { newTable } from "./terminal.ts";

const MOST_CLASSES = 50;
const MOST_LINES = 100;
const NONE = "–";

/** There are none in a single-label project. */
export function classTables(figures: Figures, score: ReturnType<typeof scoreLabels>): string[] {
  const all = classFiguresOf(figures);
  if (!all) return [];
  const { class: noun, claim } = wordsOf(figures.task);
  const kept = new Set(all.toSorted((a, b) => b.claims - a.claims).slice(0, MOST_CLASSES));
  const hasThresholds = all.some(({ threshold }) => threshold !== null);
  const table = newTable(
    [noun],
    [
      `${claim}s`,
      "coverage",
      "conflict",
      "labelled rows",
      ...(hasThresholds ? ["threshold"] : []),
      ...(score ? ["in the gold", "precision", "recall", "F1"] : []),
    ],
  );
  for (const [index, own] of all.entries()) {
    if (!kept.has(own)) continue;
    const scores = score?.classes?.[index];
    const { precision = null, recall = null, f1 = 0 } = scores ?? {};
    const ofGold = [precision, recall, (precision ?? recall) === null ? null : f1].map(shown);
    table.push([
      excerpt(own.name, 30),
      formatCount(own.claims),
      percent(own.coverage),
      percent(own.conflict),
      formatCount(own.labelled),
      ...(hasThresholds ? [shown(own.threshold)] : []),
      ...(scores ? [formatCount(scores.gold), ...ofGold] : []),
    ]);
  }
  return [
    table.toString(),
    ...(all.length > kept.size
      ? [`These ${kept.size} of ${formatCount(all.length)} have most votes; --json has all.`]
      : []),
    ...tableOfLfs(figures, all),
  ];
}

/** An LF for one class would only repeat its line of the first table. */
function tableOfLfs({ lfs, task }: Figures, classes: ClassFigures[]): string[] {
  const { class: noun, claim } = wordsOf(task);
  const lines = lfs.flatMap((lf) => {
    const own = classes.flatMap(({ name, lfs: voters }) =>
      voters.filter((voter) => voter.name === lf.name).map((voter) => ({ ...voter, className: name })),
    );
    return own.length > 1 ? own : [];
  });
  if (lines.length === 0) return [];
  const table = newTable(["LF", noun], [`${claim}s`, "learned accuracy", "gold accuracy"]);
  for (const { name, className, claims, learnedAccuracy, goldAccuracy } of lines.slice(0, MOST_LINES))
    table.push([
      excerpt(name, 40),
      excerpt(className, 30),
      formatCount(claims),
      learnedAccuracy ? describeEstimate(learnedAccuracy) : "unknown",
      goldAccuracy ? describeGold(goldAccuracy) : "",
    ]);
  const more = `These are the first ${MOST_LINES} of ${formatCount(lines.length)} lines; --json has all.`;
  return [table.toString(), ...(lines.length > MOST_LINES ? [more] : [])];
}

function shown(share: number | null): string {
  return share === null ? NONE : percent(share);
}
