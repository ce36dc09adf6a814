// Splits each candidate's log-odds into what each vote adds.
import { clamp, logit } from "../../analysis/math/arithmetic.ts";
import type { Pattern } from "../../analysis/patterns.ts";
import type { LogitParts } from "../model.ts";
import { candidatesIn, SAME, SILENT, type Site } from "./sites.ts";
import { isFirstOfLf, type Scorer } from "./weights.ts";

/** Stands for the log-odds of certainty, which JSON can't hold. */
const CERTAIN = 40;

export function finiteLogit(probability: number): number {
  return clamp(logit(probability), -CERTAIN, CERTAIN);
}

/**
 * An LF adds its weight for an entity, or for its silence there. What the candidate loses to its rivals is shared among
 * the LFs that disagree with it. `other` is left with the silence of the LFs that have no span in the whole row.
 */
export function explainCandidates({ lfs }: Pattern, sites: Site[], scorer: Scorer): LogitParts {
  const { entity, prior: priorOf } = scorer.weights;
  const [candidates, probabilities] = [candidatesIn(sites), scorer.probabilities(sites)];
  const prior = Float64Array.from(candidates, ({ code }) => priorOf[code]);
  const contributions = lfs.map((lf) => Float64Array.from(candidates, ({ code }) => entity.get(lf, SILENT, code)));
  const ofLf = new Map(lfs.map((lf, vote) => [lf, contributions[vote]]));
  const other = Float64Array.from(candidates, (candidate, place) => {
    const logOdds = finiteLogit(probabilities[place]);
    const heard = candidate.links.filter((_, at, links) => isFirstOfLf(links, at));
    const lossOfEach =
      (logOdds - scorer.entityScore(candidate)) / heard.filter(({ relation }) => relation !== SAME).length;
    for (const { claim, relation } of heard)
      (ofLf.get(claim.lf) as Float64Array)[place] =
        entity.get(claim.lf, relation, candidate.code) + (relation === SAME ? 0 : lossOfEach);
    return contributions.reduce((rest, parts) => rest - parts[place], logOdds - prior[place]);
  });
  return { prior, contributions, other };
}
