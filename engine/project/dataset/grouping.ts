// Bags are groups of rows whose votes and gold speak of the whole group.
import { NONE } from "../../analysis/votes.ts";
import { InputError } from "../../core/problem.ts";
import type { Row } from "../../core/row.ts";
import { anyPositive, type BagLabeller, type BagNamer, byColumn, byPair, commonest } from "../../data/bags.ts";
import { isByMention, typesOf } from "../../data/candidates/settings.ts";
import type { Pairing } from "../../data/row-kinds/index.ts";
import { bagClass } from "../../end-model/bags/pooling.ts";
import type { Pooling } from "../../end-model/settings.ts";
import { semiSupervised } from "../../end-model/strategies/index.ts";
import type { Config } from "../config/schema.ts";

/** How the project's rows are grouped into bags, if they are. */
export function bagNamerOf(config: Config, pairing: Pairing | undefined): BagNamer | undefined {
  if (config.fields.bag !== undefined) return byColumn(config.fields.bag);
  const { candidates } = config;
  const isSplit =
    pairing !== "spans" && candidates && typesOf(candidates).some((type) => isByMention(candidates, type));
  return isSplit && mayLearnFromBags(config) ? byPair : undefined;
}

/**
 * In a structured document, LFs tell which cell relates a pair, and a bag would hide that from the end model. So it
 * trains on bags only if it is to learn from the data's gold, which speaks of pairs.
 */
export function trainsOnBags({ fields, useGold }: Config, isStructured: boolean, hasGold: boolean): boolean {
  return fields.bag !== undefined || !isStructured || (hasGold && useGold !== false);
}

/** A pair's rows in one document are a bag by default, but not where the config asks for another way of training. */
export function mayLearnFromBags({ classes, endModel }: Config): boolean {
  return classes.length === 2 && endModel.loss === "noise-aware" && !(endModel.unlabelled in semiSupervised);
}

/**
 * The pooling that settles a bag's label where its rows disagree. It follows from the config alone: `auto` needs the
 * labels before it can choose, and a test bag's gold must be the same for every run.
 */
export function poolingOfLabels({ classes, endModel }: Config): Pooling {
  return classes.length > 2 || endModel.pooling === "weighted-mean" ? "weighted-mean" : "any-row";
}

export function bagLabeller(pooling: Pooling, positive: number | undefined): BagLabeller {
  return pooling === "any-row" ? anyPositive(bagClass(positive)) : commonest;
}

/** The test rows of the bags that have gold, each with its bag's class. */
export function testBags(
  bags: number[][],
  rows: Row[],
  gold: number[],
  labelOf: BagLabeller,
): { rows: Row[]; gold: number[]; bags: number[][] } {
  const test = { rows: [] as Row[], gold: [] as number[], bags: [] as number[][] };
  for (const bag of bags) {
    const label = labelOf(bag.map((row) => gold[row]));
    if (label === NONE) continue;
    test.bags.push(bag.map((_, at) => test.rows.length + at));
    for (const row of bag) {
      test.rows.push(rows[row]);
      test.gold.push(label);
    }
  }
  if (test.bags.length === 0)
    throw new InputError(
      "No test bag has a class, because the gold labels of its rows are tied. Give each bag's rows the bag's own class.",
    );
  return test;
}
