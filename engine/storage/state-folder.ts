// The folder in which a project keeps what LF Lens makes: runs, answers and caches.
import fs from "node:fs";
import path from "node:path";
import { Cache } from "./cache.ts";
import { tryOnDisk } from "./files.ts";
import { writeAtomically } from "./write-atomically.ts";

export const STATE_FOLDER = ".lflens";
export const ANSWERS = `${STATE_FOLDER}/answers`;
/** How the names end of those files of answers that hold nothing private. */
export const SHARED_ANSWERS = ".shared.jsonl";

export async function writeIfChanged(file: string, text: string): Promise<void> {
  if (tryOnDisk(() => fs.readFileSync(file, "utf8")) !== text) await writeAtomically(file, [text]);
}

/** Makes the folder, and hides it from git, since it holds copies of the user's rows. */
export function ensureStateFolder(root: string): Promise<void> {
  return writeIfChanged(ignoreFileOf(root), ignoreRulesOf(root));
}

/** Paid answers can't be made again for free, so git is shown those. */
export function ensureAnswersFolder(root: string): void {
  fs.mkdirSync(path.join(root, ANSWERS), { recursive: true });
  const [file, rules] = [ignoreFileOf(root), ignoreRulesOf(root)];
  if (tryOnDisk(() => fs.readFileSync(file, "utf8")) !== rules) fs.writeFileSync(file, rules);
}

function ignoreFileOf(root: string): string {
  return path.join(root, STATE_FOLDER, ".gitignore");
}

function ignoreRulesOf(root: string): string {
  return fs.existsSync(path.join(root, ANSWERS)) ? `*\n!/answers/\n!/answers/*${SHARED_ANSWERS}\n` : "*\n";
}

export function cacheOf(root: string, { cacheSize }: { cacheSize: number }): Cache {
  return new Cache(path.join(root, STATE_FOLDER, "cache"), cacheSize * 2 ** 20);
}
