// spaCy's training examples: `[text, {"entities": [[0, 7, "Drug"]]}]`, in a list or on lines.
import { isObject } from "../../cells.ts";
import { LINE_END } from "../../files/decode.ts";
import { withGold } from "../../gold/with-gold.ts";
import { type Cell, fieldsOf, type JsonObject, recordError, type Table } from "../../table.ts";
import type { TextSource } from "../format.ts";
import { lineOfItem, parseJsonLine } from "./parse.ts";

const isExample = (cell: Cell): cell is [string, JsonObject] =>
  Array.isArray(cell) && cell.length === 2 && typeof cell[0] === "string" && isObject(cell[1]);

/** Undefined unless the file's first line is an example. */
export function readExampleLines(text: string, source: TextSource): Table | undefined {
  if (!/^\s*\[[^\S\r\n]*"[^\r\n]*\}[^\S\r\n]*\][^\S\r\n]*(?:[\r\n]|$)/.test(text)) return undefined;
  const lines = [...text.split(LINE_END).entries()].filter(([, line]) => line.trim() !== "");
  const examples = lines.map(([index, line]) => parseJsonLine(line, { file: source.file, line: index + 1 }));
  return tableOfExamples(examples, source, (record) => lines[record][0] + 1);
}

/** Undefined unless the file's value is a list of examples, or has one under `annotations` as NER Annotator writes it. */
export function readExampleList(value: Cell, text: string, source: TextSource): Table | undefined {
  const list = isObject(value) ? value.annotations : value;
  if (!Array.isArray(list) || !list.some(isExample)) return undefined;
  if (list === value) return tableOfExamples(list, source, (record) => lineOfItem(text, source.file, record));
  // NER Annotator writes null for a text that was skipped.
  return tableOfExamples(list.filter(Boolean), source);
}

function tableOfExamples(examples: Cell[], { file, options }: TextSource, lineOf?: Table["lineOf"]): Table {
  const table: Table = { file, columns: [fieldsOf(options).text], records: [], lineOf, problems: [] };
  const gold = examples.map((example, at): Cell => {
    if (!isExample(example))
      throw recordError(
        table,
        at,
        `Each of spaCy's examples is like ["Take aspirin", {"entities": [[5, 12, "Drug"]]}].`,
      );
    const [text, { entities, spans }] = example;
    table.records.push([text]);
    return entities ?? spans ?? null;
  });
  return withGold(table, gold, options);
}
