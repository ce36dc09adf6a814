import type { Row, Value } from "../../../core/row.ts";
import { foldName } from "../../../core/wording.ts";
import { type Notations, readValue, valueNotation } from "../../../data/notation/notation.ts";
import { isScattered, type PackedRows, unpack, unpackColumn } from "../../../data/store/packed.ts";
import { UnclearColumnError } from "./thrown.ts";

/** Makes rows that no LF can change, and whose columns answer to their names in any letter case. */
export function rowSealer(
  aliases: Record<string, string>,
  notations: Notations,
  onUnclear: (error: UnclearColumnError) => void,
): (packed: PackedRows) => Row[] {
  const refusals = Object.entries(notations).flatMap(([key, notation]) => {
    if (notation?.kind !== "unclear") return [];
    const get = (): never => {
      const error = new UnclearColumnError(notation);
      onUnclear(error);
      throw error;
    };
    return { key, descriptor: { get, enumerable: true } };
  });
  const keyOfName = new Map<string, string>();
  // A prototype is asked only about names that the row lacks, so exact names cost nothing.
  const otherSpellings = new Proxy(
    {},
    {
      get(plain, name, row: Row) {
        const key = typeof name === "string" && !(name in plain) ? keyOfName.get(foldName(name)) : undefined;
        return key !== undefined && Object.hasOwn(prototype, key) ? row[key] : Reflect.get(plain, name, row);
      },
    },
  );
  const prototype: object = Object.create(otherSpellings);
  function Blank(): void {}
  Blank.prototype = prototype;
  return (packed) => {
    if (keyOfName.size === 0) {
      for (const [name, key] of [...Object.entries(aliases), ...packed.keys.map((key) => [key, key])])
        keyOfName.set(foldName(name), key);
      // With the keys on the prototype, filling in a row never reaches the slow proxy, and a sparse row's gaps read as null.
      for (const key of packed.keys) Object.defineProperty(prototype, key, { writable: true, value: null });
    }
    for (const column of packed.columns)
      if (Array.isArray(column)) column.forEach(freezeDeeply);
      else if (isScattered(column)) column.values.forEach(freezeDeeply);
    const rows = unpack(
      withValues(packed, notations),
      () => new (Blank as unknown as new () => Record<string, never>)(),
    );
    for (const { key, descriptor } of refusals) {
      const column = packed.columns[packed.keys.indexOf(key)];
      for (const row of isScattered(column) ? column.places : rows.keys())
        Object.defineProperty(rows[row], key, descriptor);
    }
    for (const row of rows) Object.freeze(row);
    return rows;
  };
}

/** Turns numbers into numbers and dates into ISO text, however the files spell them. */
function withValues(packed: PackedRows, notations: Notations): PackedRows {
  const columns = packed.columns.map((column, at) => {
    const notation = valueNotation(notations[packed.keys[at]]);
    if (!notation || (notation.isPlain && !notation.gapsAreNaN)) return column;
    const gap = notation.gapsAreNaN ? Number.NaN : null;
    const read = (cells: Value[]): Value[] => cells.map((cell) => readValue(cell, notation) ?? gap);
    return isScattered(column) ? { ...column, values: read(column.values) } : read(unpackColumn(column));
  });
  return { ...packed, columns };
}

function freezeDeeply<Item>(value: Item): Item {
  if (typeof value !== "object" || value === null || Object.isFrozen(value)) return value;
  for (const inner of Object.values(value)) freezeDeeply(inner);
  return Object.freeze(value);
}
