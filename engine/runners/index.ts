import type { Runner, RunnerContext } from "./runner.ts";
import { TypeScriptRunner } from "./typescript/runner.ts";

export interface Language {
  files: RegExp;
  createRunner(context: RunnerContext): Runner;
}

export const languages: Language[] = [
  { files: /\.[cm]?[jt]s$/i, createRunner: (context) => new TypeScriptRunner(context) },
];
