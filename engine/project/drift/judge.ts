import { groupBy } from "../../core/grouping.ts";
import { compareNames } from "../../core/wording.ts";
import type { RowKind } from "../../data/row-kinds/row-kind.ts";
import { type Drift, type DriftFigure, FIGURE_KINDS, type MovedFigure } from "./result.ts";
import type { Measured } from "./trait.ts";

const MOST = { words: 20, rows: 3, contentLength: 160 };

/**
 * Decides which figures have moved. The false-alarm rate is shared evenly among the kinds of figures, and then among
 * each kind's tests (a weighted Bonferroni correction), so that a thousand words don't drown ten LFs.
 */
export function judge(
  measured: Measured[],
  { falseAlarmRate, leastEffect }: Pick<Drift, "falseAlarmRate" | "leastEffect">,
  rowKind: RowKind,
): Pick<Drift, "moved" | "steady"> {
  const ofKind = groupBy(measured, ({ kind }) => kind);
  const hasMoved = ({ p, effect, onlyRises }: Measured): boolean =>
    p <= falseAlarmRate && (onlyRises ? effect : Math.abs(effect)) >= leastEffect;
  const clearestFirst = (a: Measured, b: Measured): number =>
    Number(hasMoved(b)) - Number(hasMoved(a)) ||
    Math.abs(b.effect) - Math.abs(a.effect) ||
    compareNames(a.trait, b.trait);

  const shown = FIGURE_KINDS.flatMap((kind) => {
    const tests = ofKind.get(kind) ?? [];
    const adjusted = tests.map((each) => ({ ...each, p: Math.min(1, each.p * ofKind.size * tests.length) }));
    const topics = groupBy(adjusted.sort(clearestFirst), ({ name, topic }) => JSON.stringify([name, topic]));
    const clearest = [...topics.values()].map(([first]) => first);
    return kind === "word" ? clearest.filter(hasMoved).slice(0, MOST.words) : clearest;
  });
  return {
    moved: shown.filter(hasMoved).map((each) => ({ ...figureOf(each), rows: examplesOf(each, rowKind) })),
    steady: shown.filter((each) => !hasMoved(each)).map(figureOf),
  };
}

function figureOf({ kind, name, trait, first, second, test, effect, p }: Measured): DriftFigure {
  return { kind, name, trait, corpus: first, input: second, ...(test !== undefined && { test }), effect, p };
}

/** One row of each group, so that the examples are not copies of each other. */
function examplesOf({ pool, items, among, effect, isInverted }: Measured, rowKind: RowKind): MovedFigure["rows"] {
  const listed = new Set(items);
  const candidates = effect > 0 === Boolean(isInverted) ? among.filter((item) => !listed.has(item)) : items;
  const groups = groupBy(
    candidates.filter((item) => item >= pool.split),
    (item) => pool.groups[item],
  );
  return [...groups.values()].slice(0, MOST.rows).map(([item]) => ({
    id: pool.items[item].id,
    content: rowKind.summary(pool.items[item], MOST.contentLength),
  }));
}
