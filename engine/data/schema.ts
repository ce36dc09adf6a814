import { InputError, type Problem } from "../core/problem.ts";
import { claimName, didYouMean, foldName, quoted, quotedList } from "../core/wording.ts";
import type { PictureFacts } from "../pictures/inspect.ts";
import { measureNames } from "../pictures/measures.ts";
import { type ColumnTally, chooseReading, type Reading, tallyColumn } from "./columns/column-types.ts";
import { type ColumnEvidence, chooseNotation, marksIn, reportText } from "./notation/choose.ts";
import type { Notation, NotationName, Notations } from "./notation/notation.ts";
import type { DecimalMark } from "./notation/numbers.ts";
import { joinTraits } from "./notation/traits.ts";
import { type Fields, findColumn, NO_COLUMN, type Table } from "./table.ts";

export interface Column {
  /** Its name in the files. */
  name: string;
  /** Its name in a row. It differs only where that is `id`, `text`, `a` or `b`, and means something else. */
  key: string;
  reading: Reading;
  /** The reading that the ids of rows are made with, where the config has changed it. */
  readingOfIds?: Reading;
  /** How its cells spell numbers or dates. */
  notation?: Notation;
  holdsVotes: boolean;
  /** Set for the column that says where the picture is, and for those that no file has but are read off the picture. */
  ofPicture?: "path" | keyof PictureFacts;
}

/** What the corpus's columns mean. `dev`, `test` and new rows are read by it too. */
export interface Schema {
  id: string | undefined;
  text: string | undefined;
  /** Set where rows have pictures: the name of their column, and the key under which a row has its picture's digest. */
  image?: { name: string; digest: string };
  label: string;
  /** Whether each row has two entities, `a` and `b`. */
  hasPairs: boolean;
  /** All the other columns. */
  columns: Column[];
}

/** What a row holds beside its id, text, gold and votes. Of a picture, that is its measures. */
export function contentColumns({ columns }: Schema): Column[] {
  return columns.filter(({ holdsVotes, ofPicture }) => !holdsVotes && ofPicture !== "path" && ofPicture !== "digest");
}

export function notationsOf({ columns }: Schema): Notations {
  return Object.fromEntries(columns.flatMap(({ key, notation }) => (notation ? [[key, notation]] : [])));
}

/** The columns of all files, each in the spelling it first had. */
export function allColumns(tables: Table[]): string[] {
  const names = new Set<string>();
  const folded = new Set<string>();
  for (const { columns } of tables) {
    for (const name of columns.filter((column) => !folded.has(foldName(column)))) names.add(name);
    for (const name of columns) folded.add(foldName(name));
  }
  return [...names];
}

/** What the config says of columns. */
export interface ColumnSettings {
  fields: Fields;
  voteColumns: string[];
  notation?: Record<string, NotationName>;
}

/** A column's tallies, by its name. */
type Tallies = (name: string) => ColumnTally[];

export function talliesIn(tables: Table[]): Tallies {
  return (name) => tables.map((table) => tallyColumn(table, name));
}

/** `labelled` is of `dev` and `test`, which may show a notation that the corpus leaves open. */
export function inferSchema(
  tables: Table[],
  { fields, voteColumns, notation: settings = {} }: ColumnSettings,
  tallies: { corpus?: Tallies; labelled?: Tallies } = {},
): { schema: Schema; problems: Problem[] } {
  const names = allColumns(tables);
  const spelled = (name: string): string | undefined => names[findColumn(names, name)];
  const [id, text] = (["id", "text"] as const).map((role) => spelled(fields[role] ?? role) ?? fields[role]);
  const gold = fields.label ?? "label";
  const label = gold === false ? NO_COLUMN : (spelled(gold) ?? gold);
  const votes = voteColumns.map(spelled);

  const image = tables.find(({ pictureFacts }) => pictureFacts)?.pictureColumn;
  const hasPairs = tables.some(({ pairs }) => pairs);
  const taken = new Set(["id", "text", ...(hasPairs ? ["a", "b"] : [])]);
  const withheld = new Set([label, ...tables.flatMap(({ hidden = [] }) => hidden)].map(foldName));
  const { corpus: ofCorpus = talliesIn(tables), labelled = () => [] } = tallies;
  const settingOf = new Map(Object.entries(settings).map(([name, setting]) => [spelled(name), setting]));
  const surveyed = names
    .filter((name) => name !== id && name !== text && !withheld.has(foldName(name)))
    .map((name) => {
      const isId = name === "document" && tables.some(({ pairs }) => pairs?.[0]?.document);
      const own = isId ? [] : ofCorpus(name);
      const groups = bySeparator([...own, ...labelled(name)]);
      return { name, reading: chooseReading(own), traits: joinTraits(own.map(({ traits }) => traits)), groups };
    });
  const marks = new Map<string | undefined, DecimalMark[]>();
  for (const { separator, traits } of surveyed.flatMap(({ groups }) => groups))
    marks.set(separator, [...new Set([...(marks.get(separator) ?? []), ...marksIn(traits)])]);
  const isTyped = tables.every(({ separator }) => !separator);

  const problems: Problem[] = [];
  const columns = surveyed.map(({ name, reading, traits, groups }): Column => {
    const column = { name, key: claimName(name, taken), reading, holdsVotes: votes.includes(name) };
    if (column.holdsVotes) return column;
    if (image !== undefined && name === spelled(image)) return { ...column, reading: "as-is", ofPicture: "path" };
    const setting = settingOf.get(name);
    // As a plain number, 12.000 would be 12.
    const misread = { "as-is": undefined, numbers: "decimal-comma", "decimal-commas": "decimal-point" }[reading];
    const keepsText = misread !== undefined && (setting === "text" || setting === misread);
    const evidence: ColumnEvidence = {
      ...{ column: name, corpus: traits, isTyped, setting },
      groups: groups.map((group) => ({ ...group, marksInFiles: marks.get(group.separator) ?? [] })),
      reading: keepsText ? "as-is" : reading,
    };
    const notation = chooseNotation(evidence);
    problems.push(...reportText(evidence, notation));
    return { ...column, notation, ...(keepsText && { reading: "as-is", readingOfIds: reading }) };
  });
  if (image === undefined) return { schema: { id, text, label, hasPairs, columns }, problems };
  const ofPictures = pictureColumns(new Set([...taken, ...names.map(foldName)]));
  const ofImage = { name: spelled(image) ?? image, digest: ofPictures[ofPictures.length - 1].key };
  return { schema: { id, text, image: ofImage, label, hasPairs, columns: [...columns, ...ofPictures] }, problems };
}

const MEASURE: Notation = {
  ...{ kind: "numbers", mark: ".", unit: "", areShares: false },
  ...{ isPlain: true, hasMissing: false, hasText: false, isRespelled: false, gapsAreNaN: true },
};

/** The measures, and then the digest. Where the data has a column of such a name, ours gets a number. */
function pictureColumns(taken: Set<string>): Column[] {
  return [...measureNames, "digest" as const].map((ofPicture) => {
    const key = claimName(`image_${ofPicture}`, taken);
    const isNumber = ofPicture !== "colour" && ofPicture !== "digest";
    return { name: key, key, reading: "as-is", holdsVotes: false, ofPicture, ...(isNumber && { notation: MEASURE }) };
  });
}

function bySeparator(tallies: ColumnTally[]): Pick<ColumnTally, "separator" | "traits">[] {
  return [...new Set(tallies.map(({ separator }) => separator))].map((separator) => ({
    separator,
    traits: joinTraits(tallies.flatMap((tally) => (tally.separator === separator ? tally.traits : []))),
  }));
}

/** The column's index; `purpose` says what it is needed for. `advice` replaces the guess that the header is missing. */
export function requireColumn(table: Table, name: string, purpose: string, advice?: string): number {
  const at = findColumn(table.columns, name);
  if (at >= 0) return at;
  const headerAdvice = table.headerLine
    ? ' If the file has no header, name its columns with "columns" in lflens.json.'
    : "";
  throw new InputError(
    `There is no column ${quoted(name)} for ${purpose}. The columns are ${quotedList(table.columns)}.` +
      (didYouMean(name, table.columns) || (advice ? ` ${advice}` : headerAdvice)),
    { file: table.file, line: table.headerLine ?? table.firstLine ?? table.lineOf?.(0) },
  );
}
