import { EMPTY_LIST } from "../../analysis/lists/lists.ts";
import { hashOf } from "../../core/hash.ts";
import type { Job } from "../../core/job.ts";
import { compareNames } from "../../core/wording.ts";
import { type Input, PICTURE } from "../../end-model/learner.ts";
import type { EndModelSettings } from "../../end-model/settings.ts";
import type { Target, TrainingSet } from "../../end-model/training-set.ts";
import { type InputColumn, inputOf, viewKeys } from "../../model-runner/inputs.ts";
import type { RowLabel } from "../../tasks/task.ts";
import { labelFromGold } from "../labels.ts";
import type { Snapshot } from "../snapshot.ts";
import { bagTarget } from "./bags.ts";
import { drawForTraining } from "./draw.ts";
import { weakLabels } from "./weak-labels.ts";

/** The rows that make a bag positive often lie in a small region, which a plane can't cut out. */
const BAG_LANDMARKS = 500;

/** Rows that share one target: a single row, or a bag. `order` is a hash of their content. */
interface Group {
  inputs: Input[];
  target: Target | null;
  order: string;
}

/**
 * Gathers all that an end model may learn from. Rows come in the order of a hash of their content, so that the order
 * of the corpus changes nothing, and the first few are a fair sample.
 */
export async function trainingSetOf(
  snapshot: Snapshot,
  columns: InputColumn[],
  settings: EndModelSettings,
  job: Job,
): Promise<TrainingSet> {
  const { dataset, task, labelModel } = snapshot;
  const { bags } = dataset;
  const { groups, drawnFrom } = bags
    ? { groups: groupsOfBags(snapshot, bags, columns), drawnFrom: undefined }
    : singleItems(snapshot, columns, await weakLabels(snapshot, job));
  groups.sort(
    (a, b) => compareNames(a.order, b.order) || compareNames(JSON.stringify(a.target), JSON.stringify(b.target)),
  );
  let next = 0;
  return {
    ...(task.lists && { shape: task.answers.shape }),
    classCount: task.classes.length,
    positive: task.positive,
    classBalance: snapshot.classBalance,
    prior: labelModel.prior,
    isPriorGuessed: labelModel.isPriorGuessed,
    settings: bags ? { landmarks: BAG_LANDMARKS, ...settings } : settings,
    inputs: groups.flatMap(({ inputs }) => inputs),
    targets: groups.flatMap(({ inputs, target }) => inputs.map(() => target)),
    bags: bags && groups.map(({ inputs }) => inputs.map(() => next++)),
    drawnFrom,
    hasPredictedLabels: snapshot.softModel !== undefined && snapshot.lfs.some(({ softVotes }) => softVotes),
    views: viewKeys(snapshot, columns),
  };
}

function singleItems(
  snapshot: Snapshot,
  columns: InputColumn[],
  byVotes: (row: number) => RowLabel,
): { groups: Group[] } & Pick<TrainingSet, "drawnFrom"> {
  const { dataset, usableGold, gold, hasFairGold, task } = snapshot;
  const classCount = task.classes.length;
  // A list's number would mean nothing to the thread that trains.
  const asTarget = (own: RowLabel, source: Target["source"]): Target =>
    task.lists ? { ...own, label: null, list: task.lists.at(own.label ?? EMPTY_LIST), source } : { ...own, source };
  const targetOf = (row: number): Target | null => {
    if (usableGold[row] >= 0) {
      const source = hasFairGold && !gold.picked.has(row) ? "gold" : "picked-gold";
      return asTarget(labelFromGold(usableGold[row], task), source);
    }
    const label = byVotes(row);
    return label.source === null ? null : asTarget(label, "votes");
  };
  const stratumOf = (row: number): number | null | undefined => {
    if (usableGold[row] >= 0) return classCount + (task.lists ? 0 : usableGold[row]);
    return byVotes(row).source === null ? undefined : task.lists ? null : byVotes(row).label;
  };
  const drawn = drawForTraining(dataset, stratumOf, classCount);
  const groups = (drawn?.rows ?? [...usableGold.keys()])
    .filter((row) => !dataset.alsoInTest.has(row))
    .map((row) => {
      const input = inputOf(dataset.rows.at(row), columns);
      // "~" sorts after every hash, so the rows that were drawn for their label come after the fair sample.
      const order = (drawn?.isFair(row) === false ? "~" : "") + hashOf(input);
      return { inputs: [input], target: targetOf(row), order };
    })
    .filter(({ inputs }) => isReadable(inputs[0]));
  return { groups, drawnFrom: drawn?.from };
}

function groupsOfBags(snapshot: Snapshot, bags: number[][], columns: InputColumn[]): Group[] {
  const { rows: items, alsoInTest } = snapshot.dataset;
  return bags
    .filter(([first]) => !alsoInTest.has(first))
    .map((bag) => {
      const members = bag
        .map((row) => inputOf(items.at(row), columns))
        .filter(isReadable)
        .map((input) => ({ input, order: hashOf(input) }))
        .sort((a, b) => compareNames(a.order, b.order));
      const order = hashOf(members.map((member) => member.order));
      return { inputs: members.map(({ input }) => input), target: bagTarget(snapshot, bag), order };
    })
    .filter(({ inputs }) => inputs.length > 0);
}

/** A model of pictures can learn nothing from a row whose picture is missing or damaged. */
function isReadable(input: Input): boolean {
  return input[PICTURE] !== null;
}
