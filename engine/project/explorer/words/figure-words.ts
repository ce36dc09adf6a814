// The figures of an LF, a suggestion or a group in words, as lists, so that a front end can join, reorder or stack them.
import { type AnyClue, describeClue } from "../../../analysis/suggestions/clue.ts";
import { counted, excerpt, formatCount, percent } from "../../../core/wording.ts";
import type { Task } from "../../../tasks/task.ts";
import { describeEstimate, describeGold } from "../../describe.ts";
import type { ShownLf } from "../../sampling/with-samples.ts";
import type { Group, Groups } from "../suggestions/groups.ts";
import type { Suggestion } from "../suggestions/suggestion.ts";
import { wordsOf } from "./task-words.ts";

interface Figure {
  /** A note says how to take the other figures, or why there are none. */
  kind: "coverage" | "claims" | "conflict" | "accuracy" | "gold" | "errors" | "note";
  text: string;
}

const note = (text: string): Figure => ({ kind: "note", text });

export function listFigures(lf: ShownLf, task: Task): Figure[] {
  const { state, learnedAccuracy, goldAccuracy, errors, isMuted, isUnused, answered, sampled } = lf;
  if (isMuted) return [note("muted")];
  if (sampled) {
    const [first, ...others] = listFigures(sampled.lf, task).filter(({ kind }) => kind !== "claims");
    const size = counted(sampled.sample.dataset.corpusSize, "row");
    return [{ ...first, text: `≈ ${first.text}` }, ...others, note(`sample of ${size}`)];
  }
  if (state === "running") return [note("running…")];
  if (state === "stopped") return [note("stopped, so it has no figures")];
  const { coverage, conflict } = lf.onRowsAsked ?? lf;
  const ofThose = lf.onRowsAsked ? " of those" : "";
  const chosen = answered?.only ? `, chosen as ${answered.only.join(" or ")}` : "";
  const asked =
    answered &&
    answered.rows < answered.of &&
    note(`answered ${formatCount(answered.rows)} of ${counted(answered.of, "row")}${chosen}`);
  if (asked && answered.rows === 0) return [asked];
  const accuracy = learnedAccuracy ? describeEstimate(learnedAccuracy) : "unknown";
  const { claim } = wordsOf(task);
  const figures: (Figure | false | null | undefined)[] = [
    isUnused && note("not in use"),
    asked,
    { kind: "coverage", text: `coverage ${percent(coverage)}${ofThose}` },
    // Coverage is a share of rows, and doesn't tell one span in a document from fifty.
    task.answers.shape === "spans" && { kind: "claims", text: counted(lf.claims, "span") },
    { kind: "conflict", text: `conflict ${percent(conflict)}${ofThose}` },
    !isUnused && { kind: "accuracy", text: `accuracy ${accuracy}${answered?.only ? " on those" : ""}` },
    goldAccuracy && { kind: "gold", text: `gold ${describeGold(goldAccuracy, claim, lf.pickedClaims)}` },
    errors > 0 && { kind: "errors", text: `fails on ${counted(errors, "row")}` },
    state === "stale" && note("stale"),
  ];
  return figures.flatMap((figure) => figure || []);
}

/** The text of an LF's lens. */
export function describeFigures(lf: ShownLf, task: Task): string {
  return listFigures(lf, task)
    .map(({ text }) => text)
    .join(" · ");
}

/** What speaks for a suggested LF. */
export function listEvidence({
  precision,
  newRows,
  newSpans,
  settles,
  evidence: { gold, votes },
}: Suggestion): string[] {
  return [
    `precision ${describeEstimate(precision)}`,
    newSpans !== undefined && `about +${counted(newSpans, "span")}`,
    newRows > 0 && `+${counted(newRows, "covered row")}`,
    settles > 0 && `settles ${counted(settles, "conflict")}`,
    gold.rows > 0 &&
      `right on ${formatCount(gold.right)} of ${counted(gold.rows, newSpans === undefined ? "gold row" : "span")}${newSpans === undefined ? "" : " on gold rows"}`,
    votes.rows > 0 && `agrees with LFs on ${formatCount(votes.agree)} of ${formatCount(votes.rows)}`,
  ].filter((part) => part !== false);
}

/** A clue in words, with the threshold that `describeClue` leaves out. */
export function describeTest(clue: AnyClue): string {
  return clue.kind === "like" ? `${describeClue(clue)} at least ${clue.threshold}` : describeClue(clue);
}

/** A group's name, and its size and likeliest class. */
export function describeGroup(
  { rows, words, central, classes }: Group,
  { sampled }: Groups,
): { title: string; figures: string[] } {
  return {
    title: words.join(", ") || central.content,
    figures: [
      `${sampled ? "≈ " : ""}${counted(rows, "row")}`,
      ...classes.slice(0, 1).map(({ className, share }) => `${excerpt(className, 40)} ${percent(share, 0)}`),
    ],
  };
}

/** How the groups were made, or why there are none. */
export function describeGroups({ groups, by, uncovered, sampled }: Groups): string {
  if (uncovered === 0) return "Every row has a vote from an LF, so there is nothing to group.";
  const rows = counted(uncovered, "uncovered row");
  if (groups.length === 0) return `There is no group of alike rows among the ${rows}.`;
  return `${counted(groups.length, "group")} by ${by}, from ${sampled ? `${formatCount(sampled)} of ` : ""}${rows}.`;
}
