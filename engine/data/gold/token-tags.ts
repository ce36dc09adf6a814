// Rows with a list of `tokens` and a list of their tags, as Hugging Face's data sets have them.
import { foldName, quoted } from "../../core/wording.ts";
import { cellText, isEmpty, isNested } from "../cells.ts";
import { parsedList } from "../printed-list.ts";
import { findTokens, isTagOrUnknown, joinTokens, spansOfTags, untypedClass } from "../spans/iob.ts";
import { type Cell, fieldsOf, findColumn, type ReadOptions, recordError, type Table } from "../table.ts";
import { hiding, withGold } from "./with-gold.ts";

const TOKEN_NAMES = ["tokens", "words"];
const TAG_NAMES = ["ner_tags", "ner", "bio_tags", "iob_tags", "tags", "labels", "label"];

function listsOfValuesIn({ columns, records }: Table, name: string): Cell[] | undefined {
  const at = findColumn(columns, name);
  const first = at < 0 ? undefined : records.find((record) => !/^(?:\[\])?$/.test(cellText(record[at])))?.[at];
  const list = first === undefined ? undefined : parsedList(first);
  return Array.isArray(list) && !list.some(isNested) ? list : undefined;
}

/** The columns that have a tag for each token, the gold's first. */
export function tagColumnsOf(table: Table, { fields, voteColumns = [] }: ReadOptions): string[] {
  if (!TOKEN_NAMES.some((name) => listsOfValuesIn(table, name))) return [];
  return [...(fields?.label ? [fields.label] : []), ...TAG_NAMES]
    .filter((name) => findColumn(voteColumns, name) < 0)
    .filter((name) =>
      listsOfValuesIn(table, name)?.every((tag) => /^\d+$/.test(cellText(tag)) || isTagOrUnknown(cellText(tag))),
    )
    .map((name) => table.columns[findColumn(table.columns, name)]);
}

/** Makes a text of the tokens where the rows have none, and gold spans of the tags. */
export function withTokenTags(table: Table, options: ReadOptions): Table {
  const { columns, records, classNames = {} } = table;
  const tokenColumn = TOKEN_NAMES.find((name) => listsOfValuesIn(table, name));
  if (tokenColumn === undefined) return table;
  const { text: textColumn, label } = fieldsOf(options);
  const [tagColumn] = tagColumnsOf(table, options);
  const [tokensAt, textAt] = [tokenColumn, textColumn].map((name) => findColumn(columns, name));
  // A row with a text and spans may list its tags too, and they then say nothing new.
  const hasOwnGold = [label, "spans", "entities"].some(
    (name) => textAt >= 0 && findColumn(columns, name) >= 0 && foldName(name) !== foldName(tagColumn ?? ""),
  );
  const tagsAt = tagColumn === undefined || hasOwnGold ? -1 : columns.indexOf(tagColumn);
  if (textAt >= 0 && tagsAt < 0) return table;

  const listAt = (cell: Cell | undefined): string[] => (isEmpty(cell) ? [] : [parsedList(cell)].flat().map(cellText));
  const names = Object.hasOwn(classNames, tagColumn) ? classNames[tagColumn] : [];
  const gold = records.map((record, row): Cell => {
    const words = listAt(record[tokensAt]);
    const joined = textAt < 0 ? joinTokens(words) : undefined;
    if (joined) record[columns.length] = joined.text;
    const tags = listAt(record[tagsAt]).map((tag) => (/^\d+$/.test(tag) ? (names[Number(tag)] ?? tag) : tag));
    if (tags.length === 0) return null;
    const tokens = joined?.tokens ?? findTokens(words, cellText(record[textAt]));
    const fault = tokens ? faultOf(tags, words) : "the tags are of tokens that don't make up the text.";
    if (!fault) return spansOfTags(tags, tokens ?? [], untypedClass(options));
    // Where the gold is not read, as by `predict`, it can't be wrong.
    if (!options.classes) return null;
    throw recordError(table, row, `In column ${quoted(tagColumn)}, ${fault}`);
  });
  const withText = textAt < 0 ? { ...table, columns: [...columns, textColumn], isTokenised: true } : table;
  return tagsAt < 0 ? withText : withGold(hiding(withText, [tagColumn]), gold, options);
}

function faultOf(tags: string[], words: string[]): string | undefined {
  if (tags.length !== words.length) return `there are ${tags.length} tags for ${words.length} tokens.`;
  const wrong = tags.find((tag) => !isTagOrUnknown(tag));
  if (wrong === undefined) return undefined;
  const advice = /^\d+$/.test(wrong)
    ? " Save the tags' names in place of their numbers, or save the data set as Parquet."
    : "";
  return `${quoted(wrong)} is no tag such as O, B-PER or I-PER.${advice}`;
}
