// A run's report as Markdown, for people who train without the editor. Its tables are padded, so it also reads as text.

import { commonestConfusions, counted, formatCount, percent, withInterval } from "../../core/wording.ts";
import { classTableOf } from "./class-table.ts";
import { escaped, section } from "./markdown.ts";
import type { RunRecord } from "./run-record.ts";
import { GROUP_NAMES, modelsIn, type RunReport, type TestReport } from "./run-report.ts";
import { sliceTableOf } from "./slice-table.ts";

const MOST_CONFUSIONS = 10;

export function reportAsMarkdown(record: RunRecord, { test, strongest, tried }: RunReport): string {
  const blocks = [
    "# Training report",
    summarise(record),
    ...(test
      ? [
          ...scoresSection(test),
          ...slicesSection(test),
          ...confusionSection(test),
          ...commonestSection(test),
          ...curveSection(test),
        ]
      : []),
    ...section(
      "Strongest features",
      "These features speak most for each class.",
      ["class", "features"],
      strongest.map(({ className, features }) => [className, features.join(" · ")]),
    ),
    ...section(
      "What was tried",
      "Training made these choices without the test set.",
      ["kept", "step and result"],
      tried.map(({ isKept, finding }) => [isKept ? "yes" : "no", finding]),
    ),
    ...(test ? mistakesSection(test) : []),
  ];
  return `${blocks.join("\n\n")}\n`;
}

function summarise({
  finishedAt,
  model,
  labelModel,
  lfs,
  trainedOn,
  goldRows,
  alsoInTest,
  test,
  warnings,
}: RunRecord): string {
  const facts = [
    `Finished: ${finishedAt}`,
    `End model: ${model}`,
    `Label model: ${labelModel.name}, on ${counted(lfs.length, "LF")}. ${labelModel.summary}`,
    `Trained on: ${counted(trainedOn, "labelled row")}, ${formatCount(goldRows)} of them with gold`,
    ...(alsoInTest > 0 ? [`Left out: ${counted(alsoInTest, "row")} whose content is also in the test set`] : []),
    `Test set: ${test ? counted(test.rows, "row") : 'none, so there are no scores. Name one with "test" in lflens.json.'}`,
    ...warnings.map((warning) => `Warning: ${warning}`),
  ];
  return facts.map((fact) => `- ${escaped(fact)}`).join("\n");
}

function scoresSection(test: TestReport): string[] {
  const models = modelsIn(test);
  return section(
    "Test scores",
    [`The ${test.measure}, with 90% intervals.`, ...test.caveats].join(" "),
    ["test rows", "count", ...models.map(({ name }) => name)],
    test.groups.map(({ name, rows }, group) => [
      GROUP_NAMES[name],
      formatCount(rows),
      ...models.map(({ scores }) => withInterval(scores[group])),
    ]),
  );
}

function slicesSection(test: TestReport): string[] {
  const { about, head, lines } = sliceTableOf(test);
  return section(
    "Slices",
    about,
    ["slice", ...head, "note"],
    lines.map(({ name, figures, note }) => [name, ...figures, note]),
  );
}

function confusionSection({ confusion, classes: scores = [] }: TestReport): string[] {
  if (!confusion) {
    const { about, head, lines } = classTableOf(scores);
    return section("Each class", about, head, lines);
  }
  const { classes, rows } = confusion;
  return section(
    "Confusion matrix",
    "Each line holds the test rows of one true class, split by the label that the end model gave them.",
    ["true class", ...classes, "no label"],
    rows.map((counts, gold) => [classes[gold], ...counts.map(formatCount)]),
  );
}

/** A matrix that pools its smaller classes hides which of them are confused. */
function commonestSection({ wholeConfusion }: TestReport): string[] {
  const { classes = [], cells = [] } = wholeConfusion ?? {};
  return section(
    "Commonest confusions",
    "These are the wrong labels that the end model gave most often, among all classes.",
    ["true class", "label", "rows"],
    commonestConfusions(classes, cells, MOST_CONFUSIONS),
  );
}

function curveSection({ curve, measure }: TestReport): string[] {
  return section(
    "Learning curve",
    "While the score still rises, more rows with votes would help. Once it is flat, better LFs would.",
    ["rows trained on", measure],
    curve.length > 1 ? curve.map(({ trainedOn, score }) => [formatCount(trainedOn), withInterval(score)]) : [],
  );
}

function mistakesSection({ wrong, mistakes, classes }: TestReport): string[] {
  const shown = mistakes.length < wrong ? `the ${mistakes.length} that it was surest of` : "all, the surest first";
  return section(
    "Mistakes",
    `The end model got ${counted(wrong, "test row")} ${classes ? "wholly or partly " : ""}wrong; the table has ${shown}. LFs written to mend these would make the next test score too high.`,
    ["id", classes ? "gold" : "true class", "label", "votes", "content"],
    mistakes.map(({ id, gold, label, probability, votes, content }) => [
      id,
      gold,
      label === null ? "no label" : classes ? label : `${label} ${percent(probability, 0)}`,
      votes.map(({ lf, vote }) => `${lf}: ${vote}`).join(", "),
      content,
    ]),
  );
}
