import { classesAllowedBy, codeAgainst } from "../../analysis/answers.ts";
import { InputError } from "../../core/problem.ts";
import type { Row } from "../../core/row.ts";
import { quoted } from "../../core/wording.ts";
import { idKeyOf } from "../../data/store/id-keys.ts";
import type { Nearest } from "../../sources/result.ts";
import type { RowLabel, Task } from "../../tasks/task.ts";
import { labelsFromVotes, nameOfLabel, overrulingGold } from "../labels.ts";
import type { Snapshot } from "../snapshot.ts";
import { type ListData, listAsData, type SpanWithText } from "./lists/as-data.ts";
import { hasSpans, inFile } from "./lists/offsets.ts";

export interface ExplainedVote extends ListData {
  lf: string;
  /** In words. */
  vote: string;
  /** For a coarse vote, the classes that it leaves possible. */
  classes?: string[];
  contribution: number[];
  file: string | null;
  line: number | null;
  /** Why it voted so, where the source can say. */
  reason?: string;
}

/**
 * `prior`, `other` and the contributions are in log space, and the softmax of their sum is `probabilities`. For lists,
 * their sum is the log odds of each tag, or of each of `candidates`.
 */
export interface Explanation extends ListData {
  id: string;
  /** In words. A list is also given as data, under `labels` or `spans`. */
  label: string | null;
  source: RowLabel["source"];
  gold: string | null;
  /** The gold as data, or null where the row has none. */
  goldLabels?: string[] | null;
  goldSpans?: SpanWithText[] | null;
  /** The spans that the label model has weighed. */
  candidates?: SpanWithText[];
  /** The probability above which a row gets each tag. */
  thresholds?: number[];
  /** The label model's probabilities, even where gold gives the label. */
  probabilities: number[];
  prior: number[];
  other: number[];
  /** The part of `other` that comes from the row's picture, where that has a say. */
  picture?: number[];
  /** The label that the votes alone would give, where the picture overrules it. */
  overruled?: string;
  /** In the order of the LFs' files. */
  votes: ExplainedVote[];
}

const MOST_CLASSES = 4;

/** The first row with this id: of the corpus, or else of `dev`. */
export function findRow({ dataset }: Snapshot, id: string): number {
  const row = dataset.idKeys.indexOf(idKeyOf(id));
  if (row < 0)
    throw new InputError(`No row has the id ${quoted(id)}. The first row's is ${quoted(dataset.rows.at(0).id)}.`);
  return row;
}

export function explainRow(snapshot: Snapshot, row: number): Explanation {
  const { task, dataset, gold, table, canonicalLfs, lfs, labelModel, softModel } = snapshot;
  const pattern = table.patterns[table.ofRow[row]];
  const parts = softModel?.explain(row, pattern) ?? labelModel.explain(pattern);
  const byVotes = labelsFromVotes(snapshot)(row);
  const { label, source } = overrulingGold(snapshot, row) ?? byVotes;
  const own = dataset.rows.at(row);
  const overruled = softModel?.overruled?.(row);
  const shown = task.lists ? (part: Float64Array): number[] => Array.from(part) : fromZero;
  const placeOf = new Map(pattern.lfs.map((lf, place) => [canonicalLfs[lf].name, place]));
  return {
    id: own.id,
    label: nameOfLabel(task, label, own),
    ...listAsData(task, label, own),
    source,
    gold: nameOfLabel(task, gold.classes[row], own),
    ...(task.lists && listFacts(snapshot, gold.classes[row], byVotes, own)),
    probabilities: Array.from(byVotes.probabilities),
    prior: shown(parts.prior),
    other: shown(parts.other.map((value, at) => value + (parts.picture?.[at] ?? 0))),
    ...(parts.picture && { picture: shown(parts.picture) }),
    ...(overruled !== undefined && { overruled: task.describe(overruled, own) }),
    votes: lfs.flatMap(({ name, location, softSource }) => {
      const place = placeOf.get(name);
      if (place === undefined) return [];
      const vote = pattern.classes[place];
      const rulesOut = !task.lists && vote >= codeAgainst(task.answers, 0);
      return {
        lf: name,
        vote: task.describe(vote, own),
        ...listAsData(task, vote, own),
        ...coarseFacts(task, vote),
        contribution: (rulesOut ? upToZero : shown)(parts.contributions[place]),
        file: location?.file ?? null,
        line: location?.line ?? null,
        reason: describeNearest(softSource?.nearest(row)),
      };
    }),
  };
}

function listFacts({ task, labelModel }: Snapshot, gold: number, byVotes: RowLabel, row: Row): Partial<Explanation> {
  const { labels = null, spans = null } = gold >= 0 ? listAsData(task, gold, row) : {};
  if (hasSpans(task)) return { goldSpans: spans, candidates: inFile(task, row, byVotes.candidates ?? []) };
  const thresholds = labelModel.byClass?.flatMap(({ threshold }) => threshold ?? []);
  return { goldLabels: labels, ...(thresholds?.length === task.classes.length && { thresholds }) };
}

function coarseFacts({ lists, logic, answers, classes }: Task, vote: number): Pick<ExplainedVote, "classes"> {
  if (lists || vote < logic.plainBelow) return {};
  return { classes: classesAllowedBy(answers, vote).map((index) => classes[index]) };
}

function describeNearest(nearest: Nearest | undefined): string | undefined {
  return (
    nearest &&
    `The row is nearest to the ${nearest.kind === "gold" ? "gold row" : nearest.kind} ${quoted(nearest.text)}.`
  );
}

/** The classes to show in an explanation: all of a few, in their own order, or the likeliest of many. */
export function likeliestClasses({ probabilities }: Explanation): number[] {
  const all = [...probabilities.keys()];
  return all.length <= MOST_CLASSES
    ? all
    : all.sort((a, b) => probabilities[b] - probabilities[a]).slice(0, MOST_CLASSES);
}

/** Shifts a term so that its lowest value is 0. The softmax stays the same, and the term reads as what it adds. */
function fromZero(part: Float64Array): number[] {
  const lowest = part.reduce((least, value) => Math.min(least, value));
  return Array.from(part, (value) => value - lowest);
}

/** A vote against a class reads better as what it takes from that class than as what it adds to all others. */
function upToZero(part: Float64Array): number[] {
  const highest = part.reduce((most, value) => Math.max(most, value));
  return Array.from(part, (value) => value - highest);
}
