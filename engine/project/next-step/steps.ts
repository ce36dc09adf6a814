// What is most worth doing next in a project. It goes by figures that are there already.
import path from "node:path";
import { sum } from "../../analysis/math/arithmetic.ts";
import type { Location } from "../../core/location.ts";
import { GOLD_MODEL } from "../../end-model/gold-model.ts";
import { GOLD_NAMES } from "../../sources/gold-names/source.ts";
import { hasAllVotes } from "../../sources/result.ts";
import { labelsToSettle } from "../gold/settling.ts";
import { digestOfProject } from "../runs/project-digest.ts";
import { listRuns } from "../runs/runs.ts";
import { blocksLabels, isCovered, type LfFigures, type Snapshot } from "../snapshot.ts";

export type RecommendedStep =
  /** `place.file` is an absolute path. */
  | { kind: "fix"; message: string; place: Location }
  | { kind: "trust" | "download" | "write" | "test" }
  | { kind: "ask"; lf: string }
  | { kind: "check"; lf: string; message: string }
  | { kind: "balance"; className: string }
  | { kind: "cover"; rows: number; share: number }
  | { kind: "settle"; lf: string; rows: number; low: number; high: number }
  | { kind: "label"; rows: number }
  /** `run` is the latest, which no longer fits the project. */
  | { kind: "train"; run?: number }
  | { kind: "export" | "predict"; run: number };

/** Names a step across edits, so that the user can skip it. A step that the others depend on has no key. */
export function keyOfStep(step: RecommendedStep): string | undefined {
  if (step.kind === "ask" || step.kind === "check") return `${step.kind} ${step.lf}`;
  if (step.kind === "export") return `export ${step.run}`;
  // Whoever skips one class, or declines to label, doesn't want to skip fifty more.
  if (step.kind === "settle" || step.kind === "label") return "settle";
  return ["balance", "cover", "test"].includes(step.kind) ? step.kind : undefined;
}

/** More LFs come before training while this share of the rows has no vote, and as large a share has no gold. */
const MOST_UNCOVERED = 1 / 3;
/** An LF is worth settling if its accuracy's interval is this wide, and that leaves this share of all rows in doubt. */
const UNSETTLED = { width: 0.2, shareInDoubt: 0.02 };
/** With this much gold, no step asks for more, so that labelling comes to an end. */
const ENOUGH_GOLD = 60;

/** Gives nothing while LFs run, since their votes may change the answer. */
export async function recommendStep(
  snapshot: Snapshot,
  skipped: readonly string[] = [],
): Promise<RecommendedStep | undefined> {
  const obstacle = obstacleOf(snapshot);
  if (obstacle) return obstacle;
  if (snapshot.lfs.some(({ state }) => state !== "fresh")) return undefined;
  for await (const step of stepsOf(snapshot)) if (!skipped.includes(keyOfStep(step) as string)) return step;
  return undefined;
}

function obstacleOf({ problems, root, locate }: Snapshot): RecommendedStep | undefined {
  const blocking = problems.find(blocksLabels);
  if (!blocking) return undefined;
  const { code, message, location = locate("lfs") } = blocking;
  if (code === "untrusted") return { kind: "trust" };
  if (code === "no-encoder") return { kind: "download" };
  return { kind: "fix", message, place: { ...location, file: path.resolve(root, location.file) } };
}

/** The steps that apply, the most useful first. Each is worked out only if those before it are skipped. */
async function* stepsOf(snapshot: Snapshot): AsyncGenerator<RecommendedStep> {
  const { lfs, dataset, root } = snapshot;
  for (const { name, answered } of lfs) if (answered?.rows === 0 && answered.of > 0) yield { kind: "ask", lf: name };
  const goldRows = sum(snapshot.patternCounts.strata.map(({ usableGold, count }) => (usableGold >= 0 ? count : 0)));
  const needsVotes = goldRows < (1 - MOST_UNCOVERED) * dataset.rows.length;
  if (needsVotes && lfs.every(({ votes }) => votes === 0)) yield { kind: "write" };
  yield* doubtedLfs(snapshot);
  if (needsVotes) yield* gaps(snapshot);

  const [latest] = (await listRuns(root, 1)).runs;
  if (!latest?.record) yield { kind: "train" };
  if (!dataset.test) yield { kind: "test" };
  const run = latest.number;
  // A first score shows what later labels are worth.
  if (dataset.test && latest.record?.test === null) yield { kind: "train", run };
  if (snapshot.config.useGold && goldRows < ENOUGH_GOLD) yield* labelling(snapshot, ENOUGH_GOLD - goldRows);
  const { digest, digestOfFiles } = latest.record ?? {};
  if (digest !== digestOfProject(snapshot) || (digestOfFiles && digestOfFiles !== (await dataset.digestOfFiles?.())))
    yield { kind: "train", run };
  yield { kind: "export", run };
  yield { kind: "predict", run };
}

/** Where two LFs clash, votes alone can't show which is the wrong one, so gold is asked for before an edit. */
function* doubtedLfs(snapshot: Snapshot): Generator<RecommendedStep> {
  for (const { code, lfs, message } of snapshot.problems) {
    const lf = code === "worse-than-chance" && snapshot.lfs.find(({ name }) => name === lfs[0]);
    if (!lf) continue;
    if (snapshot.config.useGold) yield* settling(snapshot, lf);
    yield { kind: "check", lf: lf.name, message };
  }
}

/** Classes and rows without a vote. A source with soft votes leaves none, and positive-unlabelled learning expects them. */
function* gaps(snapshot: Snapshot): Generator<RecommendedStep> {
  const { lfs, task, table, corpusSize, config } = snapshot;
  if (lfs.some(({ softVotes }) => softVotes) || config.endModel.loss === "positive-unlabelled") return;
  const voted = new Set(lfs.flatMap(({ polarity }) => polarity));
  // A vote for a group of classes, or against a class, says something of the classes that it doesn't name.
  const hasCoarseVotes = !task.lists && [...voted].some((code) => code >= task.classes.length);
  const className = task.classes.find((_, index) => !voted.has(index));
  if (className !== undefined && !hasCoarseVotes) yield { kind: "balance", className };
  // Many texts rightly have no span.
  if (config.task === "spans") return;
  const rows = sum(table.patterns.map((pattern) => (isCovered(snapshot, pattern) ? 0 : pattern.count)));
  if (rows > MOST_UNCOVERED * corpusSize) yield { kind: "cover", rows, share: rows / corpusSize };
}

/** More gold changes these sources themselves, so it settles nothing about them. */
const isFromGold = ({ name, code }: LfFigures): boolean => !code && [GOLD_MODEL, GOLD_NAMES].includes(name);

/** `wanted` is how many more rows should have gold. */
function* labelling(snapshot: Snapshot, wanted: number): Generator<RecommendedStep> {
  const { lfs, config, corpusSize } = snapshot;
  const isUnsettled = ({ coverage, learnedAccuracy }: LfFigures): boolean => {
    const width = learnedAccuracy ? learnedAccuracy.high - learnedAccuracy.low : 1;
    return width >= UNSETTLED.width && coverage * width >= UNSETTLED.shareInDoubt;
  };
  const unsettled = lfs.filter((lf) => hasAllVotes(lf) && !lf.softVotes && !isFromGold(lf) && isUnsettled(lf));
  // Coverage doesn't change with each label, so the step stays with one LF until it is settled.
  for (const lf of unsettled.sort((a, b) => b.coverage - a.coverage)) yield* settling(snapshot, lf);
  if (config.meaning && corpusSize > ENOUGH_GOLD) yield { kind: "label", rows: wanted };
}

function* settling(snapshot: Snapshot, lf: LfFigures): Generator<RecommendedStep> {
  const { low, high } = lf.learnedAccuracy ?? { low: 0, high: 1 };
  const rows = labelsToSettle(snapshot, lf);
  if (rows > 0) yield { kind: "settle", lf: lf.name, rows, low, high };
}
