import { groupBy } from "../../core/grouping.ts";
import { counted, excerpt, formatCount, percent, quotedList } from "../../core/wording.ts";
import type { Drift, FigureKind, MovedFigure, NotCompared, RowsCompared } from "./result.ts";

const MOST = { figures: 10, rows: 2, contentLength: 90 };

const HEADINGS: Record<FigureKind, string> = {
  lf: "LF coverage",
  class: "Classes from the votes",
  prediction: "Classes from the end model",
  "unknown-words": "Unknown words",
  word: "Common words",
  length: "Length",
  column: "Columns",
};

/** The verdict, in one sentence. */
export function summariseDrift({ drifted, corpus, input }: Drift): string {
  const [ofInput, ofCorpus] = [describeRows(input, "new row"), describeRows(corpus, "corpus row")];
  return `${drifted ? "Drift" : "No drift"} found between ${ofInput} and ${ofCorpus}.`;
}

/** The result as plain text, without its warnings. */
export function describeDrift(drift: Drift): string {
  const { moved, steady, notCompared, unknownWords, falseAlarmRate, leastEffect } = drift;
  const movedOf = groupBy(moved, ({ kind }) => kind);
  const steadyKinds = [...new Set(steady.map(({ kind }) => kind))].filter((kind) => !movedOf.has(kind));
  const commonest = unknownWords?.commonest ?? [];
  const shown = new Set<string>();
  const sections = [...movedOf].map(([kind, figures]) => [
    `${HEADINGS[kind]} (share of rows: corpus → new)`,
    ...figures.slice(0, MOST.figures).flatMap((figure) => describeMove(figure, shown)),
    ...(figures.length > MOST.figures
      ? [`  and ${formatCount(figures.length - MOST.figures)} more, which "lflens drift --json" lists`]
      : []),
    ...(kind === "unknown-words" && commonest.length > 0 ? [`  The commonest are ${quotedList(commonest)}.`] : []),
  ]);
  return [
    [summariseDrift(drift)],
    ...sections,
    steadyKinds.length > 0 ? ["No drift in", ...steadyKinds.map((kind) => `  ${HEADINGS[kind]}`)] : [],
    notCompared.length > 0 ? ["Not compared", ...describeNotCompared(notCompared)] : [],
    [
      `A move counts from an effect size of ${leastEffect}, with a false-alarm rate of ${Number((100 * falseAlarmRate).toPrecision(6))}% over all tests together.`,
    ],
  ]
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join("\n"))
    .join("\n\n");
}

function describeRows({ rows, compared }: RowsCompared, noun: string): string {
  return `${compared < rows ? `a sample of ${formatCount(compared)} of ` : ""}${counted(rows, noun)}`;
}

/** A row is shown once, so `shown` gathers their ids. */
function describeMove({ trait, corpus, input, test, effect, rows }: MovedFigure, shown: Set<string>): string[] {
  const ofTest = test === undefined ? "" : ` (test rows: ${percent(test)})`;
  const fresh = rows.slice(0, MOST.rows).filter(({ id }) => !shown.has(id));
  for (const { id } of fresh) shown.add(id);
  const examples = fresh.map(
    ({ id, content }) =>
      `${effect > 0 ? "such as" : "but not"} row ${excerpt(id, 24)}: ${excerpt(content, MOST.contentLength)}`,
  );
  return [
    `  ${percent(corpus).padStart(6)} → ${percent(input).padStart(6)}  ${trait}${ofTest}`,
    ...examples.map((example) => `${" ".repeat(21)}${example}`),
  ];
}

function describeNotCompared(all: NotCompared[]): string[] {
  return [...groupBy(all, ({ kind, reason }) => kind + reason).values()].map((alike) => {
    const [{ kind, reason }, names] = [alike[0], alike.flatMap(({ name }) => name ?? [])];
    const noun = `${names.length > 1 ? "Each of the" : "The"} ${kind === "lf" ? "LF" : "column"}${names.length > 1 ? "s" : ""}`;
    return `  ${names.length > 0 ? `${noun} ${quotedList(names, 5)}` : HEADINGS[kind]}: ${reason}`;
  });
}
