import { NO_VOTES, NONE, type VoteColumn, VoteColumnBuilder } from "../../analysis/votes.ts";
import { BackgroundWork } from "../../core/background-work.ts";
import { hashOf } from "../../core/hash.ts";
import { checkpoint, type Job } from "../../core/job.ts";
import { GOLD_MODEL, type GoldExample } from "../../end-model/gold-model.ts";
import { classifyRows } from "../../model-runner/classify.ts";
import type { InputSettings } from "../../model-runner/inputs.ts";
import { type InputColumn, inputColumns, inputOf } from "../../model-runner/inputs.ts";
import { withThread } from "../../model-runner/thread.ts";
import type { LfRun, RunResult } from "../result.ts";
import type { Source, SourceData, SourceKind, SourceRequest } from "../source.ts";

type Request = SourceRequest<InputSettings>;

/** A model that is trained on the gold rows and votes on all rows, where `endModel.goldVoter` asks for it. */
export const goldModel: SourceKind<InputSettings> = {
  name: 'the model that "endModel.goldVoter" adds',
  dependsOn: "gold",
  runs: "live",
  create: ({ dataset }) => new GoldModelSource(dataset),
};

class GoldModelSource implements Source<InputSettings> {
  private lf?: LfRun;
  private lastRequest?: Request;
  private training?: BackgroundWork<void>;

  constructor(private readonly dataset: SourceData) {}

  async run(request: Request, job: Job): Promise<void> {
    const { config, usableGold } = request;
    if (config !== this.lastRequest?.config || usableGold !== this.lastRequest.usableGold) this.update(request);
    this.lastRequest = request;
    if (this.lf?.state !== "fresh") await this.training?.result(job);
  }

  result(): RunResult {
    return { lfs: this.lf ? [this.lf] : [], problems: [] };
  }

  close(): void {
    this.training?.cancel();
    this.lf = this.training = undefined;
  }

  /** Starts training where what the model learns from has changed. */
  private update(request: Request): void {
    const { config, locate, usableGold } = request;
    if (!config.endModel.goldVoter) {
      this.close();
      return;
    }
    const columns = inputColumns({ config, locate, dataset: this.dataset });
    const location = locate("endModel", "goldVoter");
    this.lf = { name: GOLD_MODEL, column: NO_VOTES, errors: 0, state: "running", ...this.lf, location };
    const key = JSON.stringify([columns, config.endModel.l2, usableGold.join()]);
    if (key === this.training?.key) return;
    this.training?.cancel();
    if (this.lf.state === "fresh") this.lf = { ...this.lf, state: "stale" };
    this.training = new BackgroundWork(key, async (job) => {
      const column = await vote(this.dataset, request, columns, job);
      if (this.lf && !job.signal?.aborted) this.lf = { ...this.lf, column, state: "fresh" };
    });
  }
}

/** A gold row gets the vote of a model that has not seen it, or the source would look perfect. */
async function vote(
  { rows: items, bags = [] }: SourceData,
  { config, task, usableGold: gold }: Request,
  columns: InputColumn[],
  job: Job,
): Promise<VoteColumn> {
  if (new Set(gold.filter((label) => label >= 0)).size < 2) return NO_VOTES;
  await checkpoint(job, "Training a model on the gold rows");
  const examples = new Map<number, GoldExample>();
  for (const row of [...gold.keys()].filter((each) => gold[each] >= 0)) {
    const input = inputOf(items.at(row), columns);
    examples.set(row, { input, label: gold[row], group: hashOf(input) });
  }
  // The rows of a bag are held out together.
  for (const bag of bags) {
    const together = bag.flatMap((row) => examples.get(row) ?? []);
    const [group] = together.map((example) => example.group).sort();
    for (const example of together) example.group = group;
  }

  return withThread(job, async (thread) => {
    const context = { classCount: task.classes.length, settings: config.endModel };
    const { saved, outOfFold } = await thread("fitOnGold", [...examples.values()], context);
    await thread("load", saved, context);
    const votes = new VoteColumnBuilder();
    let nextWithGold = 0;
    for (const [part, { start, length }] of items.parts.entries()) {
      const withoutGold = items.rowsOf(part).filter((_, at) => gold[start + at] < 0);
      const predictions = await classifyRows(thread, withoutGold, columns, job);
      let nextWithout = 0;
      for (let row = start; row < start + length; row++)
        votes.add(row, (gold[row] >= 0 ? outOfFold[nextWithGold++] : predictions[nextWithout++].label) ?? NONE);
    }
    return votes.build();
  });
}
