import type { Job } from "../../core/job.ts";
import { type Entity, isSingleEntity, type Sentence } from "../../core/pairs/pair.ts";
import { cellText } from "../../data/cells.ts";
import { pictureDigestOf } from "../../data/rows.ts";
import type { Cell } from "../../data/table.ts";
import { describeLabel } from "../describe.ts";
import { gainsSince, type Standing } from "../gold/gains.ts";
import { whyUnlabellable } from "../gold/label-by-hand.ts";
import { type LikelyClass, likeliestClassesOf } from "../gold/likeliest.ts";
import { nextRows, type QueueOrder } from "../gold/queue.ts";
import { blocksLabels, type Snapshot } from "../snapshot.ts";
import { type DocumentView, documentViewOf } from "./documents/document-view.ts";
import { type Explanation, explainRow, findRow, likeliestClasses } from "./explain.ts";
import { type ExplainedEntry, explainEntries } from "./lists/entries.ts";
import { type SpansDetail, spansDetailOf, type TagsDetail, tagsDetailOf } from "./lists/list-detail.ts";
import { hasSpans } from "./lists/offsets.ts";
import { hiddenPlaceOf } from "./pictures.ts";
import { contentOf, type RowName } from "./row-list.ts";
import { type RowSet, rowsOf } from "./row-sets.ts";
import type { View } from "./view.ts";

/** All that is known of one row. */
export interface RowDetail extends RowName {
  /** The text, if there is one, and then the other columns. */
  cells: { column: string; text: string }[];
  /** Where rows have pictures: the digest of this row's, or null if it can't be read, and the row in a few words. */
  picture?: { digest: string | null; summary: string; place?: string };
  /** Set where the row is a pair or a single entity. Offsets are into the text. */
  pair?: { entities: Entity[]; support: Sentence[] };
  /** Set where the row is a document with a structure, or a candidate from one. */
  document?: DocumentView;
  classes: string[];
  /** Every class, in the order in which to offer them. A span project offers none. */
  likeliest: LikelyClass[];
  /** The few classes for which to show what each vote adds. */
  shownClasses: number[];
  explanation: Explanation;
  /** For lists, these explain the label in place of `shownClasses`. */
  entries?: ExplainedEntry[];
  /** A multi-label project has the first, and a span project the second. */
  tags?: TagsDetail;
  spans?: SpansDetail;
  verdict: string;
  labelModel: string;
  caveats: string[];
  canBeLabelled: boolean;
  /** What labelling by hand has changed so far, as sentences. */
  gains: string[];
}

/** Where the rows to label come from. */
export type RowSource = RowSet | { kind: "queue"; by?: QueueOrder };

export interface OfferedRow extends RowName {
  /** How the row was picked, for its line in gold.jsonl. */
  picked: string;
  /** Why the queue offers it. */
  reason?: string;
}

const REAL_CHANCE = 0.1;
const SUMMARY_LENGTH = 200;

export function resolveRow(snapshot: Snapshot, { row, id }: RowName): number {
  return snapshot.dataset.rows.at(row)?.id === id ? row : findRow(snapshot, id);
}

/** `caveat` is what the front end knows to be wrong with the snapshot, and `start` is where its labelling began. */
export function detailOf(snapshot: Snapshot, name: RowName, caveat?: string, start?: Standing): RowDetail {
  const { dataset, task, lfs, allLfs, problems, labelModel } = snapshot;
  const row = resolveRow(snapshot, name);
  const explanation = explainRow(snapshot, row);
  const pair = dataset.rowKind.pair?.(dataset.rows.at(row));
  const isSingle = pair && isSingleEntity({ a: pair.entities[0], b: pair.entities[1] });
  const columns = [
    ...(dataset.schema.text === undefined ? [] : ["text"]),
    ...dataset.schema.columns.flatMap(({ key, ofPicture }) =>
      ofPicture === "digest" || (isSingle && key === "b") ? [] : key,
    ),
  ];
  const obstacle = whyUnlabellable(snapshot, row);
  const isOutdated = problems.some(blocksLabels) || lfs.some(({ state }) => state !== "fresh");
  return {
    row,
    id: name.id,
    cells: columns.map((column) => ({ column, text: cellText(dataset.rows.at(row)[column] as Cell) })),
    pair: isSingle ? { ...pair, entities: pair.entities.slice(0, 1) } : pair,
    document: documentViewOf(dataset, row),
    ...(dataset.schema.image && {
      picture: {
        digest: pictureDigestOf(dataset.rows.at(row), dataset.schema) ?? null,
        summary: contentOf(dataset, row, SUMMARY_LENGTH),
        place: hiddenPlaceOf(snapshot, dataset.rows.at(row)),
      },
    }),
    classes: task.classes,
    likeliest: hasSpans(task) ? [] : likeliestClassesOf(snapshot, [row])[0],
    shownClasses: task.lists ? [] : shownClassesOf(explanation, task.classes),
    explanation,
    ...(task.lists && {
      entries: explainEntries(snapshot, row, explanation),
      ...(hasSpans(task)
        ? { spans: spansDetailOf(snapshot, row, explanation) }
        : { tags: tagsDetailOf(snapshot, row) }),
    }),
    verdict: describeLabel(explanation),
    labelModel: labelModel.summary,
    caveats: [
      obstacle,
      caveat ?? (isOutdated && "Some LFs are broken or still running, so votes may be missing or old."),
      allLfs.some(({ isMuted }) => isMuted) && "Muted LFs are left out.",
      dataset.alsoInTest.has(row) &&
        "The test set has this row's content, so no model sees its gold. Test scores go by the test file's label.",
    ].filter((caveat) => typeof caveat === "string"),
    canBeLabelled: !obstacle,
    gains: start ? gainsSince(start, snapshot) : [],
  };
}

/** Of many classes, one that has neither a vote nor a real chance would only crowd the panel. */
function shownClassesOf(explanation: Explanation, classes: string[]): number[] {
  const { votes, probabilities } = explanation;
  const likeliest = likeliestClasses(explanation);
  if (likeliest.length === classes.length) return likeliest;
  return likeliest.filter(
    (index, place) =>
      place === 0 || probabilities[index] >= REAL_CHANCE || votes.some(({ vote }) => vote === classes[index]),
  );
}

export async function positionIn(view: View, set: RowSet, { row }: RowName, job: Job): Promise<number | null> {
  const position = Array.prototype.indexOf.call(await rowsOf(view, set, job), row);
  return position < 0 ? null : position;
}

/**
 * The next row to label: the first after `after` that has not been `seen`, going round to the start of the list. If
 * `after` has left the list, the search starts at the `position` that it had.
 */
export async function offerRow(
  view: View,
  source: RowSource,
  { after, position = 0, seen }: { after?: number; position?: number; seen: string[] },
  job: Job,
): Promise<OfferedRow | null> {
  if (source.kind === "queue") {
    const [next] = nextRows(view.snapshot, 1, source.by, seen);
    return next ? { row: next.row, id: next.id, picked: next.picked, reason: next.reason } : null;
  }
  const rows = Uint32Array.from(await rowsOf(view, source, job));
  const idOf = (row: number): string => view.snapshot.dataset.rows.at(row).id;
  const [passed, start] = [new Set(seen), rows.indexOf(after ?? -1) + 1 || position];
  const isOpen = (row: number): boolean => !passed.has(idOf(row));
  const row = rows.subarray(start).find(isOpen) ?? rows.subarray(0, start).find(isOpen);
  return row === undefined ? null : { row, id: idOf(row), picked: source.kind };
}
