// Decides which of a folder's Snorkel files a new project takes its LFs from.

import { InputError } from "../../core/problem.ts";
import { quotedList } from "../../core/wording.ts";
import { findScriptFiles, type Script, type ScriptHost, surveyScripts } from "./find-scripts.ts";

export interface ScriptChoice {
  scripts: Script[];
  /** Says what would run to load the script's rows. It is missing where no script applies its LFs to rows. */
  loading?: string;
}

interface NamedScript {
  /** Relative to the project. */
  file: string;
  /** The variable that holds the corpus, as in `spam.py#df_train`. */
  variable?: string;
  /** If the file only defines LFs, the folder's other such files come with it. */
  withOtherLfFiles?: boolean;
}

/**
 * Each script that applies LFs to rows is a choice. Without such a script, all the files together are the one choice.
 * Naming a file gives exactly one choice, or throws an InputError.
 */
export async function findScriptChoices(host: ScriptHost, named?: NamedScript): Promise<ScriptChoice[]> {
  const found = await surveyScripts(host, named && !named.withOtherLfFiles ? [named.file] : findScriptFiles(host.root));
  const applying = found.filter(({ frames }) => frames);
  if (!named) {
    if (applying.length > 0) return applying.map((script) => choiceOf([script]));
    return found.length > 0 ? [choiceOf(found)] : [];
  }
  const { file, variable } = named;
  const script = found.find((each) => each.file === file);
  if (variable !== undefined) return [choiceOf([withCorpus(script ?? { file, readsText: false }, variable)])];
  if (!script) throw new InputError("There are no LFs for Snorkel in this file.", { file });
  return [choiceOf(script.frames ? [script] : found.filter(({ frames }) => !frames))];
}

function choiceOf(scripts: Script[]): ScriptChoice {
  const [{ file, frames }] = scripts;
  if (!frames) return { scripts };
  const variables = quotedList([frames.main.variable, frames.dev, frames.test].flatMap((each) => each ?? []));
  return { scripts, loading: `The statements behind ${variables} in ${file} may download, write and start programs.` };
}

function withCorpus(script: Script, variable: string): Script {
  const { frames } = script;
  if (frames?.main.variable === variable) return script;
  const [dev, test] = [frames?.dev, frames?.test].map((each) => (each === variable ? undefined : each));
  const main = { variable, variables: [], files: [], changes: [] };
  return { ...script, frames: { main, dev, test, isBare: false } };
}
