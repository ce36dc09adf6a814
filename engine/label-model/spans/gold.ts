// Corrects the weights on the gold rows. The corrections θ maximise
//
//   Σ sites log P(the gold's candidates are chosen) + Σ candidates chosen · log P(entity or not) − Σ θ² / 2σ²
//
// A weight's correction is the sum of one that all LFs share, one for the LF's family, and one for the family and class.
// So a little gold moves what all LFs have in common, and more gold tells them apart. The likelihood is conditional on
// the votes, so it does no harm if rows were picked for their votes.

import { segmentationMarginals } from "../../analysis/lists/segmentation.ts";
import { compareSpans, overlappingPairs } from "../../analysis/lists/spans.ts";
import { sigmoid } from "../../analysis/math/arithmetic.ts";
import { minimise } from "../../analysis/math/lbfgs.ts";
import type { Families } from "./copies.ts";
import type { SampledRows } from "./sample.ts";
import { candidatesIn, RELATIONS, SILENT, type Site } from "./sites.ts";
import { isFirstOfLf, Scorer, type Weights, WeightTable } from "./weights.ts";

const MOST_STEPS = 40;
/** Each kind of correction's σ. Those of `silence` and `scale` are shares of the weight, and the rest are log-odds. */
const SPREAD = { prior: 0.7, priorOfClass: 0.3, silence: 0.5, scale: 0.2, shared: 0.5, family: 0.6 };

interface GoldSite {
  site: Site;
  rows: number;
  isRight: boolean[];
  /** How much each candidate counts as an example of an entity, or of none. */
  chosen: ArrayLike<number>;
}

export function learnFromGold(weights: Weights, sample: SampledRows[], families: Families): Weights {
  const sites = goldSitesOf(sample, new Scorer(weights));
  if (sites.length === 0) return weights;
  const corrections = new Corrections(weights, families);
  const best = minimise(
    (point, gradient) => {
      const scorer = new Scorer(corrections.apply(point));
      const slopes = noSlopes(weights);
      let loss = 0;
      for (const site of sites) loss += choiceLoss(site, scorer, slopes) + entityLoss(site, scorer, slopes);
      corrections.writeGradient(slopes, gradient);
      for (let at = 0; at < point.length; at++) {
        loss += point[at] ** 2 / 2;
        gradient[at] += point[at];
      }
      return loss;
    },
    corrections.size,
    MOST_STEPS,
  );
  return corrections.apply(best);
}

function goldSitesOf(sample: SampledRows[], scorer: Scorer): GoldSite[] {
  return sample.flatMap(({ sites, gold, seen }) => {
    if (!gold) return [];
    const right = new Set(
      overlappingPairs(candidatesIn(sites), gold).flatMap(([a, b]) => (compareSpans(a, b) ? [] : a)),
    );
    return sites.map((site) => {
      // Of nested gold spans the model can choose only one.
      let reach = 0;
      const isRight = site.candidates.map((candidate) => {
        if (!right.has(candidate) || candidate.start < reach) return false;
        reach = candidate.end;
        return true;
      });
      return { site, rows: seen, isRight, chosen: reach > 0 ? isRight.map(Number) : scorer.choices(site) };
    });
  });
}

/** The loss's gradient with respect to the weights. */
type Slopes = Pick<Weights, "choice" | "entity" | "prior">;

function noSlopes({ choice: { lfCount, classCount }, prior }: Weights): Slopes {
  return {
    choice: new WeightTable(lfCount, classCount),
    entity: new WeightTable(lfCount, classCount),
    prior: prior.map(() => 0),
  };
}

function choiceLoss({ site, rows, isRight }: GoldSite, scorer: Scorer, { choice }: Slopes): number {
  if (isRight.length === 1 || !isRight.includes(true)) return 0;
  const scores = scorer.choiceScores(site);
  const { marginals, logTotal } = segmentationMarginals(site.candidates, scores);
  let loss = logTotal;
  for (const [at, { links, code }] of site.candidates.entries()) {
    if (isRight[at]) loss -= scores[at];
    const slope = rows * (marginals[at] - Number(isRight[at]));
    for (const { claim, relation } of links) choice.cells[choice.placeOf(claim.lf, relation, code)] += slope;
  }
  return rows * loss;
}

/** The slope of an LF's silence leaves out the prior's, which is added once for all candidates later. */
function entityLoss({ site, rows, isRight, chosen }: GoldSite, scorer: Scorer, { entity, prior }: Slopes): number {
  let loss = 0;
  for (const [place, candidate] of site.candidates.entries()) {
    if (chosen[place] === 0) continue;
    const { links, code } = candidate;
    const score = scorer.entityScore(candidate);
    const margin = isRight[place] ? score : -score;
    loss += rows * chosen[place] * (Math.max(0, -margin) + Math.log1p(Math.exp(-Math.abs(margin))));
    const slope = rows * chosen[place] * (sigmoid(score) - Number(isRight[place]));
    prior[code] += slope;
    for (const [at, { claim, relation }] of links.entries()) {
      if (!isFirstOfLf(links, at)) continue;
      entity.cells[entity.placeOf(claim.lf, relation, code)] += slope;
      entity.cells[entity.placeOf(claim.lf, SILENT, code)] -= slope;
    }
  }
  return loss;
}

/** The linear map from θ / σ to the changes of the weights. */
class Corrections {
  size = 0;
  /** Each entry adds `factor` times one variable to one weight. */
  private readonly entries: { part: keyof Slopes; place: number; variable: number; factor: number }[] = [];

  constructor(
    private readonly weights: Weights,
    { of, shares }: Families,
  ) {
    const variables = new Map<string, number>();
    const add = (part: keyof Slopes, place: number, name: string, factor: number): void => {
      const key = `${part} ${name}`;
      if (!variables.has(key)) variables.set(key, this.size++);
      if (factor !== 0) this.entries.push({ part, place, variable: variables.get(key) as number, factor });
    };
    for (const classIndex of weights.prior.keys()) {
      add("prior", classIndex, "all", SPREAD.prior);
      add("prior", classIndex, `${classIndex}`, SPREAD.priorOfClass);
      for (const part of ["choice", "entity"] as const)
        for (const [lf, family] of of.entries())
          for (let relation = 0; relation < RELATIONS; relation++) {
            const place = weights[part].placeOf(lf, relation, classIndex);
            const weight = weights[part].cells[place];
            if (relation === SILENT) {
              add(part, place, "silence", SPREAD.silence * weight);
              add(part, place, `silence ${family}`, SPREAD.silence * weight);
              continue;
            }
            add(part, place, "scale", SPREAD.scale * weight);
            add(part, place, `${relation}`, SPREAD.shared * shares[lf]);
            add(part, place, `${relation} ${family}`, SPREAD.family * shares[lf]);
            add(part, place, `${relation} ${family} ${classIndex}`, SPREAD.family * shares[lf]);
          }
    }
  }

  apply(point: Float64Array): Weights {
    const corrected = { ...this.weights, ...noSlopes(this.weights), prior: [...this.weights.prior] };
    corrected.choice.cells.set(this.weights.choice.cells);
    corrected.entity.cells.set(this.weights.entity.cells);
    const cells = { choice: corrected.choice.cells, entity: corrected.entity.cells, prior: corrected.prior };
    for (const { part, place, variable, factor } of this.entries) cells[part][place] += factor * point[variable];
    return corrected;
  }

  writeGradient({ choice, entity, prior }: Slopes, gradient: Float64Array): void {
    for (let lf = 0; lf < entity.lfCount; lf++)
      for (const [classIndex, slope] of prior.entries()) entity.cells[entity.placeOf(lf, SILENT, classIndex)] += slope;
    const cells = { choice: choice.cells, entity: entity.cells, prior };
    gradient.fill(0);
    for (const { part, place, variable, factor } of this.entries) gradient[variable] += factor * cells[part][place];
  }
}
