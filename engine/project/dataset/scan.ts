// A scan holds all that a project needs of some tables as plain data, so that threads can scan a large file in parts.

import type { Lists, PackedLists } from "../../analysis/lists/lists.ts";
import { mapVotes, NONE } from "../../analysis/votes.ts";
import type { Row } from "../../core/row.ts";
import { ClassCells, type GoldNumbers, goldNumbersOf } from "../../data/class-cells.ts";
import { toRows } from "../../data/rows.ts";
import type { Schema } from "../../data/schema.ts";
import { idKeyOf } from "../../data/store/id-keys.ts";
import { specimensOf } from "../../data/store/specimens.ts";
import { headOf, NO_COLUMN, type Table } from "../../data/table.ts";
import type { NamedVotes, VotesOfPart } from "../../sources/vote-columns/read.ts";
import { scanVoteColumn } from "../../sources/vote-columns/read.ts";
import type { TaskConfig } from "../../tasks/index.ts";
import { createTask } from "../../tasks/index.ts";
import { readLabels } from "../../tasks/label-cells.ts";
import type { Config } from "../config/schema.ts";

export interface ScanPlan {
  schema: Schema;
  config: TaskConfig & { voteColumns: string[] };
  /** A corpus glob may match a test file too. Its rows are then in the corpus, but without their gold. */
  testFiles: string[];
}

export interface Scan {
  heads: Table[];
  length: number;
  /** The lists that `gold` and `votes` stand for. */
  lists?: PackedLists;
  gold: Int32Array;
  goldNumbers: GoldNumbers[];
  idKeys: Float64Array;
  /** For each vote column, its votes and its first filled cell. A column that is empty here has nothing. */
  votes: (VotesOfPart | undefined)[];
  specimens: Row[];
}

export function scanPlanOf(config: Config, schema: Schema, test: Table[]): ScanPlan {
  const { task, classes, classGroups, classValues, voteColumns } = config;
  return {
    schema,
    config: { task, classes, classGroups, classValues, voteColumns },
    testFiles: test.map(({ file }) => file),
  };
}

export function scanTables(tables: Table[], plan: ScanPlan, firstRow = 0): { scan: Scan; rows: Row[] } {
  const { schema, config, testFiles } = plan;
  const task = createTask(config);
  const rows = toRows(tables, schema, firstRow);
  const gold = readLabels(task, tables, rows, ({ file }) => (testFiles.includes(file) ? NO_COLUMN : schema.label));
  const idKeys = new Float64Array(rows.length).map((_, row) => idKeyOf(rows[row].id));
  const votes = config.voteColumns.map((column) => scanVoteColumn(tables, rows, column, task));
  const cells = new ClassCells(config.classes, config.classValues);
  const goldNumbers = task.lists ? [] : tables.map((table) => goldNumbersOf(table, schema.label, cells));
  return {
    rows,
    scan: {
      heads: tables.map(headOf),
      length: rows.length,
      lists: task.lists?.pack(),
      gold,
      goldNumbers,
      idKeys,
      votes,
      specimens: specimensOf(rows),
    },
  };
}

/** The scan with the numbers that its lists have in `lists`. */
export function renumbered(scan: Scan, lists: Lists): Scan {
  if (!scan.lists) return scan;
  const numbers = lists.addAll(scan.lists);
  const renumber = ({ name, votes }: NamedVotes): NamedVotes => ({
    name,
    votes: mapVotes(votes, (vote) => numbers[vote]),
  });
  return {
    ...scan,
    gold: scan.gold.map((label) => numbers[label] ?? NONE),
    votes: scan.votes.map((part) => part && { ...part, lfs: part.lfs.map(renumber) }),
  };
}
