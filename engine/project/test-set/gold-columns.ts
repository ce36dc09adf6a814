// Finds the columns that may hold a test file's gold, where the project's own name for it is not among them.
import { NONE } from "../../analysis/votes.ts";
import { attempt } from "../../core/attempt.ts";
import type { Job } from "../../core/job.ts";
import { InputError } from "../../core/problem.ts";
import { excerpt, quotedList } from "../../core/wording.ts";
import { cellText, isMissing } from "../../data/cells.ts";
import { holdsSpans } from "../../data/spans/file-span.ts";
import { type Cell, fieldsOf, findColumn, goldColumnOf, type Table } from "../../data/table.ts";
import { createTask } from "../../tasks/index.ts";
import type { Config } from "../config/schema.ts";
import { filesOf, readSplit } from "../dataset/data-files.ts";
import type { Loaded } from "../snapshot.ts";
import { refuseCorpus, requireNoGoldColumn } from "./add-file.ts";

export interface GoldColumn {
  name: string;
  /** A few of its cells, as one line. */
  examples: string;
}

const SURVEYED_CELLS = 200;
const EXAMPLES = 4;

/** Gives none where there is nothing to ask, and throws where no column has labels. `data` is relative to the project. */
export async function goldColumnsToAsk(project: Loaded, data: string, job: Job): Promise<GoldColumn[]> {
  const { root, config, dataset } = project;
  // Candidates get their gold from relations or facts.
  if (dataset.pairing && dataset.pairing !== "spans") return [];
  refuseCorpus(project, data);
  const files = filesOf(root, { ...project, config: { ...config, test: data } }, "test");
  const table = (await readSplit(root, files, "test", config, job)).find(
    (each) => findColumn(each.columns, goldColumnOf(each, dataset.schema.label)) < 0,
  );
  if (!table) return [];
  const columns = columnsWithLabels(table, config);
  if (columns.length === 0)
    throw new InputError(`${table.file} has no labels, and a test set needs them. ${adviceFor(table, config)}`);
  requireNoGoldColumn(dataset, columns[0].name);
  return columns;
}

function columnsWithLabels({ columns, records }: Table, config: Config): GoldColumn[] {
  const { id, text } = fieldsOf(config);
  const taken = [id, text, ...config.voteColumns];
  const { readLabel } = createTask(config);
  const isLabel = (cell: Cell): boolean => {
    if (config.task === "spans") return holdsSpans(cell) || cellText(cell) === "[]";
    const label = attempt(InputError, () => readLabel(cell, { id: "", text: "" }));
    return typeof label === "number" && label !== NONE;
  };
  return columns.flatMap((name, at) => {
    if (findColumn(taken, name) >= 0) return [];
    const filled = records.map((record) => record[at] as Cell).filter((cell) => !isMissing(cell));
    const cells = filled.slice(0, SURVEYED_CELLS);
    // A column with a few wrong cells is still offered, so that the refusal can name the first of them.
    if (2 * cells.filter(isLabel).length <= cells.length) return [];
    return { name, examples: excerpt([...new Set(cells.map(cellText))].slice(0, EXAMPLES).join(", ")) };
  });
}

function adviceFor({ columns, records }: Table, { task, classes }: Config): string {
  if (task === "spans") return `None of its columns (${quotedList(columns, 3)}) holds lists of spans.`;
  const names = quotedList(classes, 3);
  // A document or a picture is a table of one record.
  return records.length > 1
    ? `None of its columns holds the classes (${names}).`
    : `Neither a column nor its folder names a class (${names}).`;
}
