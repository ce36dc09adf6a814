// The checks of the LFs and their labels, which need no trained model.
import { counted, percent, quoted, quotedList } from "../../core/wording.ts";
import { mainScoreOf, scoreLabels } from "../label-score.ts";
import { labelsFromVotes } from "../labels.ts";
import type { LfFigures, Snapshot } from "../snapshot.ts";
import { type CheckName, type CheckResult, type Outcome, unmeasured } from "./result.ts";

type Check = (snapshot: Snapshot, least: number) => Outcome;

const MOST_NAMED = { below: 20, blamed: 3 };

const CHECKS = {
  coverage({ coverage, lfs }, least) {
    const passed = coverage >= least;
    const silent = lfs.filter(({ votes }) => votes === 0).map(({ name }) => name);
    const blame = passed || silent.length === 0 ? "" : ` No row gets a vote from ${quotedList(silent)}.`;
    return { value: coverage, passed, finding: `${percent(coverage)} of rows have a vote.${blame}` };
  },
  lfCoverage: ({ lfs }, least) => checkEach(lfs, ({ coverage }) => coverage, least),
  accuracy: ({ lfs }, least) => checkEach(lfs, ({ learnedAccuracy }) => learnedAccuracy?.value, least),
  score(snapshot, least) {
    const scores = scoreLabels(snapshot);
    if (!scores) return unmeasured('No row has gold to score on. Add a label column, or "dev".');
    const { key, name: measure } = mainScoreOf(snapshot.task);
    const [name, value] = [measure[0].toUpperCase() + measure.slice(1), scores[key]];
    const passed = value >= least;
    const unlabelled = scores.rows - scores.labelled;
    const blame = [...wrongVoters(snapshot), ...(unlabelled > 0 ? [`no label on ${counted(unlabelled, "row")}`] : [])];
    const measured = `${name} is ${percent(value)} on ${counted(scores.rows, "gold row")}${scores.seen ? ", which the model learned from" : ""}.`;
    return {
      value,
      passed,
      finding: passed || blame.length === 0 ? measured : `${measured} Behind the errors: ${blame.join("; ")}.`,
    };
  },
} satisfies Partial<Record<CheckName, Check>>;

export function checkVotes(snapshot: Snapshot): CheckResult[] {
  return (Object.keys(CHECKS) as (keyof typeof CHECKS)[]).flatMap((name) => {
    const bound = snapshot.config.checks[name];
    return bound === undefined ? [] : { name, bound, ...CHECKS[name](snapshot, bound) };
  });
}

function checkEach(lfs: LfFigures[], figureOf: (lf: LfFigures) => number | undefined, least: number): Outcome {
  const measured = lfs
    .flatMap((lf) => {
      const value = figureOf(lf);
      return value === undefined ? [] : { name: lf.name, value };
    })
    .sort((a, b) => a.value - b.value);
  if (measured.length === 0) return unmeasured("No LF has this figure.");
  const describe = ({ name, value }: (typeof measured)[number]): string => `${quoted(name)} has ${percent(value)}`;
  const below = measured.filter((lf) => lf.value < least);
  const unknown =
    measured.length < lfs.length ? ` It is unknown for ${counted(lfs.length - measured.length, "LF")}.` : "";
  const [{ value }] = measured;
  if (below.length === 0) return { value, passed: true, finding: `At the lowest, ${describe(measured[0])}.${unknown}` };
  const more =
    below.length > MOST_NAMED.below ? `, and ${counted(below.length - MOST_NAMED.below, "other LF")} too little` : "";
  return {
    value,
    passed: false,
    finding: `${below.slice(0, MOST_NAMED.below).map(describe).join(", ")}${more}.${unknown}`,
  };
}

/** The LFs that most often vote for a label that gold shows to be wrong. */
function wrongVoters(snapshot: Snapshot): string[] {
  const { gold, table, canonicalLfs, task } = snapshot;
  const answer = labelsFromVotes(snapshot);
  const counts = canonicalLfs.map(() => 0);
  for (const [row, truth] of gold.classes.entries()) {
    const label = truth < 0 ? null : answer(row).label;
    if (label === null || label === truth) continue;
    const { lfs, classes } = table.patterns[table.ofRow[row]];
    const isBehind = (vote: number): boolean =>
      task.logic.rightIn(vote, label) > 0 && task.logic.rightIn(vote, truth) < task.logic.claimsIn(vote);
    for (const [vote, lf] of lfs.entries()) if (isBehind(classes[vote])) counts[lf]++;
  }
  return [...counts.keys()]
    .filter((lf) => counts[lf] > 0)
    .sort((a, b) => counts[b] - counts[a])
    .slice(0, MOST_NAMED.blamed)
    .map((lf) => `${quoted(canonicalLfs[lf].name)} on ${counted(counts[lf], "row")}`);
}
