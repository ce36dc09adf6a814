// Files that seem to have LFs, which don't run since lflens.json doesn't name them.
import path from "node:path";
import type { Location } from "../../core/location.ts";
import { LINE_END } from "../../data/files/decode.ts";
import { languageOf } from "../../sources/languages.ts";
import { NOTEBOOK, readCells } from "../../sources/lf-files/notebook.ts";
import { relativePath } from "../../storage/files.ts";
import { wouldMatch } from "../config/find-files.ts";
import type { Snapshot } from "../snapshot.ts";

/** The line on which an LF starts. Such a file is not the project's yet, so it is only read, and never run. */
const FIRST_LINES: Record<string, RegExp> = {
  TypeScript: /^export\b.*\blf\(/,
  Python: /^[^#]*(?:@(?:\w+\.)*(?:nlp_)?labeling_function\b|LabelingFunction\()/,
  rules: /^\s*rule\s/i,
};

/** Gives the place of the file's first LF. A file that `lfs` leaves out with a `!` is meant not to run. */
export function unlistedLfsIn({ root, config, codeFiles }: Snapshot, file: string, text: string): Location | undefined {
  const firstLine = FIRST_LINES[languageOf(file)?.name ?? ""];
  if (!firstLine || codeFiles.includes(file)) return undefined;
  const isNotebook = NOTEBOOK.test(file);
  const cells = isNotebook ? (readCells(text) ?? []) : [{ isCode: true, text }];
  const lines = cells.map(({ isCode, text }) =>
    isCode ? text.split(LINE_END).findIndex((line) => firstLine.test(line)) : -1,
  );
  const cell = lines.findIndex((line) => line >= 0);
  if (cell < 0 || (config.candidates?.filter && path.resolve(root, config.candidates.filter) === file))
    return undefined;
  const leftOut = [config.lfs].flat().flatMap((glob) => (glob.startsWith("!") ? glob.slice(1) : []));
  if ([config.lfs, config.onDemand, leftOut].some((globs) => wouldMatch(root, globs, file))) return undefined;
  return { file: relativePath(root, file), line: lines[cell] + 1, cell: isNotebook ? cell + 1 : undefined };
}
