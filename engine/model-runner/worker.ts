// The entry of the thread in which end models are trained and run.
import type { MessagePort } from "node:worker_threads";
import type { TrainedModel } from "../end-model/fit.ts";
import { fitOnGold, type GoldExample, type GoldModel } from "../end-model/gold-model.ts";
import { endModelKinds } from "../end-model/kinds.ts";
import type { Encoder, Input, LearnerContext } from "../end-model/learner.ts";
import { type Classifier, loadClassifier, type Prediction, type SavedModel } from "../end-model/saved.ts";
import type { TrainingSet } from "../end-model/training-set.ts";
import { threadJob as job, serve } from "../execution/thread-entry.ts";
import { borrowEncoder, type EncoderHead } from "./lent-encoder.ts";

let encoder: Encoder | undefined;
let trained: TrainedModel | undefined;
let classifier: Classifier | undefined;

const operations = {
  async borrowEncoder(head: EncoderHead, port: MessagePort): Promise<void> {
    encoder = borrowEncoder(head, port);
  },
  async fitEndModel(trainingSet: TrainingSet): Promise<Omit<TrainedModel, "fromShare">> {
    trained = await endModelKinds[trainingSet.shape ?? "one"].fit(trainingSet, job, encoder);
    const { fromShare: _, ...rest } = trained;
    return rest;
  },
  /** Loads the model that was just fitted or, below 1, one that is fitted to that share of its labelled rows. */
  async loadFitted(share: number): Promise<void> {
    classifier = await (trained as TrainedModel).fromShare(share, job);
  },
  fitOnGold: (examples: GoldExample[], context: LearnerContext): Promise<GoldModel> =>
    fitOnGold(examples, context, job),
  async load(saved: SavedModel, context: LearnerContext): Promise<void> {
    classifier = loadClassifier(saved, { ...context, encoder });
  },
  classify: (inputs: Input[]): Promise<Prediction[]> => (classifier as Classifier)(inputs, job),
};

export type Operations = typeof operations;
export default serve(operations);
