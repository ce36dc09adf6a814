// Measures distances between vectors in units of their own spread (the Mahalanobis distance), so that the directions in
// which all rows vary much, such as a picture's background, don't drown the others:
//
//   distance² = (x − y)ᵀ A⁻¹ (x − y),  where  A = covariance + shrinkage · mean variance · I
import { checkpoint, type Job } from "../../core/job.ts";
import { addTo, dot, meanOf } from "./dense.ts";
import type { Vectors } from "./vectors.ts";

export interface Whitening {
  centre: Float32Array;
  /** Gives A⁻¹ · vector. */
  solve(vector: Float32Array): Float32Array;
}

/** The covariance is that of at most this many rows, and of fewer where rows × width² would pass `products`. */
const SAMPLE = { rows: 5000, products: 4e9 };
/** The shrinkage with very many rows. It grows by width / rows, since few rows say little of the covariance. */
const LEAST_SHRINKAGE = 1;
const LINES_PER_CHECKPOINT = 8;
const ACTIVITY = "Comparing the pictures";

/** Rows with the same key are copies, and those with a negative one have no vector. The keys also draw the sample. */
export async function whiteningOf(vectors: Vectors, keys: Float64Array, job: Job): Promise<Whitening> {
  const { width } = vectors;
  const rowOfKey = new Map(Array.from(keys, (key, row) => [key, row]));
  const sample = [...rowOfKey]
    .filter(([key]) => key >= 0)
    .sort(([a], [b]) => a - b)
    .slice(0, Math.min(SAMPLE.rows, SAMPLE.products / width ** 2))
    .map(([, row]) => vectors.at(row));
  const centre = meanOf(sample, width);
  for (const vector of sample) addTo(vector, centre, -1);
  const count = Math.max(1, sample.length);
  const columns = Array.from({ length: width }, (_, at) => Float32Array.from(sample, (vector) => vector[at]));
  const meanVariance = columns.reduce((total, column) => total + dot(column, column), 0) / (count * width) || 1;

  // The Cholesky factor L of A = L Lᵀ, line by line.
  const lines: Float32Array[] = [];
  for (let at = 0; at < width; at++) {
    if (at % LINES_PER_CHECKPOINT === 0) await checkpoint(job, ACTIVITY, (at / width) ** 2);
    const line = new Float32Array(at + 1);
    for (let other = 0; other < at; other++)
      line[other] = (dot(columns[at], columns[other]) / count - dot(lines[other], line)) / lines[other][other];
    const variance = dot(columns[at], columns[at]) / count + (LEAST_SHRINKAGE + width / count) * meanVariance;
    line[at] = Math.sqrt(variance - dot(line, line));
    lines.push(line);
  }
  return { centre, solve: (vector) => solve(lines, vector) };
}

function solve(lines: Float32Array[], vector: Float32Array): Float32Array {
  const result = new Float32Array(vector.length);
  for (const [at, line] of lines.entries()) result[at] = (vector[at] - dot(line, result)) / line[at];
  for (let at = lines.length - 1; at >= 0; at--) {
    const line = lines[at];
    const value = result[at] / line[at];
    for (let other = 0; other < at; other++) result[other] -= value * line[other];
    result[at] = value;
  }
  return result;
}
