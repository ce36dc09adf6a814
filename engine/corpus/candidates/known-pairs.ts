import { entitiesOf } from "../../pairs/context.ts";
import type { Entity, Pair } from "../../pairs/pair.ts";
import { InputError } from "../../problem.ts";
import { quoted, quotedList } from "../../wording.ts";
import { type Line, readLooseTable } from "./loose-table.ts";
import { conceptsOf } from "./mentions.ts";
import { idKey, nameKey } from "./names.ts";
import { namesNoRelation } from "./relations.ts";

/** Without one, either matches. */
export type MatchBy = "id" | "name" | undefined;

const HEADER_LINES = 30;
/** Some files have their header in a comment, which is then of one word. */
const COMMENT = /^# [^ ]* /;

const RELATION_HEADINGS = [
  "relation",
  "relationtype",
  "relationship",
  "rel",
  "predicate",
  "directevidence",
  "label",
  "class",
  "type",
];

/** Which lines count where the file has a column of relations. */
export interface Wanted {
  /** The name of the class that is voted for. Null asks whether a pair is related in any way. */
  vote?: string | null;
  /** Those that the user has listed. */
  relations?: string[];
}

interface Index {
  /** The relations of each pair. All are "" where the file has no such column. */
  pairs: Map<string, Map<string, string[]>>;
  relations: Set<string>;
  /** The relations that count, for each `Wanted` that has been asked about. */
  counted: Map<string, Set<string>>;
}

/** A knowledge base: a table with an entity of each type on each line. */
export class KnownPairs {
  private readonly lines: Line[];
  private readonly wide: Line | undefined;
  private readonly indexes = new Map<string, Index>();

  constructor(
    bytes: Buffer,
    private readonly file: string,
  ) {
    // A line of one cell is a title or a comment.
    this.lines = readLooseTable(bytes, file)
      .filter(({ cells }) => cells.filter(Boolean).length > 1)
      .filter(({ cells }) => !COMMENT.test(cells[0]));
    if (this.lines.length === 0)
      throw new InputError("The file has no pairs. Put one on each line, in two columns.", { file });
    this.wide = this.lines.find(({ cells }) => cells.length > 2);
  }

  /** Entities of one type match in either order. Throws an InputError where the columns or the relation can't be told. */
  has(row: Pair, by: MatchBy, wanted: Wanted = {}): boolean {
    const { a, b } = entitiesOf(row);
    const index = this.indexFor(a.type, b.type);
    const counted = this.countedIn(index, wanted);
    const [ofA, ofB] = [keysOf(a, by), keysOf(b, by)];
    const lists = (firsts: string[], seconds: string[]): boolean =>
      firsts.some((first) =>
        seconds.some((second) =>
          index.pairs
            .get(first)
            ?.get(second)
            ?.some((each) => counted.has(each)),
        ),
      );
    return lists(ofA, ofB) || (a.type !== "" && a.type === b.type && lists(ofB, ofA));
  }

  private indexFor(typeA: string, typeB: string): Index {
    const key = `${typeA}\n${typeB}`;
    const known = this.indexes.get(key);
    if (known) return known;
    const index: Index = { pairs: new Map(), relations: new Set(), counted: new Map() };
    const { columns, start } = this.layoutFor(typeA, typeB);
    const headings = (this.lines[start - 1]?.cells ?? []).map((cell, at) =>
      columns.flat().includes(at) ? "" : bare(cell),
    );
    const relationAt = RELATION_HEADINGS.map((name) => headings.indexOf(name)).find((at) => at >= 0) ?? -1;
    for (const { cells } of this.lines.slice(start)) {
      const [firsts, seconds] = columns.map((places) => places.flatMap((at) => (cells[at] ? keysIn(cells[at]) : [])));
      const relation = nameKey(cells[relationAt] ?? "");
      index.relations.add(relation);
      for (const first of firsts) {
        const partners = index.pairs.get(first) ?? new Map<string, string[]>();
        index.pairs.set(first, partners);
        for (const second of seconds)
          if (!partners.get(second)?.includes(relation))
            partners.set(second, [...(partners.get(second) ?? []), relation]);
      }
    }
    this.indexes.set(key, index);
    return index;
  }

  private countedIn({ relations, counted }: Index, wanted: Wanted): Set<string> {
    const key = JSON.stringify(wanted);
    if (!counted.has(key)) counted.set(key, new Set(this.choose([...relations], wanted)));
    return counted.get(key) as Set<string>;
  }

  /** Those listed, or the one named after the class, or the only one that says what the class says. */
  private choose(all: string[], { vote = "", relations }: Wanted): string[] {
    const named = all.filter(Boolean);
    const missing = relations?.find((name) => !named.includes(nameKey(name)));
    if (missing !== undefined) {
      const others = named.length > 0 ? `Its relations are ${quotedList(named)}.` : "It has no column of relations.";
      throw new InputError(`No line has the relation ${quoted(missing)}. ${others}`, { file: this.file });
    }
    if (relations) return relations.map(nameKey);
    const denials = named.filter(deniesRelation);
    if (vote === null) return denials.length < all.length ? all.filter((name) => !denials.includes(name)) : all;
    if (named.includes(nameKey(vote))) return [nameKey(vote)];
    if (deniesRelation(vote) && denials.length > 0) return denials;
    if (named.length - denials.length < 2) return all.filter((name) => !denials.includes(name));
    throw new InputError(
      `The file has the relations ${quotedList(named)}, so which lines count can't be told. Name a class after one, keep one in the file or, in TypeScript and Python, list them in the option "relations".`,
      { file: this.file },
    );
  }

  /** A header tells the columns by the types, as in `Disease`, `disease_id` or `DiseaseName`. */
  private layoutFor(typeA: string, typeB: string): { columns: number[][]; start: number } {
    const names = typeA === typeB ? ["a", "b"] : [typeA, typeB];
    for (const [at, { cells }] of this.lines.slice(0, HEADER_LINES).entries()) {
      const columns = names.map((name) =>
        [...cells.keys()].filter((place) =>
          ["", "s", "id", "name"].some((end) => bare(cells[place]) === bare(name) + end),
        ),
      );
      // A table of two unnamed types is read in its order, even if its first pair is "b, a".
      const isNeeded = typeA !== typeB || cells.length > 2;
      if (isNeeded && columns.every(({ length }) => length > 0)) return { columns, start: at + 1 };
      // Of two columns, it is enough that one is named.
      const isSwapped = typeA !== typeB && !this.wide && at === 0 && (columns[0][0] === 1 || columns[1][0] === 0);
      if (isSwapped) return { columns: [[1], [0]], start: 1 };
    }
    const { wide } = this;
    if (!wide) return { columns: [[0], [1]], start: 0 };
    throw new InputError(
      `This line has ${wide.cells.length} cells, so the pair's two can't be told. Give the file a header that names them ${names.map(quoted).join(" and ")}, and put quotes around names that hold the separator.`,
      { file: this.file, line: wide.line },
    );
  }
}

function bare(name: string): string {
  return nameKey(name).replace(/[\s#_.-]/g, "");
}

function deniesRelation(name: string): boolean {
  return namesNoRelation(name) || name === "0" || name === "-1";
}

/** The cell as a whole, and each of the concepts in it. */
function keysIn(cell: string): string[] {
  return (/[|,;]/.test(cell) ? [cell, ...conceptsOf(cell)] : [cell]).map(idKey);
}

function keysOf({ id, mentions }: Entity, by: MatchBy): string[] {
  const names = by === "id" ? [] : mentions.map(({ text }) => idKey(text));
  return [...new Set(by === "name" ? names : [...keysIn(id), ...names])];
}
