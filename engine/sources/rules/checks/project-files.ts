// Reads the files that rules name. Rules run in untrusted workspaces too, so they can read only inside the project.

import fs from "node:fs";
import path from "node:path";
import { limits } from "../../../core/limits.ts";
import { InputError } from "../../../core/problem.ts";
import { quoted } from "../../../core/wording.ts";
import { decode, LINE_END } from "../../../data/files/decode.ts";
import { describeFileError, isInside } from "../../../storage/files.ts";
import type { Token } from "../syntax/tokens.ts";

/** A file's text, or a reason that completes the sentence "The file can't be read: …". */
export type FileText = { text: string } | { refusal: string };

export const OUTSIDE = "rules read only files inside the project, by a path that starts at its folder";

/** Resolves the path in a rule, unless it leads out of the project. A backslash separates folders, as on Windows. */
export function pathOf(root: string, { raw }: Token): string | undefined {
  const written = raw.slice(1, -1).replaceAll("\\", "/");
  const file = path.resolve(root, written);
  return path.win32.isAbsolute(written) || !isInside(root, file) ? undefined : file;
}

/** Reads a plain file, which must lie `within` a folder once links are followed. `unsaved` is the editor's text. */
export function readProjectText(
  file: string,
  within: string | undefined,
  unsaved: string | undefined,
  mostBytes: number = limits.ruleFileBytes,
): FileText {
  const tooLarge = { refusal: `it is larger than ${mostBytes / 2 ** 20} MB. Split it` };
  try {
    if (unsaved === undefined || fs.existsSync(file)) {
      const real = fs.realpathSync(file);
      if (within !== undefined && !isInside(fs.realpathSync(within), real)) return { refusal: OUTSIDE };
      // Opening a pipe or a device may never return.
      const stats = fs.statSync(real);
      if (!stats.isFile()) return { refusal: stats.isDirectory() ? "it is a folder" : "it is not a plain file" };
      if (unsaved === undefined && stats.size > mostBytes) return tooLarge;
      if (unsaved === undefined) return { text: decode(fs.readFileSync(real), file) };
    }
    return unsaved.length > mostBytes ? tooLarge : { text: unsaved };
  } catch (error) {
    if (error instanceof InputError) return { refusal: "it is not UTF-8 text. Save it as UTF-8" };
    return { refusal: describeFileError(error) };
  }
}

export function describeRefusal({ raw }: Token, refusal: string): string {
  return `The file ${quoted(raw.slice(1, -1))} can't be read: ${refusal}.`;
}

export function itemsIn(text: string): string[] {
  return text
    .normalize("NFC")
    .split(LINE_END)
    .map((line) => line.trim())
    .filter(Boolean);
}
