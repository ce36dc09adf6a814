import { counted, formatCount } from "../../engine/core/wording.ts";
import type { RunComparison, RunDifference } from "../../server/lsp/messages.ts";
import type { Pages } from "./messages.ts";
import { badge, type Child, element, header, keepingIntervalsWhole, startPage, tableLine } from "./page.ts";

type ChangedRows = NonNullable<RunComparison["testRows"]>["fixed"];

const LF_HEADING = "LF: coverage · learned accuracy";

startPage<"runs">(draw, ({ runs }) => runs);

function draw(comparison: Pages["runs"]["to"]): Child[] {
  const { runs, scores, classes, slices, lfs, unchangedLfs, testRows, areScoresComparable, caveats } = comparison;
  const [first, second] = runs;
  const section = (title: string, lines: RunDifference[]): HTMLElement[] => [
    tableLine("th", title, [`Run ${first}`, `Run ${second}`, "change"]),
    ...lines.map((line) =>
      tableLine("td", line.name, [figuresCell(line.first), figuresCell(line.second), line.change]),
    ),
  ];
  return [
    header(
      `Run ${first} and run ${second}`,
      undefined,
      element("p", areScoresComparable ? "quiet" : "caveat", caveats.join(" ")),
    ),
    element(
      "table",
      "comparison",
      ...section("", scores),
      ...(classes ? section("class: F1 · in the gold", classes) : []),
      ...(slices ? section("slice: score (90% interval) · test rows", slices) : []),
      ...(lfs.length > 0 ? section(LF_HEADING, lfs) : []),
    ),
    unchangedLfs &&
      element(
        "details",
        "unchanged",
        element("summary", "", unchangedLfs.summary),
        element("table", "comparison", ...section(LF_HEADING, unchangedLfs.lfs)),
      ),
    ...(testRows ? drawRows("Fixed", testRows.fixed, first, second) : []),
    ...(testRows ? drawRows("Broken", testRows.broken, second, first) : []),
  ];
}

/** Two figures are side by side in every cell or, in a narrow panel, one above the other in every cell. */
function figuresCell(text: string): HTMLElement {
  const parts = text
    .split(/( · )/)
    .map((part, at) => element("span", at % 2 === 1 ? "between" : "figure", ...keepingIntervalsWhole(part)));
  return element("td", parts.length > 1 ? "number pair" : "number", ...parts);
}

function drawRows(title: string, { total, rows }: ChangedRows, wrongRun: number, rightRun: number): Child[] {
  const some = rows.length < total ? ` These are the first ${formatCount(rows.length)}.` : "";
  const about = `Run ${wrongRun} got ${total > 0 ? counted(total, "test row") : "no test row"} wrong that run ${rightRun} got right.${some}`;
  const items = rows.map(({ content, gold, label }) =>
    element(
      "li",
      "",
      element("div", "", content),
      element("p", "notes", badge(`gold ${gold}`), element("span", "wrong", `run ${wrongRun}: ${label ?? "no label"}`)),
    ),
  );
  return [
    element("h2", "", `${title}: ${formatCount(total)}`),
    element("p", "quiet", about),
    total > 0 && element("ul", "", ...items),
  ];
}
