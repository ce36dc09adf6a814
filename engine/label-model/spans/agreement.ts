// Learns the weights from how LFs agree, by a few rounds of expectation maximisation. An LF is judged only where an LF
// of another family speaks too. For LF j and a candidate of class k out of K, with each rate smoothed toward its prior:
//
//   choice(j, relation, k) = log P_j(boundary) / STRAY + log K · P_j(class | k)
//   entity(j, same, k)     = logit precision_jk − logit PRIOR_ENTITY
//   entity(j, silent, k)   = SILENCE · log (1 − recall_jk)
//   both(j, denies, k)     = log P_j(denies | entity) / P_j(denies | no entity)
//
// `recall_jk` is the share that LF j touches of the entities of class k that other families find. That is how a tagger's
// silence comes to weigh more than a dictionary's.
import { logit, sigmoid, sum, toShares } from "../../analysis/math/arithmetic.ts";
import { countFamilies, type Families } from "./copies.ts";
import type { SampledRows } from "./sample.ts";
import { BEYOND, DENIES, INSIDE, type Link, OTHER_CLASS, SAME, SILENT, type Site, type SiteReader } from "./sites.ts";
import { isFirstOfLf, Scorer, type Weights, WeightTable } from "./weights.ts";

/** More rounds would let LFs that err together confirm each other. */
const ROUNDS = 3;
/** The priors of an LF's rates, and how many spans each counts as. */
const PRIOR = { rightClass: 0.9, precision: 0.8, spans: 30 };
/** How often a span has the right offsets, lies inside an entity, and reaches beyond one. Dictionaries find parts. */
const PRIOR_BOUNDARIES = [0.8, 0.12, 0.04];
/** Dictionaries find the same parts, which makes the LF with the whole name seem too long. This rate is put down to that. */
const SEEMS_BEYOND = 0.1;
/** How often a span touches no entity, though it overlaps another LF's. */
const STRAY = 0.1;
/** The share of the spans on which LFs agree that are wrong all the same. */
const SHARED_ERRORS = 0.1;
const PRIOR_ENTITY = 0.25;
/** LFs miss the same hard names, so silence counts for less than it would if they were independent. */
const SILENCE = 0.4;
/** What a span that only overlaps a candidate adds, as a share of what the same span would. */
const OVERLAP = 0.5;
/** An LF of denials is at first taken to hit these shares of the wrong spans and of the entities, in this many spans. */
const PRIOR_DENIED = { wrong: 0.2, right: 0.01, spans: 150 };

interface Setting {
  reader: SiteReader;
  classCount: number;
  families: Families;
  partlyAsked: number[];
}

/** Expected counts for one round. */
interface Counts {
  /** Where the LF meets another family: how its spans lie to the chosen candidates, by the class of those. */
  relations: WeightTable;
  /** By LF and class: its spans in those places. One with the wrong class counts for the class that it named. */
  met: number[][];
  /** By LF: how its spans lie, where two other families speak. */
  boundaries: number[][];
  /** By LF and class: the entities of other families that it touches. */
  found: number[][];
  /** By family and class: the entities that only it touches. */
  alone: number[][];
  entities: number[];
  wrongSpans: number;
  denied: { right: number; wrong: number }[];
}

export function learnFromAgreement(sample: SampledRows[], setting: Setting): Weights {
  let weights = weightsOf(noCounts(setting), setting);
  for (let round = 0; round < ROUNDS; round++) {
    const [scorer, counts] = [new Scorer(weights), noCounts(setting)];
    for (const { sites, stratum } of sample)
      for (const site of sites) countSite(counts, site, stratum.count, scorer, setting);
    weights = weightsOf(counts, setting);
  }
  return weights;
}

function noCounts({ families, classCount }: Setting): Counts {
  const zeros = (): number[] => new Array<number>(classCount).fill(0);
  return {
    relations: new WeightTable(families.of.length, classCount),
    met: families.of.map(zeros),
    boundaries: families.of.map(() => [0, 0, 0]),
    found: families.of.map(zeros),
    alone: families.of.map(zeros),
    entities: zeros(),
    wrongSpans: 0,
    denied: families.of.map(() => ({ right: 0, wrong: 0 })),
  };
}

function countSite(counts: Counts, site: Site, rows: number, scorer: Scorer, { families, reader }: Setting): void {
  const { relations, boundaries, met, found, alone, entities, denied } = counts;
  const choices = scorer.choices(site);
  for (let place = 0; place < choices.length; place++) {
    const candidate = site.candidates[place];
    const { links, code } = candidate;
    const chosen = rows * choices[place];
    const right = chosen * sigmoid(scorer.entityScore(candidate));
    const familyCount = countFamilies(candidate, families);
    entities[code] += right;
    counts.wrongSpans += chosen - right;
    if (familyCount === 1)
      alone[families.of[(links.find(({ relation }) => relation === SAME) as Link).claim.lf]][code] += right;
    for (let at = 0; at < links.length; at++) {
      const { claim, relation } = links[at];
      const { lf } = claim;
      if (relation === DENIES && isFirstOfLf(links, at)) {
        denied[lf].right += right;
        denied[lf].wrong += chosen - right;
      }
      if (relation === DENIES || familyCount === 1) continue;
      if (isFirstOfLf(links, at)) found[lf][code] += right;
      relations.cells[relations.placeOf(lf, relation, code)] += chosen;
      // Where two families differ on the boundaries, it takes a third to tell which is wrong.
      if (familyCount > 2) boundaries[lf][relation % OTHER_CLASS] += chosen;
      if (relation < OTHER_CLASS) met[lf][code] += chosen;
      else {
        const voted = reader.classesOf(claim.code);
        for (const classIndex of voted) met[lf][classIndex] += chosen / voted.length;
      }
    }
  }
}

function smoothed(hits: number, trials: number, prior: number, weight: number = PRIOR.spans): number {
  return (hits + weight * prior) / (trials + weight);
}

/** What is known of one LF, for each class where that matters. */
interface Reliability {
  boundaries: number[];
  rightClass: number[];
  wrongClass: number;
  precision: number[];
  recall: number[];
  denial: number;
}

function reliabilityOf(lf: number, counts: Counts, { families, partlyAsked }: Setting): Reliability {
  const { relations, entities, wrongSpans, found, alone } = counts;
  const [met, denied] = [counts.met[lf], counts.denied[lf]];
  const byClass = (...own: number[]): number[] =>
    met.map((_, classIndex) => sum(own.map((relation) => relations.get(lf, relation, classIndex))));
  const rateByClass = (hits: number[], prior: number): number[] => {
    const overall = smoothed(sum(hits), sum(met), prior);
    return hits.map((own, classIndex) => smoothed(own, met[classIndex], overall));
  };
  const ofClass = byClass(SAME, INSIDE, BEYOND);
  const [same, inside, beyond] = PRIOR_BOUNDARIES.map((prior, relation) =>
    smoothed(counts.boundaries[lf][relation], sum(counts.boundaries[lf]), prior),
  );
  const isAsked = !partlyAsked.includes(lf);
  const deniesRight = smoothed(denied.right, sum(entities), PRIOR_DENIED.right, PRIOR_DENIED.spans);
  const deniesWrong = smoothed(denied.wrong, wrongSpans, PRIOR_DENIED.wrong, PRIOR_DENIED.spans);
  return {
    boundaries: [same, inside, Math.max(Math.min(beyond, PRIOR_BOUNDARIES[BEYOND]), beyond - SEEMS_BEYOND)],
    rightClass: rateByClass(ofClass, PRIOR.rightClass),
    wrongClass: 1 - smoothed(sum(ofClass), sum(met), PRIOR.rightClass),
    precision: rateByClass(byClass(SAME), PRIOR.precision).map((rate) => rate * (1 - SHARED_ERRORS)),
    recall: entities.map((all, classIndex) =>
      isAsked ? smoothed(found[lf][classIndex], all - alone[families.of[lf]][classIndex], 0) : 0,
    ),
    denial: Math.min(0, Math.log(deniesRight / deniesWrong)),
  };
}

function weightsOf(counts: Counts, setting: Setting): Weights {
  const { families, classCount, reader } = setting;
  const lfs = families.of.map((_, lf) => reliabilityOf(lf, counts, setting));
  const tableOf = (weightOf: (lf: Reliability, relation: number, classIndex: number) => number): WeightTable =>
    new WeightTable(lfs.length, classCount).fill(
      (lf, relation, classIndex) =>
        families.shares[lf] * (relation === DENIES ? lfs[lf].denial : weightOf(lfs[lf], relation, classIndex)),
    );
  const shares = toShares(counts.entities, 1);
  return {
    choice: tableOf(({ boundaries, rightClass, wrongClass }, relation, classIndex) => {
      if (relation === SILENT) return 0;
      const ofClass = relation < OTHER_CLASS ? rightClass[classIndex] : wrongClass / Math.max(1, classCount - 1);
      return (
        Math.log(boundaries[relation % OTHER_CLASS] / STRAY) + (classCount > 1 ? Math.log(classCount * ofClass) : 0)
      );
    }),
    entity: tableOf(({ precision, recall }, relation, classIndex) => {
      if (relation === SILENT) return SILENCE * Math.log(1 - recall[classIndex]);
      if (relation >= OTHER_CLASS) return 0;
      return (relation === SAME ? 1 : OVERLAP) * Math.max(0, logit(precision[classIndex]) - logit(PRIOR_ENTITY));
    }),
    prior: shares.map(() => logit(PRIOR_ENTITY)),
    logShareIn(code, classIndex) {
      if (code < classCount || reader.isDenial(code)) return 0;
      const allowed = reader.classesOf(code);
      return allowed.includes(classIndex) ? Math.log(shares[classIndex] / sum(allowed.map((each) => shares[each]))) : 0;
    },
  };
}
