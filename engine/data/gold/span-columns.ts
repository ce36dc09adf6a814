// Span files rarely call their gold `label`, so the usual names count too.
import { InputError } from "../../core/problem.ts";
import { foldName, quotedList } from "../../core/wording.ts";
import { isMissing, isNested } from "../cells.ts";
import { holdsSpans, spanEntriesOf } from "../spans/file-span.ts";
import { type Cell, fieldsOf, findColumn, type ReadOptions, type Table } from "../table.ts";
import { tagColumnsOf, withTokenTags } from "./token-tags.ts";
import { hiding } from "./with-gold.ts";

/** A list of objects under these names is meant as spans, even if it is spelled in a way that can't be read. */
const SURE_NAMES = ["spans", "entities", "ents"];
const OTHER_NAMES = ["labels", "mentions", "annotations", "ner"];
/** Relations name their entities, and the tokens of annotation tools are cut where the spans are. */
const TELLING = ["relations", "tokens"];

export function withSpanGold(given: Table, options: ReadOptions): Table {
  const table = withTokenTags(given, options);
  const { fields, voteColumns = [], classes } = options;
  if (fields?.label === false) return table;
  const { label } = fieldsOf(options);
  const open = table.columns.filter((name) => findColumn(voteColumns, name) < 0);
  const named = (names: string[]): string[] => open.filter((name) => names.includes(foldName(name)));
  const filledIn = (name: string): Cell[] => {
    const at = findColumn(table.columns, name);
    return table.records.map((record) => record[at] as Cell).filter((cell) => !isMissing(cell));
  };

  const usual = named([...SURE_NAMES, ...OTHER_NAMES]).filter((name) => foldName(name) !== foldName(label));
  const isSure = (name: string): boolean => SURE_NAMES.includes(foldName(name));
  const withSpans = usual.filter((name) =>
    filledIn(name).some((cell) => (isSure(name) ? isNested(spanEntriesOf(cell)?.[0]) : holdsSpans(cell))),
  );
  const telling = named(TELLING).filter((name) => filledIn(name).some((cell) => isNested(spanEntriesOf(cell)?.[0])));
  // A preview takes its columns from the start of a file, where the gold may still be empty.
  const empty = usual.filter((name) => isSure(name) && filledIn(name).length === 0);
  const hidden = hiding(table, [...withSpans, ...empty, ...telling, ...tagColumnsOf(table, options)]);
  if (fields?.label !== undefined || table.hidden?.includes(label)) return hidden;

  // A column `label` that holds something else, such as the document's topic, is not the gold.
  const own = named([label]).filter((name) => filledIn(name).slice(0, 1).every(spanEntriesOf));
  const rivals = [...own, ...withSpans];
  if (rivals.length > 1 && classes)
    throw new InputError(
      `The gold spans could be in any of ${quotedList(rivals)}. Name one in lflens.json, as in "fields": { "label": ${JSON.stringify(rivals[0])} }, or list the others in "voteColumns".`,
      { file: table.file },
    );
  const goldColumn = rivals[0] ?? usual.find((name) => isSure(name) && filledIn(name).slice(0, 1).some(spanEntriesOf));
  return goldColumn === undefined || own.length > 0 ? hidden : { ...hiding(hidden, [goldColumn]), goldColumn };
}
