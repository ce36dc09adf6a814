// All that the commands write: results on standard output, and messages and progress on standard error.

import Table from "cli-table3";
import { describeLocation, type Job, type Problem, type Progress, percent } from "../../engine/index.ts";

export const EXIT = { brokenLf: 1, failedCheck: 1, badInput: 2 } as const;

const CLEAR_LINE = "\r\x1b[K";
const PROGRESS_EVERY_MS = 100;

let isProgressShown = false;
let nextProgressAt = 0;

/** Users' text must not reach the terminal as control codes. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, "");
}

function clearProgress(): void {
  if (isProgressShown) process.stderr.write(CLEAR_LINE);
  isProgressShown = false;
}

/** Progress is one line that overwrites itself, so it shows only on a terminal. */
function showProgress({ message, fraction }: Progress): void {
  if (!process.stderr.isTTY || Date.now() < nextProgressAt) return;
  nextProgressAt = Date.now() + PROGRESS_EVERY_MS;
  const line = `${printable(message)}… ${fraction === undefined ? "" : percent(fraction, 0)}`;
  process.stderr.write(CLEAR_LINE + line.slice(0, process.stderr.columns - 1));
  isProgressShown = true;
}

/** Commands pass this to the engine, so that long work shows its progress. */
export const job: Job = { report: showProgress, announce: tell };

/** Writes a result. */
export function print(text: string): void {
  clearProgress();
  process.stdout.write(`${text}\n`);
}

export function printJson(result: object): void {
  print(JSON.stringify(result));
}

/** Writes a message, which a program that reads the results won't see. */
export function tell(text: string): void {
  clearProgress();
  process.stderr.write(`${printable(text)}\n`);
}

export function tellProblems(problems: Problem[]): void {
  for (const { location, severity, code, message } of problems)
    tell(`${location ? `${describeLocation(location)}: ` : ""}${severity}: ${message} [${code}]`);
}

export function tellWarnings(warnings: string[]): void {
  for (const warning of warnings) tell(`warning: ${warning}`);
}

/** A table whose columns of words come first, followed by right-aligned columns of numbers. */
export function newTable(words: string[], numbers: string[]): Table.Table {
  return new Table({
    head: [...words, ...numbers],
    colAligns: [...words.map(() => "left" as const), ...numbers.map(() => "right" as const)],
    style: { head: [], border: [], compact: true },
  });
}
