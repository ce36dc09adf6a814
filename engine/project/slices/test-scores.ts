// Finds each slice's test rows, and scores the end model on them.
import { EMPTY_LIST } from "../../analysis/lists/lists.ts";
import type { Job } from "../../core/job.ts";
import { counted, formatCount, quoted, quotedList } from "../../core/wording.ts";
import type { Prediction } from "../../end-model/saved.ts";
import type { SliceReport } from "../runs/run-report.ts";
import type { Snapshot } from "../snapshot.ts";
import { exactShare, scoreWithInterval } from "../training/score-interval.ts";
import { digestOfCases } from "../training/test-digest.ts";
import { columnsMissingFromTest, slicesReading } from "./missing-columns.ts";

export interface TestSlice {
  name: string;
  /** The places of its rows in the test set. They are missing where `failure` says why they aren't known. */
  items?: ReadonlySet<number>;
  failure?: string;
}

/** A test row, or a bag of them. */
interface SliceCase {
  items: number[];
  gold: number;
  prediction: Pick<Prediction, "label">;
}

/** A score from fewer rows than this gets a caveat. At 80%, its interval is then about 30 points wide, or more. */
const FEW_ROWS = 20;

/** Runs the slices on the test set. A failure never quotes a row, since model cards repeat it. */
export async function slicesOnTest(snapshot: Snapshot, job: Job): Promise<TestSlice[]> {
  const { slices, dataset, sliceOn } = snapshot;
  const { test, schema, pairing } = dataset;
  if (!test || !sliceOn || slices.length === 0) return [];
  const ran = await sliceOn({ ...test, schema, pairing, columnVotes: [] }, job);
  const missing = columnsMissingFromTest(dataset);
  const needMissing = await slicesReading(snapshot, missing, job);
  return slices.map((slice): TestSlice => {
    const { name } = slice;
    const onTest = ran.find((each) => each.name === name);
    if (slice.state === "stopped" || !onTest) return { name, failure: "it is broken" };
    if (needMissing.has(name)) {
      const names = quotedList(
        missing.map((column) => column.name),
        3,
      );
      return { name, failure: `it reads a column that the test set lacks (${names})` };
    }
    if (onTest.state !== "fresh") return { name, failure: "it can't run on the test rows" };
    if (onTest.errors > 0) return { name, failure: `it fails on ${counted(onTest.errors, "test row")}` };
    return { name, items: new Set(onTest.items) };
  });
}

/** A bag is in a slice if any of its rows is. */
export function casesIn<Case extends Pick<SliceCase, "items">>({ items }: TestSlice, cases: Case[]): Case[] {
  return cases.filter((each) => each.items.some((row) => items?.has(row)));
}

/** `cases` are those of the whole test set. */
export function scoreSlice(snapshot: Snapshot, slice: TestSlice, cases: SliceCase[]): SliceReport {
  const { name, failure } = slice;
  if (failure) return { name, rows: null, caveat: failure };
  const own = casesIn(slice, cases);
  const facts = { name, rows: own.length, digest: digestOfCases(snapshot, own) };
  if (own.length === 0) return { ...facts, caveat: "no test row is in it" };

  const { task } = snapshot;
  const { positive, classes, lists } = task;
  const [labels, gold] = [own.map(({ prediction }) => prediction.label), own.map((each) => each.gold)];
  const accuracy = exactShare(lists ? labels.map((label) => label ?? EMPTY_LIST) : labels, gold);
  if (positive === undefined)
    return {
      ...facts,
      endModel: scoreWithInterval(labels, gold, task),
      accuracy,
      ...(own.length < FEW_ROWS && { caveat: "so few rows say little" }),
    };
  const positives = gold.filter((each) => each === positive).length;
  const className = quoted(classes[positive]);
  if (positives === 0) return { ...facts, accuracy, caveat: `none of its rows is ${className}, so it has no F1` };
  const caveat = `its F1 says little, with only ${formatCount(positives)} ${className} among its rows`;
  return {
    ...facts,
    endModel: scoreWithInterval(labels, gold, task),
    accuracy,
    ...(positives < FEW_ROWS && { caveat }),
  };
}
