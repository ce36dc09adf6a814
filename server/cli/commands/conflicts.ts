import {
  blocksLabels,
  type ConflictingPair,
  conflictingPairs,
  conflictsAsJson,
  counted,
  dataWarnings,
  excerpt,
  formatCount,
} from "../../../engine/index.ts";
import { projectCommand } from "../options.ts";
import { snapshotOf } from "../project.ts";
import { EXIT, job, newTable, print, tellProblems, tellWarnings } from "../terminal.ts";

const MOST_IN_A_TABLE = 50;

export const conflictsCommand = projectCommand("conflicts", "show which LFs disagree with which, most rows first")
  .option("--json", "print JSON, with every pair, in place of a table")
  .action(async (dir: string, { json }: { json?: boolean }) => {
    const snapshot = await snapshotOf(dir);
    const errors = snapshot.problems.filter(blocksLabels);
    if (json) print(JSON.stringify(await conflictsAsJson(snapshot, job)));
    else print(toTable(await conflictingPairs(snapshot, job, MOST_IN_A_TABLE)));
    tellWarnings(dataWarnings(snapshot));
    tellProblems(errors);
    if (errors.length > 0) process.exitCode = EXIT.brokenLf;
  });

function toTable({ pairs: shown, total }: { pairs: ConflictingPair[]; total: number }): string {
  if (total === 0) return "No two LFs disagree on any row.";

  const hasGold = shown.some(({ gold }) => gold);
  const kinds = Object.keys(shown[0].kinds ?? {});
  const table = newTable(
    ["first LF", "second LF"],
    [
      "rows",
      ...kinds.map((kind) => `on ${kind}`),
      ...(hasGold ? ["with gold", "first is right", "second is right"] : []),
    ],
  );
  for (const { a, b, rows, gold, kinds: ofKinds = {} } of shown) {
    const counts = [
      rows,
      ...kinds.map((kind) => ofKinds[kind]),
      ...(hasGold ? [gold?.rows ?? 0, gold?.a ?? 0, gold?.b ?? 0] : []),
    ];
    table.push([excerpt(a, 40), excerpt(b, 40), ...counts.map(formatCount)]);
  }
  const more = total > shown.length ? `\nThese are the first of ${counted(total, "pair")}; --json has all.` : "";
  return table.toString() + more;
}
