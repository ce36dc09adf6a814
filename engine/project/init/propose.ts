// Reads the data of a new project, and proposes what it holds. This is the first step of `init`.
import path from "node:path";
import { InputError } from "../../core/problem.ts";
import { foldName, quotedList } from "../../core/wording.ts";
import { DEFAULT_SPAN_COLUMNS, hasDefaultSpanColumns } from "../../data/candidates/spans.ts";
import { findDataFile } from "../../data/files/data-file.ts";
import { allColumns } from "../../data/schema.ts";
import { fieldsOf, type ReadOptions, type Table } from "../../data/table.ts";
import { relativePath } from "../../storage/files.ts";
import { matchPatterns } from "../config/find-files.ts";
import { withoutCompanions } from "../dataset/data-files.ts";
import { askForText, columnsNamedLike, idColumn } from "./ask-columns.ts";
import { classesOfFolders, findClassFolders, findDataFiles, isHeldOut } from "./find-data.ts";
import { findDocumentFolders, globOfDocuments } from "./folders/find-documents.ts";
import { findPictureFolders } from "./folders/find-folders.ts";
import { type PictureColumns, surveyPictures } from "./pictures/propose-column.ts";
import { profileColumn } from "./profile.ts";
import { type Documents, surveyDocuments } from "./propose-pairs.ts";
import { type SpanColumns, spanColumnsOf } from "./propose-spans.ts";
import type { Answers } from "./question.ts";
import { type InitHost, isConll, readCorpus, startsWithSpans } from "./read-corpus.ts";

/** What a data file seems to hold. It is plain data, from which `nextStep` works out what to ask. */
export interface Proposal extends SpanColumns {
  corpus: string;
  /** Set if the file was read for that task. */
  task?: "spans";
  /** What the file holds for the task "spans", if it has spans and can be read in another way too. */
  asSpans?: Proposal;
  /** Whether each row is a pair, by two columns of offsets. */
  hasSpans: boolean;
  /** Set if the rows are documents whose mentions are to be paired. */
  documents?: Documents;
  /** Whether the rows are web pages, PDFs or the like, whose text has headings and tables. */
  hasStructure?: boolean;
  pictures?: PictureColumns;
  /** The answers that the format leaves no doubt about. */
  known?: Answers;
  /** Set if the LFs are in Snorkel files. */
  scripts?: {
    files: string[];
    /** The answers that the scripts' code gives already. */
    known: Answers;
    dev?: string;
    test?: string;
    /** Whether the corpus is a frame that has not been loaded, so that its rows are not known. */
    isUnloaded?: boolean;
  };
}

/** Returns the folder's one data file, or a glob if its files are parts of one table. */
export async function findCorpus(root: string, options: ReadOptions): Promise<string> {
  const files = await findDataFiles(root);
  const fromFolders = files.length === 0 && findClassFolders(root);
  if (fromFolders) return fromFolders;
  const [ofDocuments, ofPictures] =
    files.length === 0 ? [findDocumentFolders(root), findPictureFolders(root)] : [[], []];
  const folders = [...new Set([...ofDocuments, ...ofPictures])];
  if (folders.length === 1) return folders[0];
  const kinds = [...(ofDocuments.length > 0 ? ["documents"] : []), ...(ofPictures.length > 0 ? ["pictures"] : [])];
  if (folders.length > 1)
    throw new InputError(
      `There are several folders of ${kinds.join(" or ")}: ${quotedList(folders)}. Name one with --data FOLDER.`,
    );
  if (files.length === 0)
    throw new InputError(
      `There is no table, workbook or other data file in ${root}. Name the data with --data FILE or, for documents, pictures or texts in a folder for each class, --data FOLDER.`,
    );
  if (files.length === 1) return files[0];

  // The glob is as narrow as it can be, so that files exported beside the data later don't match it.
  const stems = files.map((file) => /^\w*/.exec(path.basename(file))?.[0] ?? "");
  let start = stems[0].replace(/\d+$/, "");
  while (!stems.every((stem) => stem.startsWith(start))) start = start.slice(0, -1).replace(/\d+$/, "");
  const extensionOf = (file: string): string => /(\.pubtator)?\.\w+(\.gz)?$/i.exec(file)?.[0] ?? "";
  const globs = new Set(
    files.map((file) => path.posix.join(path.posix.dirname(file), `${start}*${extensionOf(file)}`)),
  );
  // Test rows must never slip into the corpus unasked.
  if (globs.size === 1 && !files.some(isHeldOut)) {
    const paths = files.map((file) => path.join(root, file));
    const task =
      isConll(root, paths[0], options) || (await startsWithSpans(root, paths[0], options)) ? "spans" : undefined;
    const tables = await readCorpus(root, paths, { ...options, task });
    if (new Set(tables.map(({ columns }) => columns.map(foldName).join())).size === 1) return [...globs][0];
  }
  throw new InputError(`There are several data files: ${quotedList(files)}. Name the corpus with --data FILE.`);
}

export async function propose(
  root: string,
  data: string,
  options: ReadOptions,
  answers: Answers = {},
  host: InitHost = {},
): Promise<Proposal> {
  const named = relativePath(root, path.resolve(root, data)) || (await findCorpus(root, options));
  const corpus = (options.format === undefined && !answers.image && globOfDocuments(root, named)) || named;
  const files = withoutCompanions(matchPatterns(root, corpus)[0]?.files ?? []);
  if (files.length === 0) throw new InputError(`No file matches ${path.resolve(root, corpus)}.`);
  const readSpans = async (): Promise<Proposal> => ({
    ...spanColumnsOf(await readCorpus(root, files, { ...options, task: "spans" }, host)),
    ...{ corpus, hasSpans: false, task: "spans" },
    // A CoNLL file has only tokens, which its reader joins into the text.
    ...(isConll(root, files[0], options) && { known: { text: fieldsOf(options).text } }),
  });
  if (answers.task === "spans" || (!answers.task && isConll(root, files[0], options))) return readSpans();
  const mayBeSpans = !answers.task && !answers.pair && !answers.find;
  const hasSpanFile = mayBeSpans && (await startsWithSpans(root, files[0], options));
  const plain = await proposeRows(root, corpus, files, options, answers, host).catch((error: unknown) =>
    hasSpanFile && error instanceof InputError ? undefined : Promise.reject(error),
  );
  if (plain && !hasSpanFile && !(mayBeSpans && plain.columns.some(({ holdsSpans }) => holdsSpans))) return plain;
  const asSpans = await readSpans();
  return plain ? { ...plain, asSpans } : asSpans;
}

/** Proposes what the files hold where a label is a class or a list of tags. */
async function proposeRows(
  root: string,
  corpus: string,
  files: string[],
  options: ReadOptions,
  answers: Answers,
  host: InitHost,
): Promise<Proposal> {
  const fromFolders = classesOfFolders(files);
  const reading = { ...options, classes: fromFolders };
  const tables = await readCorpus(root, files, reading, host);
  const { format } = findDataFile(root, files[0], reading);
  const isPubTator = format === "pubtator";
  if (tables.length === 1 && options.format === undefined && format === "text")
    throw new InputError(
      "Read as plain text, this whole file would be one row. If each line is a row, its format is tsv or csv.",
      { file: corpus },
      "format",
    );
  if (tables[0].structures) {
    // A title or a sender that repeats would otherwise be taken for the gold.
    const { text, label } = fieldsOf(options);
    const known = { text, label: tables.some(({ columns }) => columns.includes(label)) ? label : null };
    return { ...proposalOf(corpus, tables, answers), known, hasStructure: true };
  }
  const proposal = { ...proposalOf(corpus, tables, answers), pictures: surveyPictures(root, tables) };
  if (isPubTator && !proposal.documents)
    throw new InputError(
      "The file has no mentions to make pairs of. Each is a line with tabs between ID, start, end, text, type and concept.",
      { file: tables[0].file },
    );
  if (format !== "fasttext" && !tables[0].goldColumns) return proposal;
  // These formats give a row no class where it has several, so only a second reading shows the tags.
  const ofTags = await readCorpus(root, files, { ...reading, task: "multi-label" });
  const columns = proposal.columns.map((column) => {
    const isListed = ofTags.some(({ columns, records }) => {
      const at = columns.indexOf(column.name);
      return records.some(({ [at]: cell }) => Array.isArray(cell) && cell.length > 1);
    });
    return isListed ? { ...column, tags: profileColumn(column.name, ofTags).tags } : column;
  });
  return { ...proposal, columns };
}

export function proposalOf(corpus: string, tables: Table[], answers: Answers): Proposal {
  const rows = tables.reduce((sum, { records }) => sum + records.length, 0);
  // Which column is the text is not known yet, so any will do.
  const hasSpans = hasDefaultSpanColumns(tables[0], tables[0].columns[0]);
  const columns = allColumns(tables)
    .filter((name) => !(hasSpans && DEFAULT_SPAN_COLUMNS.includes(foldName(name))))
    .filter((name) => !tables.some(({ hidden }) => hidden?.includes(name)))
    .map((name) => profileColumn(name, tables));
  const [{ file, goldColumns = [] }] = tables;
  const proposal = { corpus, rows, columns, id: idColumn(columns, rows), goldColumns, hasSpans };
  const text = answers.text === undefined ? askForText(proposal, answers).choices[0].answer.text : answers.text;
  const documents = text && !hasSpans && !answers.find ? surveyDocuments(tables, text) : undefined;
  if (!documents && answers.pair)
    throw new InputError('The file has no mentions to make pairs of. Give each row a list of "mentions".', { file });
  // Documents that have labels of their own, and list no relations, are there to be classified whole.
  const hasLabels =
    typeof answers.label === "string" || columnsNamedLike("label", columns).some(({ values }) => values);
  return documents?.listsRelations || answers.pair || !hasLabels ? { ...proposal, documents } : proposal;
}
