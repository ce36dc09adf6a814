import { formatByExtension, formatBySignature, isUnnamedConll } from "../../data/files/data-file.ts";
import { isFolder, splitPart } from "../../data/files/data-path.ts";
import { readInParts, type TablePart } from "../../data/files/read-in-parts.ts";
import type { ReadOptions } from "../../data/table.ts";
import { relativePath } from "../../storage/files.ts";
import { matchPatterns } from "../config/find-files.ts";
import { withoutCompanions } from "../dataset/data-files.ts";
import type { ModelSettings } from "./settings.ts";

const TEXTS_AT_A_TIME = 500;

/**
 * Reads a file of new rows in parts. A folder stands for all the files in it. Plain text files and pictures, which are
 * one row each, are gathered into batches. `root` is the folder that files are named from, in messages and in ids.
 */
export async function* partsOf(input: string, root: string, settings: ModelSettings): AsyncGenerator<TablePart> {
  if (!isFolder(input)) return yield* readInParts(root, input, optionsFor(input, settings));
  const files = withoutCompanions(matchPatterns(input, "**")[0].files);
  let texts: TablePart | undefined;
  for (const [at, file] of files.entries()) {
    const options = optionsFor(file, settings);
    // Mail and news are often saved without an extension.
    const isText =
      [undefined, "text"].includes(formatByExtension(file, options.format)) &&
      !isUnnamedConll(file, options) &&
      (options.format ?? formatBySignature(file) ?? "text") === "text";
    const isOneRow = isText || (formatByExtension(file) ?? options.format) === "image";
    if (texts && (!isOneRow || texts.records.length >= TEXTS_AT_A_TIME)) {
      yield texts;
      texts = undefined;
    }
    for await (const part of readInParts(root, file, isText ? { ...options, format: "text" } : options)) {
      const fraction = (at + part.fraction) / files.length;
      if (isOneRow && !part.lineOf)
        texts = {
          ...part,
          file: relativePath(root, input),
          records: [...(texts?.records ?? []), ...part.records],
          pictures: part.pictures && [...(texts?.pictures ?? []), ...part.pictures],
          fraction,
        };
      else yield { ...part, fraction };
    }
  }
  if (texts) yield texts;
}

/** The gold is not read. What the config says of the corpus's format doesn't hold for a file that is plainly in another. */
export function optionsFor(
  input: string,
  { corpusFormat, readOptions, fields, candidates }: ModelSettings,
): ReadOptions {
  const { file } = splitPart(input);
  const isOther = ![undefined, corpusFormat].includes(
    formatByExtension(file, readOptions.format) ?? formatBySignature(file),
  );
  return {
    ...readOptions,
    ...(isOther && { format: undefined, quote: undefined, header: undefined }),
    fields,
    hasCandidates: candidates !== undefined,
    classes: undefined,
    exemptsCsv: readOptions.exemptsCsv || readOptions.columns !== undefined,
  };
}
