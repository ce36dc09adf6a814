import { ENTITY_TEXTS, PAIR_TEXTS, PAIR_VALUES, structureTexts } from "../../analysis/suggestions/clue.ts";
import { isSingleEntity, type Pair, type Side } from "../../core/pairs/pair.ts";
import { namePair, passageOf, supportingSentences } from "../../core/pairs/support.ts";
import type { Row } from "../../core/row.ts";
import { describeEntity, excerpt, foldName } from "../../core/wording.ts";
import { DOCUMENT } from "../candidates/documents.ts";
import { asPair } from "../rows.ts";
import type { Column } from "../schema.ts";
import type { RowStore } from "../store/row-store.ts";
import type { Table } from "../table.ts";
import type { RowKind } from "./row-kind.ts";
import { COMPARED_CHARACTERS, subjectsOf, TEXT } from "./row-kind.ts";
import { textRows } from "./text.ts";

/** Whether a candidate was made from a document that has a structure. */
export function hasPlace({ a }: Pick<Pair, "a">): boolean {
  return Boolean(a.mentions[0].place);
}

/** Whether tables of candidates were made from documents that have a structure. */
export function isStructured(tables: Table[]): boolean {
  return tables.some(({ pairs }) => pairs?.[0] && hasPlace(pairs[0]));
}

/** Rows that are two entities, `a` and `b`, in a text. `spanColumns` are set where the data gives their offsets. */
export function pairRows(heads: Table[], spanColumns?: string[]): RowKind {
  const isSingle = heads.some(({ pairs }) => pairs?.[0] && isSingleEntity(pairs[0]));
  const sides: Side[] = isSingle ? ["a"] : ["b", "a"];
  const texts = [...(isStructured(heads) ? structureTexts(sides) : []), ...(isSingle ? ENTITY_TEXTS : PAIR_TEXTS)];
  return {
    summary: (row, length) =>
      excerpt(`${namePair(asPair(row))}: ${passageOf(asPair(row), Math.floor(length / 4))}`, length),
    name: (row) => namePair(asPair(row)),
    pair: (row) => ({ entities: [asPair(row).a, asPair(row).b], support: supportingSentences(asPair(row)) }),
    cellText: (row, column) =>
      column === "a" || column === "b" ? describeEntity(asPair(row)[column]) : textRows.cellText(row, column),
    terms: (row) => textRows.terms({ id: row.id, text: passageOf(asPair(row), COMPARED_CHARACTERS / 2) }),
    searchSubjects: [...texts, TEXT],

    // A suggestion may look only at what can tell a pair from the others of its document.
    suggestionSubjects(columns, rows) {
      const document = columns.find(({ name }) => foldName(name) === DOCUMENT)?.key ?? "text";
      // A candidate that was found in a document has only that document's columns.
      const own = spanColumns ? columnsOfSinglePairs(columns, rows, document, spanColumns) : [];
      return { texts, columns: [...(isSingle ? [] : PAIR_VALUES), ...subjectsOf(own)], document };
    },
  };
}

function columnsOfSinglePairs(columns: Column[], rows: RowStore, document: string, spanColumns: string[]): Column[] {
  const unwanted = [DOCUMENT, ...spanColumns].map(foldName);
  const firsts = new Map<unknown, Row>();
  for (const row of rows) if (!firsts.has(row[document])) firsts.set(row[document], row);
  const isOfDocument = (key: string): boolean =>
    firsts.size < rows.length && rows.every((row) => row[key] === firsts.get(row[document])?.[key]);
  return columns.filter(({ name, key }) => !unwanted.includes(foldName(name)) && !isOfDocument(key));
}
