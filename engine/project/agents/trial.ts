// Tries LFs that are saved nowhere, beside those of the project.

import { randomUUID } from "node:crypto";
import path from "node:path";
import type { Job } from "../../core/job.ts";
import { InputError, type Problem } from "../../core/problem.ts";
import type { RunResult } from "../../sources/result.ts";
import { relativePath } from "../../storage/files.ts";
import { homeOfNewLfs } from "../editing/new-lf.ts";
import { Comparison, type Effect } from "../edits/comparison.ts";
import { describeRows, type ListedRow } from "../explorer/row-list.ts";
import { View } from "../explorer/view.ts";
import { analyse, blocksLabels, type LfFigures, type Snapshot } from "../snapshot.ts";
import type { AgentView } from "./agent-project.ts";
import { requireLf, shuffled } from "./rows.ts";
import { runApart } from "./run-apart.ts";
import { visibleSnapshot } from "./visible-snapshot.ts";

const EXTENSIONS = { rules: "lfr", typescript: "ts", python: "py" };

export interface Trial {
  language: keyof typeof EXTENSIONS;
  /** The text of an LF file. Its LFs stand in for the project's LFs of the same names, and join the others. */
  text: string;
  /** The names of LFs to leave out. */
  without: string[];
  /** Takes what the code prints. It is called only once the code has passed the guard. */
  log(text: string): void;
}

interface TrialResult {
  /** The visible rows' figures, without and with the tried LFs. `after` has only the tried slices. */
  before: Snapshot;
  after: Snapshot;
  lfs: LfFigures[];
  /** Those of the tried text. */
  problems: Problem[];
  /** Missing where no vote has changed, or the text has an error. */
  effect?: Effect;
}

const MOST_PRINTED = 100_000;

export async function tryLfs(
  agent: AgentView,
  { language, text, without, log }: Trial,
  job: Job,
): Promise<TrialResult> {
  const { snapshot, guard, context } = agent;
  const { root } = snapshot;
  if (language !== "rules" && !context.trusted)
    throw new InputError("Code runs only in a trusted workspace. Try a rule, or ask the user to trust the workspace.");
  for (const name of without) requireLf(snapshot, name);

  // It stands beside the LF files, so that its imports work as theirs do.
  const folder = path.dirname(homeOfNewLfs(snapshot)?.file ?? path.join(root, "lfs"));
  const file = path.join(folder, `tried_${randomUUID().slice(0, 8)}.${EXTENSIONS[language]}`);
  let printed = "";
  const keep = (more: string): void => {
    if (printed.length < MOST_PRINTED) printed += more;
  };
  const code = { files: [file], onDemand: [], unsaved: new Map([[file, text]]) };
  const { run, filesRead } = await runApart(agent, code, keep, job);
  await requireOpenFiles(agent, filesRead, language === "rules", job);
  if (printed) log(printed);

  const before = visibleSnapshot(snapshot, guard);
  const after = analyse(before, withTried(before.run, run, without), []);
  const names = new Set(run.lfs.map(({ name }) => name));
  const isOwn = ({ location, lfs }: Problem): boolean =>
    location?.file === relativePath(root, file) || lfs.some((name) => names.has(name));
  const problems = after.problems.filter((each) => run.problems.includes(each) || isOwn(each));
  return {
    before,
    after,
    lfs: after.allLfs.filter(({ name }) => names.has(name)),
    problems: problems.map((each) => withoutFileName(each, relativePath(root, file))),
    effect: problems.some(blocksLabels) ? undefined : new Comparison(before, after).overall(),
  };
}

/** Some rows on which a tried LF votes: those where gold says otherwise, and a sample of the rest. */
export async function examplesOfTrial(
  after: Snapshot,
  { name, column }: LfFigures,
  { limit, contentLength }: { limit: number; contentLength: number },
  job: Job,
): Promise<Record<"examples" | "mistakes", ListedRow[]>> {
  const { logic } = after.task;
  const [wrong, others]: number[][] = [[], []];
  for (const [at, row] of column.rows.entries()) {
    const gold = after.gold.classes[row];
    (gold >= 0 && logic.rightIn(column.classes[at], gold) < logic.claimsIn(column.classes[at]) ? wrong : others).push(
      row,
    );
  }
  const describe = (items: number[]): Promise<ListedRow[]> =>
    describeRows(
      new View(after),
      { kind: "votes", lf: name },
      shuffled(after, items).slice(0, limit),
      contentLength,
      job,
    );
  return { examples: await describe(others), mistakes: await describe(wrong) };
}

/** Code could put what it reads into a name, an error or a print, so nothing at all is told of such a trial. */
async function requireOpenFiles({ guard }: AgentView, files: string[], isRule: boolean, job: Job): Promise<void> {
  if ((isRule && files.some(guard.isPrivate)) || (await guard.findClosedFile(files, job)))
    throw new InputError(
      "The result is withheld. What you try may not read the project's data, its gold, .lflens, or a file that quotes a test row, and a rule may not read hidden files. An LF gets its row as an argument. Write word lists into the text itself, or into a file of their own.",
    );
}

function withTried(saved: RunResult, tried: RunResult, without: string[]): RunResult {
  const gone = new Set([...without, ...tried.lfs.map(({ name }) => name)]);
  return {
    lfs: [...saved.lfs.filter(({ name }) => !gone.has(name)), ...tried.lfs],
    slices: tried.slices,
    problems: tried.problems,
    dependencies: [...(saved.dependencies ?? []), ...(tried.dependencies ?? [])],
  };
}

function withoutFileName(problem: Problem, file: string): Problem {
  const name = "(tried)";
  const { location, message } = problem;
  return {
    ...problem,
    message: message.replaceAll(file, name),
    location: location?.file === file ? { ...location, file: name } : location,
  };
}
