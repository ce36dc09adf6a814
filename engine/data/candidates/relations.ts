import type { Location } from "../../core/location.ts";
import { type Problem, problem } from "../../core/problem.ts";
import { counted, foldName, quoted, quotedList } from "../../core/wording.ts";
import { cellText } from "../cells.ts";
import type { Cell } from "../table.ts";
import { conceptsOf, type Fail, fieldOf, listIn, type TaggedMention } from "./mentions.ts";
import { idKey } from "./names.ts";
import type { Candidate } from "./pair-up.ts";

export interface RelationClasses {
  classes: string[];
  /** The class of a listed pair, unless its relation is named after another class. */
  positive: number;
  /** Whether `positive` is only the default, the second class. */
  isAssumed?: boolean;
  /** The class of a pair that is not listed, if the config sets one. */
  unrelated?: number;
}

/** A true relation between each of the concepts `a` and each of `b`. */
export interface Relation {
  a: string[];
  b: string[];
  type: string;
  /** How messages name it. */
  written: string;
}

export function namesNoRelation(className: string): boolean {
  return /^(none|no|other|negative|false|n\/?a|unrelated|(no|not)[ _-].*)$/i.test(className.trim());
}

/** Like `namesNoRelation`, but without "negative", which may be a relation beside "positive" and "neutral". */
export function plainlyUnrelated(className: string): boolean {
  return namesNoRelation(className) && foldName(className) !== "negative";
}

/** The indexes of the classes that say that a pair is related. */
export function relationClasses(classes: string[], positive?: number, unrelated?: number): number[] {
  if (unrelated !== undefined) return [...classes.keys()].filter((index) => index !== unrelated);
  const named = [...classes.keys()].filter((index) => !namesNoRelation(classes[index]));
  return classes.length === 2 && (positive !== undefined || named.length === 2) ? [positive ?? 1] : named;
}

/** The class of a pair that is not listed. */
export function unrelatedClass({ classes, positive, unrelated = -1 }: RelationClasses): string {
  const others = classes.filter((_, index) => index !== positive);
  return classes[unrelated] ?? others.find(namesNoRelation) ?? others[0];
}

const EXAMPLE = '[["D001241", "D006470"]]';

/** Reads the relations that one file's documents list. */
export class Relations {
  readonly unrelated: string;
  /** The types of the relations between candidates so far, in lower case. */
  private readonly types = new Set<string>();
  /** Where the first relation is that no class is named after. */
  private firstUnnamed?: Location;
  /** Relations that name a concept which their document never mentions. */
  private readonly unmatched: { relation: string; location: Location }[] = [];

  /** `counted` are the types of relation that make a pair `positive`, where the config names them. */
  constructor(
    private readonly reading: RelationClasses,
    private readonly counted: string[] | undefined,
    private readonly isOfSingleEntities: boolean,
  ) {
    this.unrelated = unrelatedClass(reading);
  }

  /** Reads a cell of the column `relations`. */
  listedIn(cell: Cell | undefined, fail: Fail): Relation[] {
    return listIn(cell, "relations", EXAMPLE, fail).map((relation) => {
      const [a, b, type = ""] = this.partsOf(relation).map(cellText);
      if (!a || !b) fail(`${quoted(cellText(relation))} is not a relation, as in ${EXAMPLE}.`);
      return { a: conceptsOf(a), b: conceptsOf(b), type, written: this.isOfSingleEntities ? a : `${a} with ${b}` };
    });
  }

  /** Gives the class of each of a document's candidates. */
  goldIn(
    relations: Relation[],
    tagged: TaggedMention[],
    location: Location,
    fail: Fail,
  ): (candidate: Candidate) => string {
    const listed = new Map<string, string[]>();
    const mentioned = new Set(tagged.flatMap(({ ids }) => ids.map(idKey)));
    for (const { a, b, type, written } of relations) {
      if (!this.reading.classes.some((name) => foldName(name) === foldName(type))) this.firstUnnamed ??= location;
      for (const first of a.map(idKey))
        for (const second of b.map(idKey)) {
          const key = [first, second].sort().join("\n");
          listed.set(key, [...(listed.get(key) ?? []), foldName(type)]);
          if (!mentioned.has(first) || !mentioned.has(second)) this.unmatched.push({ relation: written, location });
        }
    }
    return ({ a, b }) => {
      const found = (listed.get([idKey(a.id), idKey(b.id)].sort().join("\n")) ?? []).map((type) =>
        this.classOf(type, fail),
      );
      const positive = this.reading.classes[this.reading.positive];
      return found.includes(positive) ? positive : (found.find((name) => name !== this.unrelated) ?? this.unrelated);
    };
  }

  /** A single entity is listed by its id alone. */
  private partsOf(relation: Cell): (Cell | undefined)[] {
    if (Array.isArray(relation)) return relation;
    if (this.isOfSingleEntities && typeof relation !== "object") return [relation, relation];
    return ["a", "b", "type"].map((key) => fieldOf(relation, key));
  }

  get problems(): Problem[] {
    return [...this.reportUnmatched(), ...this.reportAssumption()];
  }

  private reportAssumption(): Problem[] {
    const { classes, positive, isAssumed } = this.reading;
    if (!isAssumed || !this.firstUnnamed || (classes.length === 2 && plainlyUnrelated(this.unrelated))) return [];
    const message = `Listed pairs get the gold ${quoted(classes[positive])}, only because it is the second class. Set "positive" in lflens.json to the class of related pairs.`;
    return [problem("assumed-relation", message, this.firstUnnamed)];
  }

  private reportUnmatched(): Problem[] {
    const [first] = this.unmatched;
    if (!first) return [];
    const message = `No mention has a concept of ${counted(this.unmatched.length, "relation")}, such as ${quoted(first.relation)}, so no candidate has that gold. A relation names its two by their ids.`;
    return [problem("unmatched-gold", message, first.location)];
  }

  private classOf(type: string, fail: Fail): string {
    const { classes, positive } = this.reading;
    const named = (name: string): string | undefined => classes.find((each) => foldName(each) === name);
    if (this.counted)
      return type === "" || this.counted.map(foldName).includes(type)
        ? classes[positive]
        : (named(type) ?? this.unrelated);
    if (type !== "") this.types.add(type);
    if (this.types.size > 1 && ![...this.types].every(named))
      fail(
        `The file has relations of the types ${quotedList([...this.types])}. Name a class after each, or list those that mean ${quoted(classes[positive])} in "candidates.relations".`,
      );
    return named(type) ?? classes[positive];
  }
}
