import { counted, formatCount } from "../../core/wording.ts";
import type { ReportContent } from "./content.ts";
import { drawHeatMap } from "./heat-map.ts";
import { MOST_LFS_IN_A_PLOT } from "./look.ts";
import { heaviest, LARGEST_CELLS, type Section, table } from "./section.ts";

export function conflictSection({ lfs, conflicts, answers }: ReportContent, document: Document): Section {
  const title = "Conflicts";
  if (conflicts.pairs.length === 0)
    return {
      title,
      sentences: [
        "No two LFs disagree on any row. The map fills in as LFs for different classes meet on the same rows.",
      ],
    };
  const conflictOf = new Map(lfs.map(({ name, conflict }) => [name, conflict]));
  const shown = new Set(heaviest(conflicts.lfs, MOST_LFS_IN_A_PLOT, (name) => conflictOf.get(name) as number));
  const pairs = conflicts.pairs.filter(({ a, b }) => shown.has(a) && shown.has(b));
  const leftOut = conflicts.leftOut + conflicts.lfs.length - shown.size;
  const withoutConflict = lfs.length - shown.size - leftOut;
  const largest = conflicts.pairs
    .slice(0, LARGEST_CELLS)
    .map(({ a, b, rows, gold }) => [
      a,
      b,
      formatCount(rows),
      gold ? `${formatCount(gold.a)} and ${formatCount(gold.b)} of ${formatCount(gold.rows)}` : "",
    ]);
  return {
    title,
    sentences: [
      `Each cell counts the rows on which two LFs ${answers.shape === "one" ? "vote for different classes" : "can't both be right"}: the bluer, the more, up to ${formatCount(pairs[0]?.rows ?? 0)}.`,
      "Conflict is no error, since the label model learns from it.",
      `Point at a cell for its count${pairs.some(({ gold }) => gold) ? ", and which LF is right by gold" : ""}.`,
      ...(leftOut > 0
        ? [
            `The map leaves out ${counted(leftOut, "LF")} with fewer conflicts; "lflens conflicts --json" has every pair.`,
          ]
        : []),
      ...(withoutConflict > 0 ? [`It has no line for the ${counted(withoutConflict, "LF")} without a conflict.`] : []),
    ],
    figure: drawHeatMap({ lfs: [...shown], pairs, leftOut }, document),
    ...(shown.size > LARGEST_CELLS && {
      largest: {
        title: "Largest conflicts",
        table: table(document, ["LF", "against", "rows", "right by gold"], largest),
      },
    }),
  };
}
