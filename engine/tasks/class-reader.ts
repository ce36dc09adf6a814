import { NONE } from "../analysis/votes.ts";
import { InputError } from "../core/problem.ts";
import { foldName, quoted, quotedList } from "../core/wording.ts";
import { cellText } from "../data/cells.ts";
import { ClassCells } from "../data/class-cells.ts";
import { parsedList } from "../data/printed-list.ts";
import { holdsSpans } from "../data/spans/file-span.ts";
import type { Cell } from "../data/table.ts";
import { entriesOf } from "./multi-label/cells.ts";

/** Reads cells that hold a class's name, its index, or one of the codes in `classValues`. */
export function classReader(
  classes: string[],
  classValues?: Record<string, string>,
): (cell: Cell | undefined) => number {
  const cells = new ClassCells(classes, classValues);
  // Among the classes "1" and "2", the cell 1 is both a name and the other's index, so indexes are refused.
  const ambiguous = classValues ? undefined : [...classes.keys()].find((index) => cells.read(index) !== index);
  return (cell) => {
    const label = cells.read(cell);
    if (label === undefined) throw new InputError(describeList(cell, cells) ?? cells.describeUnknown(cell));
    if (ambiguous !== undefined && cells.isIndex(cell))
      throw new InputError(
        `${quoted(String(cell))} is no class (${quotedList(classes)}). It can't be an index either, since "${ambiguous}" would then mean two classes. Use the classes' names.`,
      );
    return label;
  };
}

/** Says which task reads a cell that holds a list. */
function describeList(cell: Cell = null, cells: ClassCells): string | undefined {
  const isClass = (entry: Cell): boolean => (cells.read(entry) ?? NONE) !== NONE;
  const entries = entriesOf(cell, isClass);
  if (holdsSpans(cell))
    return `${quoted(cellText(cell))} is a list of spans, and no class. To learn spans, set "task": "spans" in lflens.json.`;
  if (entries.length === 0 || !entries.every(isClass) || (entries.length === 1 && !Array.isArray(parsedList(cell))))
    return undefined;
  return `${quoted(cellText(cell))} is a list of classes, where one is expected. If a row may have several, set "task": "multi-label" in lflens.json.`;
}

export function classIndexOf(classes: string[], name: string | undefined): number | undefined {
  return name === undefined ? undefined : classes.findIndex((each) => foldName(each) === foldName(name));
}
