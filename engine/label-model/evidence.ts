import type { PatternTable } from "../analysis/patterns.ts";
import type { RowGroup } from "./model.ts";

/** Splits each pattern's rows by their gold class. */
export function groupByGold({ patterns, ofRow }: PatternTable, gold: Int16Array): RowGroup[] {
  const goldCounts = new Map<number, Map<number, number>>();
  for (let row = 0; row < gold.length; row++) {
    if (gold[row] < 0) continue;
    const counts = goldCounts.get(ofRow[row]) ?? new Map<number, number>();
    goldCounts.set(ofRow[row], counts.set(gold[row], (counts.get(gold[row]) ?? 0) + 1));
  }
  return patterns.flatMap((pattern, index) => {
    const counts = [...(goldCounts.get(index) ?? [])].sort(([a], [b]) => a - b);
    const withoutGold = counts.reduce((rest, [, count]) => rest - count, pattern.count);
    return [[-1, withoutGold], ...counts]
      .filter(([, count]) => count > 0)
      .map(([goldClass, count]) => ({ ...pattern, count, gold: goldClass }));
  });
}
