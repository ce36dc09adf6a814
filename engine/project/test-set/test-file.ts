// The file that rows are set aside in: its name, its lines, and the settings by which it is read.
import fs from "node:fs";
import path from "node:path";
import type { Row } from "../../core/row.ts";
import { claimName, foldName } from "../../core/wording.ts";
import { findDataFile } from "../../data/files/data-file.ts";
import { splitPart } from "../../data/files/data-path.ts";
import { isOneRow } from "../../data/files/read-many.ts";
import { allColumns } from "../../data/schema.ts";
import { type Cell, NO_COLUMN } from "../../data/table.ts";
import { GitView } from "../../sources/on-demand/git-view.ts";
import { realPathOf } from "../../storage/files.ts";
import { wouldMatch } from "../config/find-files.ts";
import { filesOf, readOptions } from "../dataset/data-files.ts";
import { frameOf } from "../dataset/frames/frame-path.ts";
import { COPY_COLUMN } from "../dataset/test-duplicates.ts";
import type { Setting } from "../editing/fix-config.ts";
import type { Loaded } from "../snapshot.ts";

/** Whether a line of JSON holds all of a row. It can't hold a bag, a pair, a picture, a layout or a Python object. */
export function canCopyRows(project: Loaded): boolean {
  const { root, config, dataset } = project;
  if (config.fields.bag !== undefined || dataset.pairing || dataset.pictures) return false;
  // The offsets in a vote column count in the file's own text, which a row may have in another form.
  if (config.task === "spans" && config.voteColumns.length > 0) return false;
  const options = readOptions(config);
  return filesOf(root, project, "corpus").every(
    (file) => !frameOf(file) && !isOneRow(findDataFile(root, file, options)),
  );
}

/** Whether git would get rows from the copy that it doesn't get from the corpus. */
export function isCorpusOutsideGit(project: Loaded): boolean {
  const files = filesOf(project.root, project, "corpus").map((each) => realPathOf(splitPart(each).file));
  const git = new GitView(project.root);
  return !files.every((file) => git.contains(file)) || git.mayIgnore(files);
}

export function freeFileName(root: string): string {
  for (let number = 1; ; number++) {
    const name = number === 1 ? "test.jsonl" : `test-${number}.jsonl`;
    if (!fs.lstatSync(path.join(root, name), { throwIfNoEntry: false })) return name;
  }
}

/** Where the project has no gold column, it is a name that no column has. */
function goldColumnFor({ dataset: { schema, heads, labelledHeads } }: Loaded): string {
  if (schema.label !== NO_COLUMN) return schema.label;
  return claimName("label", new Set(allColumns([...heads, ...labelledHeads]).map(foldName)));
}

/** A row's gold as its line has it. The offsets of spans count in the row's text, since that is what is written. */
export function goldCellOf({ task }: Pick<Loaded, "task">, label: number, { id, text }: Row): Cell {
  return task.cellOf(label, { id, text });
}

export function linesOf(project: Loaded, rows: number[]): string {
  const { dataset, gold } = project;
  const { id, text, columns } = dataset.schema;
  const label = goldColumnFor(project);
  const lines = dataset.rows.pick(rows).map((row, at) =>
    JSON.stringify({
      ...(id !== undefined && { [id]: row.id }),
      ...(text !== undefined && { [text]: row.text }),
      ...Object.fromEntries(columns.map(({ name, key }) => [name, row[key] ?? null])),
      [label]: goldCellOf(project, gold.classes[rows[at]], row),
      [COPY_COLUMN]: row.id,
    }),
  );
  return `${lines.join("\n")}\n`;
}

export function settingsFor(project: Loaded, file: string): Setting[] {
  const { root, config } = project;
  const settings: Setting[] = [[["test"], file]];
  if (config.fields.label === false) settings.push([["fields", "label"], goldColumnFor(project)]);
  // An entry in "files" shields the file from the settings that are meant for the corpus.
  if (config.encoding ?? config.format ?? config.columns ?? config.files)
    settings.push([["files", file], { encoding: "utf-8", unpack: config.unpack }]);
  for (const split of ["corpus", "dev"] as const)
    if (wouldMatch(root, config[split], path.join(root, file)))
      settings.push([[split], [config[split], `!${file}`].flat()]);
  return settings;
}
