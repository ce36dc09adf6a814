import * as z from "zod";
import { listOfSpans, spansOfList } from "../../analysis/lists/spans.ts";
import { NO_VOTES, type VoteColumn, VoteColumnBuilder } from "../../analysis/votes.ts";
import { BackgroundWork } from "../../core/background-work.ts";
import { checkpoint, type Job } from "../../core/job.ts";
import type { LfRun, RunResult } from "../result.ts";
import type { Source, SourceContext, SourceKind, SourceRequest } from "../source.ts";
import { chooseGoldTexts, type GoldText, nameFinder } from "./names.ts";

export const GOLD_NAMES = "goldNames";

interface Settings {
  goldNames?: boolean;
}

/** In a span project, marks the names that gold has wherever else they come. */
export const goldNames: SourceKind<Settings> = {
  name: 'the source that "goldNames" adds',
  dependsOn: "gold",
  runs: "live",
  settings: {
    goldNames: z
      .boolean()
      .optional()
      .describe(
        "In a span project, `false` turns off the source that [marks the gold's names](spans.md#names-from-gold) in all other rows.",
      ),
  },
  create: (context) => new GoldNamesSource(context),
};

export function usesGoldNames({ config, task }: Pick<SourceRequest<Settings>, "config" | "task">): boolean {
  return task.answers.shape === "spans" && config.goldNames !== false;
}

class GoldNamesSource implements Source<Settings> {
  private lf?: LfRun;
  private lastRequest?: SourceRequest<Settings>;
  private marking?: BackgroundWork<void>;

  constructor(private readonly context: SourceContext) {}

  async run(request: SourceRequest<Settings>, job: Job): Promise<void> {
    const { config, usableGold } = request;
    if (config !== this.lastRequest?.config || usableGold !== this.lastRequest.usableGold) this.update(request);
    this.lastRequest = request;
    if (this.lf?.state !== "fresh") await this.marking?.result(job);
  }

  result(): RunResult {
    return { lfs: this.lf ? [this.lf] : [], problems: [] };
  }

  close(): void {
    this.marking?.cancel();
  }

  private update(request: SourceRequest<Settings>): void {
    const gold = usesGoldNames(request) ? (request.goldTexts ?? this.goldTextsOf(request)) : [];
    if (gold.every(({ spans }) => spans.length === 0)) {
      this.close();
      this.lf = this.marking = undefined;
      return;
    }
    const location = request.locate(GOLD_NAMES);
    this.lf = { name: GOLD_NAMES, column: NO_VOTES, errors: 0, state: "running", ...this.lf, location };
    const key = request.usableGold.join();
    if (key === this.marking?.key) return;
    this.marking?.cancel();
    if (this.lf.state === "fresh") this.lf = { ...this.lf, state: "stale" };
    this.marking = new BackgroundWork(key, async (job) => {
      const column = await this.mark(gold, job);
      if (this.lf && !job.signal?.aborted) this.lf = { ...this.lf, column, state: "fresh" };
    });
  }

  private goldTextsOf({ usableGold }: SourceRequest<Settings>): GoldText[] {
    const { dataset, task } = this.context;
    const all: GoldText[] = [];
    for (const [row, label] of usableGold.entries())
      if (label >= 0) all.push({ text: dataset.rows.at(row).text, spans: spansOfList(task.lists?.at(label) ?? []) });
    return chooseGoldTexts(all);
  }

  private async mark(gold: GoldText[], job: Job): Promise<VoteColumn> {
    const [{ rows }, { lists }] = [this.context.dataset, this.context.task];
    const [find, votes] = [nameFinder(gold), new VoteColumnBuilder()];
    for (const [part, { start }] of rows.parts.entries()) {
      await checkpoint(job, "Marking the gold's names", start / rows.length);
      for (const [at, { text }] of rows.rowsOf(part).entries()) {
        const spans = find(text);
        if (lists && spans.length > 0) votes.add(start + at, lists.numberOf(listOfSpans(spans)));
      }
    }
    return votes.build();
  }
}
