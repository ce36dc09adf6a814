// Finds rows by meaning. It compares as an LF by meaning does, so an LF made from a list votes on that list's rows.
import { clamp } from "../../analysis/math/arithmetic.ts";
import { isLike, isValidThreshold } from "../../analysis/meaning/likeness.ts";
import type { LikeClue, Subject } from "../../analysis/suggestions/clue.ts";
import { thresholdFor, toPhrase } from "../../analysis/suggestions/like-clues.ts";
import type { Job } from "../../core/job.ts";
import { namesPictures } from "../../core/picture-names.ts";
import { InputError } from "../../core/problem.ts";
import { pictureDigestOf } from "../../data/rows.ts";
import { embeddingsOf } from "../../model-runner/picture-embeddings.ts";
import { relativePath } from "../../storage/files.ts";
import type { Snapshot } from "../snapshot.ts";

const QUERY = /^~(0?\.\d+(?=\s)|1\.0+(?=\s))?\s*(\S.*)$/s;
/** A search that states no threshold moves the default until it has from this many rows to an average class's. */
const FEWEST_FOUND = 10;
const LOWEST_THRESHOLD = 0.01;

export const isLikeQuery = (query: string): boolean => QUERY.test(query.trim());

/** What a user would type to search for a phrase. */
export function likeQuery(phrase: string, threshold?: number): string {
  return `~${threshold === 1 ? "1.0" : (threshold ?? "")} ${phrase}`;
}

/** Reads `~ where is my card`, or the same with a threshold, `~0.6 where is my card`. */
export async function readLikeQuery(snapshot: Snapshot, query: string, subject: Subject, job: Job): Promise<LikeClue> {
  const [, stated, phrase] = QUERY.exec(query.trim()) as RegExpExecArray;
  if (subject.ofPair) throw new InputError("A search by meaning reads the whole text, and not a part of a pair.");
  const column = (namesPictures([phrase]) && snapshot.pictures?.column) || subject.column;
  const clue = { kind: "like", column, phrase: phrase.normalize("NFC") } as const;
  if (stated !== undefined && !isValidThreshold(Number(stated))) throw new InputError("A threshold must be over 0.");
  if (stated !== undefined) return { ...clue, threshold: Number(stated) };
  const { dataset, task } = snapshot;
  const similarities = (await similaritiesTo(snapshot, clue, job)).subarray(0, dataset.corpusSize);
  const usual = await usualThreshold(snapshot, column, job);
  const ascending = similarities.filter((similarity) => similarity >= LOWEST_THRESHOLD).sort();
  const thresholdOfNearest = (rows: number): number => thresholdFor(ascending.at(-rows) ?? ascending[0] ?? usual);
  const ofAClass = Math.max(FEWEST_FOUND, Math.round(dataset.corpusSize / task.classes.length));
  const lowest = ascending.length > ofAClass ? thresholdOfNearest(ofAClass) : 0;
  return { ...clue, threshold: clamp(usual, lowest, thresholdOfNearest(FEWEST_FOUND)) };
}

/** The threshold of an LF that states none. */
export function usualThreshold(snapshot: Snapshot, column: string, job: Job): Promise<number> {
  return embeddingsOf(snapshot, column).usualThreshold(job);
}

/** The phrase that stands for a row in a comparison of this column. It is empty where the row has nothing there. */
export function phraseOfRow({ root, dataset, pictures }: Snapshot, column: string, index: number): string {
  const row = dataset.rows.at(index);
  if (column !== pictures?.column) return toPhrase(row.text);
  const digest = pictureDigestOf(row, dataset.schema) ?? "";
  const picture = pictures.finder.get(digest);
  // A row has its digest in place of a path that would show its class.
  const hasPath = picture && "file" in picture && !("row" in picture) && row[column] !== digest;
  return hasPath && namesPictures([picture.file]) ? relativePath(root, picture.file) : digest;
}

/** Each row's similarity to the phrase, including the rows of `dev`. */
export function similaritiesTo(
  snapshot: Snapshot,
  { column, phrase }: Pick<LikeClue, "column" | "phrase">,
  job: Job,
): Promise<Float32Array> {
  return embeddingsOf(snapshot, column).similarities(snapshot.dataset.rows, phrase, job, column);
}

/** The rows that are like the phrase, the nearest first. */
export async function itemsLike(snapshot: Snapshot, clue: LikeClue, job: Job): Promise<Uint32Array> {
  const similarities = await similaritiesTo(snapshot, clue, job);
  const items: number[] = [];
  for (let item = 0; item < similarities.length; item++)
    if (isLike(similarities[item], clue.threshold)) items.push(item);
  return Uint32Array.from(items.sort((a, b) => similarities[b] - similarities[a]));
}
