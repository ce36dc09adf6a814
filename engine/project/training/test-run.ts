import type { Scores } from "../../analysis/scores.ts";
import { NONE } from "../../analysis/votes.ts";
import type { Job } from "../../core/job.ts";
import type { Pooling } from "../../end-model/settings.ts";
import type { TrainingSet } from "../../end-model/training-set.ts";
import { classifyRows } from "../../model-runner/classify.ts";
import type { InputColumn } from "../../model-runner/inputs.ts";
import type { Thread } from "../../model-runner/thread.ts";
import { poolingOfLabels } from "../dataset/grouping.ts";
import { labelFromModel } from "../labels.ts";
import type { WrongRow } from "../runs/run-details.ts";
import type { TestReport } from "../runs/run-report.ts";
import { slicesOnTest } from "../slices/test-scores.ts";
import type { Snapshot } from "../snapshot.ts";
import { caseOfBag } from "./bags.ts";
import { type Case, evaluate, wrongRowsOf } from "./evaluate.ts";
import { scoreWithInterval } from "./score-interval.ts";
import { voteOnTest } from "./test-votes.ts";

/** The learning curve fits the model again on these shares of the training rows. */
const CURVE_SHARES = [1 / 8, 1 / 4, 1 / 2];
const FEWEST_ROWS_ON_THE_CURVE = 10;

/** Scores the model that the thread has just fitted. The model is final by now, and no test label is sent to it. */
export async function testRun(
  snapshot: Snapshot,
  {
    thread,
    trainingSet,
    inputs,
    pooling,
  }: { thread: Thread; trainingSet: TrainingSet; inputs: InputColumn[]; pooling?: Pooling },
  job: Job,
): Promise<{ scores: Scores; report: TestReport; wrong: WrongRow[] } | undefined> {
  const { test } = snapshot.dataset;
  if (!test) return undefined;
  const { positive } = trainingSet;
  const items = [...test.rows];
  const voted = await voteOnTest(snapshot, test, job);
  const casesBy = async (share: number): Promise<Case[]> => {
    await thread("loadFitted", share);
    const predictions = await classifyRows(thread, items, inputs, job);
    const cases = items.map((row, at) => ({
      ...voted.items[at],
      row,
      items: [at],
      gold: test.gold[at],
      prediction: { ...predictions[at], label: labelFromModel(predictions[at], snapshot.task).label },
    }));
    const ofBag = (bag: number[]): Case =>
      caseOfBag(
        bag.map((item) => cases[item]),
        pooling ?? poolingOfLabels(snapshot.config),
        positive,
      );
    return test.bags?.map(ofBag) ?? cases.filter(({ gold }) => gold !== NONE);
  };
  const outcome = (cases: Case[]): [(number | null)[], number[]] => [
    cases.map(({ prediction }) => prediction.label),
    cases.map(({ gold }) => gold),
  ];

  const cases = await casesBy(1);
  const trainedOn = trainingSet.targets.filter(Boolean).length;
  const curve: TestReport["curve"] = [];
  for (const share of CURVE_SHARES.filter((each) => each * trainedOn >= FEWEST_ROWS_ON_THE_CURVE)) {
    const smaller = await casesBy(share);
    curve.push({
      trainedOn: Math.ceil(share * trainedOn),
      score: scoreWithInterval(...outcome(smaller), snapshot.task),
    });
  }
  curve.push({ trainedOn, score: scoreWithInterval(...outcome(cases), snapshot.task) });
  return {
    scores: snapshot.task.score(...outcome(cases)),
    report: { ...evaluate(snapshot, cases, voted.missing, await slicesOnTest(snapshot, job)), curve },
    wrong: wrongRowsOf(snapshot, cases),
  };
}
