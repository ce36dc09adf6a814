// A classifier from class names alone. With z the direction of a row's vector from the corpus's centre,
//
//   logit(c) = scale · (z · prototype(c) + bonus, if the row has the class's name as a word)
//
// A prototype starts at the class's name, and takes one step toward the rows that the name wins, as in Rocchio's
// relevance feedback. More steps would follow the corpus's topics, and lose classes such as feelings, which cut across
// them. docs/meaning.md has the reasoning.

import { softmax } from "../../analysis/math/probability.ts";
import { addTo, centred, dot, meanOf, normalise } from "../../analysis/meaning/dense.ts";
import { checkpoint, type Job } from "../../core/job.ts";

/** A text as this model sees it. */
export interface Encoded {
  vector: Float32Array;
  /** The classes whose names it has as words, and the share of the bonus that each gets. */
  named: { classIndex: number; weight: number }[];
}

export interface Prototypes {
  centre: Float32Array;
  /** Each class's weights on a centred vector. They are all 0 for a class of which nothing is known. */
  weights: Float32Array[];
}

/** These turn cosines into logits: for probabilities, and for the nearly hard choice of the rows that a name wins. */
const SCALE = { probabilities: 14, winning: 60 };
/** The encoder knows little of rare names, such as a product's, so the name as a word counts beside the cosine. */
const NAME_BONUS = { winning: 0.35, probabilities: 0.17 };
/** The share of a prototype that stays with the name. */
const NAME_SHARE = 0.15;
/** The centre is shrunk as if the corpus had this many more rows at 0, since a few rows' mean is their class. */
const CENTRE_PRIOR_ROWS = 10;
const CENTRING_ROUNDS = 2;
const NEGLIGIBLE = 1e-3;
const PRODUCTS_PER_CHECKPOINT = 4e6;
const ACTIVITY = "Comparing the rows with the classes";

/** `anchors` has the vector of each class's name and description, where it has either. `rows` are a fair sample. */
export async function fitPrototypes(
  anchors: (Float32Array | undefined)[],
  rows: Encoded[],
  width: number,
  job: Job,
): Promise<Prototypes> {
  const shrinkage = rows.length / (rows.length + CENTRE_PRIOR_ROWS);
  const rowMean = meanOf(
    rows.map(({ vector }) => vector),
    width,
  );
  let centre = addTo(new Float32Array(width), rowMean, shrinkage);
  // Names are unlike rows in the same way, being short and abstract, so they have a centre of their own.
  const given = anchors.filter((anchor) => anchor !== undefined);
  const nameCentre = given.length > 1 ? meanOf(given, width) : centre;
  const names = anchors.map((anchor) => (anchor ? centred(anchor, nameCentre) : new Float32Array(width)));

  const cosines: Float32Array[] = [];
  await inSteps(rows, names.length * width, job, ({ vector }) => {
    cosines.push(new Float32Array(names.map((name) => dot(name, vector))));
  });
  /** The sum, for each class, of what `vectorOf` gives for the rows that its name wins. */
  const sumWon = async (vectorOf: (row: Encoded) => Float32Array): Promise<{ sum: Float32Array; rows: number }[]> => {
    const totals = names.map(() => ({ sum: new Float32Array(width), rows: 0 }));
    const atCentre = names.map((name) => dot(name, centre));
    const centreSquared = dot(centre, centre);
    await inSteps(rows, 8 * width + 20 * names.length, job, (row, at) => {
      const distance = Math.sqrt(Math.max(NEGLIGIBLE, 1 - 2 * dot(row.vector, centre) + centreSquared));
      const logits = new Float64Array(names.length).map(
        (_, index) => (SCALE.winning * (cosines[at][index] - atCentre[index])) / distance,
      );
      for (const { classIndex, weight } of row.named) logits[classIndex] += SCALE.winning * NAME_BONUS.winning * weight;
      const shares = softmax(logits);
      // A row that is a close call counts for less.
      const [vector, sureness] = [vectorOf(row), shares.reduce((most, share) => Math.max(most, share)) ** 2];
      for (let index = 0; index < shares.length; index++) {
        if (shares[index] < NEGLIGIBLE || !anchors[index]) continue;
        addTo(totals[index].sum, vector, sureness * shares[index]);
        totals[index].rows += sureness * shares[index];
      }
    });
    return totals;
  };

  // Where one class has most rows, their mean lies inside that class. The mean of the classes' means does not.
  for (let round = 0; round < CENTRING_ROUNDS && given.length > 1; round++) {
    const won = (await sumWon(({ vector }) => vector)).filter((_, index) => anchors[index]);
    const means = won.map(({ sum, rows: count }) =>
      addTo(sum, rowMean).map((value) => (shrinkage * value) / (count + 1)),
    );
    centre = meanOf(means, width);
  }
  const won = await sumWon(({ vector }) => centred(vector, centre));
  const weights = names.map((name, index) => {
    const moved = normalise(addTo(won[index].sum, name));
    return moved.map((value, at) => SCALE.probabilities * ((1 - NAME_SHARE) * value + NAME_SHARE * name[at]));
  });
  return { centre, weights };
}

export function logitsOf({ centre, weights }: Prototypes, { vector, named }: Encoded): Float64Array {
  const direction = centred(vector, centre);
  const logits = new Float64Array(weights.length);
  for (let index = 0; index < weights.length; index++) logits[index] = dot(weights[index], direction);
  for (const { classIndex, weight } of named)
    logits[classIndex] += SCALE.probabilities * NAME_BONUS.probabilities * weight;
  return logits;
}

/** Visits each item, which takes about `products` multiplications, and lets the process answer an edit in between. */
export async function inSteps<Item>(
  items: ArrayLike<Item>,
  products: number,
  job: Job,
  visit: (item: Item, index: number) => void,
): Promise<void> {
  const step = Math.ceil(PRODUCTS_PER_CHECKPOINT / products);
  for (let index = 0; index < items.length; index++) {
    if (index % step === 0) await checkpoint(job, ACTIVITY, index / items.length);
    visit(items[index], index);
  }
}
