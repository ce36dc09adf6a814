import { NONE } from "../../analysis/votes.ts";
import { InputError } from "../../core/problem.ts";
import type { Row } from "../../core/row.ts";
import { quoted } from "../../core/wording.ts";
import { idKeyOf } from "../../data/store/id-keys.ts";
import type { Snapshot } from "../snapshot.ts";
import { appendGoldLine, type GoldLine, goldId, readGoldLines } from "./gold-lines.ts";
import { cellOfLine, lineReader } from "./line-labels.ts";

export interface HandLabel {
  /** A class, a list of tags, or a list of spans with offsets as files count them. Null leaves the row without gold. */
  label: string | string[] | { start: number; end: number; label: string }[] | null;
  /** How the row was picked for labelling, such as by the queue or from a list. */
  picked?: string;
}

/** What it takes to undo a label. */
export interface Undo {
  given: HandLabel["label"];
  line: Omit<GoldLine, "id" | "line">;
}

/** Why a line of gold.jsonl would not reach this row, if it wouldn't. */
export function whyUnlabellable({ dataset }: Snapshot, row: number): string | undefined {
  const { rows, corpusSize, ambiguousIds, idKeys } = dataset;
  const { id } = rows.at(row);
  const isShadowed = row >= corpusSize && idKeys.indexOf(idKeys[row]) < corpusSize;
  return ambiguousIds.has(id) || isShadowed
    ? `Different rows have the id ${quoted(id)}, so none can be labelled by hand. Give each its own id.`
    : undefined;
}

export async function labelByHand(snapshot: Snapshot, row: number, { label, picked }: HandLabel): Promise<Undo> {
  const { root, dataset, task } = snapshot;
  const obstacle = whyUnlabellable(snapshot, row);
  if (obstacle) throw new InputError(obstacle);
  const own = dataset.rows.at(row);
  const given = label === null ? NONE : labelOf(task, label, own);
  const lineWith = (code: number): Undo["line"] => ({ [task.labelKey]: code === NONE ? null : task.cellOf(code, own) });

  const earlier = await linesInForce(root, own.id);
  // A row that has had gold stays in the sample that it was drawn for, however it was found again.
  const first = dataset.gold[row] >= 0 ? { picked: undefined } : earlier.findLast((line) => cellOfLine(line) !== null);
  const how = label === null ? undefined : (first ?? { picked }).picked;
  await appendGoldLine(root, { id: own.id, ...lineWith(given), picked: how });
  const {
    id: _,
    line: __,
    ...last
  } = earlier.at(-1) ?? { ...lineWith(dataset.gold[row]), undone: true, id: "", line: 0 };
  return { given: label, line: last };
}

function labelOf(task: Snapshot["task"], label: NonNullable<HandLabel["label"]>, row: Row): number {
  const names = [label].flat().map((each) => (typeof each === "string" ? each : each.label));
  const unknown = names.find((name) => !task.classes.includes(name));
  if (unknown !== undefined) throw new InputError(`There is no class ${quoted(unknown)} now.`);
  if (Boolean(task.lists) !== Array.isArray(label)) throw new InputError("The project has another task now.");
  return task.lists ? task.readLabel(label, row) : task.classes.indexOf(label as string);
}

/** Returns false, and changes nothing, where the row has been given another label since. */
export async function undoLabel(
  { root, task, dataset }: Snapshot,
  id: string,
  { given, line }: Undo,
): Promise<boolean> {
  const last = (await linesInForce(root, id)).at(-1);
  const row = (): Row => dataset.rows.at(dataset.idKeys.indexOf(idKeyOf(id)));
  const read = lineReader(task);
  if (!last || read(last, row) !== read({ id, line: last.line, [task.labelKey]: given }, row)) return false;
  await appendGoldLine(root, { id, ...line });
  return true;
}

/** An id's lines since its last undo. They are read afresh, since another window may have added some. */
async function linesInForce(root: string, id: string): Promise<GoldLine[]> {
  const own = (await readGoldLines(root)).lines.filter((line) => line.id === goldId(id));
  return own.slice(own.findLastIndex(({ undone }) => undone === true) + 1);
}
