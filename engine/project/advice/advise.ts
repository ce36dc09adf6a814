import type { VoteColumn } from "../../analysis/votes.ts";
import type { Problem } from "../../core/problem.ts";
import { findBalanceMismatch } from "../../label-model/class-balance.ts";
import { findDependencies } from "../../label-model/dependent/find-dependencies.ts";
import { gatherGold } from "../../label-model/evidence.ts";
import type { Evidence, GoldEvidence } from "../../label-model/model.ts";
import { findAnticorrelated } from "../../label-model/structure/anticorrelated.ts";
import { hasAllVotes } from "../../sources/result.ts";
import type { Fit, LfFigures } from "../fit.ts";
import { neverVotes, oneClass } from "./coverage.ts";
import { dependencyHint } from "./dependent.ts";
import { duplicates } from "./duplicates.ts";
import { seldomRight } from "./seldom-right.ts";
import { baselineOf, worseThanChance } from "./worse-than-chance.ts";
import { wrongBalance } from "./wrong-balance.ts";

/**
 * Warnings and hints about LFs that run, but don't help as much as their author thinks.
 * Without `hasEveryLf`, some LFs are broken or running, so advice about the LFs as a whole is left out.
 */
export function advise(fit: Fit, evidence: Evidence | undefined, hasEveryLf: boolean, hasText: boolean): Problem[] {
  const { config, task, patternCounts, corpusSize, canonicalLfs, labelModel } = fit;
  const columnOf = new Map(fit.allLfs.map((lf, place) => [lf, patternCounts.columns[place]]));
  const lfs = fit.lfs.filter(hasAllVotes).map((lf) => ({ ...lf, column: columnOf.get(lf) as VoteColumn }));
  if (!evidence)
    return [
      ...lfs.flatMap((lf) => (lf.softVotes ? [] : [...neverVotes(lf, corpusSize, hasText), ...seldomRight(lf, task)])),
      ...duplicates(lfs, { setOf: new Map(), areMerged: false, mayBeWorker: () => false }),
    ];
  const { votes, copies } = evidence;
  const byName = new Map(lfs.map((lf) => [lf.name, lf]));
  const indexOf = new Map(canonicalLfs.map(({ name }, index) => [name, index]));
  const soundLf = (index: number): LfFigures | undefined => byName.get(canonicalLfs[index].name);

  const gold = scoringGold(fit, evidence);
  const baseline = baselineOf(
    patternCounts.strata,
    labelModel.prior,
    gold.goldSample === "fair" && gold.votes.withoutPicked.goldRows > 0,
  );
  const anticorrelated = new Set([...findAnticorrelated(evidence.agreement)].map((lf) => canonicalLfs[lf].name));
  const { isCrowdLike } = votes;
  return [
    ...lfs.flatMap((lf) => [
      ...(lf.softVotes ? [] : neverVotes(lf, corpusSize, hasText)),
      ...worseThanChance(lf, lfs, baseline, anticorrelated.has(lf.name), task),
    ]),
    ...duplicates(lfs, {
      setOf: new Map(copies.flatMap((set, index) => set.map((lf) => [canonicalLfs[lf].name, index]))),
      areMerged: config.labelModel === "auto",
      mayBeWorker: (name) => isCrowdLike || votes.isMulticlass(indexOf.get(name) as number),
    }),
    ...(hasEveryLf && lfs.length === fit.lfs.length ? oneClass(lfs, { ...config, classes: fit.task.classes }) : []),
    ...checkBalance(fit, evidence, gold),
    ...findDependencies(evidence).flatMap((found) => {
      const [from, to] = [soundLf(found.from), soundLf(found.to)];
      return from && to ? dependencyHint(found, from, to) : [];
    }),
  ];
}

/** With `useGold` off, the models have seen no gold, but advice still goes by it. */
function scoringGold({ config, task, patternCounts, hardTable, canonicalLfs }: Fit, evidence: Evidence): GoldEvidence {
  if (config.useGold || patternCounts.strata.every(({ gold }) => gold < 0)) return evidence;
  const strata = patternCounts.strata.map((stratum) => ({ ...stratum, usableGold: stratum.gold }));
  return gatherGold(hardTable, strata, canonicalLfs.length, task.classes.length);
}

function checkBalance({ task, locate }: Fit, evidence: Evidence, gold: GoldEvidence): Problem[] {
  const declared = task.classBalance;
  if (!declared) return [];
  const mismatch =
    gold === evidence ? evidence.balanceMismatch : findBalanceMismatch(declared, { ...evidence, ...gold });
  const isUsed = evidence.classBalance !== undefined;
  return mismatch ? [wrongBalance(mismatch, task.classes, isUsed, locate("classBalance"))] : [];
}
