// Decides how to turn each input column into features: as text, or as numbers and categories.
import * as z from "zod";
import type { Job } from "../../core/job.ts";
import { compareNames } from "../../core/wording.ts";
import type { Input, LearnerContext } from "../learner.ts";
import { type FeatureBlock, joinBlocks, type Learned } from "./block.ts";
import { landmarksBlock, landmarksSchema, learnLandmarks } from "./landmarks.ts";
import { learnPair, pairBlock, pairSchema } from "./pair.ts";
import { PAIR } from "./pair-input.ts";
import { learnTable, tableBlock, tableSchema } from "./table.ts";
import { learnText, textBlock, textSchema } from "./text/index.ts";
import { PieceCache } from "./text/piece-cache.ts";

/** All that is needed to turn a row into a vector, as plain data. */
export const featuresSchema = z.array(z.union([textSchema, tableSchema, landmarksSchema, pairSchema]));
type Features = z.infer<typeof featuresSchema>;

const SURVEYED_ROWS = 1000;
const WORDS_IN_PROSE = 4;
/** Each text column costs time for every row, so a column that fewer rows have is read as a category. */
const LEAST_SHARE_OF_PROSE = 0.05;
const MOST_FEATURES = 200_000;
const MOST_CLASSES_WITH_NGRAMS = 50;
/** A pair's passage gets a shorter vector, since most of its words are among the pair's own features too. */
const PASSAGE_LENGTH = 0.5;

/** Character n-grams take most of the time, and with many classes that time is better spent on more rows. */
export function usesNgrams(classCount: number): boolean {
  return classCount <= MOST_CLASSES_WITH_NGRAMS;
}

/** Each text column gets a vector of length 1, and so do all other columns together. */
export async function learnFeatures(
  inputs: readonly Input[],
  { classCount, settings }: LearnerContext,
  job: Job,
): Promise<Learned<Features>> {
  const surveyed = inputs.slice(0, SURVEYED_ROWS);
  const keysIn = (some: readonly Input[]): string[] =>
    [...new Set(some.flatMap(Object.keys))].filter((key) => key !== PAIR).sort(compareNames);
  const usual = keysIn(surveyed);
  const isSparse = surveyed.some((input) => Object.keys(input).length < usual.length);
  const columns = isSparse ? keysIn(inputs) : usual;
  const isPair = PAIR in (inputs[0] ?? {});
  const texts = usual.filter((column) => {
    const values = surveyed.map((input) => input[column]).filter((value) => value !== undefined);
    return column === "text" || (values.length >= LEAST_SHARE_OF_PROSE * surveyed.length && isProse(values));
  });
  const others = columns.filter((column) => !texts.includes(column));
  const kinds = usesNgrams(classCount) && !isPair ? (["words", "runs"] as const) : (["words"] as const);
  const size = Math.floor(MOST_FEATURES / (kinds.length * texts.length + Math.sign(others.length) + Number(isPair)));
  const features: Features = [];
  if (others.length > 0) {
    const table = await learnTable(inputs, { columns: others, isSparse: isSparse || undefined }, size, job);
    features.push(table, ...learnLandmarks(inputs, table, settings.landmarks ?? 0));
  }
  if (isPair) features.push(...(await learnPair(inputs, size, job)));
  const length = (isPair ? PASSAGE_LENGTH : 1) * Math.sqrt(1 / kinds.length);
  const blocks = [blockOf(features)];
  for (const column of texts)
    for (const kind of kinds) {
      const text = await learnText(inputs, { kind, column, length }, size, job);
      features.push(text.features);
      blocks.push(text.block);
    }
  return { features, block: joinBlocks(blocks) };
}

/** Strings that have several words, or that mostly differ from each other, are of little use as categories. */
function isProse(values: unknown[]): boolean {
  const filled = values.filter((value) => value !== null && value !== undefined && value !== "");
  const strings = filled.filter((value) => typeof value === "string");
  const half = filled.length / 2;
  const long = strings.filter((value) => value.split(" ", WORDS_IN_PROSE).length === WORDS_IN_PROSE);
  return long.length > half || new Set(strings).size > Math.max(2, half);
}

export function blockOf(features: Features): FeatureBlock {
  const caches = new Map<string, PieceCache>();
  return joinBlocks(
    features.map((part) => {
      if (part.kind === "landmarks") return landmarksBlock(part);
      if (part.kind === "pair") return pairBlock(part);
      if (part.kind === "table") return tableBlock(part);
      if (!caches.has(part.column)) caches.set(part.column, new PieceCache());
      return textBlock(part, caches.get(part.column));
    }),
  );
}
