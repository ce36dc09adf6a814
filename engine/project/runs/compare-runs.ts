import type { ClassScores } from "../../analysis/scores.ts";
import { increment } from "../../core/grouping.ts";
import { counted, formatCount, percent, withInterval } from "../../core/wording.ts";
import { compareLfs } from "./compare-lfs.ts";
import { NONE, points, type RunDifference, shown, signed } from "./differences.ts";
import type { WrongRow } from "./run-details.ts";
import type { RunFacts } from "./run-record.ts";
import type { SliceReport, TestReport } from "./run-report.ts";
import { readDetails, readReport, readRun } from "./runs.ts";

export type { RunDifference };

/** Test rows that one run got wrong and the other right. `label` is the wrong one. */
export interface ChangedRows {
  total: number;
  /** The first few, in the order of the test set. */
  rows: Omit<WrongRow, "digest">[];
}

export interface RunComparison {
  scores: RunDifference[];
  /** The end model's F1 on each tag, or each class of spans. */
  classes?: RunDifference[];
  /** The end model's score on each slice. It is missing where neither run has slices. */
  slices?: RunDifference[];
  /** The LFs that differ between the runs come first. */
  lfs: RunDifference[];
  /** Where many LFs show no change, they are here instead, so that they don't crowd out what did change. */
  unchangedLfs?: { summary: string; lfs: RunDifference[] };
  /** What the second run fixed and broke. It is missing unless both runs recorded their mistakes on the same test. */
  testRows?: Record<"fixed" | "broken", ChangedRows>;
  /** Whether both runs took the same test, as far as they recorded that. If not, the first caveat says why. */
  areScoresComparable: boolean;
  caveats: string[];
}

const MOST_ROWS = 100;
const MOST_UNCHANGED_LFS = 4;
const Z_90 = 1.645;

export async function compareRuns(root: string, numbers: [number, number]): Promise<RunComparison> {
  const runs = await Promise.all(
    numbers.map(async (number) => ({
      number,
      record: await readRun(root, number),
      test: (await readReport(root, number))?.test,
      details: await readDetails(root, number),
    })),
  );
  const [first, second] = runs.map(({ record }) => record);
  const tests = runs.map(({ test }) => test);
  const obstacle = whyNotComparable(first, second, tests);
  const [was, is] = runs.map(({ details }) => details?.wrong);
  const gaps = runs.flatMap(({ number, test, details }) => {
    if (details) return [];
    const unknown = obstacle || test?.digest ? "" : " It may also have had another test set.";
    return `Run ${number} has no record of its votes and mistakes, so a change of class or of a test row's label can't be shown.${unknown}`;
  });
  const slices = compareSlices(tests[0], tests[1]);
  const classes = compareClasses(tests[0], tests[1]);
  const line = (name: string, read: (run: RunFacts) => string, change = ""): RunDifference => ({
    name,
    first: read(first),
    second: read(second),
    change,
  });
  const share = (name: string, read: (run: RunFacts) => number | undefined): RunDifference =>
    line(name, (run) => shown(read(run)), obstacle ? "" : points(read(first), read(second)));
  const count = (name: string, read: (run: RunFacts) => number): RunDifference =>
    line(name, (run) => formatCount(read(run)), signed(read(second) - read(first), formatCount));
  return {
    scores: [
      ...scoresOf(first, second).map(([name, key]) => share(name, ({ test }) => test?.[key] ?? undefined)),
      count("test rows", ({ test }) => test?.rows ?? 0),
      count("labelled rows trained on", ({ trainedOn }) => trainedOn),
      count("of those, with gold", ({ goldRows }) => goldRows),
      count("LFs", ({ lfs }) => lfs.length),
      line("label model", ({ labelModel }) => labelModel.name),
      line("end model", ({ model }) => model),
    ],
    ...(classes.length > 0 && { classes }),
    ...(slices.length > 0 && { slices }),
    ...withoutManyUnchanged(compareLfs(runs)),
    ...(!obstacle && was && is && { testRows: { fixed: onlyIn(was, is), broken: onlyIn(is, was) } }),
    areScoresComparable: !obstacle,
    caveats: [...(obstacle ? [obstacle] : caveatsOf(first, second, tests[0])), ...gaps],
  };
}

function withoutManyUnchanged(all: RunDifference[]): Pick<RunComparison, "lfs" | "unchangedLfs"> {
  const unchanged = all.filter(({ change }) => change === "");
  if (unchanged.length <= MOST_UNCHANGED_LFS) return { lfs: all };
  const lfs = all.filter(({ change }) => change !== "");
  const summary = `${counted(unchanged.length, lfs.length > 0 ? "other LF" : "LF")} show no change in their votes`;
  return { lfs, unchangedLfs: { summary, lfs: unchanged } };
}

/** The rows that are among `wrong` but not among `other`. A row may be in a test set more than once. */
function onlyIn(wrong: WrongRow[], other: WrongRow[]): ChangedRows {
  const [inOther, seen] = [new Map<string, number>(), new Map<string, number>()];
  for (const { digest } of other) increment(inOther, digest);
  const rows = wrong.filter(({ digest }) => increment(seen, digest) > (inOther.get(digest) ?? 0));
  return { total: rows.length, rows: rows.slice(0, MOST_ROWS).map(({ digest: _, ...row }) => row) };
}

function hasLists({ test }: RunFacts): boolean {
  return test?.precision !== undefined;
}

function scoresOf(...runs: RunFacts[]): [name: string, key: "accuracy" | "f1" | "precision" | "recall"][] {
  return runs.some(hasLists)
    ? [
        [runs.every((run) => !run.test || hasLists(run)) ? "test micro F1" : "test F1", "f1"],
        ["test precision", "precision"],
        ["test recall", "recall"],
        ["test rows wholly right", "accuracy"],
      ]
    : [
        ["test accuracy", "accuracy"],
        ["test F1", "f1"],
      ];
}

/** A class that is neither in the gold nor predicted has no F1. */
function compareClasses(...tests: (TestReport | undefined)[]): RunDifference[] {
  const [first, second] = tests.map((test) => {
    const scored = test?.classes?.filter(({ precision, recall }) => (precision ?? recall) !== null);
    return new Map(scored?.map((scores) => [scores.name, scores]));
  });
  const shownOf = (scores: ClassScores | undefined): string =>
    scores ? `${percent(scores.f1)} · ${formatCount(scores.gold)}` : NONE;
  return [...new Set([...second.keys(), ...first.keys()])].map((name) => {
    const [was, is] = [first.get(name), second.get(name)];
    const change = tests[0]?.digest === tests[1]?.digest ? points(was?.f1, is?.f1) : "";
    return { name, first: shownOf(was), second: shownOf(is), change };
  });
}

/** A change is given only between scores of one kind on the same rows. */
function compareSlices(...tests: (TestReport | undefined)[]): RunDifference[] {
  const [first, second] = tests.map((test) => new Map(test?.slices?.map((slice) => [slice.name, slice])));
  const changeOf = (was: SliceReport | undefined, is: SliceReport | undefined): string => {
    if (!was || !is) return was ? "removed" : "added";
    if (was.rows === null || is.rows === null) return "";
    if (was.digest !== is.digest) return "not comparable: its test rows differ";
    if (tests[0]?.measure !== tests[1]?.measure) return "not comparable: the measures differ";
    const change = points((was.endModel ?? was.accuracy)?.value, (is.endModel ?? is.accuracy)?.value);
    return change && is.endModel && is.caveat ? `${change}, on few rows` : change;
  };
  return [...new Set([...second.keys(), ...first.keys()])].map((name) => {
    const [was, is] = [first.get(name), second.get(name)];
    return { name, first: shownSlice(was, tests[0]), second: shownSlice(is, tests[1]), change: changeOf(was, is) };
  });
}

function shownSlice(slice: SliceReport | undefined, test: TestReport | undefined): string {
  const score = slice?.endModel ?? slice?.accuracy;
  if (!slice || !score) return slice?.caveat ?? NONE;
  const [f1, accuracy] = test?.classes ? ["micro F1", "rows wholly right"] : ["F1", "accuracy"];
  const measure = slice.endModel && test?.measure !== "accuracy" ? f1 : accuracy;
  return `${measure} ${withInterval(score)} · ${formatCount(slice.rows ?? 0)}`;
}

function whyNotComparable(first: RunFacts, second: RunFacts, tests: (TestReport | undefined)[]): string | undefined {
  const [a, b] = [first.test, second.test];
  if (!a || !b) return 'A run has scores only where the project has a test set: see "test" in lflens.json.';
  // Runs of earlier releases have no digest.
  const digests = new Set(tests.flatMap((test) => test?.digest ?? []));
  if (digests.size > 1 || a.rows !== b.rows || String(first.classes) !== String(second.classes))
    return "The runs have different test sets or classes, so their scores can't be compared.";
  if (hasLists(first) !== hasLists(second)) return "The runs have different tasks, so their scores can't be compared.";
  return undefined;
}

/** How to take the changes of scores that can be compared. */
function caveatsOf(first: RunFacts, second: RunFacts, test: TestReport | undefined): string[] {
  const a = first.test as NonNullable<RunFacts["test"]>;
  if (hasLists(first)) {
    const interval = test?.groups[0].endModel;
    const about = interval && (50 * (interval.high - interval.low)).toFixed(1);
    return about ? [`On ${formatCount(a.rows)} test rows, a micro F1 is known to about ±${about} points.`] : [];
  }
  const noise = Z_90 * Math.sqrt((a.accuracy * (1 - a.accuracy)) / a.rows);
  return [
    `On ${formatCount(a.rows)} test rows, an accuracy is known to about ±${(100 * noise).toFixed(1)} points.`,
    ...(first.positive === second.positive
      ? []
      : ['The runs differ in "positive", so their F1 is not the same figure.']),
  ];
}
