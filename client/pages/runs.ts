import { counted, formatCount } from "../../engine/core/wording.ts";
import type { RunComparison, RunDifference } from "../../server/lsp/messages.ts";
import type { Pages } from "./messages.ts";
import { badge, type Child, element, header, startPage, tableLine } from "./page.ts";

type ChangedRows = NonNullable<RunComparison["testRows"]>["fixed"];

startPage<"runs">(draw, ({ runs }) => runs);

function draw(comparison: Pages["runs"]["to"]): Child[] {
  const { runs, scores, classes, slices, lfs, testRows, areScoresComparable, caveats } = comparison;
  const [first, second] = runs;
  const section = (title: string, lines: RunDifference[]): HTMLElement[] => [
    tableLine("th", title, [`Run ${first}`, `Run ${second}`, "change"]),
    ...lines.map((line) => tableLine("td", line.name, [line.first, line.second, line.change])),
  ];
  return [
    header(
      `Run ${first} and run ${second}`,
      undefined,
      element("p", areScoresComparable ? "quiet" : "caveat", caveats.join(" ")),
    ),
    element(
      "table",
      "",
      ...section("", scores),
      ...(classes ? section("class: F1 · in the gold", classes) : []),
      ...(slices ? section("slice: score (90% interval) · test rows", slices) : []),
      ...section("LF: coverage · learned accuracy", lfs),
    ),
    ...(testRows ? drawRows("Fixed", testRows.fixed, first, second) : []),
    ...(testRows ? drawRows("Broken", testRows.broken, second, first) : []),
  ];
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
