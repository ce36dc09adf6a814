import { type AnswerShape, type AnswerSpace, codeAgainst } from "../analysis/answers.ts";
import { NONE } from "../analysis/votes.ts";
import { foldName } from "../core/wording.ts";
import { ClassCells } from "../data/class-cells.ts";
import type { Cell } from "../data/table.ts";
import { classIndexOf, classReader } from "./class-reader.ts";
import type { TaskSettings } from "./task.ts";

const AGAINST = /^\s*not\s+(.+)$/is;

export function answerSpaceOf(shape: AnswerShape, { classes, classGroups = {} }: TaskSettings): AnswerSpace {
  const groups = Object.entries(classGroups).map(([name, members]) => ({
    name,
    classes: [...new Set(members.map((member) => classIndexOf(classes, member) as number))].sort((a, b) => a - b),
  }));
  return { shape, classes, groups };
}

/** Reads a cell that holds a class, a group, or `not` and one of those. A class that is named "not spam" is that class. */
export function answerReader(
  space: AnswerSpace,
  classValues?: Record<string, string>,
): (cell: Cell | undefined) => number {
  const { classes, groups } = space;
  const [cells, readClass] = [new ClassCells(classes, classValues), classReader(classes, classValues)];
  const ofGroup = new Map(groups.map(({ name }, at) => [foldName(name), classes.length + at]));
  return (cell) => {
    if (typeof cell !== "string" || cells.read(cell) !== undefined) return readClass(cell);
    const group = ofGroup.get(foldName(cell));
    if (group !== undefined) return group;
    const name = AGAINST.exec(cell)?.[1];
    if (name === undefined) return readClass(cell);
    const ruledOut = ofGroup.get(foldName(name)) ?? readClass(name);
    return ruledOut === NONE ? readClass(cell) : codeAgainst(space, ruledOut);
  };
}
