// How `init` finds the Snorkel scripts in its folder, and asks before it runs any of their code.

import path from "node:path";
import type { Job } from "../../../core/job.ts";
import { InputError } from "../../../core/problem.ts";
import { quotedList } from "../../../core/wording.ts";
import { splitPart } from "../../../data/files/data-path.ts";
import { relativePath } from "../../../storage/files.ts";
import { SCRIPT } from "../../dataset/frames/frame-path.ts";
import { findScriptChoices, type ScriptChoice } from "../../init/choose-scripts.ts";
import type { ScriptHost } from "../../init/find-scripts.ts";
import type { Proposal } from "../../init/propose.ts";
import { proposeFrames, proposeUnloaded } from "../../init/propose-script.ts";
import type { Answers } from "../../init/question.ts";
import type { FrontEnd } from "../front-end.ts";

export interface ScriptOptions {
  lfs?: string | false;
  yes?: boolean;
}

function hostAt(root: string, log: FrontEnd["log"]): ScriptHost {
  return { root, trusted: true, log, python: { askEditor: async () => undefined } };
}

/** Chooses the files whose LFs the project gets. `data` may name one, and perhaps its variable, as in `spam.py#df`. */
export async function chooseScripts(
  root: string,
  data: string | undefined,
  { lfs }: ScriptOptions,
  { choose, spell, log }: FrontEnd,
): Promise<ScriptChoice> {
  const { file, part } = splitPart(path.resolve(root, data ?? ""));
  const [named, variable] = SCRIPT.test(file) ? [file, part] : [lfs && path.resolve(root, lfs)];
  if (named === false) return { scripts: [] };
  const choices = await findScriptChoices(
    hostAt(root, log),
    named ? { file: relativePath(root, named), variable } : undefined,
  );
  if (choices.length <= 1) return choices[0] ?? { scripts: [] };
  const labelled = choices.map((choice) => ({ ...choice, label: choice.scripts[0].file }));
  if (choose) return choose("Which script's LFs and rows does the project take?", labelled);
  const names = quotedList(labelled.map(({ label }) => label));
  throw new InputError(
    `Several files apply LFs: ${names}. Name one with ${spell("lfs", "FILE")}, or none with ${spell("lfs", false)}.`,
  );
}

/** Returns nothing if the script makes no rows, or if the user would rather name a data file. */
export async function proposeFromScript(
  root: string,
  { scripts: [script], loading }: ScriptChoice,
  answers: Answers,
  { yes }: ScriptOptions,
  { choose, spell, log }: FrontEnd,
  job: Job,
): Promise<Proposal | undefined> {
  if (loading === undefined) return undefined;
  const choices = [
    { agrees: true, label: "Run them, and use the script's rows" },
    { agrees: false, label: "Use a data file" },
  ];
  if (yes || choose) {
    const agrees = yes || (await choose?.(loading, choices))?.agrees;
    return agrees ? proposeFrames(hostAt(root, log), script, answers, job) : undefined;
  }
  const proposal = await proposeUnloaded(root, script, answers);
  if (!proposal)
    throw new InputError(
      `${loading} Run init again with ${spell("yes")} to run them, or with ${spell("data", "FILE")}.`,
    );
  job.announce?.(`${loading} None has run: the next command runs them, or init itself with ${spell("yes")}.`);
  return proposal;
}
