import { excerpt, formatCount, quotedList } from "../../core/wording.ts";
import { NONE, points, type RunDifference, shown, signed } from "./differences.ts";
import type { LfDetails, RunDetails } from "./run-details.ts";
import type { RunFacts } from "./run-record.ts";

type RunLf = RunFacts["lfs"][number] & Partial<LfDetails>;

const MOST_ANSWERS = 3;

/** Says what changed in each LF's votes. The LFs that differ come first. */
export function compareLfs(runs: { record: RunFacts; details?: RunDetails }[]): RunDifference[] {
  const [first, second] = runs.map(({ record, details }) => {
    const detailsOf = new Map(details?.lfs.map((lf) => [lf.name, lf]));
    return new Map<string, RunLf>(record.lfs.map((lf) => [lf.name, { ...lf, ...detailsOf.get(lf.name) }]));
  });
  const removed = [...first.values()].filter(({ name }) => !second.has(name));
  const takeRenamed = ({ digest, answers = [] }: RunLf): RunLf | undefined => {
    const at = answers.length > 0 ? removed.findIndex((lf) => lf.digest === digest) : -1;
    return at < 0 ? undefined : removed.splice(at, 1)[0];
  };
  const lines = [...second.values()].map((is): RunDifference => {
    const was = first.get(is.name) ?? takeRenamed(is);
    return { name: is.name, first: figuresOf(was), second: figuresOf(is), change: was ? changeOf(was, is) : "added" };
  });
  lines.push(...removed.map((was) => ({ name: was.name, first: figuresOf(was), second: NONE, change: "removed" })));
  return lines.sort((a, b) => Number(a.change === "") - Number(b.change === ""));
}

function figuresOf(lf: RunLf | undefined): string {
  return lf ? `${shown(lf.coverage)} · ${shown(lf.learnedAccuracy)}` : NONE;
}

function changeOf(was: RunLf, is: RunLf): string {
  const changes = [
    was.name !== is.name && `renamed from ${excerpt(was.name, 40)}`,
    was.answers && is.answers && changeOfAnswers(was.answers, is.answers),
    was.coverage !== is.coverage && `coverage ${points(was.coverage, is.coverage) || "changed"}`,
  ].filter(Boolean);
  const votesDiffer = was.digest !== undefined && is.digest !== undefined && was.digest !== is.digest;
  return changes.join(" · ") || (votesDiffer ? "as many votes, but not the same" : "");
}

function changeOfAnswers(...lists: LfDetails["answers"][]): string {
  const [was, is] = lists.map((answers) => new Map(answers.map(({ answer, rows }) => [answer, rows])));
  const lost = [...was.keys()].filter((answer) => !is.has(answer));
  const gained = [...is.keys()].filter((answer) => !was.has(answer));
  const [before, now] = [lost, gained].map((answers) => quotedList(answers, MOST_ANSWERS));
  if (lost.length > 0) return gained.length > 0 ? `votes ${now} instead of ${before}` : `no longer votes ${before}`;
  if (gained.length > 0) return `${was.size > 0 ? "also" : "now"} votes ${now}`;
  // With one answer, the coverage says it all.
  if (is.size < 2) return "";
  const moved = [...is]
    .map(([answer, rows]) => ({ answer, change: rows - (was.get(answer) ?? 0) }))
    .filter(({ change }) => change !== 0)
    .sort((a, b) => Math.abs(b.change) - Math.abs(a.change))
    .map(({ answer, change }) => `${excerpt(answer, 40)} ${signed(change, formatCount)}`);
  const more = moved.length > MOST_ANSWERS ? ` and ${formatCount(moved.length - MOST_ANSWERS)} more` : "";
  return moved.length > 0 ? `votes for ${moved.slice(0, MOST_ANSWERS).join(", ")}${more}` : "";
}
