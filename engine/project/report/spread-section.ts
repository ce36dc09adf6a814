import * as Plot from "@observablehq/plot";
import { sum } from "../../analysis/math/arithmetic.ts";
import { counted, formatCount, percent, quoted } from "../../core/wording.ts";
import type { ReportContent } from "./content.ts";
import { BLUE, PAGE_WIDTH, PLOT_STYLE, widthOf } from "./look.ts";
import type { Section } from "./section.ts";

export function spreadSection(
  { rows, classes, answers, spread: { of, bins } }: ReportContent,
  document: Document,
): Section {
  const title = "Probabilities";
  const withVotes = sum(bins);
  if (withVotes === 0)
    return { title, sentences: ["No row has a vote, so all have the same probabilities. Add an LF that votes."] };
  const bars = bins
    .map((count, bin) => ({ count, from: bin / bins.length, to: (bin + 1) / bins.length }))
    .filter(({ count }) => count > 0);
  type Bar = (typeof bars)[number];
  const noun = { one: "row", tags: "tag", spans: "span" }[answers.shape];
  const highest = Math.max(...bins);
  return {
    title,
    sentences: [
      noun !== "row"
        ? `Each bar counts the ${noun}s that have a vote by their probability. The label model is sure of those at either end, and in doubt about those in the middle.`
        : of === null
          ? "Each bar counts rows by the probability of their most probable class. The label model is sure of those on the right."
          : `Each bar counts rows by their probability of ${quoted(classes[of])}. The label model is sure of those at either end, and in doubt about those in the middle.`,
      "The probabilities are from votes, also where a row has gold.",
      ...(noun === "row" && withVotes < rows
        ? [`The plot leaves out ${counted(rows - withVotes, "row")} without a vote.`]
        : []),
    ],
    figure: Plot.plot({
      document,
      style: PLOT_STYLE,
      width: PAGE_WIDTH,
      height: 260,
      marginTop: 32,
      marginBottom: 40,
      marginLeft: Math.max(40, widthOf([formatCount(highest)]) + 16),
      x: { domain: [0, 1], tickFormat: "~%", label: "probability", labelAnchor: "center", labelArrow: "none" },
      // There are no more ticks than rows, so that none stands for a fraction of a row.
      y: { grid: true, ticks: Math.min(5, highest), tickFormat: ",d", label: `${noun}s`, labelArrow: "none" },
      marks: [
        Plot.rectY(bars, {
          x1: "from",
          x2: "to",
          y: "count",
          fill: BLUE,
          insetLeft: 1,
          insetRight: 1,
          title: ({ from, to, count }: Bar) => `${percent(from, 0)} to ${percent(to, 0)}: ${counted(count, noun)}`,
        }),
        Plot.text(bars, {
          x: ({ from, to }: Bar) => (from + to) / 2,
          y: "count",
          text: ({ count }: Bar) => formatCount(count),
          fontSize: 9,
          dy: -7,
        }),
        Plot.ruleY([0]),
      ],
    }),
  };
}
