import type { Likeness } from "../analysis/meaning/likeness.ts";
import type { Job } from "../core/job.ts";
import type { RowStore } from "../data/store/row-store.ts";
import type { Embeddings } from "../model-runner/embeddings.ts";

/** Each row's similarity to the nearest of some phrases. */
export async function similaritiesToNearest(
  embeddings: Embeddings,
  rows: RowStore,
  { column, phrases }: Pick<Likeness, "column" | "phrases">,
  job: Job,
): Promise<Float32Array> {
  const nearest = new Float32Array(rows.length).fill(-1);
  for (const phrase of phrases) {
    const similarities = await embeddings.similarities(rows, phrase, job, column);
    for (let row = 0; row < nearest.length; row++) nearest[row] = Math.max(nearest[row], similarities[row]);
  }
  return nearest;
}
