// Spherical k-means: each vector joins the centre with which it has the highest cosine. It starts by k-means++.
import seedrandom from "seedrandom";
import { checkpoint, type Job } from "../../core/job.ts";
import { sum } from "../math/arithmetic.ts";
import { dot, normalise } from "./dense.ts";
import { ROUNDING } from "./likeness.ts";

const MOST_ROUNDS = 8;
const MESSAGE = "Grouping rows";

export function toLengthOne(vector: Float32Array): Float32Array {
  return normalise(vector.slice());
}

/** The direction of the vectors' mean. */
export function centreOf(vectors: Float32Array[]): Float32Array {
  const total = new Float32Array(vectors[0].length);
  for (const vector of vectors) for (let at = 0; at < total.length; at++) total[at] += vector[at];
  return toLengthOne(total);
}

/** Up to `most` clusters of vectors of length 1, as indexes. Each starts with the member nearest to its centre. */
export async function kMeans(vectors: Float32Array[], most: number, job: Job): Promise<number[][]> {
  if (vectors.length === 0) return [];
  const nearest = new Float64Array(vectors.length).fill(-1);
  const clusterOf = new Int32Array(vectors.length);
  const attract = async (centre: Float32Array, cluster: number, round: number): Promise<void> => {
    await checkpoint(job, MESSAGE, round / (MOST_ROUNDS + 1));
    for (let at = 0; at < vectors.length; at++) {
      const cosine = dot(vectors[at], centre);
      if (cosine > nearest[at]) [nearest[at], clusterOf[at]] = [cosine, cluster];
    }
  };
  const members = (): number[][] => {
    const clusters = Array.from({ length: most }, (): number[] => []);
    for (const [at, cluster] of clusterOf.entries()) clusters[cluster].push(at);
    return clusters.filter((cluster) => cluster.length > 0);
  };

  const random = seedrandom("k-means");
  for (let cluster = 0; cluster < most; cluster++) {
    const distances = nearest.map((cosine) => Math.max(0, 1 - ROUNDING - cosine));
    let left = random() * sum(distances);
    const drawn = distances.findIndex((distance) => {
      left -= distance;
      return left < 0;
    });
    if (drawn < 0) break;
    await attract(vectors[drawn], cluster, 0);
  }
  for (let round = 1; round <= MOST_ROUNDS; round++) {
    const [before, clusters] = [clusterOf.slice(), members()];
    nearest.fill(-1);
    for (const [cluster, own] of clusters.entries())
      await attract(centreOf(own.map((at) => vectors[at])), cluster, round);
    if (clusterOf.every((cluster, at) => cluster === before[at])) break;
  }
  return members().map((cluster) => cluster.sort((a, b) => nearest[b] - nearest[a]));
}
