import path from "node:path";
import { hasUsualSpans, USUAL_SPANS } from "../../corpus/candidates/spans.ts";
import { cellText, isEmpty, isMissing, plainNumber } from "../../corpus/cells.ts";
import { findDataFile } from "../../corpus/data-file.ts";
import { readTable } from "../../corpus/read-table.ts";
import { allColumns } from "../../corpus/schema.ts";
import { recordsWith } from "../../corpus/sparse.ts";
import { findColumn, type ReadOptions, type Table } from "../../corpus/table.ts";
import { relativePath } from "../../files.ts";
import { InputError } from "../../problem.ts";
import { compareNames, excerpt, foldName, quotedList } from "../../wording.ts";
import { withoutCompanions } from "../data-files.ts";
import { matchPatterns } from "../find-files.ts";
import { classesOfFolders, findClassFolders, findDataFiles, isHeldOut } from "./find-data.ts";
import { PAIR_CLASSES, type PairProposal, proposePairs } from "./propose-pairs.ts";

export { findDataFiles };

export interface ColumnProfile {
  name: string;
  example: string;
  /** Its different values, where they are few enough to be classes. */
  classes?: string[];
}

/** What a data file seems to hold. */
export interface Proposal extends Partial<PairProposal> {
  corpus: string;
  rows: number;
  columns: ColumnProfile[];
  id?: string;
  text?: string;
  label?: string;
  /** Where an annotation tool's export has several columns that could be the gold. */
  goldColumns?: string[];
  /** The classes for data without gold, until the user names the real ones. */
  placeholders: string[];
}

const PLACEHOLDER_CLASSES = ["NO", "YES"];
const MOST_CLASSES = 100;
const USUAL = {
  text: /^(text|content|body|message|comment|review|sentence|tweet|question|description)s?$/,
  label: /^(label|class|gold|target|category|sentiment|relation|y)$|[ _-]label$/,
  id: /^id$|[ _-]id$/,
};

/** The folder's one data file, or a glob where its files are parts of one table. */
export async function findCorpus(root: string, options: ReadOptions): Promise<string> {
  const files = await findDataFiles(root);
  const ofFolders = files.length === 0 && findClassFolders(root);
  if (ofFolders) return ofFolders;
  if (files.length === 0)
    throw new InputError(`There is no table, workbook or other data file in ${root}. Name the data with --data FILE.`);
  if (files.length === 1) return files[0];

  // A glob no wider than it must be leaves room for exports beside the data.
  const stems = files.map((file) => /^\w*/.exec(path.basename(file))?.[0] ?? "");
  let start = stems[0].replace(/\d+$/, "");
  while (!stems.every((stem) => stem.startsWith(start))) start = start.slice(0, -1).replace(/\d+$/, "");
  const globs = new Set(
    files.map((file) =>
      path.posix.join(path.posix.dirname(file), `${start}*${/(\.pubtator)?\.\w+(\.gz)?$/i.exec(file)?.[0] ?? ""}`),
    ),
  );
  // Test rows must never slip into the corpus unasked.
  if (globs.size === 1 && !files.some(isHeldOut)) {
    const tables = await Promise.all(files.map((file) => readAnyTable(root, path.join(root, file), options)));
    if (new Set(tables.map(({ columns }) => columns.map(foldName).join())).size === 1) return [...globs][0];
  }
  throw new InputError(`There are several data files: ${quotedList(files)}. Name the corpus with --data FILE.`);
}

/** PubTator too, whose candidates are yet to be proposed. */
function readAnyTable(root: string, file: string, options: ReadOptions): Promise<Table> {
  return readTable(root, file, { ...options, hasCandidates: true });
}

async function readCorpus(root: string, files: string[], options: ReadOptions): Promise<Table[]> {
  const tables: Table[] = [];
  for (const file of files) tables.push(await readAnyTable(root, file, options));
  if (tables.every(({ records }) => records.length === 0))
    throw new InputError("The file is empty: it has no rows of data.", { file: tables[0].file });
  return tables;
}

export async function propose(root: string, data: string, options: ReadOptions): Promise<Proposal> {
  const corpus = relativePath(root, path.resolve(root, data)) || (await findCorpus(root, options));
  const files = withoutCompanions(matchPatterns(root, corpus)[0]?.files ?? []);
  if (files.length === 0) throw new InputError(`No file matches ${path.resolve(root, corpus)}.`);
  const ofFolders = classesOfFolders(files);
  const reading = { ...options, classes: ofFolders };
  const tables = await readCorpus(root, files, reading);
  const { format } = findDataFile(root, files[0], reading);
  const isPubTator = format === "pubtator";
  if (tables.length === 1 && options.format === undefined && format === "text")
    throw new InputError(
      "Read as plain text, this whole file would be one row. If each line is a row, its format is tsv or csv.",
      { file: corpus },
      "format",
    );
  const rows = tables.reduce((sum, { records }) => sum + records.length, 0);
  // Which column is the text is not known yet, so any will do.
  const hasSpans = hasUsualSpans(tables[0], tables[0].columns[0]);
  const columns = allColumns(tables)
    .filter(
      (name) =>
        !(hasSpans && USUAL_SPANS.includes(foldName(name))) && !tables.some(({ hidden }) => hidden?.includes(name)),
    )
    .map((name) => profile(name, tables));
  const named = (role: keyof typeof USUAL): Profile[] =>
    columns
      .filter(({ name }) => USUAL[role].test(foldName(name)))
      .sort((a, b) => Number(foldName(b.name) === role) - Number(foldName(a.name) === role));

  const id = named("id").find(({ name, distinct }) => foldName(name) === "id" || distinct >= 0.95 * rows);
  const wordy = columns.filter((column) => column !== id && column.wordiness > 0 && !named("label").includes(column));
  const text =
    named("text").find((column) => wordy.includes(column)) ?? wordy.sort((a, b) => b.wordiness - a.wordiness)[0];
  const rest = columns.filter((column) => column !== id && column !== text && column.classes);
  // Wrong gold silently overrides every vote, so a column with no telling name must be the only possible one.
  const others = columns.filter((column) => column !== id && column !== text && column.filled > rows / 2);
  const isOnlyChoice = others.length === 1 && rest.includes(others[0]) && others[0].distinct <= Math.min(10, rows / 2);
  const [{ file, goldColumns = [] }] = tables;
  const annotated = rest.filter(({ name }) => goldColumns.includes(name));
  const label =
    annotated.length === 1
      ? annotated[0]
      : (named("label").find((column) => rest.includes(column)) ?? (isOnlyChoice ? others[0] : undefined));
  const found = text && !hasSpans ? proposePairs(tables, text.name) : undefined;
  if (isPubTator && !found)
    throw new InputError(
      "The file has no mentions to make pairs of. Each is a line with tabs between ID, start, end, text, type and concept.",
      { file },
    );
  // Documents that have labels of their own, and list no relations, are there to be classified whole.
  const pairs = found?.classes || !named("label").some((column) => column === label) ? found : undefined;
  return {
    ...pairs,
    corpus,
    rows,
    columns: columns.map(({ name, example, classes }) => ({ name, example, classes })),
    id: id?.name,
    text: text?.name,
    label: pairs ? undefined : label?.name,
    goldColumns: annotated.length > 1 ? annotated.map(({ name }) => name) : undefined,
    placeholders: pairs || hasSpans ? PAIR_CLASSES : PLACEHOLDER_CLASSES,
  };
}

interface Profile extends ColumnProfile {
  filled: number;
  distinct: number;
  /** High for long, varied text; 0 for numbers and arrays. */
  wordiness: number;
}

function profile(name: string, tables: Table[]): Profile {
  const cells = tables
    .flatMap((table) => {
      const at = findColumn(table.columns, name);
      return Array.from(recordsWith(table, at), (record) => table.records[record][at]);
    })
    .filter((cell) => !isEmpty(cell));
  const spellings = new Map<string, string>();
  let wordiness = 0;
  for (const cell of cells.filter((each) => !isMissing(each))) {
    const text = cellText(cell).trim().normalize("NFC");
    const number = plainNumber(text);
    const key = number === undefined ? foldName(text) : String(number);
    if (spellings.has(key)) continue;
    spellings.set(key, number === undefined ? text : key);
    // A run of Latin letters or digits counts once, and so does each character of a script without spaces.
    if (typeof cell === "string" && number === undefined) wordiness += text.match(/\w[\w:.-]*|\p{L}/gu)?.length ?? 0;
  }
  const values = spellings.size <= MOST_CLASSES ? [...spellings.values()] : [];
  const listed = [
    ...new Set(tables.flatMap(({ classNames = {} }) => (Object.hasOwn(classNames, name) ? classNames[name] : []))),
  ];
  const isScalar = cells.every((cell) => typeof cell !== "object");
  return {
    name,
    wordiness,
    example: excerpt(cellText(cells[0])),
    filled: cells.length,
    distinct: spellings.size,
    classes: !isScalar ? undefined : listed.length > 1 ? listed : classesOf(listed.length > 0 ? listed : values),
  };
}

/** -1 means "no gold", except beside 1 alone, where it is the negative class. */
function classesOf(values: string[]): string[] | undefined {
  const areSigns = values.length === 2 && values.includes("1");
  const names = values.filter((value) => value !== "-1" || areSigns);
  if (names.length === 0) return undefined;
  // Gold of one class leaves the other to be named.
  if (names.length === 1) return ["0", "1"].includes(names[0]) ? ["0", "1"] : [`not ${names[0]}`, names[0]];
  const areNumbers = names.every((name) => plainNumber(name) !== undefined);
  return names.sort((a, b) => (areNumbers ? Number(a) - Number(b) : compareNames(foldName(a), foldName(b))));
}
