// Adds a source's soft votes, such as those of `meaning`, to figures that were fitted without them.

import { SoftTags } from "../analysis/lists/soft-tags.ts";
import { votesWhere } from "../analysis/patterns.ts";
import { quoted } from "../core/wording.ts";
import type { Evidence, FittedLabelModel, RowLabelModel } from "../label-model/model.ts";
import { allowingForUnasked, type Fit, type LfFigures } from "./fit.ts";
import { fitSoftClasses } from "./soft/classes.ts";
import type { RowFacts } from "./soft/parts.ts";
import { fitSoftTags } from "./soft/tags.ts";

export interface SoftFit extends Fit {
  /** Where a source has soft votes or the pictures have a say, this gives the rows' labels in place of `labelModel`. */
  softModel: RowLabelModel | undefined;
}

export function withSoftVotes(fit: Fit, evidence: Evidence | undefined, rows: RowFacts): SoftFit {
  const { canonicalLfs, labelModel } = fit;
  const source = canonicalLfs.findIndex(({ softVotes }) => softVotes);
  const softVotes = canonicalLfs[source]?.softVotes;
  const parts =
    softVotes instanceof SoftTags
      ? fitSoftTags(fit, source, softVotes, rows)
      : softVotes && evidence && fitSoftClasses(fit, evidence, source, softVotes, rows);
  if (!parts) return { ...fit, softModel: undefined };
  const { softModel, ...learned } = parts;
  const { accuracies, uncertaintyCauses } = learned;
  const indexOf = new Map(canonicalLfs.map(({ name }, index) => [name, index]));
  const allLfs = fit.allLfs.map((lf): LfFigures => {
    const index = indexOf.get(lf.name);
    if (index === undefined) return lf;
    const figures = { ...lf, learnedAccuracy: accuracies[index], uncertaintyCause: uncertaintyCauses[index] };
    return allowingForUnasked(figures);
  });
  return {
    ...fit,
    allLfs,
    lfs: allLfs.filter(({ name }) => indexOf.has(name)),
    softModel,
    labelModel: { ...withoutLf(labelModel, source), ...learned, summary: summarise(fit, source) },
  };
}

/** The model was fitted as if this LF abstained, so it must not be shown its votes. */
function withoutLf(model: FittedLabelModel, lf: number): FittedLabelModel {
  return { ...model, probabilities: (pattern) => model.probabilities(votesWhere(pattern, (each) => each !== lf)) };
}

function summarise({ canonicalLfs, labelModel }: Fit, source: number): string {
  const name = quoted(canonicalLfs[source].name);
  if (canonicalLfs.length === 1) return `Takes the probabilities of ${name}, which is the only source.`;
  return `${labelModel.summary} It multiplies in the probabilities of ${name}, and checks each LF against them.`;
}
