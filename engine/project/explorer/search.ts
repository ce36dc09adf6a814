import {
  type AnyClue,
  type Clue,
  cellOf,
  type Subject,
  type TextClue,
  testOf,
} from "../../analysis/suggestions/clue.ts";
import { attempt } from "../../core/attempt.ts";
import { checkpoint, type Job } from "../../core/job.ts";
import { InputError, messageOf } from "../../core/problem.ts";
import type { RowStore } from "../../data/store/row-store.ts";
import { OutOfTime, within } from "../../execution/time-limit.ts";
import type { Dataset } from "../dataset/dataset.ts";
import { labelsFromVotes, overrulingGold } from "../labels.ts";
import type { Snapshot } from "../snapshot.ts";
import { itemsLike } from "./like.ts";

/** How the rows that match are labelled, commonest class first. */
export interface ClassMix {
  /** The labels that an export would give them. */
  labels: { className: string; rows: number }[];
  unlabelled: number;
  gold: { className: string; rows: number }[];
}

/** A search reads this much between checkpoints, and may take this long for it. */
const STEP = { characters: 200_000, milliseconds: 1000 };
/** What testing a row costs beside its text, in characters. */
const COST_OF_A_ROW = 50;
const MOST_KEPT = 100;

/** Reads what the user has typed: words, or a regular expression between slashes. */
export function readQuery(query: string, subject: Subject): TextClue {
  const [, source, flags] = /^\/(.+)\/([dgimsuvy]*)$/s.exec(query.trim()) ?? [];
  if (query.trim() === "")
    throw new InputError("Type a word, a phrase, a /regular expression/, or ~ and what the rows should mean.");
  if (source === undefined) return { kind: "words", ...subject, words: query.trim() };
  // With g or y, an expression would remember its place from one row to the next.
  const clue = {
    kind: "pattern",
    ...subject,
    source: source.normalize("NFC"),
    flags: flags.replace(/[dgy]/g, ""),
  } as const;
  try {
    testOf(clue);
  } catch (error) {
    throw new InputError(`${messageOf(error)}.`);
  }
  return clue;
}

/** The matches of each dataset's recent clues, the least recently used first. */
const kept = new WeakMap<Dataset, Map<string, Uint32Array | InputError>>();

/** The corpus's items on which a clue holds. Those of a clue by meaning come nearest first. */
export async function findMatches(snapshot: Snapshot, clue: AnyClue, job: Job): Promise<number[]> {
  return [...(await matchesWithDev(snapshot, clue, job))].filter((item) => item < snapshot.dataset.corpusSize);
}

/** The same among the items of `dev` too. A runaway expression is stopped, and not tried again. */
export async function matchesWithDev(snapshot: Snapshot, clue: AnyClue, job: Job): Promise<Uint32Array> {
  if (clue.kind === "like") return itemsLike(snapshot, clue, job);
  const { dataset } = snapshot;
  const known = kept.get(dataset) ?? new Map<string, Uint32Array | InputError>();
  const key = JSON.stringify(clue);
  const outcome = known.get(key) ?? (await scan(dataset.rows, clue, job));
  known.delete(key);
  kept.set(dataset, new Map([...known.set(key, outcome)].slice(-MOST_KEPT)));
  if (outcome instanceof InputError) throw outcome;
  return outcome;
}

async function scan(items: RowStore, clue: Clue, job: Job): Promise<Uint32Array | InputError> {
  const holds = testOf(clue);
  const matches: number[] = [];
  let item = 0;
  const step = (): void => {
    for (let read = 0; item < items.length && read < STEP.characters; item++) {
      if (holds(items.at(item))) matches.push(item);
      read += String(cellOf(clue, items.at(item))).length + COST_OF_A_ROW;
    }
  };
  while (item < items.length) {
    // Only an expression that the user has typed can run away.
    if (clue.kind !== "pattern") step();
    else if (attempt(OutOfTime, () => within(STEP.milliseconds, step)) instanceof OutOfTime)
      return new InputError("This expression takes too long, and was stopped. Look for nested repeats, as in (a+)+.");
    await checkpoint(job, "Searching", item / items.length);
  }
  return Uint32Array.from(matches);
}

export function classMix(snapshot: Snapshot, rows: number[]): ClassMix {
  const { task, gold } = snapshot;
  const byVotes = labelsFromVotes(snapshot);
  const tally = (labels: number[]): ClassMix["gold"] => {
    const counts = task.classes.map((className) => ({ className, rows: 0 }));
    for (const label of labels)
      if (label >= 0) for (const classIndex of task.classesOf(label)) counts[classIndex].rows++;
    return counts.filter((count) => count.rows > 0).sort((a, b) => b.rows - a.rows);
  };
  const labels = rows.map((row) => (overrulingGold(snapshot, row) ?? byVotes(row)).label ?? -1);
  return {
    labels: tally(labels),
    unlabelled: labels.filter((label) => label < 0).length,
    gold: tally(rows.map((row) => gold.classes[row])),
  };
}
