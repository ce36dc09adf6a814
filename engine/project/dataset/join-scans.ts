import { groupBy } from "../../core/grouping.ts";
import type { ProblemCode } from "../../core/problem.ts";
import { joinKinds } from "../../data/columns/cell-kinds.ts";
import { allColumns } from "../../data/schema.ts";
import type { Table } from "../../data/table.ts";

/** Problems of these kinds each name other messages of a mailbox, so all are kept. */
const OF_DOCUMENTS: ProblemCode[] = ["unread-document", "lost-text"];

/** Joins the heads of each file's parts into one, with all their columns and the first problem of each kind. */
export function joinHeads(heads: Table[]): Table[] {
  const byFile = groupBy(heads, ({ file }) => file);
  return Array.from(byFile.values(), (parts) => {
    const problems = parts.flatMap((part) => part.problems);
    const firsts = problems.filter(
      ({ code }, at) => OF_DOCUMENTS.includes(code) || problems.findIndex((other) => other.code === code) === at,
    );
    const columns = parts.length > 1 ? allColumns(parts) : parts[0].columns;
    const kindsOf = joinKinds(parts);
    const kinds = Object.fromEntries(columns.map((name) => [name, kindsOf(name)]));
    // A column of gold may first be filled late in a file.
    const hidden = parts.some((part) => part.hidden)
      ? [...new Set(parts.flatMap((part) => part.hidden ?? []))]
      : undefined;
    const goldColumn = parts.find((part) => part.goldColumn)?.goldColumn;
    return { ...parts[0], columns, kinds, hidden, goldColumn, problems: firsts };
  });
}
