// Conditions on their way to a thread. Their lists may be long, so each is sent once.
import type { CheckedCondition } from "../checks/checked.ts";
import { leavesOf } from "../checks/leaves.ts";
import { ItemList } from "../matching/item-list.ts";
import { PairList } from "../matching/pair-list.ts";
import { RowMarks } from "../matching/row-marks.ts";

export type List = ItemList | PairList | RowMarks;

type Content = Pick<ItemList, "items"> | Pick<PairList, "text" | "file" | "samples"> | Pick<RowMarks, "marks">;

export interface PackedConditions {
  /** The conditions as JSON, in which a list appears as its key. */
  conditions: string;
  /** All the lists that the thread is to hold, by key. Those that it has already are sent without content. */
  lists: Map<string, Content | undefined>;
}

export function listsIn(condition: CheckedCondition): List[] {
  return leavesOf(condition).flatMap((leaf): List | [] =>
    "list" in leaf ? leaf.list : "pairs" in leaf ? leaf.pairs : [],
  );
}

export function packConditions(
  conditions: CheckedCondition[],
  lists: List[],
  last: PackedConditions | undefined,
): PackedConditions {
  return {
    conditions: JSON.stringify(conditions),
    lists: new Map(lists.map((list) => [list.key, last?.lists.has(list.key) ? undefined : contentOf(list)])),
  };
}

/** It also brings `held`, the thread's lists, up to date. */
export function unpackConditions({ conditions, lists }: PackedConditions, held: Map<string, List>): CheckedCondition[] {
  for (const key of held.keys()) if (!lists.has(key)) held.delete(key);
  for (const [key, content] of lists) if (content) held.set(key, listOf(key, content));
  return JSON.parse(conditions, (name, value) => (name === "list" || name === "pairs" ? held.get(value) : value));
}

function contentOf(list: List): Content {
  if (list instanceof ItemList) return { items: list.items };
  return list instanceof RowMarks ? { marks: list.marks } : { text: list.text, file: list.file, samples: list.samples };
}

function listOf(key: string, content: Content): List {
  if ("items" in content) return new ItemList(content.items);
  if ("text" in content) return new PairList(content.text, content.file).prepare(content.samples);
  return new RowMarks(key, content.marks);
}
