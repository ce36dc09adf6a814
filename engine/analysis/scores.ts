export interface Scores {
  /** All the rows scored. One that got no label counts as wrong. */
  rows: number;
  accuracy: number;
  /** Of the positive class or, without one, the mean over the classes that occur. */
  f1: number;
}

export function score(predicted: (number | null)[], gold: number[], classCount: number, positive?: number): Scores {
  const tallies = Array.from({ length: classCount }, () => ({ right: 0, called: 0, actual: 0 }));
  for (const [row, label] of predicted.entries()) {
    tallies[gold[row]].actual++;
    if (label !== null) tallies[label].called++;
    if (label === gold[row]) tallies[label].right++;
  }
  const averaged =
    positive === undefined ? tallies.filter(({ called, actual }) => called + actual > 0) : [tallies[positive]];
  const f1s = averaged.map(({ right, called, actual }) => (right === 0 ? 0 : (2 * right) / (called + actual)));
  return {
    rows: gold.length,
    accuracy: tallies.reduce((sum, { right }) => sum + right, 0) / gold.length,
    f1: f1s.reduce((sum, f1) => sum + f1, 0) / f1s.length,
  };
}
