// What an LLM is shown of a row.

import type { Location } from "../../core/location.ts";
import { type Entity, isSingleEntity, type Side } from "../../core/pairs/pair.ts";
import { columnHeader, heading } from "../../core/pairs/structure.ts";
import { passageOf } from "../../core/pairs/support.ts";
import { InputError } from "../../core/problem.ts";
import type { Row } from "../../core/row.ts";
import { didYouMean, foldName, quoted } from "../../core/wording.ts";
import { cellText } from "../../data/cells.ts";
import { asPair } from "../../data/rows.ts";
import { type Column, contentColumns, type Schema } from "../../data/schema.ts";
import type { Cell } from "../../data/table.ts";
import type { LlmConfig } from "./settings.ts";

type ShownColumn = Pick<Column, "name" | "key">;

/** How a row is put into words, and the keys of the row that those depend on. */
export interface RowText {
  keys: string[];
  of(row: Row): string;
}

/** The columns that may be sent. Ids, gold, votes and bags are not among them, since they can give the answer away. */
export function sendableColumns(schema: Schema, { fields }: LlmConfig): ShownColumn[] {
  const others = contentColumns(schema).filter(({ name }) => foldName(name) !== foldName(fields.bag ?? ""));
  return schema.text === undefined ? others : [{ name: schema.text, key: "text" }, ...others];
}

/** The columns that `llm.columns` names or, by default, the text. Rows without a text are known by all their columns. */
export function shownColumns(
  schema: Schema,
  config: LlmConfig,
  locate: (...key: PropertyKey[]) => Location,
): ShownColumn[] {
  const sendable = sendableColumns(schema, config);
  // A picture's measures would be paid for, and tell an LLM next to nothing.
  const own = sendable.filter(({ key }) => !schema.columns.some((column) => column.key === key && column.ofPicture));
  if (own.length === 0)
    throw new InputError(
      `An LLM reads the rows, and these have only ids, votes and gold${schema.image ? ", beside pictures that it isn't shown" : ""}.`,
      locate("llm"),
    );
  if (!config.llm?.columns) return schema.text === undefined ? own : own.slice(0, 1);
  const chosen = config.llm.columns.map((wanted, index) => {
    const column =
      sendable.find(({ name }) => foldName(name) === foldName(wanted)) ??
      sendable.find(({ key }) => key === foldName(wanted));
    if (column) return column;
    const names = sendable.map(({ name }) => name);
    throw new InputError(
      `${quoted(wanted)} is no column that the LLM may be shown. Ids, gold, votes and bags never are.${didYouMean(wanted, names)}`,
      locate("llm", "columns", index),
    );
  });
  return [...new Set(chosen)];
}

/** A text is shown as it is, and other cells each after their column's name. Pairs start with their entities. */
export function rowText(columns: ShownColumn[], hasPairs: boolean, characters: number): RowText {
  // Answers must outlast another order of the columns.
  const keys = columns.map(({ key }) => key).sort();
  if (!hasPairs && keys.join() === "text") return { keys, of: ({ text }) => shortened(text, characters) };
  return {
    keys: hasPairs ? [...new Set([...keys, "text", "a", "b"])] : keys,
    of(row) {
      const cells = columns.map(({ name, key }): Field => [name, cellText(row[key] as Cell)]);
      const fields = [...(hasPairs ? fieldsOfPair(row) : []), ...cells].filter(([, value]) => value !== "");
      const room = roomForEach(
        fields.map(([name, value]) => name.length + value.length + ": \n".length),
        characters,
      );
      const lines = fields.map(([name, value]) => shortened(`${name}: ${value}`, Math.max(room - 1, SHORTEST_FIELD)));
      return shortened(lines.join("\n"), characters);
    },
  };
}

type Field = [name: string, value: string];

const SHORTEST_FIELD = 40;
const CHARACTERS_BEFORE_PAIR = 300;
const GAP = " […] ";

/** The passage tells which mentions are meant, and stays whole where a long document loses its middle. */
function fieldsOfPair(row: Row): Field[] {
  const pair = asPair(row);
  const describe = ({ text, type }: Entity): string => (type ? `${text} (${type})` : text);
  const entities = isSingleEntity(pair)
    ? ({ a: "Entity" } as const)
    : ({ a: "First entity", b: "Second entity" } as const);
  return [
    ...Object.entries(entities).flatMap(([side, name]): Field[] => [
      [name, describe(pair[side as Side])],
      [`${name}'s heading`, heading(pair, side as Side)],
      [`${name}'s column`, columnHeader(pair, side as Side)],
    ]),
    ["Passage, with the entities in brackets", passageOf(pair, CHARACTERS_BEFORE_PAIR)],
  ];
}

/** The length to which the longest fields must be cut so that all fit, which leaves the short ones whole. */
function roomForEach(lengths: number[], total: number): number {
  let left = total;
  for (const [at, length] of lengths.toSorted((a, b) => a - b).entries()) {
    const share = Math.floor(left / (lengths.length - at));
    if (length > share) return share;
    left -= length;
  }
  return total;
}

/** Keeps a long text's start and end, which is where a letter or a report says what it is about. */
function shortened(text: string, characters: number): string {
  if (text.length <= characters) return text;
  const end = Math.floor(characters / 4);
  // Half of a surrogate pair would make the request's JSON invalid for some servers.
  return `${text.slice(0, characters - end - GAP.length)}${GAP}${text.slice(-end)}`.replace(/\p{Cs}/gu, "");
}
