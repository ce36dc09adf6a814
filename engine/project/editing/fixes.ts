import path from "node:path";
import { attempt } from "../../core/attempt.ts";
import type { Problem } from "../../core/problem.ts";
import { InputError } from "../../core/problem.ts";
import type { Fix, LfQuickFix, QuickFix } from "../../core/quick-fix.ts";
import { languageOf } from "../../sources/languages.ts";
import { savedText } from "../../sources/lf-files/same-text.ts";
import { CONFIG_FILE, ConfigError, parseConfig } from "../config/config.ts";
import { GOLD_FILE, mergeMarkerLines } from "../gold/gold-lines.ts";
import type { Snapshot } from "../snapshot.ts";
import { fixConfig } from "./fix-config.ts";

export interface FileFix extends Fix {
  /** An absolute path. */
  file: string;
  /** The text that the edits apply to. */
  text: string;
}

export type Fixable = Pick<Problem, "message" | "location" | "quickFixes">;

/** Turns quick fixes into edits of the files as they are now. It reads each file once, so make one for each request. */
export class Fixer {
  private readonly texts = new Map<string, string | undefined>();

  constructor(
    private readonly root: string,
    /** Missing where the config or the data has never been readable. */
    private readonly snapshot: Snapshot | undefined,
    private readonly unsavedText: (file: string) => string | undefined,
  ) {}

  /** The snapshot's problems, and what is wrong with the config as it is typed now. */
  problems(): Fixable[] {
    const found: Fixable[] = this.snapshot?.problems ?? [];
    const error = attempt(InputError, () => parseConfig(this.textOf(path.join(this.root, CONFIG_FILE)) ?? ""));
    if (!(error instanceof ConfigError && error.quickFix)) return found;
    return [{ message: error.reason, location: error.location, quickFixes: [error.quickFix] }, ...found];
  }

  fix(quickFix: QuickFix): Promise<FileFix | undefined> {
    if (quickFix.kind === "change-lf")
      return this.edit(quickFix.code.location.file, (text, file) => this.changeLf(quickFix, text, file));
    if (quickFix.kind === "finish-merge") return this.edit(GOLD_FILE, finishMerge);
    return this.edit(CONFIG_FILE, (text) => fixConfig(quickFix, text));
  }

  private async edit(
    name: string,
    fixText: (text: string, file: string) => Fix | undefined | Promise<Fix | undefined>,
  ): Promise<FileFix | undefined> {
    const file = path.resolve(this.root, name);
    const text = this.textOf(file);
    if (text === undefined) return undefined;
    const fix = await fixText(text, file);
    return fix && { ...fix, file, text };
  }

  private async changeLf(quickFix: LfQuickFix, text: string, file: string): Promise<Fix | undefined> {
    const { code, change } = quickFix;
    const language = languageOf(file);
    // What was found in older code may not hold of this.
    const isOutdated = [...code.sources].some(([name, ran]) => this.textOf(path.resolve(this.root, name)) !== ran);
    if (!language?.fixLf || !this.snapshot || isOutdated) return undefined;
    const { config, task, allLfs, codeFiles, run } = this.snapshot;
    const declared = [...config.dependencies, ...(run.dependencies ?? []).map(({ dependency }) => dependency)];
    if (change.kind === "delete" && declared.some(({ from, to }) => [from, to].includes(change.name))) return undefined;
    return language.fixLf(quickFix, {
      text,
      answers: task.answers,
      lfNames: allLfs.map(({ name }) => name),
      otherFiles: () =>
        codeFiles
          .filter((other) => other !== file && language.files.test(other))
          .map((other) => ({ file: other, text: this.textOf(other) ?? "" })),
    });
  }

  private textOf(file: string): string | undefined {
    if (!this.texts.has(file)) this.texts.set(file, this.unsavedText(file) ?? savedText(file));
    return this.texts.get(file);
  }
}

function finishMerge(text: string): Fix | undefined {
  const lines = [...text.matchAll(/[^\r\n]*(?:\r\n|\r|\n|$)/g)];
  const debris = mergeMarkerLines(lines.map(([line]) => line)).map((at) => lines[at]);
  const edits = debris.map(({ index, 0: line }) => ({ offset: index, length: line.length, content: "" }));
  return edits.length > 0 ? { title: "Keep both sides of the merge", edits } : undefined;
}
