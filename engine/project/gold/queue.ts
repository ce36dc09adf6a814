import { argmax } from "../../analysis/math/arithmetic.ts";
import { countByClass, hasConflict } from "../../analysis/patterns.ts";
import { type Candidate, gainOf, mostInformative, record } from "../../analysis/queue.ts";
import { addToGroup, groupBy, increment } from "../../core/grouping.ts";
import { counted, percent, quoted } from "../../core/wording.ts";
import { idKeyOf } from "../../data/store/id-keys.ts";
import type { RowLabel, Task } from "../../tasks/task.ts";
import type { Dataset } from "../dataset/dataset.ts";
import { labelsFromVotes } from "../labels.ts";
import { isCovered, type Snapshot } from "../snapshot.ts";
import { comparable, neighboursOf } from "./neighbours.ts";
import { type QueryStrategy, Questions, queryStrategies, type RowAnswer, variationRatio } from "./questions.ts";
import { rowOrdersOf } from "./row-orders.ts";

/** Only random rows are a fair sample, which is what narrows the intervals of accuracies. */
export const queueOrders = [...queryStrategies, "random"] as const;
export type QueueOrder = (typeof queueOrders)[number];

interface QueuedRow {
  row: number;
  id: string;
  /** Its whole text or, for a pair or a row without one, what stands for it in lists. */
  text: string;
  reason: string;
  /** For the row's line in gold.jsonl, so that only random rows are taken for a fair sample. */
  picked: QueueOrder;
}

type Choice = Omit<QueuedRow, "id" | "text">;

/** One row of the sample, the other rows of one pattern, or the rows to draw at random. */
interface RowSupply extends Candidate {
  rows: number[];
  answers: RowAnswer[];
  /** Whether `answers` has what the row's content says, and not only its votes. */
  isByContent?: boolean;
}

const SUMMARY_LENGTH = 2000;
/** Beside the patterns of the sample's rows, this many others are weighed. */
const MOST_PATTERNS = 2000;
/** The first rows of the order for drawing are never picked, so that the rows drawn among picked ones are a fair sample. */
const RESERVE = { share: 0.1, rows: 300 };
/** A row that is this similar to a labelled one keeps only this share of its worth. */
const COPY = { cosine: 0.9, novelty: 1e-3 };

/** The corpus rows without gold that are most worth labelling by hand, the best first. */
export function nextRows(snapshot: Snapshot, count: number, only?: QueueOrder, skipped: string[] = []): QueuedRow[] {
  const { dataset } = snapshot;
  const passed = passedRows(snapshot, skipped);
  const chosen = only === "random" ? draw(dataset, passed, count) : choose(snapshot, passed, count, only);
  const items = dataset.rows.pick(chosen.map(({ row }) => row));
  const isText = dataset.schema.text !== undefined && !dataset.rowKind.pair;
  return items.map((item, at) => ({
    ...chosen[at],
    id: item.id,
    text: isText ? item.text : dataset.rowKind.summary(item, SUMMARY_LENGTH),
  }));
}

/** The rows that have gold or were skipped. */
function passedRows({ gold, dataset }: Snapshot, skipped: string[]): number[] {
  const keys = new Set(skipped.map(idKeyOf));
  const rows = [];
  for (let row = 0; row < gold.classes.length; row++)
    if (gold.classes[row] >= 0 || (keys.size > 0 && keys.has(dataset.idKeys[row]))) rows.push(row);
  return rows;
}

function draw(dataset: Dataset, passed: number[], count: number): Choice[] {
  const isPassed = new Set(passed);
  return Array.from(rowOrdersOf(dataset).forDrawing.subarray(0, count + passed.length))
    .filter((row) => !isPassed.has(row))
    .slice(0, count)
    .map((row) => ({ row, picked: "random", reason: "It was drawn at random." }));
}

function choose(snapshot: Snapshot, passed: number[], count: number, only?: QueryStrategy): Choice[] {
  const { dataset } = snapshot;
  const { forDrawing } = rowOrdersOf(dataset);
  const isClosed = new Uint8Array(dataset.rows.length);
  for (const row of passed) isClosed[row] = 1;
  const reservedRows = only ? 0 : Math.min(RESERVE.rows, Math.floor(RESERVE.share * forDrawing.length));
  const reserved = Array.from(forDrawing.subarray(0, reservedRows)).filter((row) => !isClosed[row]);
  for (const row of reserved) isClosed[row] = 1;

  const neighbours = neighboursOf(snapshot);
  const questions = new Questions(snapshot, neighbours, passed, only);
  const [sampled, others] = candidatesOf(snapshot, questions, neighbours.sample, { count, only, isClosed });
  const random: RowSupply = { rows: reserved, answers: questions.ofRandomRow, novelty: 1, supply: reserved.length };
  const markCopiesOf = (rows: number[]): void => {
    for (const { place, cosine } of neighbours.of(rows).flat())
      if (cosine >= COPY.cosine) sampled[place].novelty = COPY.novelty;
  };
  markCopiesOf(comparable(dataset, passed));

  const chosen: Choice[] = [];
  for (const candidate of mostInformative([...sampled, ...others, random])) {
    const row = candidate.rows[candidate.rows.length - candidate.supply];
    chosen.push(
      candidate === random
        ? { row, picked: "random", reason: "It was drawn at random, to narrow the intervals of accuracies." }
        : { row, ...explain(snapshot, row, candidate.answers, only) },
    );
    if (chosen.length === count) break;
    markCopiesOf([row]);
    if (!candidate.isByContent) record(questions.byContent([row])[0]);
  }
  return chosen;
}

/** A candidate for each row of the sample, and one for the other rows of each pattern, which are told apart by nothing. */
function candidatesOf(
  snapshot: Snapshot,
  questions: Questions,
  sample: number[],
  { count, only, isClosed }: { count: number; only?: QueryStrategy; isClosed: Uint8Array },
): [sampled: RowSupply[], others: RowSupply[]] {
  const { patterns, ofRow } = snapshot.table;
  const unsampled = new Map<number, number[]>();
  for (const row of rowOrdersOf(snapshot.dataset).forPicking.subarray(sample.length))
    if (!isClosed[row] && (unsampled.get(ofRow[row])?.length ?? 0) < count) addToGroup(unsampled, ofRow[row], row);
  const size = (index: number): number =>
    patterns[index].count * (only === "disagreement" ? variationRatio(patterns[index], snapshot.task) : 1);
  const largest = Array.from(unsampled, ([index, rows]) => ({ index, rows, size: size(index) }))
    .sort((a, b) => b.size - a.size)
    .slice(0, MOST_PATTERNS + count);

  const standIns = groupBy(sample, (row) => ofRow[row]);
  for (const { index, rows } of largest) if (!standIns.has(index)) standIns.set(index, rows.slice(0, 1));
  const byVotes = new Map(Array.from(standIns, ([index, rows]) => [index, questions.byVotes(rows)]));
  // The label model takes a picked row for any row with its votes. Picking an LF's rows by their content would break
  // that, and bias its learned accuracy.
  const free = sample.filter(
    (row) => !isClosed[row] && (only === "representativeness" || !isCovered(snapshot, patterns[ofRow[row]])),
  );
  const byContent = new Map(questions.byContent(free).map((answers, at) => [free[at], answers]));
  const supplyOf = (rows: number[]): RowSupply => ({
    rows,
    answers: [...(byContent.get(rows[0]) ?? []), ...(byVotes.get(ofRow[rows[0]]) as RowAnswer[])],
    isByContent: byContent.has(rows[0]),
    novelty: 1,
    supply: isClosed[rows[0]] ? 0 : rows.length,
  });
  return [sample.map((row) => supplyOf([row])), largest.map(({ rows }) => supplyOf(rows))];
}

/** Says what a row is mainly offered for. */
function explain(
  snapshot: Snapshot,
  row: number,
  answers: RowAnswer[],
  only?: QueryStrategy,
): Pick<QueuedRow, "picked" | "reason"> {
  const gains = new Map<string, number>();
  for (const answer of answers) increment(gains, answer.question.about, gainOf(answer));
  const main = [...gains.keys()][argmax([...gains.values()])];
  const ofMain = answers.filter(({ question }) => question.about === main);
  const question = ofMain[argmax(ofMain.map(gainOf))]?.question;
  const pattern = snapshot.table.patterns[snapshot.table.ofRow[row]];
  const { lfs, classes, count } = pattern;
  const picked = only ?? (main === "votes" || main === "lf" ? "uncertainty" : "representativeness");

  if (question?.about === "class")
    return { picked, reason: `It may be ${quoted(question.name)}, a class with few labels or none.` };
  const isTypical = main === "row" && ofMain.length > 1;
  const typical = "It is like other rows that have no gold.";
  const lead = describeDoubt(snapshot.task, labelsFromVotes(snapshot)(row));
  // Rows that share only the vote of `meaning` have little else in common, so their number goes unsaid.
  if (!isCovered(snapshot, pattern)) {
    const state = lfs.length === 0 ? "No LF votes on it." : `By meaning, ${lead}`;
    return { picked, reason: isTypical ? `${state} ${typical}` : state };
  }
  const sides = [...countByClass(classes).values()].sort((a, b) => b - a);
  const alike =
    count > 1 ? `It stands for ${counted(count, "row")} with the same votes.` : "No other row has its votes.";
  if (only === "representativeness") return { picked, reason: isTypical ? typical : alike };
  if (only === "disagreement") {
    const isPlain = classes.every((vote) => vote < snapshot.task.logic.plainBelow);
    const split = isPlain ? `Its votes split ${sides.join(" to ")}.` : "Its votes conflict.";
    return { picked, reason: hasConflict(pattern, snapshot.task.logic) ? `${split} ${alike}` : alike };
  }
  if (question?.about === "lf") {
    const { name, low, high } = question;
    return {
      picked,
      reason: `It checks ${name}, whose accuracy may be from ${percent(low, 0)} to ${percent(high, 0)}.`,
    };
  }
  return { picked, reason: `By the votes, ${lead} ${isTypical ? typical : alike}` };
}

function describeDoubt({ answers, classes, marginOf }: Task, label: RowLabel): string {
  if (answers.shape === "one") return `its likeliest class leads by ${percent(marginOf(label), 0)}.`;
  const { probabilities, candidates } = label;
  if (probabilities.length === 0) return "it has no span.";
  const nearest = argmax(Array.from(probabilities, (each) => -Math.abs(each - 0.5)));
  const subject = candidates ? "its least certain span" : `its least certain tag, ${quoted(classes[nearest])},`;
  return `${subject} has a probability of ${percent(probabilities[nearest], 0)}.`;
}
