import { InputError } from "../core/problem.ts";
import { foldName, quoted, quotedList } from "../core/wording.ts";
import { ClassCells } from "../data/class-cells.ts";
import type { Cell } from "../data/table.ts";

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
    if (label === undefined) throw new InputError(cells.describeUnknown(cell));
    if (ambiguous !== undefined && cells.isIndex(cell))
      throw new InputError(
        `${quoted(String(cell))} is no class (${quotedList(classes)}). It can't be an index either, since "${ambiguous}" would then mean two classes. Use the classes' names.`,
      );
    return label;
  };
}

export function classIndexOf(classes: string[], name: string | undefined): number | undefined {
  return name === undefined ? undefined : classes.findIndex((each) => foldName(each) === foldName(name));
}
