import { InputError, type Problem } from "../problem.ts";
import { claimName, didYouMean, foldName, quoted, quotedList } from "../wording.ts";
import { type ColumnTally, chooseReading, type Reading, tallyColumn } from "./column-types.ts";
import { type Fields, findColumn, type Table } from "./table.ts";

export interface Column {
  /** Its name in the files. */
  name: string;
  /** Its name in a row. It differs only where that is `id`, `text`, `a` or `b`, and means something else. */
  key: string;
  reading: Reading;
  holdsVotes: boolean;
}

/** What the corpus's columns mean. `dev`, `test` and new rows are read by it too. */
export interface Schema {
  id: string | undefined;
  text: string | undefined;
  label: string;
  /** Whether each row has two entities, `a` and `b`. */
  hasPairs: boolean;
  /** All the other columns. */
  columns: Column[];
}

/** What a row holds beside its id, text, gold and votes. */
export function contentColumns({ columns }: Schema): Column[] {
  return columns.filter(({ holdsVotes }) => !holdsVotes);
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

export function inferSchema(
  tables: Table[],
  fields: Fields,
  voteColumns: string[],
  talliesOf = (name: string): ColumnTally[] => tables.map((table) => tallyColumn(table, name)),
): { schema: Schema; problems: Problem[] } {
  const names = allColumns(tables);
  const spelled = (name: string): string | undefined => names[findColumn(names, name)];
  const field = (role: keyof Fields): string | undefined => spelled(fields[role] ?? role) ?? fields[role];
  const [id, text, label] = [field("id"), field("text"), field("label") ?? "label"];
  const votes = voteColumns.map(spelled);

  const hasPairs = tables.some(({ pairs }) => pairs);
  const taken = new Set(["id", "text", ...(hasPairs ? ["a", "b"] : [])]);
  const withheld = new Set([label, ...tables.flatMap(({ hidden = [] }) => hidden)].map(foldName));
  const problems: Problem[] = [];
  const columns = names
    .filter((name) => name !== id && name !== text && !withheld.has(foldName(name)))
    .map((name): Column => {
      const holdsVotes = votes.includes(name);
      const isId = name === "document" && tables.some(({ pairs }) => pairs?.[0]?.document);
      const chosen = isId ? { reading: "as-is" as const, problems: [] } : chooseReading(talliesOf(name), name);
      if (!holdsVotes) problems.push(...chosen.problems);
      return { name, key: claimName(name, taken), reading: chosen.reading, holdsVotes };
    });
  return { schema: { id, text, label, hasPairs, columns }, problems };
}

/** The column's index; `purpose` says what it is needed for. */
export function requireColumn(table: Table, name: string, purpose: string): number {
  const at = findColumn(table.columns, name);
  if (at >= 0) return at;
  const headerAdvice = table.headerLine
    ? ' If the file has no header, name its columns with "columns" in lflens.json.'
    : "";
  throw new InputError(
    `There is no column ${quoted(name)} for ${purpose}. The columns are ${quotedList(table.columns)}.` +
      (didYouMean(name, table.columns) || headerAdvice),
    { file: table.file, line: table.headerLine ?? table.firstLine ?? table.lineOf?.(0) },
  );
}
