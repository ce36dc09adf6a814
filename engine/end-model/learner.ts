// The interface of an end model. A `Learner` prepares rows once and gives a `Trainer`, which can fit them many times.

import type { Job } from "../core/job.ts";
import type { Value } from "../core/row.ts";
import type { SparseVector } from "./features/sparse-vector.ts";
import type { Loss } from "./loss.ts";
import type { EndModelSettings } from "./settings.ts";

/** What an end model may look at: a row's input columns, by their keys. The text's key is `text`. */
export type Input = Readonly<Record<string, Value>>;

/** The key under which an input has the digest of its row's picture. No column has this key. */
export const PICTURE = "#picture";

export interface RawPrediction {
  probabilities: Float64Array;
  /** False where the row has no feature that the model knows. */
  hasEvidence: boolean;
}

export type Predictor = (inputs: readonly Input[], job: Job) => Promise<RawPrediction[]>;

/** A pretrained sentence encoder or image encoder. */
export interface Encoder {
  name: string;
  /** Set for an image encoder, which is given the digests of pictures in place of texts. */
  readsPictures?: boolean;
  /** Encoders with the same fingerprint give the same vectors. */
  fingerprint: string;
  width: number;
  /** Gives a vector of length 1 for each text. */
  embed(texts: readonly string[], job: Job): Promise<Float32Array[]>;
}

export interface LearnerContext {
  /** Only the `embedding` learner needs an encoder. */
  encoder?: Encoder;
  classCount: number;
  settings: EndModelSettings;
}

export const DEFAULT_L2 = 0.1;

export interface FitOptions<Weights = unknown> {
  /** The strength of the L2 penalty, by default `DEFAULT_L2`. */
  l2?: number;
  /** An earlier fit of the same trainer, for a warm start. */
  start?: FittedLearner<Weights>;
  /** Each row is also learned with these features masked, so that the model can't rely on them alone. */
  hidden?: ReadonlySet<number>;
}

/** A feature that speaks for a class. */
export interface FeatureWeight {
  name: string;
  weight: number;
}

export interface FittedLearner<Weights = unknown> {
  /** Only the trainer that made this fit can read them. */
  weights: Weights;
  /** Predicts some of the trainer's own rows, optionally with some features masked. */
  probabilities(rows: readonly number[], hidden?: ReadonlySet<number>): Float64Array[];
  /** Gives plain JSON data, never code. */
  save(): unknown;
  /** Predicts as the saved model would once it is loaded, where the learner has a quicker way to that. */
  predictor?(): Predictor;
  /** The strongest features of each class, where the learner can name them. */
  strongest?(count: number): FeatureWeight[][];
}

export interface Trainer<Weights = unknown> {
  /** The rows' features. A learner that learns its own features has none. */
  vectors?: SparseVector[];
  fit(loss: Loss, options: FitOptions<Weights>, job: Job): Promise<FittedLearner<Weights>>;
}

/** A kind of end model. */
export interface Learner<Weights = unknown> {
  /** `inputs` include rows without labels. */
  prepare(inputs: readonly Input[], context: LearnerContext, job: Job): Promise<Trainer<Weights>>;
  /** Throws where the data is not what `save` gave. */
  load(learned: unknown, context: LearnerContext): Predictor;
}
