import path from "node:path";
import { InputError } from "../../core/problem.ts";
import { languageOf } from "../../sources/languages.ts";
import { isSameText } from "../../sources/lf-files/same-text.ts";
import { CONFIG_FILE } from "../config/config.ts";
import { GitHead } from "../edits/git-head.ts";
import type { Snapshot } from "../snapshot.ts";
import type { RunFacts } from "./run-record.ts";

/** Gives nothing for a project that is not in git. `unsaved` has the editor's text of files that differ from the disk. */
export async function commitOf(
  { root, config, codeFiles, embeddings }: Snapshot,
  unsaved: ReadonlyMap<string, string> = new Map(),
): Promise<RunFacts["commit"]> {
  // A repository's own settings can make git run a program.
  if (!embeddings.options.trusted) return undefined;
  const code = codeFiles.filter((file) => languageOf(file) && !/[\\/](?:node_modules|site-packages)[\\/]/.test(file));
  const files = [path.join(root, CONFIG_FILE), ...code];
  try {
    const head = await new GitHead(root).version([config.lfs, config.onDemand ?? []].flat(), files, []);
    const isCommitted = (file: string): boolean => head.unsaved.has(file) && isSameText(file, head, { unsaved });
    return { id: head.id, hasChanges: ![...files, ...head.files].every(isCommitted) };
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}
