import { EMPTY_LIST } from "../../analysis/lists/lists.ts";
import { argmax } from "../../analysis/math/arithmetic.ts";
import type { Estimate } from "../../analysis/math/estimate.ts";
import { countByClass } from "../../analysis/patterns.ts";
import type { Row } from "../../core/row.ts";
import { counted, percent, quoted, quotedList } from "../../core/wording.ts";
import type { Prediction } from "../../end-model/saved.ts";
import { nameOfLabel } from "../labels.ts";
import type { WrongRow } from "../runs/run-details.ts";
import type { SliceReport, TestReport } from "../runs/run-report.ts";
import { casesIn, scoreSlice, type TestSlice } from "../slices/test-scores.ts";
import type { Snapshot } from "../snapshot.ts";
import { scoreWithInterval } from "./score-interval.ts";
import { digestOfCases, digestOfEach } from "./test-digest.ts";
import type { TestVotes } from "./test-votes.ts";

/** One thing to score: a test row, or a bag of them. */
export interface Case extends TestVotes {
  row: Row;
  /** Its place in the test set or, for a bag, the places of all its rows. */
  items: number[];
  gold: number;
  prediction: Prediction;
}

const MOST = { mistakes: 100, classes: 12, columns: 200, characters: 5000, votes: 50, contentLength: 160 };

/** A true fact without a candidate is in no score, although no model can find it. */
function describeMissedFacts({ dataset, task: { positive, classes } }: Snapshot, cases: Case[]): string | undefined {
  const missed = dataset.test?.missedFacts;
  if (!missed) return undefined;
  const opening = `The scores leave out ${counted(missed, "true fact")} without a candidate.`;
  if (positive === undefined) return opening;
  const said = cases.filter(({ prediction }) => prediction.label === positive);
  const [right, all] = [said, cases].map((some) => some.filter(({ gold }) => gold === positive).length);
  const f1 = (2 * right) / (said.length + all + missed);
  return `${opening} With those as misses, the end model's F1 of ${classes[positive]} is ${percent(f1)}.`;
}

/** Compares the end model with the label model and majority vote. `missing` are the LFs without votes on the test set. */
export function evaluate(
  snapshot: Snapshot,
  cases: Case[],
  missing: string[],
  slices: TestSlice[] = [],
): Omit<TestReport, "curve"> {
  const { task, labelModel, lfs } = snapshot;
  const { classes, positive, lists } = task;
  const hasVotes = missing.length < lfs.length;
  // Leaving rows unlabelled would count them as wrong, and flatter the end model.
  const usual = lists ? EMPTY_LIST : argmax(labelModel.prior);
  const scoreOf = (own: Case[], labelOf: (each: Case) => number | null): Estimate =>
    scoreWithInterval(
      own.map(labelOf),
      own.map(({ gold }) => gold),
      task,
    );
  const byVotes = (own: Case[]): false | { labelModel: Estimate; majority?: Estimate } =>
    hasVotes && {
      labelModel: scoreOf(own, ({ label }) => label ?? usual),
      ...(!lists && { majority: scoreOf(own, (each) => majorityOf(each, labelModel.prior) ?? usual) }),
    };
  const group = (name: TestReport["groups"][number]["name"], own: Case[]): TestReport["groups"] =>
    own.length === 0
      ? []
      : [{ name, rows: own.length, endModel: scoreOf(own, ({ prediction }) => prediction.label), ...byVotes(own) }];
  const reportOn = (slice: TestSlice): SliceReport => {
    const report = scoreSlice(snapshot, slice, cases);
    return { ...report, ...(report.endModel && byVotes(casesIn(slice, cases))) };
  };
  const covered = cases.filter(({ votes }) => votes.length > 0);
  const uncovered = cases.filter(({ votes }) => votes.length === 0);
  const wrong = wrongCases(snapshot, cases);
  const confidence = ({ prediction }: Case): number => task.confidenceOf({ ...prediction, source: "model" });
  return {
    measure: lists ? "micro F1" : positive === undefined ? "accuracy" : `F1 of ${classes[positive]}`,
    digest: digestOfCases(snapshot, cases),
    groups: [
      ...group("all", cases),
      ...(hasVotes ? [...group("covered", covered), ...group("uncovered", uncovered)] : []),
    ],
    ...(slices.length > 0 && { slices: slices.map(reportOn) }),
    ...(lists
      ? {
          classes: task.score(
            cases.map(({ prediction }) => prediction.label),
            cases.map(({ gold }) => gold),
          ).classes,
        }
      : {
          confusion: confusionOf(cases, classes),
          ...(classes.length > MOST.classes && { wholeConfusion: wholeConfusionOf(cases, classes) }),
        }),
    wrong: wrong.length,
    mistakes: wrong
      .toSorted((a, b) => confidence(b) - confidence(a))
      .slice(0, MOST.mistakes)
      .map((each) => describeMistake(snapshot, each, confidence(each))),
    caveats: [
      snapshot.dataset.test?.bags &&
        (snapshot.config.fields.bag
          ? "Each bag counts as one row."
          : "A document's candidates for one fact count as one row."),
      describeMissedFacts(snapshot, cases),
      hasVotes &&
        !lists &&
        uncovered.length > 0 &&
        `Without a vote, the label model and majority vote say ${quoted(classes[usual])}, the commonest class.${snapshot.pictures && snapshot.softModel ? " Where the picture is clear, the label model goes by that." : ""}`,
      !hasVotes && "The test rows have no votes, so there is nothing to compare with.",
      hasVotes &&
        missing.length > 0 &&
        `The votes of ${quotedList(missing, 3)} on the test rows aren't known, and count as abstentions.`,
      snapshot.problems.some(({ code }) => code === "broken-slice") &&
        'Some slices have problems, and may have no score here. "lflens stats" lists the problems.',
    ].filter((caveat) => typeof caveat === "string"),
  };
}

function wrongCases({ task: { lists } }: Snapshot, cases: Case[]): Case[] {
  return cases.filter(({ prediction, gold }) => (prediction.label ?? (lists && EMPTY_LIST)) !== gold);
}

/** All of the end model's mistakes, in brief. */
export function wrongRowsOf(snapshot: Snapshot, cases: Case[]): WrongRow[] {
  const { task, dataset } = snapshot;
  const wrong = wrongCases(snapshot, cases);
  const digests = digestOfEach(snapshot, wrong);
  return wrong.map(({ row, gold, prediction }, at) => ({
    digest: digests[at],
    id: row.id,
    content: dataset.rowKind.summary(row, MOST.contentLength),
    gold: task.describe(gold, row),
    label: nameOfLabel(task, prediction.label, row),
  }));
}

/** A tie goes to the commoner class. */
function majorityOf({ votes }: Case, prior: number[]): number | undefined {
  const counts = [...countByClass(votes.map(({ vote }) => vote).filter((vote) => vote < prior.length))];
  return counts.sort(([a, first], [b, second]) => second - first || prior[b] - prior[a] || a - b)[0]?.[0];
}

/** With many classes, all but the commonest are pooled as one. */
function confusionOf(cases: Case[], classes: string[]): NonNullable<TestReport["confusion"]> {
  const sizes = countByClass(cases.map(({ gold }) => gold));
  const isPooled = classes.length > MOST.classes;
  const shown = isPooled
    ? [...classes.keys()].sort((a, b) => (sizes.get(b) ?? 0) - (sizes.get(a) ?? 0)).slice(0, MOST.classes - 1)
    : [...classes.keys()];
  const names = [...shown.map((index) => classes[index]), ...(isPooled ? ["(others)"] : [])];
  const placeOf = (index: number): number => (shown.includes(index) ? shown.indexOf(index) : shown.length);
  const rows = names.map(() => new Array<number>(names.length + 1).fill(0));
  for (const { gold, prediction } of cases)
    rows[placeOf(gold)][prediction.label === null ? names.length : placeOf(prediction.label)]++;
  return { classes: names, rows };
}

function wholeConfusionOf(cases: Case[], classes: string[]): NonNullable<TestReport["wholeConfusion"]> {
  // One number stands for each pair of a gold class and a label, with a last column for no label.
  const columns = classes.length + 1;
  const counts = countByClass(
    cases.map(({ gold, prediction }) => gold * columns + (prediction.label ?? classes.length)),
  );
  const cells = [...counts]
    .sort(([a], [b]) => a - b)
    .map(([pair, rows]) => {
      const label = pair % columns;
      return { gold: Math.floor(pair / columns), label: label < classes.length ? label : null, rows };
    });
  return { classes, cells };
}

function describeMistake(
  { task, dataset: { rowKind } }: Snapshot,
  each: Case,
  probability: number,
): TestReport["mistakes"][number] {
  const { row, gold, prediction, votes } = each;
  const cells = Object.keys(row).map((column) => ({
    column,
    text: rowKind.cellText(row, column).slice(0, MOST.characters),
  }));
  return {
    id: row.id,
    gold: task.describe(gold, row),
    label: nameOfLabel(task, prediction.label, row),
    probability,
    content: rowKind.summary(row, MOST.contentLength),
    cells: cells.filter(({ text }) => text !== "").slice(0, MOST.columns),
    votes: votes.slice(0, MOST.votes).map(({ lf, vote }) => ({ lf, vote: task.describe(vote, row) })),
  };
}
