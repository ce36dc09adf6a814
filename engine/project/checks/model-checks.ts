// The checks of the end model on the test set: its score, its slices' scores, and their falls from a baseline's.

import type { Estimate } from "../../analysis/math/estimate.ts";
import type { Job } from "../../core/job.ts";
import { InputError } from "../../core/problem.ts";
import { counted, didYouMean, formatCount, percent, quotedList, withInterval } from "../../core/wording.ts";
import type { Config } from "../config/schema.ts";
import { withoutMissed } from "../describe.ts";
import { mainScoreOf } from "../label-score.ts";
import { casesIn, scoreSlice, slicesOnTest, type TestSlice } from "../slices/test-scores.ts";
import type { Snapshot } from "../snapshot.ts";
import { scoreWithInterval } from "../training/score-interval.ts";
import { type CheckResult, type Outcome, points, unmeasured } from "./result.ts";
import { type TestedModel, testBaseline, testLatest, testSetOf } from "./tested-models.ts";

/** In floating point, 0.93 − 0.92 is more than 0.01. */
const ROUNDING = 1e-9;

type Planned = Pick<CheckResult, "name" | "slice" | "bound">;

interface Score extends Estimate {
  cases: TestedModel["cases"];
  caveat?: string;
}

export async function checkModel(snapshot: Snapshot, bounds: Config["checks"], job: Job): Promise<CheckResult[]> {
  const { baseline } = bounds;
  const getLatest = once(() => testLatest(snapshot, job));
  const getSlices = once(() => slicesOnTest(snapshot, job));
  const getBaseline = once(() => {
    if (baseline !== undefined) return testBaseline(snapshot, baseline, job);
    throw new InputError('There is no baseline to compare with. Name one with "checks.baseline" or --baseline.');
  });

  const run = async ({ name, slice: sliceName, bound }: Planned): Promise<Outcome> => {
    testSetOf(snapshot);
    const isOfSlice = name === "slices" || name === "sliceFall";
    const slice = isOfSlice ? findSlice(await getSlices(), sliceName) : undefined;
    const latest = await getLatest();
    const score = scoreOf(snapshot, latest, slice);
    if (name === "testScore" || name === "slices") return checkScore(snapshot, latest, score, bound);
    const earlier = await getBaseline();
    return checkFall(snapshot, score, earlier, scoreOf(snapshot, earlier, slice), bound);
  };
  const results: CheckResult[] = [];
  for (const check of plan(snapshot, bounds)) {
    const outcome = await run(check).catch((error: unknown) =>
      error instanceof InputError ? unmeasured(error.message) : Promise.reject(error),
    );
    results.push({ ...check, ...outcome });
  }
  return results;
}

function plan(snapshot: Snapshot, { testScore, slices, baseline, fall, sliceFall }: Config["checks"]): Planned[] {
  const single = (name: Planned["name"], bound?: number): Planned[] => (bound === undefined ? [] : [{ name, bound }]);
  // Without any slice, one check is left to fail, so that deleting the slices doesn't lift their gate.
  const ofSlices = (name: Planned["name"], bound?: number | Record<string, number>): Planned[] => {
    if (typeof bound === "object") return Object.entries(bound).map(([slice, own]) => ({ name, slice, bound: own }));
    if (bound === undefined || snapshot.slices.length === 0) return single(name, bound);
    return snapshot.slices.map((slice) => ({ name, slice: slice.name, bound }));
  };
  return [
    ...single("testScore", testScore),
    ...ofSlices("slices", slices),
    ...single("fall", fall ?? (baseline === undefined ? undefined : 0)),
    ...ofSlices("sliceFall", sliceFall),
  ];
}

function findSlice(slices: TestSlice[], name: string | undefined): TestSlice {
  const slice = slices.find((each) => each.name === name);
  if (slice) return slice;
  if (name === undefined || slices.length === 0) throw new InputError("The project has no slices.");
  const names = slices.map((each) => each.name);
  throw new InputError(`No slice has this name.${didYouMean(name, names) || ` The slices are ${quotedList(names)}.`}`);
}

function scoreOf(snapshot: Snapshot, { cases }: TestedModel, slice: TestSlice | undefined): Score {
  if (slice) {
    const { endModel, caveat } = scoreSlice(snapshot, slice, cases);
    if (!endModel) throw new InputError(`The slice has no score: ${caveat}.`);
    return { ...endModel, cases: casesIn(slice, cases), caveat };
  }
  const [labels, gold] = [cases.map(({ prediction }) => prediction.label), cases.map((each) => each.gold)];
  return { ...scoreWithInterval(labels, gold, snapshot.task), cases };
}

function checkScore(snapshot: Snapshot, { name }: TestedModel, score: Score, least: number): Outcome {
  const caveat = score.caveat ? ` Note that ${score.caveat}.` : "";
  return {
    value: score.value,
    passed: score.value >= least - ROUNDING,
    finding: `${describeMeasure(snapshot, score)} of ${name} is ${withInterval(score)}.${caveat}`,
  };
}

function checkFall(snapshot: Snapshot, now: Score, baseline: TestedModel, before: Score, most: number): Outcome {
  const fall = before.value - now.value;
  const [isRight, wasRight] = [now, before].map(({ cases }) =>
    cases.map(({ gold, prediction }) => prediction.label === gold),
  );
  const lost = wasRight.filter((was, at) => was && !isRight[at]).length;
  const won = isRight.filter((is, at) => is && !wasRight[at]).length;
  const change = fall === 0 ? "the same as" : `${points(Math.abs(fall))} ${fall > 0 ? "below" : "above"}`;
  const sentences = [
    `${describeMeasure(snapshot, now)} is ${percent(now.value)}, ${change} the ${percent(before.value)} of ${baseline.name}.`,
    lost + won > 0 && `${counted(lost, "row")} turned wrong, and ${formatCount(won)} right.`,
    baseline.hadOtherTest &&
      "The baseline doesn't record these test rows as its own. It was scored on them anew, but may have learned from some.",
  ];
  return { value: fall, passed: fall <= most + ROUNDING, finding: sentences.filter(Boolean).join(" ") };
}

function describeMeasure({ task, dataset }: Snapshot, { cases }: Score): string {
  const rows = counted(cases.length, dataset.test?.bags ? "test bag" : "test row");
  return `On ${rows}${withoutMissed(dataset.test?.missedFacts)}, the ${mainScoreOf(task).name}`;
}

/** Does the work on the first call, and gives every call its result or its failure. */
function once<Result>(work: () => Promise<Result>): () => Promise<Result> {
  let result: Promise<Result> | undefined;
  return () => {
    result ??= Promise.resolve().then(work);
    return result;
  };
}
