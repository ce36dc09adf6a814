import { findRepeats, idKeyOf } from "../../data/store/id-keys.ts";
import type { Dataset } from "../dataset/dataset.ts";

/**
 * The corpus rows that may be offered for labelling, in two independent random orders. If picked rows came from the
 * front of `forDrawing` too, the rows left there would be the easy ones, and no fair sample.
 */
interface RowOrders {
  forDrawing: Uint32Array;
  forPicking: Uint32Array;
}

const known = new WeakMap<Dataset, RowOrders>();

/**
 * An id is offered once, since one line of gold.jsonl labels all its rows. A row that is also in the test set never is,
 * since no model could use its label.
 */
export function rowOrdersOf(dataset: Dataset): RowOrders {
  let orders = known.get(dataset);
  if (orders) return orders;
  const { idKeys, gold, corpusSize, ambiguousIds, alsoInTest } = dataset;
  const [repeats, ambiguous] = [new Uint8Array(corpusSize), new Set(Array.from(ambiguousIds, idKeyOf))];
  findRepeats(idKeys.subarray(0, corpusSize), (row, first) => {
    // A copy with gold stands for its id, wherever it comes among the others.
    const takesOver = !repeats[first] && gold[first] < 0 && gold[row] >= 0;
    repeats[takesOver ? first : row] = 1;
  });
  // The keys are as good as random, and the same in any order of the rows. One order reads their high bits, and the
  // other their low bits.
  const forDrawing = Uint32Array.from(repeats.keys())
    .filter((row) => !repeats[row] && !ambiguous.has(idKeys[row]) && !alsoInTest.has(row))
    .sort((a, b) => idKeys[a] - idKeys[b]);
  const lowBits = Uint32Array.from(idKeys);
  orders = { forDrawing, forPicking: forDrawing.toSorted((a, b) => lowBits[a] - lowBits[b]) };
  known.set(dataset, orders);
  return orders;
}
