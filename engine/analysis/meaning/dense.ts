// Arithmetic on an encoder's vectors.

export function dot(a: Float32Array, b: Float32Array): number {
  // Four totals let the processor overlap the additions, which nearly triples the speed.
  let [first, second, third, fourth, at] = [0, 0, 0, 0, 0];
  for (; at + 3 < a.length; at += 4) {
    first += a[at] * b[at];
    second += a[at + 1] * b[at + 1];
    third += a[at + 2] * b[at + 2];
    fourth += a[at + 3] * b[at + 3];
  }
  for (; at < a.length; at++) first += a[at] * b[at];
  return first + second + third + fourth;
}

/** Adds `factor` times `vector` to `total`, in place. */
export function addTo(total: Float32Array, vector: Float32Array, factor = 1): Float32Array {
  for (let at = 0; at < total.length; at++) total[at] += factor * vector[at];
  return total;
}

export function meanOf(vectors: Float32Array[], width: number): Float32Array {
  return vectors.reduce((total, vector) => addTo(total, vector, 1 / vectors.length), new Float32Array(width));
}

/** Scales a vector to length 1, in place. One of length 0 stays as it is. */
export function normalise(vector: Float32Array): Float32Array {
  const length = Math.sqrt(dot(vector, vector)) || 1;
  for (let at = 0; at < vector.length; at++) vector[at] /= length;
  return vector;
}

/** The direction from `centre` to `vector`. */
export function centred(vector: Float32Array, centre: Float32Array): Float32Array {
  return normalise(addTo(vector.slice(), centre, -1));
}
