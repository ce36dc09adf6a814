import type { PartialFigures, Project } from "../../../engine/index.ts";

const POLL_MS = 100;
/** At first it looks more often, for the moment when an edit has run beside a source that takes minutes. */
const WATCH_MS = 3;
/** Interim figures show only once a refresh has taken this long. */
const DELAY_MS = 300;
/** A sample of fewer rows than this shows only if no larger one has come within the delay. */
const TINY_SAMPLE = { rows: 100, delayMs: 700 };
/** After each step, it rests for this many times as long as the step took, to leave the refresh most of the time. */
const RESTS_PER_WORK = { sampling: 4, refitting: 10 };

/** While a slow refresh runs, this runs the unfinished LFs on a sample, and shows the figures so far. */
export class InterimFigures {
  private readonly started = performance.now();
  private timer: NodeJS.Timeout;
  private readonly watch: NodeJS.Timeout;
  private delayMs = DELAY_MS;
  private wasAwaited = new Set<string>();
  private nextRefitAt = 0;
  private shown?: { snapshot: PartialFigures["snapshot"]; samples: string };

  constructor(
    private readonly engine: Project,
    private readonly signal: AbortSignal,
    private readonly show: (partialFigures: PartialFigures) => void,
  ) {
    this.timer = setTimeout(() => this.poll(), POLL_MS);
    this.watch = setInterval(() => this.hurryIfEditHasRun(), WATCH_MS);
  }

  end(): void {
    clearTimeout(this.timer);
    clearInterval(this.watch);
  }

  /** The delay spares the user a flicker, but here the refresh won't end soon, and the edit's figures are ready. */
  private hurryIfEditHasRun(): void {
    if (this.signal.aborted || performance.now() - this.started > DELAY_MS) clearInterval(this.watch);
    else if (this.engine.awaitsOnlyFirstVotes) {
      this.end();
      this.engine.sample(this.engine.awaited());
      this.delayMs = 0;
      this.timer = setTimeout(() => this.poll(), WATCH_MS);
    }
  }

  private poll(): void {
    try {
      if (!this.signal.aborted) this.timer = setTimeout(() => this.poll(), Math.max(POLL_MS, this.update()));
    } catch {
      // The refresh meets the same failure, and reports it.
    }
  }

  /** Returns the milliseconds to rest for. */
  private update(): number {
    const [partialFigures, refitting] = timed(() => this.partialFigures());
    if (performance.now() - refitting >= this.nextRefitAt)
      this.nextRefitAt = performance.now() + RESTS_PER_WORK.refitting * refitting;
    const [, sampling] = timed(() => {
      this.sampleAwaited();
      if (partialFigures) this.showIfNew(partialFigures);
    });
    return RESTS_PER_WORK.sampling * sampling;
  }

  /** An LF is sampled only if it is unfinished at two polls in a row, so that quick LFs cost no sample. */
  private sampleAwaited(): void {
    const awaited = this.engine.awaited();
    this.engine.sample(awaited.filter(({ name }) => this.wasAwaited.has(name)));
    this.wasAwaited = new Set(awaited.map(({ name }) => name));
  }

  private partialFigures(): PartialFigures | undefined {
    const now = performance.now();
    if (now - this.started < this.delayMs) return undefined;
    const partialFigures = this.engine.partialFigures(now >= this.nextRefitAt);
    if (!partialFigures || now - this.started >= TINY_SAMPLE.delayMs) return partialFigures;
    return {
      ...partialFigures,
      samples: partialFigures.samples.filter(({ loaded }) => loaded.dataset.corpusSize >= TINY_SAMPLE.rows),
    };
  }

  private showIfNew(partialFigures: PartialFigures): void {
    const samples = JSON.stringify(
      partialFigures.samples.map(({ loaded, names }) => [loaded.dataset.corpusSize, ...names]),
    );
    if (partialFigures.snapshot !== this.shown?.snapshot || samples !== this.shown.samples) this.show(partialFigures);
    this.shown = { snapshot: partialFigures.snapshot, samples };
  }
}

function timed<Result>(work: () => Result): [Result, milliseconds: number] {
  const started = performance.now();
  return [work(), performance.now() - started];
}
