import type { Side } from "../../core/pairs/pair.ts";
import { supportingTexts } from "../../core/pairs/support.ts";
import type { Row } from "../../core/row.ts";
import { compareNames, counted } from "../../core/wording.ts";
import { relationClasses } from "../../data/candidates/relations.ts";
import { asPair } from "../../data/rows.ts";
import type { Table } from "../../data/table.ts";
import type { OutputFormat, RowLabel } from "../../tasks/task.ts";
import { type Config, positiveIndex, unrelatedIndex } from "../config/schema.ts";
import { describePlace, placeOfFact } from "./fact-places.ts";
import type { Lines } from "./output.ts";

/** A spreadsheet's cell holds 32,767 characters. */
const CELL_LENGTH = 30_000;

export type FactSources = Record<NonNullable<RowLabel["source"]>, number>;

interface Fact {
  names: string[];
  label: number;
  probability: number;
  source: RowLabel["source"];
  /** These hold the highest probability that the fact had in each. Places are keyed by their JSON. */
  documents: Map<string, number>;
  sentences: Map<string, number>;
  places: Map<string, number>;
}

/**
 * Each pair of concepts that some row's label relates, once, however many rows and documents say so. A single entity,
 * such as an invoice's total, says something of its document, so each document has a fact of its own.
 */
export class Facts {
  private readonly facts = new Map<string, Fact>();
  private readonly classes: string[];
  private readonly relations: Set<number>;
  private readonly sides: Side[];
  private hasPlaces = false;
  /** How many pairs have been added. */
  candidates = 0;

  constructor(
    config: Config,
    private readonly least = 0,
  ) {
    this.classes = config.classes;
    this.sides = config.candidates?.entity ? ["a"] : ["a", "b"];
    this.relations = new Set(relationClasses(config.classes, positiveIndex(config), unrelatedIndex(config)));
  }

  /** `rows` are the tables' records. */
  add(tables: Table[], rows: readonly Row[], labelOf: (row: number) => RowLabel): void {
    for (const [index, { document, a, b }] of tables.flatMap(({ pairs = [] }) => pairs).entries()) {
      this.candidates++;
      this.hasPlaces ||= a.mentions[0].place !== undefined;
      const { label, probabilities, source } = labelOf(index);
      if (label === null || !this.relations.has(label) || probabilities[label] < this.least) continue;
      const [row, probability] = [asPair(rows[index]), probabilities[label]];
      // With one class of relation and two entities of one type, (a, b) and (b, a) are the same fact.
      const isUnordered = document !== undefined && a.type === b.type && this.relations.size === 1;
      const ids = isUnordered ? [a.id, b.id].sort() : [a.id, b.id];
      const key = JSON.stringify([this.sides.length === 1 ? [document, a.id] : ids, label]);
      const best = { names: this.sides.flatMap((side) => [row[side].id, row[side].text]), label, probability, source };
      const fact = this.facts.get(key) ?? { ...best, documents: new Map(), sentences: new Map(), places: new Map() };
      if ((probability - fact.probability || compareNames(fact.names.join(), best.names.join())) > 0)
        Object.assign(fact, best);
      const note = (found: Map<string, number>, text: string): unknown =>
        found.set(text, Math.max(probability, found.get(text) ?? 0));
      note(fact.documents, document ?? row.id);
      for (const text of supportingTexts(row)) note(fact.sentences, text);
      const place = placeOfFact(row, document ?? row.id, this.sides);
      if (place) note(fact.places, JSON.stringify(place));
      this.facts.set(key, fact);
    }
  }

  /** How many facts have each source, which is that of their likeliest row. */
  sources(): FactSources {
    const counts = { gold: 0, votes: 0, model: 0 };
    for (const { source } of this.facts.values()) if (source) counts[source]++;
    return counts;
  }

  get columns(): string[] {
    const names = this.sides.flatMap((side) => [side, `${side}_text`]);
    return [
      ...names,
      "label",
      "probability",
      "source",
      "documents",
      "sentences",
      ...(this.hasPlaces ? ["places"] : []),
    ];
  }

  /** The facts as lines of a file, the likeliest first. */
  lines(format: OutputFormat): Lines {
    const sorted = [...this.facts].sort(
      ([keyA, a], [keyB, b]) => b.probability - a.probability || compareNames(keyA, keyB),
    );
    const ranked = (found: Map<string, number>): string[] =>
      [...found].sort(([, a], [, b]) => b - a).map(([key]) => key);
    const listOf = <Item>(list: Item[], describe: (item: Item) => string = String): Item[] | string =>
      format === "csv" ? inOneCell(list.map(describe)) : list;
    return {
      count: sorted.length,
      cellsOf: (at) => {
        const { names, label, probability, source, documents, sentences, places } = sorted[at][1];
        const lists: unknown[] = [listOf(ranked(documents)), listOf(ranked(sentences))];
        const found = ranked(places).map((place) => JSON.parse(place));
        if (this.hasPlaces) lists.push(listOf(found, describePlace));
        return [...names, this.classes[label], probability, source, ...lists];
      },
    };
  }
}

function inOneCell(list: string[]): string {
  let length = 0;
  const shown = list.filter((text, at) => {
    length += text.length + 1;
    return at === 0 || length <= CELL_LENGTH;
  });
  const rest = shown.length < list.length ? [`… and ${counted(list.length - shown.length, "other")}`] : [];
  return [...shown.map((text) => text.replace(/\s+/g, " ")), ...rest].join("\n");
}
