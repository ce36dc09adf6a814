// Surveys documents with mentions, and asks which two types of entity to pair.

import { attempt } from "../../core/attempt.ts";
import { groupBy } from "../../core/grouping.ts";
import { InputError } from "../../core/problem.ts";
import { compareNames, counted, foldName } from "../../core/wording.ts";
import { MENTION_COLUMNS } from "../../data/candidates/documents.ts";
import { conceptsOf, fieldOf, listIn, readMentions } from "../../data/candidates/mentions.ts";
import { idKey } from "../../data/candidates/names.ts";
import { RawText } from "../../data/candidates/offsets.ts";
import { plainlyUnrelated } from "../../data/candidates/relations.ts";
import { cellText } from "../../data/cells.ts";
import { type Cell, findColumn, type Table } from "../../data/table.ts";
import type { Question } from "./question.ts";

type Types = [string, string];

/** What a survey of the documents found. */
export interface Documents {
  text: string;
  /** The types of the mentions, the commonest first. */
  types: string[];
  listsRelations: boolean;
  /** Whether they are PubTator's, BioC's or in a column `mentions`, all of which are made for finding relations. */
  areMentions: boolean;
  /** Each two types of entity that listed relations join, the commonest first, with the names of those relations. */
  related: { pair: Types; count: number; names: string[] }[];
}

export const PAIR_CLASSES = ["NONE", "RELATED"];
/** Only the commonest types are offered for pairing. */
const MOST_TYPES = 8;

interface Document {
  mentions: { type: string; ids: string[] }[];
  relations: Cell[];
}

/** Returns nothing if no document has a mention with offsets and a type. */
export function surveyDocuments(tables: Table[], text: string): Documents | undefined {
  const documents = tables.flatMap((table) => documentsOf(table, text));
  // A mention of no concept makes no pair.
  const types = byFrequency(
    documents.flatMap(({ mentions }) => mentions.flatMap(({ type, ids }) => (ids.length > 0 ? type : []))),
  );
  if (types.length === 0) return undefined;
  const groups = groupBy(documents.flatMap(typedRelations), ({ types }) => keyOf(types));
  const related = Array.from(groups.values(), (group) => ({
    pair: JSON.parse(byFrequency(group.map((each) => JSON.stringify(each.types)))[0]),
    count: group.length,
    names: [...byFrequency(group.map(({ name }) => name)), ...(group.some(({ name }) => name === "") ? [""] : [])],
  })).sort((a, b) => b.count - a.count || compareNames(keyOf(a.pair), keyOf(b.pair)));
  const areMentions = findColumn(tables[0].columns, "mentions") >= 0;
  return { text, types, related, areMentions, listsRelations: documents.some(({ relations }) => relations.length > 0) };
}

function keyOf(pair: Types): string {
  return JSON.stringify(pair.map(foldName).sort());
}

export function askForPair({ types, related }: Documents): Question {
  const common = types.slice(0, MOST_TYPES);
  const mixed = common.flatMap((second, at) => common.slice(0, at).map((first): Types => [first, second]));
  const pairs = [...mixed, ...common.map((type): Types => [type, type])];
  const choices: { pair: Types; count?: number }[] = related.length > 0 ? related : pairs.map((pair) => ({ pair }));
  return {
    key: "pair",
    wording: "which types of entity make a pair?",
    choices: choices.map(({ pair, count }) => ({
      answer: { pair },
      label: pair.join(" and "),
      detail: count === undefined ? undefined : counted(count, "listed relation"),
    })),
    needsAnswer: related.length > 0 ? related.length > 1 : types.length > 2,
  };
}

/** Returns the names of the relations that are listed between two types of entity. An unnamed one gives "". */
export function relationsOf({ related }: Documents, pair: Types): string[] {
  return related.find((each) => keyOf(each.pair) === keyOf(pair))?.names ?? [];
}

export function classesOfRelations(names: string[]): string[] {
  const related = names.filter((name) => name !== "" && !plainlyUnrelated(name));
  const unrelated = names.filter(plainlyUnrelated);
  return [unrelated, related].flatMap((found, at) => (found.length > 0 ? found : PAIR_CLASSES[at]));
}

function documentsOf({ columns, records }: Table, text: string): Document[] {
  const [textAt, relationsAt] = [text, "relations"].map((name) => findColumn(columns, name));
  const mentionsAt = MENTION_COLUMNS.map((name) => findColumn(columns, name)).find((at) => at >= 0);
  if (mentionsAt === undefined) return [];
  const fail = (reason: string): never => {
    throw new InputError(reason);
  };
  return records.flatMap((record) => {
    const document = attempt(InputError, () => {
      const [mentions, relations] = [mentionsAt, relationsAt].map((at) => listIn(record[at], "", "", fail));
      return { mentions: readMentions(mentions, new RawText(cellText(record[textAt])), fail), relations };
    });
    // The column may hold something else. If other rows do have mentions, loading the project reports this row.
    return document instanceof InputError ? [] : document;
  });
}

/** Returns the relations whose entities the document mentions, with the types of those entities. */
function typedRelations({ mentions, relations }: Document): { name: string; types: Types }[] {
  const typeOf = new Map(mentions.flatMap(({ ids, type }) => ids.map((id) => [idKey(id), type] as const)));
  return relations.flatMap((relation) => {
    const [a, b, name] = Array.isArray(relation) ? relation : ["a", "b", "type"].map((key) => fieldOf(relation, key));
    const types = [a, b].map((id) => typeOf.get(idKey(conceptsOf(cellText(id))[0] ?? "")));
    return types.every(Boolean) ? { name: cellText(name).trim(), types: types as Types } : [];
  });
}

/** Returns the distinct names, the commonest first, each as it was first spelled. */
function byFrequency(names: string[]): string[] {
  const groups = [...groupBy(names.filter(Boolean), foldName).values()];
  return groups.sort((a, b) => b.length - a.length || compareNames(a[0], b[0])).map(([name]) => name);
}
