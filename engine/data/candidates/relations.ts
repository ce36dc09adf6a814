import { addToGroup } from "../../core/grouping.ts";
import type { Location } from "../../core/location.ts";
import { type Problem, problem } from "../../core/problem.ts";
import { foldName, quoted, quotedList } from "../../core/wording.ts";
import { cellText } from "../cells.ts";
import type { Cell } from "../table.ts";
import { conceptsOf, type Fail, fieldOf, listIn } from "./mentions.ts";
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
  /** Set where it is not listed in its document. */
  location?: Location;
}

/** Relations have no direction. */
export function pairKey(a: string, b: string): string {
  return [idKey(a), idKey(b)].sort().join("\n");
}

export function keysOf({ a, b }: Relation): string[] {
  return a.flatMap((first) => b.map((second) => pairKey(first, second)));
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
function unrelatedClass({ classes, positive, unrelated = -1 }: RelationClasses): string {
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
  goldIn(relations: Relation[], location: Location, fail: Fail): (candidate: Candidate) => string {
    const listed = new Map<string, string[]>();
    for (const relation of relations) {
      const type = foldName(relation.type);
      if (!this.reading.classes.some((name) => foldName(name) === type))
        this.firstUnnamed ??= relation.location ?? location;
      for (const key of keysOf(relation)) addToGroup(listed, key, type);
    }
    return ({ a, b }) => {
      const found = (listed.get(pairKey(a.id, b.id)) ?? []).map((type) => this.classOf(type, fail));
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

  /** Whether a relation of this type makes its pair anything but unrelated. */
  relates({ type }: Relation): boolean {
    const named = this.reading.classes.find((each) => foldName(each) === foldName(type));
    const isCounted = type === "" || this.counted?.map(foldName).includes(foldName(type));
    return isCounted || (named ? named !== this.unrelated : !this.counted);
  }

  get problems(): Problem[] {
    const { classes, positive, isAssumed } = this.reading;
    if (!isAssumed || !this.firstUnnamed || (classes.length === 2 && plainlyUnrelated(this.unrelated))) return [];
    const message = `Listed pairs get the gold ${quoted(classes[positive])}, only because it is the second class. Set "positive" in lflens.json to the class of related pairs.`;
    return [problem("assumed-relation", message, this.firstUnnamed)];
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
