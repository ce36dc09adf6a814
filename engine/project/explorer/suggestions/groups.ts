// Sorts the rows that no LF covers into groups of alike rows, each with an LF that would cover its middle.
import { clamp } from "../../../analysis/math/arithmetic.ts";
import { dot } from "../../../analysis/meaning/dense.ts";
import { kMeans } from "../../../analysis/meaning/k-means.ts";
import { isLike } from "../../../analysis/meaning/likeness.ts";
import { Vectors } from "../../../analysis/meaning/vectors.ts";
import { type AnyClue, type Clue, describeClue } from "../../../analysis/suggestions/clue.ts";
import { type EvidenceRow, expectedCounts } from "../../../analysis/suggestions/evidence.ts";
import { countTerms, thresholdOfGroup, typicalClues, vectorsOfTerms } from "../../../analysis/suggestions/groups.ts";
import { sampleByKey } from "../../../analysis/suggestions/sample.ts";
import { checkpoint, type Job } from "../../../core/job.ts";
import { EncoderMissing } from "../../../model-runner/embeddings.ts";
import { embeddingsOf } from "../../../model-runner/picture-embeddings.ts";
import type { Snapshot } from "../../snapshot.ts";
import { phraseOfRow, usualThreshold } from "../like.ts";
import { contentOf, type RowName } from "../row-list.ts";
import { uncoveredRows } from "../row-sets.ts";
import { hasPlainText } from "../subjects.ts";
import { gatherEvidence, sampleOf } from "./evidence.ts";

export interface Group {
  /** How many uncovered rows it has. It is an estimate if the groups are from a sample. */
  rows: number;
  /** Its typical words or values, the most typical first. */
  words: string[];
  central: RowName & { content: string };
  /** Up to three classes, the likeliest first, each with its expected share of the rows around the central one. */
  classes: { className: string; share: number }[];
  /** What an LF for the group would test. */
  clue: AnyClue;
  /** What that LF would vote for: the likeliest class, if it is expected to have most of those rows. */
  className?: string;
}

export interface Groups {
  /** The largest come first. */
  groups: Group[];
  by: "meaning" | "words";
  /** Whether they are by words only because the encoder is not on this machine. */
  needsEncoder: boolean;
  uncovered: number;
  /** How many of the uncovered rows were grouped, if there were too many for all. */
  sampled?: number;
}

const MOST_ROWS = 2000;
const MOST_GROUPS = 100;
const ROWS_FOR_A_GROUP = 5;
const TEXTS_PER_STEP = 100;
const CLASSES_NAMED = 3;
const CONTENT_LENGTH = 120;

const found = new WeakMap<Snapshot, Groups>();

export async function groupUncovered(snapshot: Snapshot, job: Job): Promise<Groups> {
  const known = found.get(snapshot);
  if (known) return known;
  const groups = await findGroups(snapshot, job);
  // The encoder may arrive while the snapshot lasts.
  if (!groups.needsEncoder) found.set(snapshot, groups);
  return groups;
}

async function findGroups(snapshot: Snapshot, job: Job): Promise<Groups> {
  const { dataset, task } = snapshot;
  const sample = await sampleOf(dataset, job);
  const uncovered = uncoveredRows(snapshot);
  const open = [...uncovered].filter((row) => !dataset.alsoInTest.has(row));
  const drawn = sampleByKey(open, sample.randomKeys, MOST_ROWS);
  const column = snapshot.pictures?.prepared ? snapshot.pictures.column : "text";
  const embedded =
    column !== "text" || hasPlainText(dataset) ? await vectorsByMeaning(snapshot, column, drawn, job) : undefined;
  const byMeaning = embedded instanceof EncoderMissing ? undefined : embedded;
  const result: Groups = {
    groups: [],
    by: byMeaning ? "meaning" : "words",
    needsEncoder: embedded instanceof EncoderMissing,
    uncovered: uncovered.length,
    sampled: drawn.length < open.length ? drawn.length : undefined,
  };
  if (drawn.length === 0) return result;

  // A row of a span project has no class for a group to be given.
  const evidence = task.answers.shape === "spans" ? undefined : await gatherEvidence(snapshot, sample, drawn, job);
  const evidenceOf = new Map(evidence?.rows.map((each) => [each.row, each]));
  const all = drawn.map((row) => ({ ...sample.encode(row), row }));
  const allVectors = byMeaning ?? vectorsOfTerms(all, sample.termCount);
  const isBlank = allVectors.map((vector) => dot(vector, vector) === 0);
  const [rows, vectors] = [all.filter((_, at) => !isBlank[at]), allVectors.filter((_, at) => !isBlank[at])];
  const wanted = Math.min(Math.max(Math.sqrt(rows.length), task.classes.length), rows.length / ROWS_FOR_A_GROUP);
  const clusters = await kMeans(vectors, clamp(Math.round(wanted), 1, MOST_GROUPS), job);

  const counts = countTerms(rows);
  const knowsClasses = evidence?.rows.some(({ gold, label }) => gold >= 0 || label !== null);
  const lowest = byMeaning && (await usualThreshold(snapshot, column, job));
  for (const cluster of clusters.filter(({ length }) => length > 1).sort((a, b) => b.length - a.length)) {
    await checkpoint(job, "Describing groups", result.groups.length / clusters.length);
    const members = cluster.map((at) => rows[at]);
    const { row } = members[0];
    const typical = typicalClues(members, counts, sample);
    let clue: AnyClue | undefined = typical[0];
    let middle = members;
    if (lowest) {
      const phrase = phraseOfRow(snapshot, column, row);
      const [centre] = await embeddingsOf(snapshot, column).ofTexts([phrase], job);
      const similarities = Float32Array.from(vectors, (vector) => dot(vector, centre));
      const threshold = thresholdOfGroup(similarities, new Set(cluster), lowest);
      clue = { kind: "like", column, phrase, threshold };
      middle = rows.filter((each, at) => each.row === row || isLike(similarities[at], threshold));
    }
    if (!clue) continue;
    const classes =
      evidence && knowsClasses
        ? likeliestClasses(
            middle.map((each) => evidenceOf.get(each.row) as EvidenceRow),
            evidence.classes,
            task.classes,
          )
        : [];
    result.groups.push({
      rows: Math.round((cluster.length * open.length) / drawn.length),
      words: typical.map(wordsOf),
      central: { row, id: dataset.rows.at(row).id, content: contentOf(dataset, row, CONTENT_LENGTH) },
      classes,
      clue,
      className: classes.find(({ share }) => share > 0.5)?.className,
    });
  }
  return result;
}

/** Encodes only these rows' texts, unless all have their vectors already. Either way a row gets the same rounded vector. */
async function vectorsByMeaning(
  snapshot: Snapshot,
  column: string,
  rows: number[],
  job: Job,
): Promise<Float32Array[] | EncoderMissing> {
  const [{ dataset }, embeddings] = [snapshot, embeddingsOf(snapshot, column)];
  const known = column === "text" ? embeddings.known(dataset.rows) : await embeddings.ofRows(dataset.rows, job);
  if (known) return rows.map((row) => known.at(row));
  const vectors: Float32Array[] = [];
  try {
    while (vectors.length < rows.length) {
      await checkpoint(job, "Encoding rows", vectors.length / rows.length);
      const texts = dataset.rows
        .pick(rows.slice(vectors.length, vectors.length + TEXTS_PER_STEP))
        .map(({ text }) => text);
      const part = Vectors.of(await embeddings.ofTexts(texts, job));
      vectors.push(...texts.map((_, at) => part.at(at)));
    }
  } catch (error) {
    if (error instanceof EncoderMissing) return error;
    throw error;
  }
  return vectors;
}

function wordsOf(clue: Clue): string {
  return clue.kind === "words" ? clue.words : describeClue(clue);
}

function likeliestClasses(members: EvidenceRow[], classes: number[], names: string[]): Group["classes"] {
  const counts = expectedCounts(members, classes.length);
  return classes
    .map((classIndex, index) => ({ className: names[classIndex], share: counts[index] / members.length }))
    .sort((a, b) => b.share - a.share)
    .slice(0, CLASSES_NAMED);
}
