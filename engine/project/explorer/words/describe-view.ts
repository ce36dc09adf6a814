// The words for what the explorer lists.

import { describeClue } from "../../../analysis/suggestions/clue.ts";
import { counted, excerpt, formatCount, percent } from "../../../core/wording.ts";
import { describeEffect, describeGoldRows, describeLabelScore, isNotablyPicked } from "../../describe.ts";
import type { Comparison } from "../../edits/comparison.ts";
import { accuracyWhereLabelled, type LabelScore, mainScoreOf, scoredRowsOf, scoreLabels } from "../../label-score.ts";
import type { Shown } from "../../sampling/with-samples.ts";
import { hasFigures, sliceFigures } from "../../slices/figures.ts";
import { describeSlice } from "../../slices/words.ts";
import type { Snapshot } from "../../snapshot.ts";
import { type RowSet, STRONG_DOUBT } from "../row-sets.ts";
import type { View } from "../view.ts";
import { describeFigures } from "./figure-words.ts";
import { hasOnlyPlainVotes, wordsOf } from "./task-words.ts";

export interface SetWords {
  title: string;
  /** What the rows have in common. */
  about: string;
  /** What to say where there are none. */
  empty: string;
}

/** A short line, and the same at length. */
export interface Summary {
  brief: string;
  full: string;
}

const COVERED = "covered row";
const KINDS_OF_CONFLICT: Record<string, string> = {
  type: "give the same words different types",
  boundary: "have spans that overlap, but start or end in different places",
};
const NEEDS_GOLD = "No row has gold yet. Label some rows by hand to see where the LFs go wrong.";

export function describeSet(view: View, set: RowSet): SetWords {
  const { allLfs, gold, task } = view.snapshot;
  const hasGold = (): boolean => gold.classes.some((label) => label >= 0);
  const entry = task.answers.shape === "spans" ? "span" : "tag";
  switch (set.kind) {
    case "votes": {
      const lf = allLfs.find(({ name }) => name === set.lf);
      const title = `Rows of ${excerpt(set.lf)}`;
      if (!lf)
        return { title, about: "", empty: "There is no LF of this name now. Click a lens to see another's rows." };
      const empty =
        lf.sampled || lf.state === "running"
          ? "Its rows will show here once it has run on all of them."
          : "This LF votes on no row. Loosen its rule, and its rows will show here.";
      // The rows are those of its last exact votes.
      return { title, about: describeFigures({ ...lf, sampled: undefined }, task), empty };
    }
    case "slice": {
      const slice = sliceFigures(view.snapshot).find(({ name }) => name === set.slice);
      const title = `Slice ${excerpt(set.slice)}`;
      if (!slice)
        return { title, about: "", empty: "There is no slice of this name now. Click a lens to see another's rows." };
      const empty = hasFigures(slice)
        ? "No row is in this slice. Loosen its condition, and its rows will show here."
        : "Its rows will show here once it has run on all of them.";
      return { title, about: describeSlice(slice), empty };
    }
    case "conflict": {
      const on = set.only ? ` on ${set.only}` : "";
      return {
        title: `${excerpt(set.a, 40)} ↔ ${excerpt(set.b, 40)}${on}`,
        about: hasOnlyPlainVotes(view.snapshot)
          ? "Both vote on these rows, for different classes."
          : `On these rows, the two ${KINDS_OF_CONFLICT[set.only ?? ""] ?? wordsOf(task).disagree}.`,
        empty: `These two LFs no longer disagree${on && `${on},`} on any row.`,
      };
    }
    case "uncovered":
      if (!view.snapshot.lfs.some(({ softVotes }) => softVotes))
        return { title: "Uncovered", about: "No LF votes on these rows.", empty: "Every row has a vote." };
      // Meaning gives every row a class, but many rows no tag, and it doesn't cover those.
      return {
        title: task.lists ? "Left to meaning" : "Covered by meaning alone",
        about: `No other source votes on these rows.${task.lists ? " Meaning votes only on those in which it finds a tag." : ""}`,
        empty: "Every row has another vote.",
      };
    case "uncertain":
      return {
        title: "Least certain",
        about: task.lists
          ? `Rows with votes, starting with those that have a ${entry} nearest to even odds.`
          : "Rows with votes, starting where the two likeliest classes are closest.",
        empty: "No row has a vote but no gold.",
      };
    case "wrong":
      return {
        title: "Wrong by gold",
        about: task.lists
          ? `The votes give these rows a ${entry} that their gold lacks, or miss one that it has. Rows without a vote are left out.`
          : "The votes give these rows another label than their gold.",
        empty: hasGold() ? "The votes contradict no gold label." : NEEDS_GOLD,
      };
    case "doubted":
      return {
        title: "Doubted gold",
        about: `The votes make ${task.lists ? `a ${entry} that the gold lacks` : "another class than the gold"} at least ${percent(STRONG_DOUBT, 0)} likely. The gold may be wrong.`,
        empty: hasGold() ? "The votes strongly doubt no gold label." : NEEDS_GOLD,
      };
    case "overruled":
      return {
        title: "Overruled by the picture",
        about: "The votes alone would give these rows another label. Label some by hand, to show which to believe.",
        empty: "No picture overrules its row's votes.",
      };
    case "search":
      return {
        title: describeClue(set.clue) + (set.within ? ` in ${describeSet(view, set.within).title}` : ""),
        about:
          set.clue.kind === "like"
            ? `The rows with a similarity of at least ${set.clue.threshold}, the nearest first.`
            : "The rows that match.",
        empty: "No row matches.",
      };
    case "settle":
      return {
        title: `Rows to settle ${excerpt(set.lf)}`,
        about: "They are drawn at random from the rows that it votes on. Their gold shows how accurate it is.",
        empty: "Enough of its rows have gold.",
      };
    case "edited": {
      const effect = view.effectOfEdits(set.lfs);
      const title = `Changed by the edits${set.lfs?.length === 1 ? ` to ${excerpt(set.lfs[0], 40)}` : ""}`;
      return {
        title,
        about: effect ? describeEffect(effect, task, set.lfs ? "row" : COVERED) : "",
        empty: "No row differs now. Edit an LF.",
      };
    }
    case "muted":
      return { title: "Changed by muting", about: describeMuting(view)?.brief ?? "", empty: "Muting changes no row." };
  }
}

export function describeScore(snapshot: Shown): Summary | undefined {
  const sampled = snapshot.sample && describeScore(snapshot.sample);
  if (sampled) return { brief: `≈ ${sampled.brief}`, full: `≈ From a sample, for now.\n${sampled.full}` };
  const score = scoreLabels(snapshot);
  if (!score) return undefined;
  return {
    brief: scoreInBrief(score, snapshot),
    full: `Label model: ${snapshot.labelModel.summary}\n${describeLabelScore(score, snapshot)}`,
  };
}

/** A sidebar cuts the line at about 40 characters, so what qualifies the score comes right after it. */
function scoreInBrief(score: LabelScore, snapshot: Shown): string {
  const { rows, labelled } = score;
  const { picked, hasTies } = scoredRowsOf(snapshot, score);
  const { key, name } = mainScoreOf(snapshot.task);
  const [overall, goldRows] = [`${name} ${percent(score[key])}`, describeGoldRows(rows, picked)];
  if (labelled === rows) return `${overall} on ${goldRows}`;
  const [vote, others] = [
    snapshot.dataset.pictures ? "label" : hasTies ? "clear vote" : "vote",
    formatCount(rows - labelled),
  ];
  if (labelled === 0) return `no ${vote} on ${goldRows}`;
  const isPicked = isNotablyPicked(picked, rows);
  // An F1 of only the rows with a vote would hide all that the LFs miss.
  const accuracy = key === "accuracy" ? accuracyWhereLabelled(score, snapshot.task) : undefined;
  if (accuracy === undefined)
    return isPicked
      ? `${overall} on ${goldRows}, ${others} without a ${vote}`
      : `${overall}, no ${vote} on ${others} of ${goldRows}`;
  return isPicked
    ? `${percent(accuracy)} right on ${goldRows}, leaving out ${others} without a ${vote}`
    : `${percent(accuracy)} right on the ${counted(labelled, "gold row")} with a ${vote}, of ${formatCount(rows)}`;
}

export function describeEdits({ edits }: View): Summary | undefined {
  return edits?.overall() && describeComparison(edits);
}

export function describeMuting({ muting }: View): Summary | undefined {
  return muting && describeComparison(muting);
}

function describeComparison(comparison: Comparison): Summary {
  const { before, after } = comparison;
  const effect = comparison.overall();
  const { key, name } = mainScoreOf(after.task);
  const [was, is] = [before, after].map((snapshot) => scoreLabels(snapshot));
  const score = was && is && `${name} ${percent(was[key])} → ${percent(is[key])}${rowsCompared(is, after)}`;
  const changes = effect ? describeEffect(effect, after.task, COVERED) : "no label changed";
  const coverage = `coverage ${percent(before.coverage)} → ${percent(after.coverage)}`;
  return {
    brief: [score, changes].filter(Boolean).join(" · "),
    full: [changes, coverage, score].filter(Boolean).join("\n"),
  };
}

/** A change is measured on all gold rows, so that covering more of them counts. The score above it may be on fewer. */
function rowsCompared(score: LabelScore, snapshot: Snapshot): string {
  const { picked } = scoredRowsOf(snapshot, score);
  if (isNotablyPicked(picked, score.rows)) return ` on ${describeGoldRows(score.rows, picked)}`;
  return score.labelled < score.rows && mainScoreOf(snapshot.task).key === "accuracy" ? " on all gold rows" : "";
}
