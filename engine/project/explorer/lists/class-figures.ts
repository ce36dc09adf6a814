// The figures of each tag, or of each class of spans. They need only counts of patterns, so Spark's driver has them too.
import { codeAgainst } from "../../../analysis/answers.ts";
import type { CountedFigures } from "../../../analysis/figures.ts";
import type { Lists } from "../../../analysis/lists/lists.ts";
import { SPAN_WIDTH } from "../../../analysis/lists/spans.ts";
import { sum } from "../../../analysis/math/arithmetic.ts";
import type { Estimate } from "../../../analysis/math/estimate.ts";
import { addToGroup } from "../../../core/grouping.ts";
import { createTask } from "../../../tasks/index.ts";
import type { Task } from "../../../tasks/task.ts";
import type { Fit, LfFigures } from "../../fit.ts";
import { labelOfPattern } from "../../labels.ts";
import type { Snapshot } from "../../snapshot.ts";
import { hasSpans } from "./offsets.ts";

/** One LF's figures on one class. A span for a group, or for no entity, counts for no class. */
export interface LfOnClass {
  /** The corpus rows on which it votes for or against the class. */
  votes: number;
  /** Its tag votes or spans on those rows, and how many of them are against the class. */
  claims: number;
  against: number;
  coverage: number;
  learnedAccuracy: Estimate | null;
  /** `rows` counts its tag votes or spans on rows with gold. */
  goldAccuracy: CountedFigures["goldAccuracy"];
}

export interface ClassFigures {
  name: string;
  /** The corpus rows on which an LF votes for or against it. */
  votes: number;
  /** All LFs' tag votes or spans on those rows. */
  claims: number;
  coverage: number;
  /** The share of all rows on which an LF contradicts such a vote. */
  conflict: number;
  /** The corpus rows whose label from the votes has it. */
  labelled: number;
  /** The probability above which a row gets the tag. */
  threshold: number | null;
  /** The LFs that are in use and vote on it. */
  lfs: ({ name: string } & LfOnClass)[];
}

const PARTS_PER_TASK = 50_000;

/** Splits votes by class. The parts are numbered apart from the project's lists, which would keep them for good. */
class VoteParts {
  private own: Task;
  private count = 0;

  constructor(private readonly fit: Fit) {
    this.own = createTask(fit.config);
  }

  /** The entries of a vote that name each class. */
  of(vote: number): Map<number, number[]> {
    const { task } = this.fit;
    const [width, against] = [hasSpans(task) ? SPAN_WIDTH : 1, codeAgainst(task.answers, 0)];
    const [list, parts] = [this.listOf(vote), new Map<number, number[]>()];
    for (let at = 0; at < list.length; at += width) {
      const code = list[at + width - 1];
      const named = code < against ? code : code - against;
      if (named < task.classes.length) for (const value of list.slice(at, at + width)) addToGroup(parts, named, value);
    }
    return parts;
  }

  /** Applies the task's logic to a part, and to a whole vote or label. */
  compare(how: "rightIn" | "conflict", part: number[], whole: number): number {
    if (++this.count % PARTS_PER_TASK === 0) this.own = createTask(this.fit.config);
    const lists = this.own.lists as Lists;
    return this.own.logic[how](lists.numberOf(part), lists.numberOf(this.listOf(whole)));
  }

  private listOf(code: number): number[] {
    return (this.fit.task.lists as Lists).at(code);
  }
}

/** An LF's figures on each class that it names, by the index of the class, ascending. */
export function lfFiguresByClass(fit: Fit, lf: Pick<LfFigures, "name">): Map<number, LfOnClass> {
  const { task, patternCounts, allLfs, canonicalLfs, labelModel, corpusSize } = fit;
  if (!task.lists) return new Map();
  const [place, index] = [allLfs, canonicalLfs].map((lfs) => lfs.findIndex(({ name }) => name === lf.name));
  const { rows: strata, classes: votes } = patternCounts.columns[place];
  const [parts, width] = [new VoteParts(fit), hasSpans(task) ? SPAN_WIDTH : 1];
  const counts = new Map<number, Record<"votes" | "claims" | "against" | "judged" | "right", number>>();
  for (let at = 0; at < strata.length; at++) {
    const { count, gold, isInCorpus } = patternCounts.strata[strata[at]];
    for (const [classIndex, part] of parts.of(votes[at])) {
      const own = counts.get(classIndex) ?? { votes: 0, claims: 0, against: 0, judged: 0, right: 0 };
      counts.set(classIndex, own);
      const codes = part.filter((_, offset) => offset % width === width - 1);
      if (gold >= 0) {
        own.judged += count * codes.length;
        own.right += count * parts.compare("rightIn", part, gold);
      }
      if (!isInCorpus) continue;
      own.votes += count;
      own.claims += count * codes.length;
      own.against += count * codes.filter((code) => code !== classIndex).length;
    }
  }
  return new Map(
    [...counts]
      .sort(([a], [b]) => a - b)
      .map(([classIndex, { judged, right, ...own }]) => [
        classIndex,
        {
          ...own,
          coverage: own.votes / corpusSize,
          learnedAccuracy: labelModel.byClass?.[classIndex]?.accuracies[index] ?? null,
          goldAccuracy: judged > 0 ? { value: right / judged, rows: judged } : null,
        },
      ]),
  );
}

/** Undefined in a single-label project. */
export function classFiguresOf(fit: Fit | Snapshot): ClassFigures[] | undefined {
  const { task, lfs, labelModel, corpusSize } = fit;
  if (!task.lists) return undefined;
  const ofLfs = lfs.map((lf) => ({ name: lf.name, byClass: lfFiguresByClass(fit, lf) }));
  const sizes = patternSizes(fit);
  const [{ voted, contested }, labelled] = [countVotedRows(fit, sizes), countLabelledRows(fit, sizes)];
  return task.classes.map((name, index) => {
    const own = ofLfs.flatMap(({ name, byClass }) => {
      const figures = byClass.get(index);
      return figures ? { name, ...figures } : [];
    });
    return {
      name,
      votes: voted[index],
      claims: sum(own.map(({ claims }) => claims)),
      coverage: voted[index] / corpusSize,
      conflict: contested[index] / corpusSize,
      labelled: labelled[index],
      threshold: labelModel.byClass?.[index]?.threshold ?? null,
      lfs: own,
    };
  });
}

/** How many corpus rows have each pattern. */
function patternSizes({ stratumTable: { patterns, ofRow }, patternCounts }: Fit): Float64Array {
  const sizes = new Float64Array(patterns.length);
  for (const [stratum, { count, isInCorpus }] of patternCounts.strata.entries())
    if (isInCorpus) sizes[ofRow[stratum]] += count;
  return sizes;
}

function countVotedRows(fit: Fit, sizes: Float64Array): Record<"voted" | "contested", number[]> {
  const { classes, logic } = fit.task;
  const [voted, contested] = [classes.map(() => 0), classes.map(() => 0)];
  const parts = new VoteParts(fit);
  for (const [index, pattern] of fit.stratumTable.patterns.entries()) {
    if (sizes[index] === 0) continue;
    const [votes, named, disputed] = [[...new Set(pattern.classes)], new Set<number>(), new Set<number>()];
    for (const vote of votes) {
      const opposed = votes.filter((other) => other !== vote && logic.conflict(vote, other));
      for (const [classIndex, part] of parts.of(vote)) {
        named.add(classIndex);
        if (!disputed.has(classIndex) && opposed.some((other) => parts.compare("conflict", part, other)))
          disputed.add(classIndex);
      }
    }
    for (const classIndex of named) voted[classIndex] += sizes[index];
    for (const classIndex of disputed) contested[classIndex] += sizes[index];
  }
  return { voted, contested };
}

function countLabelledRows(fit: Fit | Snapshot, sizes: Float64Array): number[] {
  const { task, labelModel, stratumTable, corpusSize } = fit;
  const labelled = task.classes.map(() => 0);
  const add = (label: number | null, rows: number): void => {
    if (label !== null) for (const classIndex of task.classesOf(label)) labelled[classIndex] += rows;
  };
  // With soft votes, rows with the same pattern can get different labels.
  if ("softModel" in fit && fit.softModel) for (let row = 0; row < corpusSize; row++) add(fit.softModel.label(row), 1);
  else
    for (const [index, pattern] of stratumTable.patterns.entries())
      if (sizes[index] > 0) add(labelOfPattern(labelModel, pattern).label, sizes[index]);
  return labelled;
}
