const LARGEST = 127;

/**
 * A sentence encoder's vector for each row. It has length 1, or is all 0 where the row's text is blank. Each number is
 * rounded to a byte, which moves a cosine by about 0.001 and lets a million rows fit in memory. Small corpora are
 * rounded too, so that a row has the same vector in a sample as in the whole.
 */
export class Vectors {
  private readonly values: Int8Array;
  /** The factor that gives each row's bytes the length 1. */
  private readonly scales: Float64Array;

  constructor(
    readonly length: number,
    readonly width: number,
  ) {
    this.values = new Int8Array(length * width);
    this.scales = new Float64Array(length);
  }

  static of(vectors: readonly Float32Array[]): Vectors {
    const all = new Vectors(vectors.length, vectors[0]?.length ?? 0);
    for (const [row, vector] of vectors.entries()) all.set(row, vector);
    return all;
  }

  set(row: number, vector: Float32Array): void {
    const { values, width } = this;
    let [peak, squares] = [0, 0];
    for (let at = 0; at < width; at++) peak = Math.max(peak, Math.abs(vector[at]));
    const factor = peak && LARGEST / peak;
    for (let at = 0, from = row * width; at < width; at++) {
      const byte = Math.round(vector[at] * factor);
      values[from + at] = byte;
      squares += byte * byte;
    }
    this.scales[row] = squares && 1 / Math.sqrt(squares);
  }

  at(row: number): Float32Array {
    const { values, width } = this;
    const [vector, scale] = [new Float32Array(width), this.scales[row]];
    for (let at = 0, from = row * width; at < width; at++) vector[at] = values[from + at] * scale;
    return vector;
  }

  /** The cosine between a row's vector and another of length 1. */
  similarity(row: number, to: Float32Array): number {
    const { values, width } = this;
    let total = 0;
    for (let at = 0, from = row * width; at < width; at++) total += values[from + at] * to[at];
    return total * this.scales[row];
  }

  similarities(to: Float32Array): Float32Array {
    return new Float32Array(this.length).map((_, row) => this.similarity(row, to));
  }
}
