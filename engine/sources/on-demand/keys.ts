// The keys under which paid answers are stored. Users' stored answers depend on every detail here.

import { createHash } from "node:crypto";
import { groupBy } from "../../core/grouping.ts";
import type { Row } from "../../core/row.ts";
import { compareNames, foldName } from "../../core/wording.ts";
import { keysOf, wholeRow } from "../../data/columns/sparse.ts";
import { idOfClassFile } from "../../data/formats/text.ts";
import type { RunnerContext } from "../lf-files/runner.ts";

export function digestOf(value: unknown): string {
  return createHash("sha256").update(JSON.stringify(value)).digest("base64url").slice(0, 16);
}

/** The part of a key that comes from the id and the text alone. */
export function stemOf(key: string): string {
  return key.split(".")[0];
}

/** The keys of a project's rows. Hashing every row is slow, so it is put off until a key is needed. */
export class RowKeys {
  private known?: Map<string, number[]>;
  private pathOfId?: Map<string, string>;

  /** With `columns`, a key stands for those cells. Otherwise it stands for the whole row. */
  constructor(
    private readonly context: RunnerContext,
    private readonly columns?: string[],
  ) {}

  /** The rows that have each key, and so share one call. The keys are sorted, which puts the rows in a random order. */
  get rows(): Map<string, number[]> {
    if (!this.known) {
      const keyOf = this.columns ? this.cellsDigester(this.columns) : (row: Row): string => this.keyOf(row);
      const keys = Array.from(this.context.rows, (row) => keyOf(row));
      this.known = new Map([...groupBy(keys.keys(), (row) => keys[row])].sort(([a], [b]) => (a < b ? -1 : 1)));
    }
    return this.known;
  }

  rowOf(key: string): Row {
    return this.context.rows.at((this.rows.get(key) as number[])[0]);
  }

  /** The whole row's key as it would be `without` some columns. */
  keyOf(given: Row, without: string[] = []): string {
    const { corpus, dev } = this.context.corpus.paths;
    this.pathOfId ??= new Map([...corpus, ...dev].map(({ file }) => [idOfClassFile(file), file]));
    // A text file in a folder named for its class is keyed by its path, although LFs get a hash of that as its id.
    const row = { ...wholeRow(given), id: this.pathOfId.get(given.id) ?? given.id };
    const cells = Object.entries(row).filter(([key]) => !without.includes(key));
    return `${digestOf([row.id, row.text])}.${digestOf(cells.sort(([a], [b]) => compareNames(a, b)))}`;
  }

  /** Gives a function that hashes what an LF gets for these names. That a column is missing counts too. */
  cellsDigester(names: string[]): (row: Row) => string {
    const keys = names.map((name) => this.keysNamed(name));
    return (row) => digestOf(keys.map((each) => each.map((key) => row[key])));
  }

  /** The keys of a row that an LF may mean by a name, in any letter case. */
  keysNamed(name: string): string[] {
    const { rows, aliases, corpus, hasPairs } = this.context;
    const spellings = [
      ...keysOf(rows.length > 0 ? rows.at(0) : undefined).map((key) => [key, key]),
      ...Object.entries(aliases),
      ...corpus.columns.flatMap((column) => (column.key ? [[column.name, column.key]] : [])),
      // In Python, an entity leads to its document.
      ...(hasPairs ? ["a", "b"].map((entity) => [entity, "text"]) : []),
    ];
    return [...new Set(spellings.flatMap(([each, key]) => (foldName(each) === foldName(name) ? key : [])))].sort();
  }
}
