import * as Plot from "@observablehq/plot";
import { counted, formatCount, percent, withInterval } from "../../engine/core/wording.ts";
import type { TestReport } from "../../server/lsp/messages.ts";
import { drawConfusionMatrix } from "./matrix/confusion.ts";
import type { Pages } from "./messages.ts";
import { badge, type Child, definitions, element, header, lfLink, startPage, tableLine } from "./page.ts";

const send = startPage<"run">(draw, ({ number }) => number);

function draw({ number, summary, report, slices, classes }: Pages["run"]["to"]): Child[] {
  const top = [header(`Run ${number}`), element("p", "quiet", summary)];
  if (!report) return [...top, element("p", "", "This run has no report. Train again to get one.")];
  const { test, strongest, tried } = report;
  const features = strongest.map(({ className, features }): [string, string] => [className, features.join(" · ")]);
  const trials = tried.map(({ finding, isKept }) => element("li", isKept ? "" : "quiet", finding));
  return [
    ...top,
    ...(test
      ? [
          ...drawScores(test),
          ...drawSlices(slices),
          ...drawConfusion(test),
          ...drawClasses(classes),
          ...drawCurve(test),
        ]
      : []),
    ...(features.length > 0 ? section("Strongest features", "", definitions("", features)) : []),
    ...(trials.length > 0 ? section("What was tried", "", element("ul", "", ...trials)) : []),
    ...(test ? drawMistakes(test) : []),
  ];
}

function section(title: string, about: string, ...content: Child[]): Child[] {
  return [element("h2", "", title), about !== "" && element("p", "quiet", about), ...content];
}

function drawScores({ measure, groups, caveats }: TestReport): Child[] {
  const models = [
    ["end model", "endModel"],
    ["label model", "labelModel"],
    ["majority vote", "majority"],
  ] as const;
  const scoresOf = (key: (typeof models)[number][1]): string[] =>
    groups.map(({ [key]: score }) => (score ? withInterval(score) : ""));
  const lines = models.filter(([, key]) => groups[0][key]).map(([name, key]) => tableLine("td", name, scoresOf(key)));
  const headings = groups.map(({ name, rows }) => `${name}: ${formatCount(rows)}`);
  return section(
    "Test scores",
    [`The ${measure}, with 90% intervals.`, ...caveats].join(" "),
    element("table", "", tableLine("th", "", headings), ...lines),
  );
}

function drawSlices(table: Pages["run"]["to"]["slices"]): Child[] {
  if (!table) return [];
  const { about, head, lines } = table;
  const notes = lines.flatMap(({ name, note }) => (note ? element("li", "quiet", `${name}: ${note}.`) : []));
  return section(
    "Slices",
    about,
    element(
      "table",
      "",
      tableLine("th", "", head),
      ...lines.map(({ name, figures }) => tableLine("td", name, figures)),
    ),
    notes.length > 0 && element("ul", "", ...notes),
  );
}

function drawClasses(table: Pages["run"]["to"]["classes"]): Child[] {
  if (!table) return [];
  const drawn = (tag: "th" | "td", [name, ...figures]: string[]): HTMLElement => tableLine(tag, name, figures);
  const lines = table.lines.map((line) => drawn("td", line));
  return section("Each class", table.about, element("table", "", drawn("th", table.head), ...lines));
}

function drawConfusion({ confusion, wholeConfusion }: TestReport): Child[] {
  if (!confusion) return [];
  return section(
    "Confusion matrix",
    "Each line holds the test rows of one true class, split by the label that the end model gave them.",
    ...drawConfusionMatrix(confusion, wholeConfusion),
  );
}

function drawCurve({ curve, measure }: TestReport): Child[] {
  if (curve.length < 2) return [];
  const points = curve.map(({ trainedOn, score }) => ({ trainedOn, ...score }));
  const plot = Plot.plot({
    ariaLabel: `Learning curve: ${curve.map(({ trainedOn, score }) => `${withInterval(score)} with ${counted(trainedOn, "row")}`).join(", ")}`,
    width: Math.min(640, window.innerWidth - 50),
    height: 200,
    marginBottom: 36,
    marginRight: 30,
    style: { fontSize: "11px" },
    x: {
      type: "log",
      label: "rows trained on",
      ticks: points.map(({ trainedOn }) => trainedOn),
      tickFormat: formatCount,
    },
    y: { label: measure, percent: true, grid: true, nice: true },
    marks: [
      Plot.areaY(points, { x: "trainedOn", y1: "low", y2: "high", fillOpacity: 0.12 }),
      Plot.line(points, { x: "trainedOn", y: "value", marker: "dot" }),
    ],
  });
  plot.querySelector("style")?.remove();
  plot.role = "img";
  for (const part of Array.from(plot.children)) part.ariaHidden = "true";
  return section(
    "Learning curve",
    "While the score still rises, more rows with votes would help. Once it is flat, better LFs would.",
    plot,
  );
}

function drawMistakes({ wrong, mistakes, classes }: TestReport): Child[] {
  if (wrong === 0) return [];
  const items = mistakes.map(({ gold, label, probability, content, cells, votes }) => {
    // A list has no one probability.
    const predicted = label === null ? "no label" : classes ? label : `${label} ${percent(probability, 0)}`;
    const voters = votes.map(({ lf, vote }) => lfLink(lf, vote, send));
    const fields = cells.map(({ column, text }): [string, string] => [column, text]);
    return element(
      "li",
      "",
      element(
        "details",
        "",
        element("summary", "", badge(predicted), " ", element("span", "wrong", `gold ${gold}`), ` ${content}`),
        definitions("", fields),
        element("p", "notes", ...(voters.length > 0 ? voters : ["No LF is known to vote on it."])),
      ),
    );
  });
  const shown =
    mistakes.length < wrong
      ? `The ${mistakes.length} surest of ${formatCount(wrong)}.`
      : `${counted(wrong, "row")}, surest first.`;
  return section(
    "Mistakes",
    `${shown} ${classes ? "A row is listed if any part of its label is wrong or missing. " : ""}LFs written to mend these would make the test score too high.`,
    element("ul", "", ...items),
  );
}
