export interface SparseVector {
  indices: Uint32Array;
  values: Float32Array;
}

const FIRST_ROOM = 2 ** 10;
const MOST_ROOM = 2 ** 20;

/** Builds vectors one after another in two shared arrays, since arrays of their own would cost more than their use. */
export class VectorBuilder {
  indices = new Uint32Array(FIRST_ROOM);
  values = new Float32Array(FIRST_ROOM);
  /** The vector that is being built lies from `start` to `end`. */
  start = 0;
  end = 0;

  add(index: number, value: number): void {
    this.reserve(1);
    this.indices[this.end] = index;
    this.values[this.end++] = value;
  }

  /** Makes room for `count` more features. It may move the vector that is being built, but no finished one. */
  reserve(count: number): void {
    if (this.end + count <= this.indices.length) return;
    const { indices, values } = this.current();
    const room = Math.max(2 * (indices.length + count), Math.min(2 * this.indices.length, MOST_ROOM));
    [this.indices, this.values] = [new Uint32Array(room), new Float32Array(room)];
    this.indices.set(indices);
    this.values.set(values);
    [this.start, this.end] = [0, indices.length];
  }

  finish(): SparseVector {
    const vector = this.current();
    this.start = this.end;
    return vector;
  }

  /** Like `finish`, but the next vector is written over this one. */
  borrow(): SparseVector {
    const vector = this.current();
    this.end = this.start;
    return vector;
  }

  private current(): SparseVector {
    return { indices: this.indices.subarray(this.start, this.end), values: this.values.subarray(this.start, this.end) };
  }
}

/** Adds the vector times each class's weights to the logits from `at` on. A feature's weights lie side by side. */
export function addProducts(
  { indices, values }: SparseVector,
  weights: Float64Array,
  logits: Float64Array,
  at: number,
  classCount: number,
): void {
  // Taking two classes at a time halves the passes over the row.
  for (let first = 0; first < classCount; first += 2) {
    const second = Math.min(first + 1, classCount - 1);
    let firstScore = logits[at + first];
    let secondScore = logits[at + second];
    for (let term = 0; term < indices.length; term++) {
      const from = indices[term] * classCount;
      firstScore += values[term] * weights[from + first];
      secondScore += values[term] * weights[from + second];
    }
    logits[at + first] = firstScore;
    logits[at + second] = secondScore;
  }
}

/** One more than the highest index in the vectors. */
export function featureCount(vectors: SparseVector[]): number {
  let count = 0;
  for (const { indices } of vectors)
    for (let term = 0; term < indices.length; term++) if (indices[term] >= count) count = indices[term] + 1;
  return count;
}

export function filterFeatures(vectors: SparseVector[], isKept: (index: number) => boolean): SparseVector[] {
  const kept = new Uint8Array(featureCount(vectors)).map((_, index) => Number(isKept(index)));
  const builder = new VectorBuilder();
  return vectors.map(({ indices, values }) => {
    for (let term = 0; term < indices.length; term++) if (kept[indices[term]]) builder.add(indices[term], values[term]);
    return builder.finish();
  });
}
