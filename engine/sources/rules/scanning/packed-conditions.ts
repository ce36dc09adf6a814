// Conditions on their way to a thread. Their lists may be long, so each is sent once.

import type { Query } from "../checks/checked.ts";
import { leavesOf } from "../checks/leaves.ts";
import { ItemList } from "../matching/item-list.ts";
import { NameList } from "../matching/name-list.ts";
import { PairList } from "../matching/pair-list.ts";
import { RowMarks } from "../matching/row-marks.ts";

export type List = ItemList | NameList | PairList | RowMarks;

type Content =
  | Pick<NameList, "source">
  | Pick<ItemList, "items">
  | Pick<PairList, "text" | "file" | "samples">
  | Pick<RowMarks, "marks">;

export interface PackedConditions {
  /** The queries as JSON, in which a list appears as its key. */
  conditions: string;
  /** All the lists that the thread is to hold, by key. Those that it has already are sent without content. */
  lists: Map<string, Content | undefined>;
}

export function listsIn({ condition, search }: Query): List[] {
  return [...leavesOf(condition), ...(search ? [search] : [])].flatMap((leaf): List | [] =>
    "list" in leaf ? leaf.list : "pairs" in leaf ? leaf.pairs : [],
  );
}

export function packConditions(queries: Query[], lists: List[], last: PackedConditions | undefined): PackedConditions {
  return {
    conditions: JSON.stringify(queries),
    lists: new Map(lists.map((list) => [list.key, last?.lists.has(list.key) ? undefined : contentOf(list)])),
  };
}

/** It also brings `held`, the thread's lists, up to date. */
export function unpackConditions({ conditions, lists }: PackedConditions, held: Map<string, List>): Query[] {
  for (const key of held.keys()) if (!lists.has(key)) held.delete(key);
  for (const [key, content] of lists) if (content) held.set(key, listOf(key, content));
  return JSON.parse(conditions, (name, value) => (name === "list" || name === "pairs" ? held.get(value) : value));
}

function contentOf(list: List): Content {
  if (list instanceof NameList) return { source: list.source };
  if (list instanceof ItemList) return { items: list.items };
  return list instanceof RowMarks ? { marks: list.marks } : { text: list.text, file: list.file, samples: list.samples };
}

function listOf(key: string, content: Content): List {
  if ("source" in content) return new NameList(content.source, key);
  if ("items" in content) return new ItemList(content.items);
  if ("text" in content) return new PairList(content.text, content.file).prepare(content.samples);
  return new RowMarks(key, content.marks);
}
