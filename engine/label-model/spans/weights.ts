// The two linear scores of a candidate span, whose formulas are in model.ts.

import { segmentationMarginals } from "../../analysis/lists/segmentation.ts";
import { sigmoid } from "../../analysis/math/arithmetic.ts";
import { type Candidate, type Link, RELATIONS, SILENT, type Site } from "./sites.ts";

/** A weight for each LF, each thing that it may say of a candidate, and each class of candidate. */
export class WeightTable {
  readonly cells: Float64Array;

  constructor(
    readonly lfCount: number,
    readonly classCount: number,
  ) {
    this.cells = new Float64Array(lfCount * RELATIONS * classCount);
  }

  placeOf(lf: number, relation: number, classIndex: number): number {
    return (lf * RELATIONS + relation) * this.classCount + classIndex;
  }

  get(lf: number, relation: number, classIndex: number): number {
    return this.cells[this.placeOf(lf, relation, classIndex)];
  }

  fill(weightOf: (lf: number, relation: number, classIndex: number) => number): this {
    let place = 0;
    for (let lf = 0; lf < this.lfCount; lf++)
      for (let relation = 0; relation < RELATIONS; relation++)
        for (let classIndex = 0; classIndex < this.classCount; classIndex++)
          this.cells[place++] = weightOf(lf, relation, classIndex);
    return this;
  }
}

export interface Weights {
  /** For the choice between the candidates of a site. */
  choice: WeightTable;
  /** For whether a chosen candidate is an entity. */
  entity: WeightTable;
  /** For each class, the log-odds of an entity before any LF is heard. */
  prior: number[];
  /** For a vote with this code, the log of the class's share among the classes that the vote allows. */
  logShareIn(code: number, classIndex: number): number;
}

/** For `entity`, an LF with several spans on a candidate is heard once, by the span that agrees best. */
export function isFirstOfLf(links: Link[], at: number): boolean {
  return at === 0 || links[at - 1].claim.lf !== links[at].claim.lf;
}

export class Scorer {
  /** For each class, what all LFs add if they are silent. It spares a candidate a pass over those that are. */
  private readonly silence: number[];

  constructor(readonly weights: Weights) {
    const { entity, prior } = weights;
    this.silence = prior.map((_, classIndex) => {
      let total = 0;
      for (let lf = 0; lf < entity.lfCount; lf++) total += entity.get(lf, SILENT, classIndex);
      return total;
    });
  }

  private choiceOfLink({ claim, relation }: Link, code: number): number {
    const { choice, logShareIn } = this.weights;
    return choice.get(claim.lf, relation, code) + (claim.code === code ? 0 : logShareIn(claim.code, code));
  }

  choiceScores({ candidates }: Site): number[] {
    return candidates.map(({ links, code }) => links.reduce((total, link) => total + this.choiceOfLink(link, code), 0));
  }

  /** The probability that each candidate is chosen, given that some are. */
  choices(site: Site): Float64Array {
    return segmentationMarginals(site.candidates, this.choiceScores(site)).marginals;
  }

  entityScore({ links, code }: Candidate): number {
    const { entity, prior } = this.weights;
    let score = prior[code] + this.silence[code];
    for (let at = 0; at < links.length; at++) {
      const { claim, relation } = links[at];
      if (isFirstOfLf(links, at)) score += entity.get(claim.lf, relation, code) - entity.get(claim.lf, SILENT, code);
    }
    return score;
  }

  /** One for each candidate of the sites. */
  probabilities(sites: Site[]): Float64Array {
    const probabilities: number[] = [];
    for (const site of sites) {
      const choices = this.choices(site);
      for (let at = 0; at < choices.length; at++)
        probabilities.push(choices[at] * sigmoid(this.entityScore(site.candidates[at])));
    }
    return new Float64Array(probabilities);
  }
}
