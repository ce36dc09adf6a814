// Arithmetic on weights and gradients. That on an encoder's 32-bit vectors is in meaning/dense.ts.

export function dot(a: Float64Array, b: Float64Array): number {
  let sum = 0;
  for (let index = 0; index < a.length; index++) sum += a[index] * b[index];
  return sum;
}

export function addScaled(target: Float64Array, scale: number, addend: Float64Array): Float64Array {
  for (let index = 0; index < target.length; index++) target[index] += scale * addend[index];
  return target;
}
