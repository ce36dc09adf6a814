// Times what the pictures add to the label model's fit, on made-up vectors as wide as the default encoder's.
import seedrandom from "seedrandom";
import { evenShares } from "../../engine/analysis/math/arithmetic.ts";
import { mostProbable } from "../../engine/analysis/math/probability.ts";
import { Vectors } from "../../engine/analysis/meaning/vectors.ts";
import { whiteningOf } from "../../engine/analysis/meaning/whitening.ts";
import { fitPictureModel } from "../../engine/label-model/pictures/model.ts";

const WIDTH = 384;
const SAMPLED_ROWS = 5000;

async function milliseconds(work: () => unknown): Promise<number> {
  const started = process.cpuUsage();
  await work();
  return Math.round(process.cpuUsage(started).user / 1000);
}

async function measure(rows: number, classes: number): Promise<object> {
  const random = seedrandom("pictures");
  const draw = (): Float32Array => Float32Array.from({ length: WIDTH }, () => random() - 0.5);
  const centres = Array.from({ length: classes }, draw);
  const vectors = new Vectors(rows, WIDTH);
  for (let row = 0; row < rows; row++)
    vectors.set(
      row,
      draw().map((each, at) => each + 0.3 * centres[row % classes][at]),
    );
  const keys = Float64Array.from({ length: rows }, () => Math.floor(random() * 2 ** 48));
  const voteOn = Array.from({ length: rows }, (_, row) =>
    random() < 0.85 ? row % classes : Math.floor(random() * classes),
  );
  const ofVote = centres.map((_, vote) =>
    Float64Array.from(centres, (_, at) => (at === vote ? 0.8 : 0.2 / (classes - 1))),
  );
  const whitening = await whiteningOf(vectors, keys, {});
  const refit = () =>
    fitPictureModel({
      ...{ pictures: { vectors, keys }, whitening, rowCount: rows, provenError: 0 },
      votes: { prior: evenShares(classes), decide: mostProbable, probabilities: (row) => ofVote[voteOn[row]] } as never,
      patternOf: (row) => ({ lfs: [0], classes: [voteOn[row]], count: 1 }) as never,
      sample: Array.from({ length: Math.min(rows, SAMPLED_ROWS) }, (_, row) => ({ row, gold: -1 })),
    });
  const model = refit();
  if (!model) throw new Error("The pictures were left out, so there is nothing to time.");
  return {
    ...{ rows, classes },
    "once, ms": await milliseconds(() => whiteningOf(vectors, keys, {})),
    "each fit, ms": await milliseconds(refit),
    "all labels, ms": await milliseconds(() => model.labels()),
  };
}

console.table([await measure(2000, 10), await measure(100_000, 10), await measure(10_000, 100)]);
