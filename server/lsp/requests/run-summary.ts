import { describeRun, type ListedRun, type Snapshot } from "../../../engine/index.ts";

/** A run in words. Where it has no score, the editor has a step for that, so the user needn't edit lflens.json. */
export function summariseRun(run: NonNullable<ListedRun["record"]>, { dataset }: Pick<Snapshot, "dataset">): string {
  const withoutScore = dataset.test
    ? "It has no score, since the project had no test set then. Train again to get one."
    : 'It has no score, since the project has no test set. To get one, run "Add a Test Set".';
  return describeRun(run, withoutScore).join(" ");
}
