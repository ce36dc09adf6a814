import type { Earlier } from "../edits/baseline.ts";
import { Comparison, type Effect, type EffectOnVotes, hasEffect } from "../edits/comparison.ts";
import type { PartialFigures } from "../sampling/partial-figures.ts";
import { type Shown, withSamples } from "../sampling/with-samples.ts";
import { fitFigures, type Snapshot } from "../snapshot.ts";

/** Why the edits can't be compared with the baseline. */
export type Obstacle = "baseline-error" | "lf-error" | "running";

/** What an editor shows at one moment: a snapshot without the muted LFs, and how it differs from the code before the edits. */
export class View {
  readonly snapshot: Shown;
  readonly obstacle?: Obstacle;
  /** The names of the muted LFs that there are now. */
  private readonly muted: ReadonlySet<string>;
  private comparisons: { edits?: Comparison; muting?: Comparison } = {};

  constructor(
    /** The snapshot with every LF, muted or not, which training and exports use. */
    readonly whole: Snapshot,
    muted: ReadonlySet<string> = new Set(),
    private readonly baseline?: Earlier,
    readonly interim: Omit<PartialFigures, "snapshot"> = { samples: [] },
  ) {
    this.muted = new Set(whole.allLfs.map(({ name }) => name).filter((name) => muted.has(name)));
    this.snapshot = withSamples(withMuted(whole, this.muted), interim.samples, muted);
    this.obstacle = this.findObstacle();
  }

  /**
   * Both of its sides leave out the muted LFs. There is no comparison while an obstacle stands, or where no vote has
   * changed, which saves fitting the baseline.
   */
  get edits(): Comparison | undefined {
    if (!this.baseline || this.obstacle) return undefined;
    const [was, is] = [this.baseline.run.lfs, this.whole.allLfs];
    const isSame =
      was.length === is.length && was.every((lf, at) => lf.column === is[at].column && lf.isUnused === is[at].isUnused);
    if (!isSame)
      this.comparisons.edits ??= new Comparison(withMuted(this.baseline.figures(), this.muted), this.snapshot);
    return this.comparisons.edits;
  }

  get muting(): Comparison | undefined {
    if (this.muted.size > 0) this.comparisons.muting ??= new Comparison(this.whole, this.snapshot);
    return this.comparisons.muting;
  }

  /** What the edits to these LFs did. Without names, it is the effect of all edits. */
  effectOfEdits(names?: string[]): Effect | undefined {
    if (!names) return this.edits?.overall();
    const effect = this.edits?.at(names);
    return effect && hasEffect(effect) ? effect : undefined;
  }

  /** The same for a lens, which must not wait for many fits, and so may leave out the labels. */
  quickEffectOfEdits(names: string[]): Effect | EffectOnVotes | undefined {
    const effect = this.edits?.quicklyAt(names);
    return effect && hasEffect(effect) ? effect : undefined;
  }

  private findObstacle(): Obstacle | undefined {
    if (this.baseline?.run.problems.some(({ severity }) => severity === "error")) return "baseline-error";
    if (this.whole.lfs.some(({ errors }) => errors > 0)) return "lf-error";
    const isRunning = this.interim.samples.length > 0 || this.whole.lfs.some(({ state }) => state === "running");
    return this.baseline && !isRunning ? undefined : "running";
  }
}

/** Muting changes the figures, but the problems remain those of the user's code. */
function withMuted(whole: Snapshot, muted: ReadonlySet<string>): Snapshot {
  if (muted.size === 0) return whole;
  const { figures } = fitFigures(whole, { ...whole.run, lfs: whole.allLfs }, whole.codeFiles, muted);
  return { ...figures, problems: whole.problems };
}
