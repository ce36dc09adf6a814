import { InputError, type Problem, problem } from "../../core/problem.ts";
import { counted, quotedList } from "../../core/wording.ts";
import {
  findDataFile,
  formatByExtension,
  formatBySignature,
  isUnnamedConll,
  TEXT_NAME,
} from "../../data/files/data-file.ts";
import { isFolder, splitPart } from "../../data/files/data-path.ts";
import { readInParts, type TablePart } from "../../data/files/read-in-parts.ts";
import { isDocumentFile, isOneRow, requireSomeDocument, withDocumentsRead } from "../../data/files/read-many.ts";
import type { DataFile } from "../../data/formats/format.ts";
import { isPictureFile } from "../../data/pictures/files.ts";
import type { ReadOptions, Table } from "../../data/table.ts";
import { relativePath } from "../../storage/files.ts";
import { filesOfInput } from "../config/find-files.ts";
import { withoutCompanions } from "../dataset/data-files.ts";
import type { ModelSettings } from "./settings.ts";

/** A document's structure takes many times the memory of its text, so a batch has a limit on both. */
const BATCH = { files: 500, blocks: 20_000 };

/**
 * Reads new rows in parts, from a file, a glob or all the files in a folder. Files that are one row each are gathered
 * into batches. `root` is the folder that files are named from, in messages and in ids.
 */
export async function* partsOf(input: string, root: string, settings: ModelSettings): AsyncGenerator<TablePart> {
  const matched = filesOfInput(input);
  if (!matched) return yield* readInParts(root, input, optionsFor(input, settings));
  const name = relativePath(root, input);
  if (matched.length === 0 && !isFolder(input)) throw new InputError("No file matches this glob.", { file: name });
  const { files, problems } = withoutStrays(matched, root, settings);
  const sourceOf = (file: string): DataFile => findDataFile(root, file, optionsAmongMany(file, settings));
  let [batch, blocks, done, hasRows] = [[] as Table[], 0, 0, false];
  const takeBatch = (): TablePart => {
    const part = { ...joined(batch), file: name, fraction: done / files.length };
    [batch, blocks] = [[], 0];
    return part;
  };
  for await (const { file, source, table: document } of withDocumentsRead(files, sourceOf)) {
    for await (const part of document ? [{ ...document, fraction: 1 }] : readInParts(root, file, source.options)) {
      if (part.records.length === 0) {
        problems.push(...part.problems);
        continue;
      }
      hasRows = true;
      const fits = isOneRow(source) && batch.length < BATCH.files && blocks < BATCH.blocks && areAlike(batch[0], part);
      if (batch.length > 0 && !fits) yield takeBatch();
      if (isOneRow(source)) batch.push(part);
      else yield { ...part, fraction: (done + part.fraction) / files.length };
      blocks += part.structures?.[0].blocks.length ?? 0;
    }
    done++;
  }
  if (batch.length > 0) yield takeBatch();
  if (!hasRows) requireSomeDocument(problems);
  if (problems.length > 0) yield { file: name, columns: [], records: [], problems, fraction: 1 };
}

/** Beside documents lie their pictures, style sheets and the like, which are no rows. One problem names them. */
function withoutStrays(all: string[], root: string, settings: ModelSettings): { files: string[]; problems: Problem[] } {
  const { format } = settings.readOptions;
  const hasDocuments = all.some((file) => isDocumentFile(file, format));
  if (!hasDocuments || settings.fields.image !== undefined) return { files: withoutCompanions(all), problems: [] };
  const isUnknown = (file: string): boolean =>
    !(format ?? formatByExtension(file) ?? formatBySignature(file)) &&
    /\.[a-z]\w{1,4}$/i.test(file) &&
    !TEXT_NAME.test(file);
  const strays = new Set(all.filter((file) => isPictureFile(file) || isUnknown(file)));
  const names = [...strays].map((file) => relativePath(root, file));
  const message = `Left out ${counted(names.length, "file")} in no format of documents: ${quotedList(names)}.`;
  return {
    files: withoutCompanions(all.filter((file) => !strays.has(file))),
    problems: names.length > 0 ? [problem("unread-document", message)] : [],
  };
}

/** Mail and news are often saved without an extension, so a file that shows no other format is plain text. */
function optionsAmongMany(file: string, settings: ModelSettings): ReadOptions {
  const options = optionsFor(file, settings);
  const isText =
    formatByExtension(splitPart(file).file) === undefined &&
    !isUnnamedConll(file, options) &&
    (options.format ?? formatBySignature(splitPart(file).file) ?? "text") === "text";
  return isText ? { ...options, format: "text" } : options;
}

function areAlike(one: Table | undefined, other: Table): boolean {
  return one?.columns.join() === other.columns.join();
}

function joined(tables: Table[]): Table {
  const [first] = tables;
  return {
    ...first,
    records: tables.flatMap(({ records }) => records),
    structures: first.structures && tables.flatMap(({ structures = [] }) => structures),
    pictures: first.pictures && tables.flatMap(({ pictures = [] }) => pictures),
    problems: tables.flatMap(({ problems }) => problems),
  };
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
