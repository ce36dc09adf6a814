import { NO_VOTES } from "../../analysis/votes.ts";
import type { LfRun } from "../../sources/result.ts";
import type { Code, SourceContext } from "../../sources/source.ts";
import type { LoadedConfig } from "../config/config.ts";
import type { Dataset } from "../dataset/dataset.ts";
import { readGold } from "../gold/gold.ts";
import { fitFigures } from "../snapshot.ts";
import type { PartialFigures } from "./partial-figures.ts";
import { previewDataset } from "./preview.ts";
import { Stage } from "./stage.ts";

/** Figures from a few rows of a large corpus, while all of it is read. */
export class Preview {
  private readonly opened: Promise<void>;
  private readonly stop = new AbortController();
  private preview?: { stage: Stage; estimatedRows: number };
  private known?: { key: string; partialFigures: PartialFigures };

  constructor(root: string, loaded: LoadedConfig, contextFor: (dataset: Dataset) => SourceContext) {
    const open = async (): Promise<void> => {
      const dataset = await previewDataset(root, loaded, { signal: this.stop.signal });
      if (!dataset) return;
      const context = contextFor(dataset);
      const { task, embeddings } = context;
      const gold = await readGold(root, dataset, task);
      if (this.stop.signal.aborted) return;
      const stage = new Stage(context, { ...loaded, root, task, dataset, gold, embeddings });
      this.preview = { stage, estimatedRows: dataset.estimatedSize };
    };
    // The real reading meets the same faults, and reports them.
    this.opened = open().catch(() => {});
  }

  run(code: Code, signal: AbortSignal): void {
    this.known = undefined;
    // This rejects when it is cancelled. Faults in the LFs are reported by the real run.
    this.opened.then(() => this.preview?.stage.run(code, AbortSignal.any([signal, this.stop.signal]))).catch(() => {});
  }

  /** Gives nothing until some LF has votes. They come as a sample; the snapshot only says where the LFs are. */
  partialFigures(): PartialFigures | undefined {
    if (!this.preview) return undefined;
    const { stage, estimatedRows } = this.preview;
    const [{ loaded }, run] = [stage, stage.result()];
    const names = new Set(run.lfs.flatMap(({ name, state }) => (state === "fresh" ? name : [])));
    if (names.size === 0) return undefined;
    const key = JSON.stringify([run.lfs.length, run.problems.length, ...names]);
    if (this.known?.key === key) return this.known.partialFigures;

    const lfs = run.lfs.map((lf): LfRun => ({ ...lf, column: NO_VOTES, errors: 0, state: "running" }));
    const problems = run.problems.filter((problem) => problem.lfs.length === 0);
    const snapshot = { ...fitFigures(loaded, { lfs, problems }, []).figures, problems };
    this.known = { key, partialFigures: { snapshot, samples: [{ loaded, run, names }], estimatedRows } };
    return this.known.partialFigures;
  }

  close(): void {
    this.stop.abort();
    this.preview?.stage.close();
    this.preview = undefined;
  }
}
