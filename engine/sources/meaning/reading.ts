// The part of the source's work that gold has no say in, and which is therefore done once.

import { meanOf, normalise } from "../../analysis/meaning/dense.ts";
import { type DescribedClass, tellingNames } from "../../core/described-class.ts";
import { checkpoint, type Job } from "../../core/job.ts";
import { keyOf } from "../../data/store/id-keys.ts";
import type { RowStore } from "../../data/store/row-store.ts";
import type { Encoded, Prototypes } from "../../end-model/meaning/prototypes.ts";
import type { Embeddings } from "../../model-runner/embeddings.ts";
import { nameFinder } from "./names.ts";

/** The prototypes are fitted to at most this many rows, and fewer where rows × classes would pass `cells`. */
const SAMPLE = { rows: 20_000, cells: 1e7 };
const ROWS_PER_CHECKPOINT = 500;

/** Something that the config says of a class. */
export interface ClassText extends Encoded {
  kind: "name" | "description" | "example";
  text: string;
  label: number;
}

export interface EncodedItems {
  /** A hash of each row's text, or 0 where that is blank. It orders and samples rows regardless of their place. */
  keys: Float64Array;
  encoded(row: number): Encoded;
}

export interface Reading<Model = Prototypes> extends EncodedItems {
  prototypes: Model;
  classTexts: ClassText[];
  /** Reads other rows in the same way. */
  encode(items: RowStore, job: Job): Promise<EncodedItems>;
}

/** Fits a model to the vector of each class's name and description, and to a fair sample of the rows. */
type FitToNames<Model> = (
  anchors: (Float32Array | undefined)[],
  rows: Encoded[],
  width: number,
  job: Job,
) => Promise<Model>;

export async function read<Model>(
  items: RowStore,
  classes: DescribedClass[],
  fitToNames: FitToNames<Model>,
  embeddings: Embeddings,
  job: Job,
): Promise<Reading<Model>> {
  const findNames = nameFinder(tellingNames(classes.map(({ name }) => name)));
  const encode: Reading["encode"] = async (some, encoding) => {
    const vectors = await embeddings.ofRows(some, encoding);
    const keys = new Float64Array(some.length);
    const named = new Map<number, Encoded["named"]>();
    let row = 0;
    for (const { text } of some) {
      if (row % ROWS_PER_CHECKPOINT === 0)
        await checkpoint(encoding, "Looking for the classes' names", row / some.length);
      const found = findNames(text);
      if (found.length > 0) named.set(row, found);
      keys[row++] = /\S/.test(text) ? keyOf(text) : 0;
    }
    return { keys, encoded: (at) => ({ vector: vectors.at(at), named: named.get(at) ?? [] }) };
  };
  const { keys, encoded } = await encode(items, job);
  const { width } = await embeddings.ofRows(items, job);

  const written = textsOf(classes);
  const vectors = await embeddings.ofTexts(
    written.map(({ text }) => text),
    job,
  );
  const classTexts = written.map((each, at) => ({ ...each, vector: vectors[at], named: findNames(each.text) }));
  // An example has a topic of its own beside its class, so it is learned like gold, and is no part of the anchor.
  const about = classes.map((): Float32Array[] => []);
  for (const { kind, label, vector } of classTexts) if (kind !== "example") about[label].push(vector);
  const anchors = about.map((own) => (own.length > 0 ? normalise(meanOf(own, width)) : undefined));
  const sample = lowestKeys(keys, Math.min(SAMPLE.rows, Math.ceil(SAMPLE.cells / classes.length))).map(encoded);
  return { prototypes: await fitToNames(anchors, sample, width, job), classTexts, keys, encoded, encode };
}

export function textsOf(classes: DescribedClass[]): Pick<ClassText, "kind" | "text" | "label">[] {
  const names = tellingNames(classes.map(({ name }) => name));
  return classes
    .flatMap(({ description = "", examples = [] }, label) => [
      { kind: "name" as const, text: names[label] ?? "", label },
      { kind: "description" as const, text: description, label },
      ...examples.map((text) => ({ kind: "example" as const, text, label })),
    ])
    .filter(({ text }) => /\S/.test(text));
}

export function withText({ keys }: EncodedItems): Uint32Array {
  return new Uint32Array(keys.length).map((_, row) => row).filter((row) => keys[row] > 0);
}

/** One row for each of the lowest keys, in their order. A repeated text so counts once. */
function lowestKeys(keys: Float64Array, count: number): number[] {
  const distinct = keys.toSorted().filter((key, at, sorted) => key > 0 && key !== sorted[at - 1]);
  const highest = distinct[Math.min(count, distinct.length) - 1];
  const itemOf = new Map<number, number>();
  for (const [row, key] of keys.entries()) if (key > 0 && key <= highest) itemOf.set(key, row);
  return [...itemOf].sort(([a], [b]) => a - b).map(([, row]) => row);
}
