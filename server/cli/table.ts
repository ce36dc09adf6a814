import Table from "cli-table3";

/** Columns of words, and then columns of numbers. */
export function newTable(words: string[], numbers: string[]): Table.Table {
  return new Table({
    head: [...words, ...numbers],
    colAligns: [...words.map(() => "left" as const), ...numbers.map(() => "right" as const)],
    style: { head: [], border: [], compact: true },
  });
}
