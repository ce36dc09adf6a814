import { argmax } from "../../analysis/math/arithmetic.ts";
import { centred, dot } from "../../analysis/meaning/dense.ts";
import type { RowStore } from "../../data/store/row-store.ts";
import type { Encoded } from "../../end-model/meaning/prototypes.ts";
import type { SoftSource } from "../result.ts";
import type { ClassText } from "./reading.ts";

/** Of the config's texts and the gold rows that are given, the one that is most like the row. */
export function nearestText(
  row: Encoded,
  texts: (ClassText | (Encoded & { item: number }))[],
  centre: Float32Array,
  items: RowStore,
): ReturnType<SoftSource["nearest"]> {
  const direction = centred(row.vector, centre);
  const best = texts[argmax(texts.map(({ vector }) => dot(direction, centred(vector, centre))))];
  return best && ("item" in best ? { kind: "gold", text: items.at(best.item).text } : best);
}
