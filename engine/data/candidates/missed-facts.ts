// A true fact that has no candidate is in no row, so a score of the rows would hide that it can never be found.
import type { Location } from "../../core/location.ts";
import { problem } from "../../core/problem.ts";
import { counted, foldName, formatCount, quoted } from "../../core/wording.ts";
import type { Table } from "../table.ts";
import type { TaggedMention } from "./mentions.ts";
import { idKey } from "./names.ts";
import type { Candidate } from "./pair-up.ts";
import { keysOf, pairKey, type Relation } from "./relations.ts";
import { type CandidateSettings, typesOf } from "./settings.ts";

export interface TrueFact extends Relation {
  document: string;
  location: Location;
  isMentioned: boolean;
  /** Whether it had a candidate before the filter ran. */
  isPaired: boolean;
}

/** The facts that a document's candidates should have. One between entities of other types is none of them. */
export function trueFactsOf(
  relations: Relation[],
  document: { id: string; location: Location; tagged: TaggedMention[]; candidates: Candidate[] },
  settings: CandidateSettings,
): TrueFact[] {
  if (relations.length === 0) return [];
  const { id, location, tagged, candidates } = document;
  const idsOf = (mentions: TaggedMention[]): Set<string> => new Set(mentions.flatMap(({ ids }) => ids.map(idKey)));
  const all = idsOf(tagged);
  const [ofA, ofB = ofA] = typesOf(settings).map((type) =>
    idsOf(tagged.filter((each) => foldName(each.type) === foldName(type))),
  );
  const paired = new Set(candidates.map(({ a, b }) => pairKey(a.id, b.id)));
  return relations.flatMap((relation) => {
    const isAmong = (first: Set<string>, second: Set<string>): boolean =>
      relation.a.some((each) => first.has(idKey(each))) && relation.b.some((each) => second.has(idKey(each)));
    const isMentioned = isAmong(all, all);
    if (isMentioned && !isAmong(ofA, ofB) && !isAmong(ofB, ofA)) return [];
    return {
      location,
      ...relation,
      document: id,
      isMentioned,
      isPaired: keysOf(relation).some((key) => paired.has(key)),
    };
  });
}

/** Gives the first table that has candidates a count of the facts that none of the tables has, and a warning. */
export function noteMissedFacts(tables: Table[], facts: TrueFact[], settings: CandidateSettings): void {
  if (facts.length === 0) return;
  const found = new Set(
    tables.flatMap(({ pairs = [] }) => pairs.map(({ document, a, b }) => `${document}\n${pairKey(a.id, b.id)}`)),
  );
  const keysIn = (fact: TrueFact): string[] => keysOf(fact).map((key) => `${fact.document}\n${key}`);
  const distinct = [...new Map(facts.map((fact) => [keysIn(fact).join(), fact])).values()];
  const missed = distinct.filter((fact) => !keysIn(fact).some((key) => found.has(key)));
  const table = tables.find(({ records }) => records.length > 0);
  if (missed.length === 0 || !table) return;
  const [first] = missed;
  const message = `There is no candidate for ${formatCount(missed.length)} of the ${counted(distinct.length, "true fact")}, such as ${quoted(first.written)} in ${quoted(first.document)}. ${whyMissed(first, settings)}`;
  table.problems = [...table.problems, problem("unmatched-gold", message, first.location)];
  table.missedFacts = missed.length;
}

function whyMissed({ isMentioned, isPaired }: TrueFact, { within, filter, entity }: CandidateSettings): string {
  if (isPaired) return `The filter ${quoted(filter ?? "")} drops it.`;
  if (!isMentioned && entity)
    return `No ${quoted(entity)} was found there with that text or id. Check its sign and its spelling.`;
  if (!isMentioned) return "No mention has its concept. A fact names its entities by their ids.";
  return `No ${within} has it, and "within" is "${within}".${within === "page" ? " Only a PDF has pages." : ""}`;
}
