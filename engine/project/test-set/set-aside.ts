// Copies labelled rows of the corpus to a test file. The corpus stays as it is, since training leaves out the rows that
// the test set has too.
import fs from "node:fs";
import path from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Job } from "../../core/job.ts";
import { InputError } from "../../core/problem.ts";
import type { Row } from "../../core/row.ts";
import { counted, quoted } from "../../core/wording.ts";
import { describeFileError, tryOnDisk } from "../../storage/files.ts";
import { createTask } from "../../tasks/index.ts";
import type { Dataset } from "../dataset/dataset.ts";
import { withSettings } from "../editing/fix-config.ts";
import type { Snapshot } from "../snapshot.ts";
import { drawIfPossible } from "./offer.ts";
import { freeFileName, goldCellOf, isCorpusOutsideGit, linesOf, settingsFor } from "./test-file.ts";
import { loadOnTrial, rowsLeftToTrain, type TrialHost } from "./trial.ts";

const GITIGNORE = ".gitignore";
/** Rows that repeat each other leave training together, so a few test rows can take most of a corpus with them. */
const LEAST_LEFT = 1 / 4;

/** Writes the file, and gives the text of lflens.json that names it. If it throws, it has left nothing behind. */
export async function setAside(
  snapshot: Snapshot,
  configText: string,
  host: TrialHost,
  job: Job,
): Promise<{ text: string; summary: string }> {
  const { root } = snapshot;
  const draw = await drawIfPossible(snapshot);
  if (draw?.kind !== "drawn") throw new InputError("The project has no labelled rows that can be set aside now.");
  const file = freeFileName(root);
  const text = withSettings(configText, settingsFor(snapshot, file));
  const isIgnored = isCorpusOutsideGit(snapshot);
  const descriptor = writing(file, () => fs.openSync(path.join(root, file), "wx"));
  try {
    writeAndClose(file, descriptor, linesOf(snapshot, draw.rows));
    const dataset = await loadOnTrial(root, text, host, job);
    requireClearColumns(snapshot.dataset, dataset);
    if (!readsBack(snapshot, draw.rows, dataset))
      throw new InputError("These rows can't be set aside, since a copy of them doesn't read back the same.");
    if (rowsLeftToTrain(dataset) < LEAST_LEFT * dataset.corpusSize)
      throw new InputError(
        "Most rows of the corpus repeat those that would be set aside, so too few would be left to train on.",
      );
    job.signal?.throwIfAborted();
    if (isIgnored) addToGitignore(root, file);
  } catch (error) {
    tryOnDisk(() => fs.rmSync(path.join(root, file)));
    throw error;
  }
  const summary = [
    `Copied ${counted(draw.rows.length, "labelled row")} to ${file}. Training now leaves them out, and is scored on them.`,
    isIgnored && `Since git doesn't have the corpus, ${GITIGNORE} now lists the copy.`,
    "LFs that you write while reading these rows will flatter the score.",
  ];
  return { text, summary: summary.filter(Boolean).join(" ") };
}

/** The rows that show whether a date starts with its day may all be missing from the copy. */
function requireClearColumns(before: Dataset, after: Dataset): void {
  const unclear = after.schema.columns.find(
    ({ notation }, at) => notation?.kind === "unclear" && before.schema.columns[at]?.notation?.kind !== "unclear",
  );
  if (unclear)
    throw new InputError(
      `In the rows that were drawn, column ${quoted(unclear.name)} can be read in two ways. Set its "notation" in lflens.json first.`,
    );
}

/** Whether the corpus is as it was, and the test set has just these rows with their gold, all kept from training. */
function readsBack(before: Snapshot, rows: number[], after: Dataset): boolean {
  const { test, alsoInTest } = after;
  const { schema } = before.dataset;
  const task = createTask(before.config, after.lists);
  const contentOf = (row: Row): unknown[] => [row.text, ...schema.columns.map(({ key }) => row[key] ?? null)];
  const given = before.dataset.rows
    .pick(rows)
    .map((row, at) => [contentOf(row), goldCellOf(before, before.gold.classes[rows[at]], row)]);
  const read = test && [...test.rows].map((row, at) => [contentOf(row), goldCellOf({ task }, test.gold[at], row)]);
  return (
    isDeepStrictEqual(read, given) &&
    rows.every((row) => alsoInTest.has(row)) &&
    isDeepStrictEqual([after.idKeys, after.gold], [before.dataset.idKeys, before.dataset.gold]) &&
    JSON.stringify(after.schema.columns) === JSON.stringify(schema.columns)
  );
}

function addToGitignore(root: string, file: string): void {
  const list = path.join(root, GITIGNORE);
  writing(GITIGNORE, () => {
    const text = fs.existsSync(list) ? fs.readFileSync(list, "utf8") : "";
    fs.appendFileSync(list, `${/[^\n]$/.test(text) ? "\n" : ""}/${file}\n`);
  });
}

function writeAndClose(file: string, descriptor: number, text: string): void {
  try {
    writing(file, () => fs.writeFileSync(descriptor, text, { flush: true }));
  } finally {
    fs.closeSync(descriptor);
  }
}

function writing<Result>(file: string, write: () => Result): Result {
  try {
    return write();
  } catch (error) {
    throw new InputError(`The file can't be written: ${describeFileError(error)}.`, { file });
  }
}
