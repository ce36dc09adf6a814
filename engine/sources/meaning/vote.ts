import { argmax } from "../../analysis/math/arithmetic.ts";
import { mostProbable, oneHot, softmax } from "../../analysis/math/probability.ts";
import { SoftVotes } from "../../analysis/soft-votes.ts";
import { NONE } from "../../analysis/votes.ts";
import type { Job } from "../../core/job.ts";
import type { RowStore } from "../../data/store/row-store.ts";
import { correct, correctedLogits, type LabelledText } from "../../end-model/meaning/gold-head.ts";
import { inSteps } from "../../end-model/meaning/prototypes.ts";
import type { SoftSource } from "../result.ts";
import { nearestText } from "./nearest.ts";
import { type EncodedItems, type Reading, withText } from "./reading.ts";

const FOLDS = 5;
/** It learns again after each new label, so it must stay quick. This also limits the weak labels. */
const MOST_LABELS = 5000;
/** The weight of a label that comes from votes, where gold has 1. */
const WEAK_WEIGHT = 0.03;

/** Sets the soft votes on some of the rows. */
type Classifier = (from: EncodedItems, items: ArrayLike<number>, into: SoftVotes, job: Job) => Promise<SoftVotes>;

/**
 * Learns from the examples and the gold, and gives every row its probabilities. A gold row gets those of a model
 * that has not seen its text, or the source would look perfect.
 */
export async function vote(
  reading: Reading,
  items: RowStore,
  gold: Int32Array,
  job: Job,
): Promise<{ softVotes: SoftVotes; softSource: SoftSource }> {
  const { prototypes, classTexts, keys, encoded } = reading;
  const classCount = prototypes.weights.length;
  const inOrder = (some: Uint32Array): number[] => [...some].sort((a, b) => keys[a] - keys[b] || gold[a] - gold[b]);
  const goldItems = inOrder(withText(reading).filter((item) => gold[item] >= 0));
  const otherItems = withText(reading).filter((item) => gold[item] < 0);
  const goldTexts = goldItems.slice(0, MOST_LABELS).map((item) => ({ ...encoded(item), label: gold[item], item }));
  const foldOf = (item: number): number | undefined => (gold[item] >= 0 ? keys[item] % FOLDS : undefined);
  const goldOutside = (fold?: number): typeof goldTexts => goldTexts.filter(({ item }) => foldOf(item) !== fold);
  const labelledOutside = (fold?: number): LabelledText[] =>
    [...classTexts.filter(({ kind }) => kind === "example"), ...goldOutside(fold)].map((text) => ({
      ...text,
      probabilities: oneHot(text.label, classCount),
      weight: 1,
    }));

  const classify = await fitClassifier(reading, labelledOutside(), job);
  const softVotes = await classify(reading, otherItems, new SoftVotes(keys.length, classCount), job);
  for (const fold of new Set(goldItems.map(foldOf))) {
    const heldOut = goldItems.filter((item) => foldOf(item) === fold);
    await (await fitClassifier(reading, labelledOutside(fold), job))(reading, heldOut, softVotes, job);
  }

  const softSource: SoftSource = {
    nearest(item) {
      const texts = [...classTexts, ...goldOutside(foldOf(item))].filter(
        ({ label }) => label === softVotes.voteOn(item),
      );
      return nearestText(encoded(item), texts, prototypes.centre, items);
    },
    async voteOn(others, voting) {
      const from = await reading.encode(others, voting);
      return classify(from, withText(from), new SoftVotes(others.length, classCount), voting);
    },
    async learnFrom({ has, probabilitiesOf }, learning) {
      // LFs cover the clearest rows of a few classes. Learning those where they agree would only favour those classes.
      const overruled = inOrder(otherItems.filter(has))
        .slice(0, MOST_LABELS)
        .filter((item) => argmax(probabilitiesOf(item)) !== softVotes.voteOn(item))
        .map((item) => ({ ...encoded(item), probabilities: probabilitiesOf(item), weight: WEAK_WEIGHT }));
      const classifyAnew = await fitClassifier(reading, [...overruled, ...labelledOutside()], learning);
      const rest = otherItems.filter((item) => !has(item));
      return classifyAnew(reading, rest, new SoftVotes(keys.length, classCount), learning);
    },
  };
  return { softVotes, softSource };
}

/** It abstains on a tie, and where the likeliest class is one of which it knows nothing. With one class it can't vote. */
async function fitClassifier(
  { prototypes, classTexts }: Reading,
  labelled: LabelledText[],
  job: Job,
): Promise<Classifier> {
  const known = new Set([
    ...classTexts.map(({ label }) => label),
    ...labelled.map(({ probabilities }) => argmax(probabilities)),
  ]);
  const model = await correct(prototypes, labelled, job);
  return async ({ encoded }, items, into, voting) => {
    if (known.size < 2) return into;
    await inSteps(items, model.weights.length * model.centre.length, voting, (item) => {
      const probabilities = softmax(correctedLogits(model, encoded(item)));
      if (known.has(mostProbable(probabilities) ?? NONE)) into.set(item, probabilities);
    });
    return into;
  };
}
