import { describeRun, type ListedRun, type Snapshot } from "../../../engine/index.ts";

/** A run in words. Where it has no score, the editor has a step for that, so the user needn't edit lflens.json. */
export function summariseRun(run: NonNullable<ListedRun["record"]>, { dataset }: Pick<Snapshot, "dataset">): string {
  const withoutScore = dataset.test
    ? "It has no score, since the project had no test set then. Train again to get one."
    : 'It has no score, since the project has no test set. The line at the top of the sidebar leads to "Add a test set".';
  return describeRun(run, withoutScore).join(" ");
}
