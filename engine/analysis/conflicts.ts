import type { PatternTable } from "./patterns.ts";

/** Two LFs that vote for different classes on some rows; `a` is the lower. */
export interface Conflict {
  a: number;
  b: number;
  rows: number;
  /** Of those, the rows with gold, and the rows on which each is right. */
  gold: { rows: number; a: number; b: number };
}

interface PatternRows {
  all: number;
  gold: number;
  goldByClass: Map<number, number>;
}

/** Over the first `corpusSize` rows. It holds the counts of one LF's pairs at a time, not of all pairs. */
export function countConflicts({ patterns, ofRow }: PatternTable, corpusSize: number, gold: Int16Array): Conflict[] {
  const rowsOf = new Map<number, PatternRows>();
  for (let row = 0; row < corpusSize; row++) {
    const rows = rowsOf.get(ofRow[row]) ?? { all: 0, gold: 0, goldByClass: new Map<number, number>() };
    rowsOf.set(ofRow[row], rows);
    rows.all++;
    if (gold[row] < 0) continue;
    rows.gold++;
    rows.goldByClass.set(gold[row], (rows.goldByClass.get(gold[row]) ?? 0) + 1);
  }
  const patternsOf: number[][] = [];
  for (const index of rowsOf.keys())
    for (const lf of patterns[index].lfs) {
      patternsOf[lf] ??= [];
      patternsOf[lf].push(index);
    }

  return patternsOf.flatMap((indexes, a) => {
    const byOther: Conflict[] = [];
    for (const index of indexes) {
      const { lfs, classes } = patterns[index];
      const rows = rowsOf.get(index) as PatternRows;
      const own = lfs.indexOf(a);
      for (let vote = own + 1; vote < lfs.length; vote++) {
        if (classes[vote] === classes[own]) continue;
        byOther[lfs[vote]] ??= { a, b: lfs[vote], rows: 0, gold: { rows: 0, a: 0, b: 0 } };
        const conflict = byOther[lfs[vote]];
        conflict.rows += rows.all;
        if (rows.gold === 0) continue;
        conflict.gold.rows += rows.gold;
        conflict.gold.a += rows.goldByClass.get(classes[own]) ?? 0;
        conflict.gold.b += rows.goldByClass.get(classes[vote]) ?? 0;
      }
    }
    return Object.values(byOther);
  });
}
