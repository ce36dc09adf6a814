// The words for figures and results that the editor and the command line share.

import { codeAgainst, codeOfNoEntity, describeAnswer, namesIn } from "../analysis/answers.ts";
import type { Estimate } from "../analysis/math/estimate.ts";
import { mostProbable } from "../analysis/math/probability.ts";
import type { Scores } from "../analysis/scores.ts";
import { NONE } from "../analysis/votes.ts";
import { counted, excerpt, formatCount, percent, quoted, quotedList } from "../core/wording.ts";
import type { UncertaintyCause } from "../label-model/model.ts";
import type { Task } from "../tasks/task.ts";
import type { Effect, EffectOnVotes } from "./edits/comparison.ts";
import type { ConflictingPair } from "./explorer/conflicts.ts";
import type { Explanation } from "./explorer/explain.ts";
import type { Written } from "./export/write-labels.ts";
import type { Fit } from "./fit.ts";
import { accuracyWhereLabelled, type LabelScore, scoredRowsOf } from "./label-score.ts";
import type { ListedRun } from "./runs/runs.ts";
import type { LfFigures } from "./snapshot.ts";

export function describeEstimate({ value, low, high }: Estimate): string {
  return `${percent(value, 0)} (${Math.round(100 * low)}–${Math.round(100 * high)})`;
}

/** A smaller share of picked rows hardly moves a score, so a short line doesn't mention them. */
const NOTABLY_PICKED = 0.1;

export function isNotablyPicked(picked: number, rows: number): boolean {
  return picked >= NOTABLY_PICKED * rows;
}

/** As in `40 gold rows`, `24 picked rows` or `30 picked + 10 other gold rows`. */
export function describeGoldRows(rows: number, picked: number): string {
  if (!isNotablyPicked(picked, rows)) return counted(rows, "gold row");
  if (picked === rows) return counted(rows, "picked row");
  return `${formatCount(picked)} picked + ${counted(rows - picked, "other gold row")}`;
}

/** `claim` is what is counted, where that isn't rows. `picked` of them are on picked rows. */
export function describeGold(
  { value, rows }: NonNullable<LfFigures["goldAccuracy"]>,
  claim?: string,
  picked = 0,
): string {
  // One wrong vote in a thousand must not read as perfect.
  const right = `${percent(value < 1 ? Math.min(value, 0.99) : 1, 0)} of ${claim ? counted(rows, claim) : formatCount(rows)}`;
  if (!isNotablyPicked(picked, rows)) return right;
  return `${right}${picked < rows ? `, ${formatCount(picked)}` : ""} ${claim ? "on picked rows" : "picked"}`;
}

/** An interval wider than this gets an explanation, which says how much gold would bring it down to this width. */
const WIDE = 0.2;
const Z_90 = 1.645;

const CAUSES: Record<UncertaintyCause, string> = {
  "few-votes": "it casts few votes. A broader rule or more rows would narrow it",
  "low-overlap": "other LFs seldom vote on its rows. More LFs there would narrow it",
  "shared-errors": "LFs can be wrong together, which votes alone can't show",
  "little-gold": "few of its rows have gold",
  "unfair-gold": "its gold rows are unlike its other rows, and speak only for themselves",
  "hidden-gold": "the test set has many of its rows too, and no model may see their gold",
  "unknown-balance": "one class gets most votes, and votes can't show whether the others are rare",
};

/** Why an LF's interval is wide and what would narrow it; nothing where it isn't wide. */
export function describeWideInterval(
  { learnedAccuracy, uncertaintyCause, votesWithoutGold }: LfFigures,
  useGold: boolean,
  claim = "row",
): string | undefined {
  if (!learnedAccuracy || learnedAccuracy.high - learnedAccuracy.low <= WIDE) return undefined;
  if (uncertaintyCause === "hidden-gold") return `The interval is wide because ${CAUSES[uncertaintyCause]}.`;
  if (uncertaintyCause === "unknown-balance")
    return `The interval is wide because ${CAUSES[uncertaintyCause]}. Setting "classBalance" would narrow it.`;
  if (uncertaintyCause === "unfair-gold")
    return `The interval is wide because ${CAUSES[uncertaintyCause]}. Gold on some of its rows, picked at random, would narrow it.`;
  const { value, low, high } = learnedAccuracy;
  const votesFor = (width: number): number => Math.max(0.09, value * (1 - value)) * ((2 * Z_90) / width) ** 2;
  const needed = 5 * Math.ceil((votesFor(WIDE) - votesFor(high - low)) / 5);
  const gold = `Gold on about ${needed} ${uncertaintyCause === "little-gold" ? "more " : ""}of its ${claim}s would bring it to ±${50 * WIDE} points.`;
  const advice = !useGold
    ? 'Gold would narrow it, but "useGold" is false.'
    : needed <= votesWithoutGold
      ? gold
      : "Gold on its rows would narrow it.";
  return `The interval is wide because ${CAUSES[uncertaintyCause]}. ${advice}`;
}

export function describeScores(
  { accuracy, f1, precision, recall }: Omit<Scores, "rows">,
  positive: string | null | undefined,
): string {
  if (precision !== undefined) {
    const shares = Object.entries({ "micro F1": f1, precision, recall });
    return shares.flatMap(([name, share]) => (typeof share === "number" ? `${name} ${percent(share)}` : [])).join(", ");
  }
  return `accuracy ${percent(accuracy)}, ${positive ? `F1 of ${positive}` : "mean F1"} ${percent(f1)}`;
}

export function describeLabelScore(score: LabelScore, fit: Fit): string {
  const { classes, positive, lists } = fit.task;
  const { rows, labelled, seen } = score;
  const counts = lists ? "without a vote count as having none" : "that get no label count as wrong";
  const unlabelled = labelled < rows ? `; the ${formatCount(rows - labelled)} ${counts}` : "";
  const scores = describeScores(score, classes[positive ?? NONE]);
  const accuracy = labelled < rows ? accuracyWhereLabelled(score, fit.task) : undefined;
  const { picked, usable } = scoredRowsOf(fit, score);
  const learned = usable < rows ? `, ${formatCount(usable)} of which it learned from` : ", which it learned from";
  return [
    `Its labels on ${counted(rows, "gold row")}${seen ? learned : ""}: ${scores}${unlabelled}.`,
    accuracy !== undefined && `It is right on ${percent(accuracy)} of the other ${formatCount(labelled)}.`,
    picked > 0 &&
      `With ${counted(picked, "row")} picked other than at random, the gold is no fair sample: the queue picks hard rows, and a list picks rows of one kind.`,
  ]
    .filter(Boolean)
    .join(" ");
}

export function describeRun(
  { model, trainedOn, goldRows, alsoInTest, missedFacts, test, positive }: NonNullable<ListedRun["record"]>,
  withoutScore = 'It has no score, since the project has no test set: name a file of gold rows with "test" in lflens.json.',
): string[] {
  const gold = goldRows > 0 ? `${formatCount(goldRows)} with gold` : "from votes alone";
  return [
    `Trained the label model and the ${model} end model on ${counted(trainedOn, "labelled row")} (${gold}).`,
    test
      ? `On ${counted(test.rows, "test row")}${withoutMissed(missedFacts)}: ${describeScores(test, positive)}.`
      : withoutScore,
    ...(alsoInTest > 0 ? [`Left out ${counted(alsoInTest, "row")} whose content is also in the test set.`] : []),
  ];
}

/** What follows a count of test rows whose scores would mislead without it. */
export function withoutMissed(missedFacts: number | undefined): string {
  return missedFacts ? `, which leave out ${counted(missedFacts, "true fact")} without a candidate` : "";
}

export function describeWritten(
  { file, rows, labelled, withTags, withSpans }: Written,
  what: "a label" | "a vote",
): string {
  const [filled, entry] = withTags === undefined ? [withSpans, "span"] : [withTags, "tag"];
  const some =
    filled === undefined ? `${formatCount(labelled)} with ${what}` : `${formatCount(filled)} with a ${entry}`;
  return `Wrote ${counted(rows, "row")}, ${some}, to ${file}.`;
}

export function describeLabel(explanation: Explanation): string {
  const { label, source, gold, labels, spans, probabilities, overruled } = explanation;
  if (labels ?? spans) return describeList(explanation);
  if (label !== null && source === "gold") return `The label is ${quoted(label)}, by gold, which wins over votes.`;
  const verdict =
    label !== null
      ? `The label is ${quoted(label)}${overruled === undefined ? "" : `, since the picture overrules the votes for ${quoted(overruled)}`}.`
      : `There is no label, since ${source === null ? "no LF votes" : mostProbable(probabilities) === null ? "the votes tie" : "the votes leave every class below 50%"}.`;
  return gold === null ? verdict : `${verdict} Its gold, which the model doesn't see, is ${quoted(gold)}.`;
}

function describeList({ label, source, gold }: Explanation): string {
  if (source === "gold") return `The label is the gold, which wins over votes: ${label}.`;
  const verdict = label === null ? "There is no label, since no LF votes." : `The votes propose ${label}.`;
  return gold === null ? verdict : `${verdict} Its gold, which the model doesn't see, has ${gold}.`;
}

/** As in `+38 rows · 12 labels changed · gold 9 fixed, 1 broken`. */
export function describeEffect(
  { added, removed, switched, labels, fixed = 0, broken = 0 }: EffectOnVotes & Partial<Effect>,
  { lists }: Task,
  noun = "row",
): string {
  const reach = [added > 0 && `+${formatCount(added)}`, removed > 0 && `−${formatCount(removed)}`].filter(Boolean);
  return [
    reach.length > 0 && `${reach.join(" ")} ${noun}${added + removed === 1 ? "" : "s"}`,
    switched > 0 && `${counted(switched, "vote")} changed`,
    labels !== undefined && `${labels > 0 ? counted(labels, "label") : "no label"} changed`,
    fixed + broken > 0 &&
      (lists
        ? `gold rows: ${formatCount(fixed)} now wholly right, ${formatCount(broken)} no longer`
        : `gold ${formatCount(fixed)} fixed, ${formatCount(broken)} broken`),
  ]
    .filter(Boolean)
    .join(" · ");
}

export function describeRightSide({ a, b, gold }: ConflictingPair): string | undefined {
  if (!gold) return undefined;
  const of = `of ${counted(gold.rows, "gold row")}`;
  if (gold.a === gold.b)
    return `${gold.a === 0 ? "neither is right on any" : `each is right on ${formatCount(gold.a)}`} ${of}`;
  return `${excerpt(gold.a > gold.b ? a : b, 40)} is right on ${formatCount(Math.max(gold.a, gold.b))} ${of}`;
}

/** As in `8 on type, 5 on boundary`, where the task tells kinds of conflict apart. A row may have both. */
export function describeKinds({ kinds }: ConflictingPair): string | undefined {
  const parts = Object.entries(kinds ?? {}).flatMap(([kind, rows]) => (rows ? `${formatCount(rows)} on ${kind}` : []));
  return parts.join(", ") || undefined;
}

/** As in `votes for "spam", and against "ham"`. It is undefined for an LF that votes against nothing. */
export function describeSides({ polarity }: Pick<LfFigures, "polarity">, { answers }: Task): string | undefined {
  if (polarity.every((code) => code < codeAgainst(answers, 0))) return undefined;
  const names = namesIn(answers);
  const named = (first: number): string =>
    quotedList(
      polarity.flatMap((code) => names[code - first] ?? []),
      3,
    );
  const [inFavour, against] = [named(0), named(codeAgainst(answers, 0))];
  const sides = [
    inFavour && `for ${inFavour}`,
    against && `against ${against}`,
    polarity.includes(codeOfNoEntity(answers)) && "for no entity",
  ];
  return `votes ${sides.filter(Boolean).join(", and ")}`;
}

/** What an LF votes for or against, as in `spam` or `not cake`. */
export function describePolarity(
  { polarity }: Pick<LfFigures, "polarity">,
  { answers }: Pick<Task, "answers">,
): string[] {
  return polarity.map((code) => describeAnswer(answers, code));
}
