import seedrandom from "seedrandom";
import { expect, test } from "vitest";
import { scorerByVectors, scorerOf } from "../../../engine/end-model/features/block.ts";
import { blockOf } from "../../../engine/end-model/features/index.ts";
import { VectorBuilder } from "../../../engine/end-model/features/sparse-vector.ts";
import { countNgrams, countTerms } from "../../../engine/end-model/features/terms.ts";
import { learnText, textBlock } from "../../../engine/end-model/features/text/index.ts";
import { times } from "../../support/models/votes.ts";

const COUNTERS = { words: countTerms, runs: countNgrams };
const PARTS = [
  ..."aabbcé  \n\t.!7９ΣİＡ味道😀\u0301\u00a0\u0000\ud800\uffee",
  "the ",
  "The ",
  "ab ab",
  "x".repeat(120),
];

function texts(seed, count) {
  const random = seedrandom(seed);
  return times(count, () => ({
    text: times(Math.floor(random() * 25), () => PARTS[Math.floor(random() * PARTS.length)]).join(""),
  }));
}

const learn = (kind, inputs, size = 2000) => learnText(inputs, { kind, column: "text", length: 0.5 }, size, {});

function valuesByTerm(block, { terms }, input) {
  const builder = new VectorBuilder();
  block.addTo(builder, input, 0);
  const { indices, values } = builder.finish();
  return Object.fromEntries(Array.from(indices, (index, at) => [terms[index], values[at]]));
}

/** TF-IDF straight from its definition. */
function expectedValues({ kind, reach, terms, idf, length }, { text }) {
  const raw = [...COUNTERS[kind](text.slice(0, reach))]
    .filter(([term]) => terms.includes(term))
    .map(([term, count]) => [term, (1 + Math.log(count)) * idf[terms.indexOf(term)]]);
  const norm = Math.hypot(...raw.map(([, value]) => value));
  return Object.fromEntries(raw.map(([term, value]) => [term, expect.closeTo((length * value) / norm, 6)]));
}

test("a vocabulary has the commonest terms first, and no pair that only one row has", async () => {
  const { features } = await learn("words", [{ text: "to be, to go" }, { text: "To go" }]);
  expect(features.terms).toEqual(["go", "to", "to go", "be"]);
  expect(features.idf).toEqual([1, 1, 1, expect.closeTo(1 + Math.log(3 / 2), 5)]);
});

test.each(["words", "runs"])("features of %s follow their definition, fresh from training or loaded", async (kind) => {
  const { features, block } = await learn(kind, texts("seen", 300), 400);
  expect(features.terms).toHaveLength(400);
  const loaded = textBlock(JSON.parse(JSON.stringify(features)));
  for (const input of texts("new", 300))
    for (const each of [block, loaded])
      expect(valuesByTerm(each, features, input)).toEqual(expectedValues(features, input));
});

test("a text that is scored word by word gets the logits of its vector", async () => {
  const features = [];
  for (const kind of ["words", "runs"]) features.push((await learn(kind, texts("seen", 300))).features);
  const block = blockOf(features);
  const random = seedrandom("weights");
  const weights = Float64Array.from({ length: 3 * block.size }, () => random() - 0.5);
  const [quick, plain] = [scorerOf, scorerByVectors].map((toScorer) => toScorer(blockOf(features), weights, 3));
  for (const input of [...texts("new", 600), { text: "ab the ".repeat(200) }]) {
    const [logits, expected] = times(2, () => new Float64Array(3));
    expect(quick(input, logits)).toBe(plain(input, expected));
    expect([...logits]).toEqual(Array.from(expected, (logit) => expect.closeTo(logit, 6)));
  }
});

test("a text reads the same once more words have come than can be remembered", async () => {
  const { features, block } = await learn("words", [{ text: "one two" }, { text: "one two three" }]);
  const before = valuesByTerm(block, features, { text: "three one two" });
  for (let row = 0; row < 1300; row++) valuesByTerm(block, features, { text: `${row}`.padEnd(20_000, ".") });
  expect(valuesByTerm(block, features, { text: "three one two" })).toEqual(before);
});
