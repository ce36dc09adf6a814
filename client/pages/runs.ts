import type { RunDifference } from "../../server/lsp/messages.ts";
import type { Pages } from "./messages.ts";
import { type Child, element, header, startPage, tableLine } from "./page.ts";

startPage<"runs">(draw, ({ runs }) => runs);

function draw({ runs: [first, second], scores, classes, slices, lfs, caveats }: Pages["runs"]["to"]): Child[] {
  const section = (title: string, lines: RunDifference[]): HTMLElement[] => [
    tableLine("th", title, [`Run ${first}`, `Run ${second}`, "change"]),
    ...lines.map((line) => tableLine("td", line.name, [line.first, line.second, line.change])),
  ];
  return [
    header(`Run ${first} and run ${second}`, caveats.join(" ")),
    element(
      "table",
      "",
      ...section("", scores),
      ...(classes ? section("class: F1 · in the gold", classes) : []),
      ...(slices ? section("slice: score (90% interval) · test rows", slices) : []),
      ...section("LF: coverage · learned accuracy", lfs),
    ),
  ];
}
