import { findNearCopies, unitsOfCopies } from "../../analysis/drift/copies.ts";
import { ShareTest, type TwoSamples } from "../../analysis/drift/share-test.ts";
import { groupBy } from "../../core/grouping.ts";
import type { Row } from "../../core/row.ts";
import { compareNames, foldName } from "../../core/wording.ts";
import { DOCUMENT } from "../../data/candidates/documents.ts";
import { keyOf } from "../../data/store/id-keys.ts";
import { wordsOf } from "../../end-model/features/terms.ts";
import type { Input } from "../../end-model/learner.ts";
import { type InputColumn, inputOf } from "../../model-runner/inputs.ts";
import type { Snapshot } from "../snapshot.ts";

/** The words of a long text are read from this many of its first characters. */
const READ_CHARACTERS = 5000;

export interface Sample {
  items: Row[];
  /** The columns to compare, but for the text, as they are found in these items. */
  columns: InputColumn[];
}

/** The items of two samples in one list, the new ones last, with what they have in common. */
export class Pool implements TwoSamples {
  readonly items: Row[];
  readonly split: number;
  /** Each item's values in the compared columns. */
  readonly cells: Input[];
  readonly vocabulary: string[] = [];
  /** Each item's different words, as places in `vocabulary`. */
  readonly words: Uint32Array[];
  /** Copies share a group, as do the items of a document or a bag. A group can have items of both samples. */
  readonly groups: Uint32Array;
  readonly units: Uint32Array;
  /** Tests shares of all the items. */
  readonly test: ShareTest;

  constructor(snapshot: Snapshot, reference: Sample, input: Sample) {
    this.items = [...reference.items, ...input.items];
    this.split = reference.items.length;
    this.cells = [reference, input].flatMap(({ items, columns }) => items.map((item) => inputOf(item, columns)));
    this.words = this.readWords();
    this.groups = new Uint32Array(this.items.length);
    this.units = new Uint32Array(this.items.length);

    // Which text of a group comes first must not depend on the order of the rows.
    const order = [...this.items.keys()].sort((a, b) => compareNames(this.items[a].text, this.items[b].text));
    const parentOf = parentReader(snapshot);
    const [first, second] = [order.filter((item) => item < this.split), order.filter((item) => item >= this.split)].map(
      (own) => [...groupBy(own, (item) => parentOf(this.items[item]) ?? item).values()],
    );
    // A draw is a document or a bag where there are such, and otherwise one item.
    const draws = [...first, ...second];
    const keys = this.findCopies(order);
    for (const group of groupBy(draws.keys(), (draw) => keys[draws[draw][0]]).values())
      for (const unit of unitsOfCopies(group, first.length, draws.length))
        for (const item of unit.flatMap((draw) => draws[draw])) {
          this.groups[item] = group[0];
          this.units[item] = unit[0];
        }
    this.test = new ShareTest(this);
  }

  /** Tests shares of only these items. */
  among(items: readonly number[]): ShareTest {
    return new ShareTest(this, items);
  }

  /** A number is no part of a vocabulary, and copies often differ only in one, so every number reads as 0. */
  private readWords(): Uint32Array[] {
    const places = new Map<string, number>();
    const placeOf = (word: string): number => {
      if (!places.has(word)) places.set(word, this.vocabulary.push(word) - 1);
      return places.get(word) as number;
    };
    return this.items.map(({ text }) =>
      Uint32Array.from(new Set(wordsOf(text.slice(0, READ_CHARACTERS).replace(/\d+/g, "0"))), placeOf),
    );
  }

  /** Gives a key that copies share. Items with words are told by those, and others by their cells. */
  private findCopies(order: number[]): (number | string)[] {
    const hashes = Uint32Array.from(this.vocabulary, (word) => keyOf(word));
    const worded = order.filter((item) => this.words[item].length > 0);
    const originals = findNearCopies(worded.map((item) => this.words[item].map((word) => hashes[word])));
    const originalOf = new Map(worded.map((item, at) => [item, worded[originals[at]]]));
    return this.cells.map(
      (cells, item) => originalOf.get(item) ?? (Object.keys(cells).length > 0 ? JSON.stringify(cells) : item),
    );
  }
}

/** Gives a key of the document or the bag that an item is part of, if any. */
function parentReader({ config, dataset: { schema } }: Snapshot): (item: Row) => string | undefined {
  const keyOfColumn = (name?: string): string[] =>
    schema.columns.filter((column) => name && foldName(column.name) === foldName(name)).map(({ key }) => key);
  const keys = [...keyOfColumn(config.fields.bag), ...(schema.hasPairs ? [...keyOfColumn(DOCUMENT), "text"] : [])];
  return (item) => {
    const key = keys.find((each) => (item[each] ?? "") !== "");
    return key && `${key}:${item[key]}`;
  };
}
