// Tells whether a saved model is the one that training would give now.
import { createHash } from "node:crypto";
import * as z from "zod";
import { InputError } from "../../core/problem.ts";
import type { TrainingSet } from "../../end-model/training-set.ts";
import type { Config } from "../config/schema.ts";

/** Digests of all that a model was fitted to. Renaming an LF or reordering the rows changes none of them. */
export const provenanceSchema = z.object({
  rows: z.string(),
  labels: z.string(),
  settings: z.string(),
  /** `endModel.model` at the time, which `train --model` may have overridden. */
  configuredModel: z.string(),
});

export type Provenance = z.infer<typeof provenanceSchema>;

/** The last digits of a probability may differ between machines. */
const DECIMALS = 6;

/** The latest run doesn't fit the project any more, and the user has not named it. */
export class OutdatedRunError extends InputError {
  constructor(
    readonly run: number,
    finding: string,
  ) {
    super(`The end model of run ${run} ${finding}.`);
  }
}

/** Runs store these digests, so the names and the order of what goes into them must not change. */
export function provenanceOf(trainingSet: TrainingSet, { endModel }: Config): Provenance {
  const { inputs, bags, targets, prior, drawnFrom, settings, classCount, positive, classBalance, views } = trainingSet;
  const rounded = (shares: ArrayLike<number>): string[] => Array.from(shares, (share) => share.toFixed(DECIMALS));
  const labels = targets.map((each) => each && [each.source, each.label, rounded(each.probabilities)]);
  return {
    rows: digestOf([bags, ...inputs]),
    labels: digestOf([rounded(prior), drawnFrom, ...labels]),
    settings: digestOf([
      { classCount, positive, classBalance, views },
      // The default pooling is left out, so that a run which records none still fits.
      { ...settings, model: undefined, pooling: settings.pooling === "auto" ? undefined : settings.pooling },
    ]),
    configuredModel: endModel.model,
  };
}

/** `model` is the kind that the run has. */
export function requireSameProvenance(run: number, model: string, then: Provenance | undefined, now: Provenance): void {
  if (!then) throw new OutdatedRunError(run, "is from an earlier LF Lens, which didn't record what it was trained on");
  if (then.rows !== now.rows) throw new OutdatedRunError(run, "was trained on other rows than the project has now");
  if (then.labels !== now.labels)
    throw new OutdatedRunError(run, "was trained on other labels: the LFs, the gold or the label model have changed");
  if (then.settings !== now.settings || ![then.configuredModel, model].includes(now.configuredModel))
    throw new OutdatedRunError(run, "was trained with other settings than lflens.json has now");
}

/** Hashes one value at a time, since all of them together may be longer than a string can be. */
function digestOf(items: unknown[]): string {
  const hash = createHash("sha1");
  for (const row of items) hash.update(JSON.stringify([row]));
  return hash.digest("base64");
}
