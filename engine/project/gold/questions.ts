// What is still unknown about a project, as the questions that the queue chooses rows to answer.
// docs/labelling.md has the reasoning.
import { mean, sum } from "../../analysis/math/arithmetic.ts";
import { countByClass, type Pattern } from "../../analysis/patterns.ts";
import { type Answer, type Question, record } from "../../analysis/queue.ts";
import type { Task } from "../../tasks/task.ts";
import { labelsFromVotes } from "../labels.ts";
import { placesOfCanonicalLfs, type Snapshot } from "../snapshot.ts";
import { comparable, type Neighbour, type Neighbours, termsOf } from "./neighbours.ts";

export const queryStrategies = ["uncertainty", "disagreement", "representativeness"] as const;
export type QueryStrategy = (typeof queryStrategies)[number];

/** What a question is about. `lf` is how far to trust an LF's votes, and `interval` is what only a fair sample shows. */
export type Subject =
  | { about: "row" | "votes" | "interval" }
  | { about: "lf"; name: string; low: number; high: number }
  | { about: "class"; name: string };
export type RowAnswer = Answer<Question & Subject>;

/** A label is evidence on a similar row by this many times their cosine. */
const STRENGTH_PER_COSINE = 3;
/** Knowing a first row of a class is worth this share of the corpus, or less where there are very many classes. */
const CLASS_WEIGHT = 0.01;
/** What is learned of a pattern or an LF mends labels that the end model would otherwise copy. */
const PATTERN_WEIGHT = 3;
const LF_WEIGHT = 0.5;
/** Below this, a row is not worth listing as evidence on a class. */
const LEAST_STRENGTH = 0.1;
/** The floor on the interest of a row with votes, so that it comes before the rows whose interest is 0. */
const LEAST_INTEREST = 1e-3;

export class Questions {
  /** What a row that is drawn at random answers, on average. */
  readonly ofRandomRow: RowAnswer[] = [];
  private readonly labelOf: ReturnType<typeof labelsFromVotes>;
  private readonly onRows: RowAnswer["question"][];
  private readonly onLfs: (RowAnswer["question"] | undefined)[] = [];
  private readonly onClasses: RowAnswer["question"][] = [];
  /** For each pattern, how many of its rows have been labelled or skipped. */
  private readonly done: Uint32Array;

  /** `passed` are the rows that have gold or were skipped. Without `only`, every kind of question is asked. */
  constructor(
    private readonly snapshot: Snapshot,
    private readonly neighbours: Neighbours,
    passed: number[],
    private readonly only?: QueryStrategy,
  ) {
    const { table, dataset, gold } = snapshot;
    const { sample } = neighbours;
    this.labelOf = labelsFromVotes(snapshot);
    this.done = new Uint32Array(table.patterns.length);
    for (const row of passed) this.done[table.ofRow[row]]++;
    this.onRows = sample.map((row) => ({
      about: "row",
      weight: gold.classes[row] < 0 ? this.interestOf(row) / sample.length : 0,
      evidence: 0,
    }));
    if (!only) {
      this.askAboutLfs();
      this.askAboutClasses();
    }
    for (const answers of this.byContent(comparable(dataset, passed))) record(answers);
  }

  /** What the label of each row would say about the rows like it, and about the classes that it may have. */
  byContent(rows: number[]): RowAnswer[][] {
    const spreads = this.only === undefined || this.only === "representativeness";
    const onRow = ({ place, cosine }: Neighbour): RowAnswer => ({
      question: this.onRows[place],
      strength: STRENGTH_PER_COSINE * cosine,
    });
    const onClasses = this.only ? [] : this.byClass(rows);
    return this.neighbours
      .of(rows)
      .map((nearest, at) => [
        ...nearest.filter(({ place }) => spreads || this.neighbours.sample[place] === rows[at]).map(onRow),
        ...(onClasses[at] ?? []),
      ]);
  }

  /** What a label would say about the votes that these rows share. Their mean interest stands for the pattern's. */
  byVotes(rows: number[]): RowAnswer[] {
    const { table, corpusSize } = this.snapshot;
    const index = table.ofRow[rows[0]];
    const pattern = table.patterns[index];
    if (pattern.lfs.length === 0) return [];
    const weight = (PATTERN_WEIGHT * mean(rows.map((row) => this.interestOf(row) ** 2)) * pattern.count) / corpusSize;
    const onPattern = { about: "votes", weight, evidence: this.done[index] } as const;
    return [onPattern, ...pattern.lfs.flatMap((lf) => this.onLfs[lf] ?? [])].map((question) => ({
      question,
      strength: 1,
    }));
  }

  private interestOf(row: number): number {
    const {
      table: { patterns, ofRow },
      task,
    } = this.snapshot;
    const pattern = patterns[ofRow[row]];
    if (this.only === "representativeness") return 1;
    if (pattern.lfs.length === 0) return this.only ? 0 : 1;
    const interest =
      this.only === "disagreement" ? variationRatio(pattern, task) : 1 - task.marginOf(this.labelOf(row));
    return Math.max(interest, LEAST_INTEREST);
  }

  /** An LF weighs as much as its rows, times the square of the width of its accuracy's interval. */
  private askAboutLfs(): void {
    const { snapshot } = this;
    const { gold, table } = snapshot;
    const fair = new Uint32Array(snapshot.canonicalLfs.length);
    for (let row = 0; row < gold.classes.length; row++)
      if (gold.classes[row] >= 0 && !gold.picked.has(row))
        for (const lf of table.patterns[table.ofRow[row]].lfs) fair[lf]++;
    const passed = new Uint32Array(fair.length);
    for (const [index, rows] of this.done.entries())
      if (rows > 0) for (const lf of table.patterns[index].lfs) passed[lf] += rows;
    for (const [lf, place] of placesOfCanonicalLfs(snapshot).entries()) {
      const { name, coverage, learnedAccuracy, softVotes } = snapshot.lfs[place];
      if (softVotes) continue;
      const { low, high } = learnedAccuracy ?? { low: 0, high: 1 };
      const weight = LF_WEIGHT * coverage * (high - low) ** 2;
      this.onLfs[lf] = { about: "lf", name, low, high, weight, evidence: passed[lf] };
      this.ofRandomRow.push({ question: { about: "interval", weight, evidence: fair[lf] }, strength: coverage });
    }
  }

  /** A class's evidence starts at its number of gold rows, and of votes for it. */
  private askAboutClasses(): void {
    const { task, gold, table } = this.snapshot;
    const weight = Math.min(CLASS_WEIGHT, 1 / task.classes.length);
    for (const name of task.classes) this.onClasses.push({ about: "class", name, weight, evidence: 0 });
    for (const label of gold.classes)
      if (label >= 0) for (const index of task.classesOf(label)) this.onClasses[index].evidence++;
    for (const { classes, count } of table.patterns)
      for (const code of classes.flatMap(task.logic.answersIn))
        if (code < task.classes.length) this.onClasses[code].evidence += count;
  }

  /** Soft votes say which classes a row may have. Without them, only the words of the classes' names do. */
  private byClass(rows: number[]): RowAnswer[][] {
    const { dataset, task, softModel } = this.snapshot;
    let strengths: ArrayLike<number>[];
    if (softModel) strengths = rows.map((row) => this.labelOf(row).probabilities);
    else {
      const terms = termsOf(dataset);
      const names = terms.ofClassNames(task.classes);
      strengths = terms.ofRows(rows).map((vector) => terms.cosines(vector, names));
    }
    return strengths.map((own) =>
      this.onClasses.flatMap((question, index) =>
        own[index] < LEAST_STRENGTH ? [] : { question, strength: own[index] },
      ),
    );
  }
}

/** The share of the votes that conflict with the vote that has the fewest against it. */
export function variationRatio({ classes }: Pattern, { logic }: Task): number {
  const counts = [...countByClass(classes)];
  const against = counts.map(([vote]) =>
    sum(counts.map(([other, count]) => (logic.conflict(vote, other) ? count : 0))),
  );
  // A list that speaks of other things conflicts with none, and must not hide the conflict between the rest.
  const contested = against.filter((count) => count > 0);
  return contested.length === 0 ? 0 : 1 - (classes.length - Math.min(...contested)) / classes.length;
}
