import type { Task } from "../task.ts";

/** What an end model may look at. */
export interface Input {
  text: string;
}

export interface Example extends Input {
  /** The probability of each class. */
  target: ArrayLike<number>;
}

export interface Prediction {
  probabilities: Float64Array;
  /** False where the model knows nothing in the row. The probabilities are then its prior. */
  hasEvidence: boolean;
}

export interface TrainingOptions {
  classCount: number;
  l2: number;
}

export type Predictor = (input: Input) => Prediction;

/** A kind of end model. What it learns is plain JSON data, never code. */
export interface Learner {
  train(examples: Example[], options: TrainingOptions, task: Task): Promise<unknown>;
  /** Throws where the data is not what `train` gave. */
  load(learned: unknown, classCount: number): Predictor;
}
