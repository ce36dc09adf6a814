// The classes to offer for a row that is being labelled by hand.
import { sum, toShares } from "../../analysis/math/arithmetic.ts";
import { labelsFromVotes } from "../labels.ts";
import type { Snapshot } from "../snapshot.ts";
import { comparable, nearestOf, termsOf } from "./neighbours.ts";
import { rowOrdersOf } from "./row-orders.ts";

export interface LikelyClass {
  label: string;
  probability: number;
}

const MOST_WEAK_LABELS = 2000;
const NEIGHBOURS = 20;
/** A neighbour weighs its cosine to this power, times `GOLD_WEIGHT` if it has gold or is a class's name. */
const POWER = 4;
const GOLD_WEIGHT = 4;
/** The weight of the class balance, which decides where no labelled row is alike. */
const PRIOR_WEIGHT = 0.02;

/**
 * Each row's classes, the likeliest first. A class with a vote has the label model's probability. The label model
 * knows nothing of the others unless it has soft votes, so they share the rest by the labels of the rows with the most
 * similar words or cells. In a span project, a class has the probability of its likeliest span.
 */
export function likeliestClassesOf(snapshot: Snapshot, rows: number[], most?: number): LikelyClass[][] {
  const { task, table, softModel } = snapshot;
  const labelOf = labelsFromVotes(snapshot);
  const ranked = (probabilityOf: (index: number) => number): LikelyClass[] =>
    task.classes
      .map((label, index) => ({ label, probability: probabilityOf(index) }))
      .sort((a, b) => b.probability - a.probability)
      .slice(0, most);
  const guesses = softModel || task.answers.shape === "spans" ? [] : guessesByNeighbours(snapshot, rows);
  return rows.map((row, at) => {
    const { probabilities, candidates = [] } = labelOf(row);
    if (task.answers.shape === "spans")
      return ranked((index) =>
        candidates.reduce((best, { code }, place) => (code === index ? Math.max(best, probabilities[place]) : best), 0),
      );
    const codes = table.patterns[table.ofRow[row]].classes.flatMap(task.logic.answersIn);
    // A coarse vote speaks of every class, and a vote against a tag of that tag.
    if (!task.lists && codes.some((code) => code >= task.classes.length))
      return ranked((index) => probabilities[index]);
    const voted = new Set(codes.map((code) => code % task.classes.length));
    const shareOfRest = (shares: ArrayLike<number>): number =>
      sum(Array.from(shares).filter((_, index) => !voted.has(index)));
    const guess = guesses[at] ?? probabilities;
    const scale = shareOfRest(probabilities) / shareOfRest(guess) || 0;
    return ranked((index) => (voted.has(index) ? probabilities[index] : Math.min(1, scale * guess[index])));
  });
}

function guessesByNeighbours(snapshot: Snapshot, rows: number[]): number[][] {
  const { dataset, task, usableGold, labelModel } = snapshot;
  const terms = termsOf(dataset);
  const gold: number[] = [];
  for (let row = 0; row < usableGold.length; row++) if (usableGold[row] >= 0) gold.push(row);
  const known = [
    ...comparable(dataset, gold).map((row) => ({ row, label: usableGold[row], weight: GOLD_WEIGHT })),
    ...weakLabelsOf(snapshot),
  ].flatMap((each) => task.classesOf(each.label).map((label) => ({ ...each, label })));
  const examples = [...known, ...task.classes.map((_, label) => ({ label, weight: GOLD_WEIGHT }))];
  const vectors = [...terms.ofRows(known.map(({ row }) => row)), ...terms.ofClassNames(task.classes)];
  return terms.ofRows(rows).map((vector) => {
    const totals = labelModel.prior.map((share) => PRIOR_WEIGHT * share);
    for (const { place, cosine } of nearestOf(terms.cosines(vector, vectors), NEIGHBOURS))
      totals[examples[place].label] += examples[place].weight * cosine ** POWER;
    return toShares(totals);
  });
}

/** There are none where all are of one class, since every row's nearest would then be of it, whatever the row says. */
function weakLabelsOf(snapshot: Snapshot): { row: number; label: number; weight: number }[] {
  const { dataset, table, usableGold } = snapshot;
  const labelOf = labelsFromVotes(snapshot);
  const weak = [];
  for (const row of rowOrdersOf(dataset).forPicking) {
    if (usableGold[row] >= 0 || table.patterns[table.ofRow[row]].lfs.length === 0) continue;
    const { label } = labelOf(row);
    if (label !== null && weak.push({ row, label, weight: 1 }) === MOST_WEAK_LABELS) break;
  }
  return new Set(weak.map(({ label }) => label)).size > 1 ? weak : [];
}
