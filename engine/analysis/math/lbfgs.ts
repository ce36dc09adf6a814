// Limited-memory BFGS (Liu and Nocedal, 1989), with a backtracking line search under Armijo's condition.
import { checkpoint, type Job } from "../../core/job.ts";
import { addScaled, dot } from "./vectors.ts";

/** Returns the loss at `point`, and writes its gradient. */
export type Objective = (point: Float64Array, gradient: Float64Array) => number;

const REMEMBERED_STEPS = 6;
const MOST_HALVINGS = 40;
const TOLERANCE = 1e-6;
const SUFFICIENT_DECREASE = 1e-4;

interface CurvaturePair {
  move: Float64Array;
  gradientChange: Float64Array;
  curvature: number;
}

/** The search ends once `patience` steps in a row have each lowered the loss by less than the share `tolerance`. */
interface Stopping {
  mostSteps: number;
  tolerance: number;
  patience: number;
}

/** Minimises a smooth objective of `size` variables, starting from the origin. */
export function minimise(objective: Objective, size: number, mostSteps: number): Float64Array {
  const search = iterate(objective, new Float64Array(size), { mostSteps, tolerance: TOLERANCE, patience: 1 });
  for (;;) {
    const { done, value } = search.next();
    if (done) return value;
  }
}

/** Like `minimise`, with progress and cancellation. A `patience` above 1 gets past the kinks of a non-smooth loss. */
export async function minimiseInSteps(
  objective: Objective,
  start: Float64Array,
  stopping: Stopping,
  job: Job,
  activity: string,
): Promise<Float64Array> {
  const search = iterate(objective, start, stopping);
  for (;;) {
    const { done, value } = search.next();
    if (done) return value;
    await checkpoint(job, `${activity}, step ${value + 1}`);
  }
}

/** Yields the number of the step before each evaluation, so that a caller can pause there. */
function* iterate(
  objective: Objective,
  start: Float64Array,
  { mostSteps, tolerance, patience }: Stopping,
): Generator<number, Float64Array> {
  const size = start.length;
  let point = start;
  let idleSteps = 0;
  let gradient = new Float64Array(size);
  let loss = objective(point, gradient);
  const history: CurvaturePair[] = [];

  for (let step = 0; step < mostSteps; step++) {
    const direction = descentDirection(gradient, history);
    const slope = dot(gradient, direction);
    if (slope >= 0) break;

    const next = new Float64Array(size);
    const nextGradient = new Float64Array(size);
    let nextLoss = loss;
    let halvings = 0;
    for (; halvings <= MOST_HALVINGS; halvings++) {
      yield step;
      const length = 2 ** -halvings;
      next.set(point);
      addScaled(next, length, direction);
      nextLoss = objective(next, nextGradient);
      if (nextLoss <= loss + SUFFICIENT_DECREASE * length * slope) break;
    }

    const move = addScaled(next.slice(), -1, point);
    const gradientChange = addScaled(nextGradient.slice(), -1, gradient);
    const curvature = dot(move, gradientChange);
    if (curvature > 0 && history.push({ move, gradientChange, curvature }) > REMEMBERED_STEPS) history.shift();
    // A step this short has met a kink, and the curvature learned so far doesn't hold beyond it.
    if (halvings > MOST_HALVINGS / 2 && patience > 1) history.length = 0;
    idleSteps = loss - nextLoss <= tolerance * Math.abs(loss) ? idleSteps + 1 : 0;
    [point, gradient, loss] = [next, nextGradient, nextLoss];
    if (idleSteps >= patience) break;
  }
  return point;
}

/** The two-loop recursion, which multiplies the negative gradient by the estimated inverse Hessian. */
function descentDirection(gradient: Float64Array, history: CurvaturePair[]): Float64Array {
  const direction = addScaled(new Float64Array(gradient.length), -1, gradient);
  const alphas: number[] = [];
  for (const { move, gradientChange, curvature } of history.toReversed()) {
    alphas.unshift(dot(move, direction) / curvature);
    addScaled(direction, -alphas[0], gradientChange);
  }
  const last = history.at(-1);
  const scale = last ? last.curvature / dot(last.gradientChange, last.gradientChange) : 1;
  for (let index = 0; index < direction.length; index++) direction[index] *= scale;
  for (const [index, { move, gradientChange, curvature }] of history.entries())
    addScaled(direction, alphas[index] - dot(gradientChange, direction) / curvature, move);
  return direction;
}
