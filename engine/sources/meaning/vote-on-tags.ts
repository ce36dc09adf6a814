import type { Lists } from "../../analysis/lists/lists.ts";
import { SoftTags } from "../../analysis/lists/soft-tags.ts";
import type { Job } from "../../core/job.ts";
import type { RowStore } from "../../data/store/row-store.ts";
import { inSteps } from "../../end-model/meaning/prototypes.ts";
import { correctTags, type TaggedText } from "../../end-model/meaning/tag-head.ts";
import { type TagPrototypes, tagLogits } from "../../end-model/meaning/tag-prototypes.ts";
import type { SoftSource } from "../result.ts";
import { nearestText } from "./nearest.ts";
import { type EncodedItems, type Reading, withText } from "./reading.ts";

const FOLDS = 5;
/** It learns again after each new label, so it must stay quick. `cells` limits labels × tags. */
const MOST_LABELS = { rows: 5000, cells: 100_000 };

/** Sets the soft votes on some of the rows. */
type Tagger = (from: EncodedItems, items: ArrayLike<number>, into: SoftTags, job: Job) => Promise<SoftTags>;

/**
 * Learns from the examples and the gold, and gives every row its log-odds. A gold row gets those of a model that has
 * not seen its text, or the source would look perfect.
 */
export async function voteOnTags(
  reading: Reading<TagPrototypes>,
  items: RowStore,
  { gold, lists }: { gold: Int32Array; lists: Lists },
  job: Job,
): Promise<{ softVotes: SoftTags; softSource: SoftSource }> {
  const { prototypes, classTexts, keys, encoded } = reading;
  const tagCount = prototypes.weights.length;
  const goldItems = [...withText(reading).filter((item) => gold[item] >= 0)].sort(
    (a, b) => keys[a] - keys[b] || lists.keyOf(gold[a]) - lists.keyOf(gold[b]),
  );
  const goldTexts = goldItems
    .slice(0, Math.min(MOST_LABELS.rows, MOST_LABELS.cells / tagCount))
    .map((item) => ({ ...encoded(item), tags: lists.at(gold[item]), item }));
  const foldOf = (item: number): number | undefined => (gold[item] >= 0 ? keys[item] % FOLDS : undefined);
  const goldOutside = (fold?: number): typeof goldTexts => goldTexts.filter(({ item }) => foldOf(item) !== fold);

  const tag = await fitTagger(reading, goldTexts, job);
  const otherItems = withText(reading).filter((item) => gold[item] < 0);
  const softVotes = await tag(reading, otherItems, new SoftTags(keys.length, tagCount, lists), job);
  for (const fold of new Set(goldItems.map(foldOf))) {
    const heldOut = goldItems.filter((item) => foldOf(item) === fold);
    await (await fitTagger(reading, goldOutside(fold), job))(reading, heldOut, softVotes, job);
  }

  const softSource: SoftSource = {
    nearest(item) {
      const voted = softVotes.tagsOn(item);
      const texts = [
        ...classTexts.filter(({ label }) => voted.includes(label)),
        ...goldOutside(foldOf(item)).filter(({ tags }) => tags.some((each) => voted.includes(each))),
      ];
      return nearestText(encoded(item), texts, prototypes.centre, items);
    },
    async voteOn(others, voting) {
      const from = await reading.encode(others, voting);
      return tag(from, withText(from), new SoftTags(others.length, tagCount, lists), voting);
    },
  };
  return { softVotes, softSource };
}

/** It says nothing of a tag that has no name, description, example or gold. */
async function fitTagger(
  { prototypes, classTexts }: Reading<TagPrototypes>,
  gold: TaggedText[],
  job: Job,
): Promise<Tagger> {
  const known = [...new Set([...classTexts.map(({ label }) => label), ...gold.flatMap(({ tags }) => tags)])];
  const examples = classTexts.filter(({ kind }) => kind === "example").map((text) => ({ ...text, tags: [text.label] }));
  const model = await correctTags(prototypes, { examples, gold }, job);
  return async ({ encoded }, items, into, voting) => {
    await inSteps(items, model.weights.length * model.centre.length, voting, (item) => {
      const logits = tagLogits(model, encoded(item));
      for (const tag of known) into.set(item, tag, logits[tag]);
    });
    return into;
  };
}
