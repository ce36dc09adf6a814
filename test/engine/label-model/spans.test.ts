import { describe, expect, test } from "vitest";
import { mean, sigmoid, sum } from "../../../engine/analysis/math/arithmetic.ts";
import { f1Of, fitTo, isRight, randomLfs, simulate, taskOfSpans } from "../../support/models/span-votes.ts";

/** Each LF's spans are like "0-9 A, 12-15 no entity". */
const rowOf = (...lfs) => ({
  votes: lfs.map((spans) =>
    [...spans.matchAll(/(\d+)-(\d+) ([^,]+)/g)].map(([, start, end, answer]) => [+start, +end, answer]),
  ),
});
/** The result for one more row beside these. */
const resultFor = (rows, row, options) => fitTo([...rows, row], options).results.at(-1);
const [GOOD, SPARSE] = [{ recall: 0.9 }, { recall: 0.15 }];

describe.each(["auto", "majority"])("%s", (name) => {
  test.each([
    [
      ["0-9 A", "", "12-15 B"],
      ["0,9,A", "12,15,B"],
    ],
    [["0-9 A", "0-9 B", "0-9 B"], ["0,9,B"]],
    [["0-9 A", "4-9 A", ""], ["0,9,A"]],
    [["0-9 A", "4-9 A", "4-9 A", "4-9 A"], ["4,9,A"]],
    [
      ["0-4 A, 4-9 A", "", ""],
      ["0,4,A", "4,9,A"],
    ],
    [["0-9 AB", "0-9 B", "0-9 C"], ["0,9,B"]],
    [["0-9 AB", "0-9 not A", ""], ["0,9,B"]],
    [["0-9 A, 12-15 B", "3-4 no entity", "12-15 not A"], ["12,15,B"]],
    [["0-9 no entity", "", ""], []],
    [["", "", ""], []],
  ])("%j gives %j", (votes, label) => {
    expect(resultFor([], rowOf(...votes), { name }).label).toEqual(label);
  });

  const rows = [
    ...simulate([{ recall: 0.8, part: 0.2 }, { recall: 0.7, beyond: 0.3, otherClass: 0.3 }, SPARSE], 150),
    rowOf("0-9 AB, 20-30 C", "0-4 A, 5-12 B, 11-22 B", "3-4 not A, 25-26 no entity"),
  ];

  test("an explanation adds up, and spans that overlap share one probability", () => {
    const { model, results } = fitTo(rows, { name, goldRows: 30 });
    for (const { pattern, chances } of results) {
      const { prior, contributions, other } = model.explain(pattern);
      expect(contributions).toHaveLength(pattern.lfs.length);
      const [probabilities, candidates] = [Object.values(chances), model.candidates(pattern)];
      for (const [at, { start }] of candidates.entries()) {
        expect(sigmoid(sum([prior, other, ...contributions].map((part) => part[at])))).toBeCloseTo(
          probabilities[at],
          9,
        );
        const here = probabilities.filter(
          (_, place) => candidates[place].start <= start && start < candidates[place].end,
        );
        if (name === "auto") expect(sum(here)).toBeLessThanOrEqual(1);
      }
    }
  });

  test("neither the order of the rows nor the numbers of the lists change anything", () => {
    const task = taskOfSpans();
    fitTo(simulate([GOOD], 50, 1), { task });
    const shuffled = (all) => [...all.slice(0, 30).toReversed(), ...all.slice(30).toReversed()];
    const [first, second] = [fitTo(rows, { name, goldRows: 30 }), fitTo(shuffled(rows), { name, goldRows: 30, task })];
    expect(shuffled(second.results).map(({ chances }) => chances)).toEqual(first.results.map(({ chances }) => chances));
    expect([second.model.accuracies, second.model.byClass]).toEqual([first.model.accuracies, first.model.byClass]);
  });

  test("with gold on every row, accuracies are counted", () => {
    const row = { ...rowOf("0-9 A, 12-15 B", "0-9 AB", "12-15 no entity, 0-2 not A", ""), label: [[0, 9, "A"]] };
    const { accuracies, byClass } = fitTo([row], { name, goldRows: 1 }).model;
    expect(accuracies.map((each) => each?.value)).toEqual([0.5, 1, 0.5, undefined]);
    expect(byClass.map((own) => own.accuracies[0]?.value)).toEqual([1, 0, undefined]);
  });
});

test("silence from a tagger weighs more than from a dictionary, and nothing from an LF that wasn't asked", () => {
  const rows = simulate([{ recall: 0.5 }, GOOD, SPARSE], 500);
  const chance = (votes, options) => resultFor(rows, rowOf(...votes), options).chances["0,9,A"];
  const { model, results } = fitTo([...rows, rowOf("0-9 A", "50-59 B", "50-59 B")]);
  const [, tagger, dictionary] = model.explain(results.at(-1).pattern).contributions.map(([part]) => part);
  expect(dictionary).toBeLessThan(0);
  expect(tagger).toBeLessThan(5 * dictionary);
  expect(chance(["0-9 A", "", ""], { partlyAsked: [1] })).toBeGreaterThan(chance(["0-9 A", "", ""]) + 0.03);
});

test.each([
  ["type", { otherClass: 0.7 }, "0-9 B"],
  ["boundaries", { beyond: 0.6 }, "0-14 A"],
])("the LF that is more often wrong on the %s loses", (_, fault, vote) => {
  const rows = simulate([{ ...GOOD, ...fault }, GOOD, GOOD, GOOD], 300);
  expect(resultFor(rows, rowOf(vote, "0-9 A", "", "")).label).toEqual(["0,9,A"]);
});

test("copies count once, and so do LFs that are declared similar", () => {
  const rows = simulate([{ recall: 0.7, otherClass: 0.5, junk: 0.4 }, GOOD, { recall: 0.5, part: 0.2 }], 200);
  const copied = rows.map(({ votes, label }) => ({ votes: [...votes, votes[0], votes[0]], label }));
  const [once, thrice] = [rows, copied].map((own) => fitTo(own, { goldRows: 20 }));
  expect(thrice.model.summary).toContain("3 LFs repeat others");
  for (const [row, { chances }] of once.results.entries())
    for (const [span, chance] of Object.entries(chances))
      expect(thrice.results[row].chances[span]).toBeCloseTo(chance, 3);

  const { chances } = resultFor([], rowOf("0-9 A", "0-9 A", "0-9 B"), {
    dependencies: [{ kind: "similar", from: 0, to: 1 }],
  });
  expect(chances["0,9,A"]).toBeCloseTo(chances["0,9,B"], 9);
});

test("gold shows what votes can't: that an LF which meets no other is wrong", () => {
  const rows = simulate([GOOD, GOOD], 100).map(({ votes, label }) => ({ votes: [...votes, [[190, 195, "C"]]], label }));
  const lone = rowOf("", "", "0-9 C");
  expect(resultFor(rows, lone).label).toEqual(["0,9,C"]);
  expect(resultFor(rows, lone, { goldRows: 20 }).label).toEqual([]);
});

test("a denial that hits entities as often as other spans loses its say", () => {
  const rows = simulate([GOOD, GOOD], 400).map(({ votes }, row) => ({
    votes: [...votes, row % 3 ? [] : [[0, 200, "no entity"]]],
  }));
  expect(resultFor(rows, rowOf("0-9 A", "0-9 A", "0-9 no entity")).chances["0,9,A"]).toBeGreaterThan(0.7);
});

test("a rare LF keeps its rows when the model is fitted to a sample", () => {
  const lfs = [GOOD, { ...GOOD, part: 0.3 }, ...Array(38).fill({ recall: 0 })];
  const rows = simulate(lfs, 3000).map(({ votes }, row) => ({ votes: votes.with(2, row < 5 ? votes[0] : []) }));
  const [good, sloppy, rare] = fitTo(rows).model.accuracies;
  expect(good.value).toBeGreaterThan(sloppy.value + 0.15);
  expect(rare.value).toBeGreaterThan(0.7);
});

test("on random projects it beats the majority, gains from gold, and is honest about itself", () => {
  const trials = Array.from({ length: 12 }, (_, seed) => {
    const rows = simulate(randomLfs(seed), 600, seed);
    const fits = [{ name: "majority" }, {}, { goldRows: 100 }].map((options) => fitTo(rows, options));
    const { model, results } = fits[1];
    const inside = model.accuracies.flatMap((estimate, lf) => {
      const truth = mean(rows.flatMap((row) => row.votes[lf].map((span) => Number(isRight(row, span)))));
      return estimate ? Number(estimate.low <= truth && truth <= estimate.high) : [];
    });
    const spans = results.flatMap(({ chances }, row) =>
      Object.entries(chances).map(([span, chance]) => ({ chance, error: chance - Number(isRight(rows[row], span)) })),
    );
    return { scores: fits.map((fit) => f1Of(rows, fit, 100)), inside, spans };
  });
  const [majority, auto, withGold] = [0, 1, 2].map((at) => mean(trials.map(({ scores }) => scores[at])));
  expect(auto).toBeGreaterThan(majority + 0.02);
  expect(withGold).toBeGreaterThan(auto + 0.02);
  expect(mean(trials.flatMap(({ inside }) => inside))).toBeGreaterThan(0.85);
  for (const third of [0, 1, 2]) {
    const own = trials.flatMap(({ spans }) => spans.filter(({ chance }) => Math.floor(3 * chance) === third));
    expect(Math.abs(mean(own.map(({ error }) => error)))).toBeLessThan(0.15);
  }
});
