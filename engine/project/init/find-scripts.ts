// Finds a folder's Snorkel scripts and notebooks, and what each says of its rows and classes. None of their code runs.
import path from "node:path";
import { globSync } from "tinyglobby";
import { compareNames } from "../../core/wording.ts";
import { Analyser } from "../../sources/python/analyser.ts";
import { classesOf } from "../../sources/python/class-constants.ts";
import { findInterpreter } from "../../sources/python/interpreter.ts";
import { type LikelyFrames, likelyFrames } from "../../sources/python/likely-frames.ts";
import { Sources } from "../../sources/python/sources.ts";
import type { FrameHost } from "../dataset/frames/frames.ts";

export interface Script {
  /** Relative to the project. */
  file: string;
  /** The classes that its constants name, such as `SPAM = 1`, in the order of their numbers. */
  classes?: string[];
  /** The data frames that it applies its LFs to, if any. */
  frames?: LikelyFrames;
  /** The column that it takes true labels from. */
  gold?: string;
  /** Whether its LFs read a column "text". */
  readsText: boolean;
}

/** What it takes to start Python before there is a config. */
export type ScriptHost = Pick<FrameHost, "root" | "trusted" | "log" | "python">;

const USES_SNORKEL = /labeling_function|LabelingFunction|LFApplier/;
const IGNORED = ["**/{node_modules,site-packages,venv,env,__pycache__,tests}/**", "**/test_*.py"];
const DEPTH = 3;

/** Returns the files that mention Snorkel's LFs or appliers. */
export function findScriptFiles(root: string): string[] {
  const sources = new Sources(root, new Map());
  return globSync("**/*.{py,ipynb}", { cwd: root, deep: DEPTH, ignore: IGNORED })
    .filter((file) => USES_SNORKEL.test(String(sources.read(path.join(root, file)))))
    .sort(compareNames);
}

/** Leaves out the files that turn out to have no LFs. One that can't be analysed is kept, so that its error shows. */
export async function surveyScripts(host: ScriptHost, files: string[]): Promise<Script[]> {
  const { root, trusted, python, log } = host;
  // Python starts only in a trusted workspace, since the interpreter may come from the folder itself.
  const found = trusted && files.length > 0 && (await findInterpreter({ root, python, explain: () => {} })).outcome;
  if (typeof found !== "object") return files.map((file) => ({ file, readsText: false }));
  const [analyser, scripts] = [new Analyser(found.executable, root, log), [] as Script[]];
  try {
    for (const file of files) {
      const sources = new Sources(root, new Map());
      const analysis = await analyser.analyse({ file: path.resolve(root, file) }, (each) => sources.read(each));
      if (analysis.type !== "analysed") scripts.push({ file, readsText: false });
      else if (analysis.survey.hasLfs) {
        const { constants, gold, readsText } = analysis.survey;
        const frames = likelyFrames(analysis.survey);
        scripts.push({ file, classes: classesOf(constants), frames, gold: gold ?? undefined, readsText });
      }
    }
    return scripts;
  } finally {
    analyser.close();
  }
}
