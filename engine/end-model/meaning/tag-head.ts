// Corrects the tags' prototypes by labelled texts, in two steps. The first calibrates all tags together, which a few
// labels suffice for. The second is logistic regression for each tag, penalised for its distance from the prototype.
import { logit, sigmoid } from "../../analysis/math/arithmetic.ts";
import { centred } from "../../analysis/meaning/dense.ts";
import type { Job } from "../../core/job.ts";
import { applyCalibration, calibrate } from "../tags/calibration.ts";
import { fitHeads, type TaggedVector } from "../tags/heads.ts";
import { type Encoded, inSteps } from "./prototypes.ts";
import { type TagPrototypes, tagLogits, usualShare } from "./tag-prototypes.ts";

export interface TaggedText extends Encoded {
  tags: number[];
}

const L2 = 0.15;

/**
 * An example has its tag, and may have others, so those are taken to be unlikely but possible. The result depends
 * on the order of the texts, so give them in a canonical one.
 */
export async function correctTags(
  start: TagPrototypes,
  { examples, gold }: Record<"examples" | "gold", TaggedText[]>,
  job: Job,
): Promise<TagPrototypes> {
  if (examples.length + gold.length === 0) return start;
  const { centre } = start;
  const [width, tagCount] = [centre.length, start.weights.length];
  const indices = Uint32Array.from(Array(width).keys());
  const rows: (TaggedVector & { offsets: Float64Array; targets: Float64Array })[] = [];
  await inSteps([...gold, ...examples], tagCount * width, job, (text) => {
    const targets = new Float64Array(tagCount);
    for (const tag of text.tags) targets[tag] = 1;
    const vector = { indices, values: centred(text.vector, centre) };
    rows.push({ vector, offsets: tagLogits(start, text), targets, weight: 1 });
  });

  // Examples are written to have their tags, so they say nothing of how common those are.
  const scored = rows.slice(0, gold.length).map(({ offsets, targets }) => ({ logits: offsets, targets, weight: 1 }));
  const calibration = calibrate(scored, tagCount, logit(usualShare(tagCount)));
  for (const { offsets } of rows) applyCalibration(offsets, calibration);
  for (const { offsets, targets } of rows.slice(gold.length))
    for (const [tag, offset] of offsets.entries()) targets[tag] ||= Math.min(sigmoid(offset), usualShare(tagCount));

  const head = await fitHeads(rows, { features: width, classCount: tagCount }, L2, job);
  const { slope } = calibration;
  return {
    centre,
    weights: start.weights.map((own, tag) => own.map((weight, at) => slope * weight + head[at * tagCount + tag])),
    intercepts: applyCalibration(start.intercepts.slice(), calibration).map(
      (intercept, tag) => intercept + head[width * tagCount + tag],
    ),
    nameBonus: slope * start.nameBonus,
  };
}
