import type { Lists } from "../../analysis/lists/lists.ts";
import type { Problem } from "../../core/problem.ts";
import type { Pairing } from "../../data/row-kinds/index.ts";
import type { RowKind } from "../../data/row-kinds/row-kind.ts";
import type { Schema } from "../../data/schema.ts";
import type { RowStore } from "../../data/store/row-store.ts";
import type { Table } from "../../data/table.ts";
import type { NamedVotes } from "../../sources/vote-columns/read.ts";
import type { DatasetPictures } from "./pictures.ts";
import type { Scan } from "./scan.ts";

/**
 * A project's data files, read and checked. Its rows are the corpus's and then `dev`'s, and LFs run on all of them.
 */
export interface Dataset {
  rows: RowStore;
  /** The lists that its gold and votes stand for, where those are tags or spans. */
  lists: Lists;
  schema: Schema;
  rowKind: RowKind;
  pairing?: Pairing;
  /** Set where rows have pictures. `pictureDigestOf` gives a row's key. */
  pictures?: DatasetPictures;
  /** The corpus's tables without their records. */
  heads: Table[];
  /** The tables of `dev` and `test` without their records. */
  labelledHeads: Table[];
  /** The record behind each of the corpus's rows, for exports that repeat the rows' own columns. */
  corpusTables(): Iterable<Table> | AsyncIterable<Table>;
  /** A hash of the data files' content, which is read only when it is first asked for. */
  digestOfFiles?(): Promise<string>;
  /** How many of the rows are the corpus's. */
  corpusSize: number;
  /** Each row's id as a number, from `idKeyOf`. */
  idKeys: Float64Array;
  /** Each row's label in the gold column, or `NONE`. */
  gold: Int32Array;
  /** The rows that have the same content as a test row, or share a bag with one that has. */
  alsoInTest: Set<number>;
  /** The rows of each bag, where labels speak of groups of rows. No bag has rows of both the corpus and `dev`. */
  bags?: number[][];
  /** The ids that the data gives to several different rows. */
  ambiguousIds: Set<string>;
  /** The votes in the columns that `voteColumns` names. */
  columnVotes: NamedVotes[];
  test?: TestSet;
  problems: Problem[];
}

/** The test rows that have gold. */
export interface TestSet {
  rows: RowStore;
  /** Each row's label. In a bag, it is the bag's class. */
  gold: number[];
  /** How many of its true facts have no candidate, and so no row. */
  missedFacts?: number;
  /** How many rows of its files are left out, since they have no gold. */
  withoutGold?: number;
  bags?: number[][];
}

/** The rows of the corpus and `dev`, whether they were read into memory or onto the disk. */
export interface ScannedCorpus extends Pick<Dataset, "schema" | "heads" | "rows" | "problems"> {
  corpus: Scan[];
  dev: Scan[];
}
