import seedrandom from "seedrandom";
import { expect, test } from "vitest";
import { bestSegmentation, segmentationMarginals } from "../../../engine/analysis/lists/segmentation.ts";
import { compareSpans } from "../../../engine/analysis/lists/spans.ts";
import { sum } from "../../../engine/analysis/math/arithmetic.ts";
import { FIRST, INSIDE, LAST, Lattice, ROLES } from "../../../engine/end-model/tagger/lattice.ts";

const random = seedrandom("segmentation");
const below = (count) => Math.floor(count * random());

/** Every set of these sorted spans that don't overlap, with the empty one first. */
function setsOf(spans) {
  const sets = [[]];
  for (const span of spans)
    sets.push(...sets.filter((set) => (set.at(-1)?.end ?? 0) <= span.start).map((set) => [...set, span]));
  return sets;
}

const scoreOf = (set) => sum(set.map(({ score }) => score));
const massOf = (sets) => sum(sets.map((set) => Math.exp(scoreOf(set))));
const shareWith = (sets, holds) => massOf(sets.filter((set) => set.some(holds))) / massOf(sets);

test("the best set and the marginals are those that listing every set gives", () => {
  for (let trial = 0; trial < 50; trial++) {
    const spans = Array.from({ length: 1 + below(7) }, () => below(8))
      .map((start) => ({ start, end: start + 1 + below(4), code: 0, score: 6 * random() - 3 }))
      .sort(compareSpans);
    const [sets, scores] = [setsOf(spans), spans.map(({ score }) => score)];
    expect(scoreOf(bestSegmentation(spans, scores))).toBeCloseTo(Math.max(...sets.map(scoreOf)), 9);
    const { marginals, logTotal } = segmentationMarginals(spans, scores);
    expect(logTotal).toBeCloseTo(Math.log(massOf(sets.slice(1))), 9);
    for (const [at, span] of spans.entries())
      expect(marginals[at]).toBeCloseTo(
        shareWith(sets.slice(1), (own) => own === span),
        9,
      );
  }
});

test("so are the tagger's probabilities of spans and of tokens' roles", () => {
  const [length, classCount] = [4, 2];
  const scores = Float64Array.from({ length: length * classCount * ROLES }, () => 4 * random() - 2);
  const placeOf = (token, code, role) => (token * classCount + code) * ROLES + role;
  const spans = [];
  for (let start = 0; start < length; start++)
    for (let end = start + 1; end <= length; end++)
      for (let code = 0; code < classCount; code++) {
        const inside = Array.from({ length: end - start }, (_, at) => placeOf(start + at, code, INSIDE));
        const places = [placeOf(start, code, FIRST), ...inside, placeOf(end - 1, code, LAST)];
        spans.push({ start, end, code, places, score: sum(places.map((place) => scores[place])) });
      }
  const [sets, lattice] = [setsOf(spans), new Lattice(scores, classCount)];
  expect(lattice.spans(0)).toHaveLength(spans.length);
  for (const span of lattice.spans(0))
    expect(span.probability).toBeCloseTo(
      shareWith(sets, (own) => compareSpans(own, span) === 0),
      9,
    );
  for (const [place, marginal] of lattice.marginals().entries())
    expect(marginal).toBeCloseTo(
      shareWith(sets, ({ places }) => places.includes(place)),
      9,
    );
});
