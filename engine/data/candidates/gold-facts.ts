// Reads `candidates.gold`, a table of true facts. A PDF or a web page has no column in which to list its relations.
import path from "node:path";
import { addToGroup } from "../../core/grouping.ts";
import type { Location } from "../../core/location.ts";
import { InputError, type Problem, problem } from "../../core/problem.ts";
import { counted, foldName, quoted, quotedList } from "../../core/wording.ts";
import { relativePath } from "../../storage/files.ts";
import { readBytes } from "../files/bytes.ts";
import { parseNumber } from "../notation/numbers.ts";
import { readLooseTable } from "./loose-table.ts";
import type { TaggedMention } from "./mentions.ts";
import { bareKey, nameKey } from "./names.ts";
import type { Relation } from "./relations.ts";
import { type CandidateSettings, typesOf } from "./settings.ts";

export interface GoldFacts {
  /** Gives a document's facts, or nothing if the table doesn't name that document. */
  of(document: string): Fact[] | undefined;
  /** Warns of the table's documents that `of` was never asked about. */
  problems(): Problem[];
}

/** `ids` has one or two entities, as the table spells them. */
interface Fact {
  ids: string[];
  type: string;
  location: Location;
}

const DOCUMENT_HEADINGS = ["document", "documents", "doc", "file", "filename", "id"];
const CLASS_HEADINGS = ["label", "class", "relation"];

const keyOf = (name: string): string => foldName(name).replaceAll("\\", "/");

/** `wanted` are the classes of facts. Single entities may stand in a column for each of them. */
export async function loadGoldFacts(
  root: string,
  settings: CandidateSettings,
  wanted: string[],
): Promise<GoldFacts | undefined> {
  if (settings.gold === undefined) return undefined;
  const absolute = path.resolve(root, settings.gold);
  const file = relativePath(root, absolute);
  const lines = readLooseTable(await readBytes(absolute, file), file);
  const types = typesOf(settings);
  const header = lines.findIndex(({ cells }) => layoutOf(cells, types, wanted));
  const layout = header < 0 ? undefined : layoutOf(lines[header].cells, types, wanted);
  if (!layout)
    throw new InputError(
      types.length === 1
        ? `A table of true facts needs a header with the columns ${quotedList(["document", ...wanted])}.`
        : `A table of true facts needs a header with the columns ${quotedList(["document", "a", "b"])}. An entity's column may also be named after its type.`,
      { file },
    );
  const facts = new Map<string, { name: string; line: number; facts: Fact[]; matched?: string }>();
  for (const { cells, line } of lines.slice(header + 1)) {
    if (cells.length > lines[header].cells.length)
      throw new InputError("This line has more cells than the header. Put a value that has a comma in quotes.", {
        file,
        line,
      });
    const { document = "", listed } = layout(cells);
    if (!document || listed.some(({ ids }) => ids.some(Boolean) && !ids.every(Boolean)))
      throw new InputError("Give a document and each entity, or the document alone if it has no facts.", {
        file,
        line,
      });
    const known = facts.get(keyOf(document)) ?? { name: document, line, facts: [] };
    for (const fact of listed) if (fact.ids[0]) known.facts.push({ ...fact, location: { file, line } });
    facts.set(keyOf(document), known);
  }
  const of: GoldFacts["of"] = (document) => {
    const { base, name } = path.posix.parse(document);
    const entries = [...new Set([document, base, name].map(keyOf))].flatMap((key) => facts.get(key) ?? []);
    for (const entry of entries) {
      entry.matched ??= document;
      if (entry.matched !== document)
        throw new InputError(
          `This line may be about ${quoted(entry.matched)} or ${quoted(document)}. Write the document's whole path.`,
          { file, line: entry.line },
        );
    }
    return entries.length > 0 ? entries.flatMap((entry) => entry.facts) : undefined;
  };
  const problems = (): Problem[] => {
    const unknown = [...facts.values()].filter(({ matched }) => matched === undefined);
    if (unknown.length === 0) return [];
    const message = `The project has no document for ${counted(unknown.length, "name")} in this table, such as ${quoted(unknown[0].name)}, so those facts are not used.`;
    return [problem("unmatched-gold", message, { file, line: unknown[0].line })];
  };
  return { of, problems };
}

/** Reads a line under a header. */
type Layout = (cells: string[]) => { document?: string; listed: Omit<Fact, "location">[] };

/** Gives nothing if these cells are no header. */
function layoutOf(header: string[], types: string[], wanted: string[]): Layout | undefined {
  const placeOf = (...names: string[]): number =>
    names.map((name) => header.map(bareKey).indexOf(bareKey(name))).find((at) => at >= 0) ?? -1;
  const [documentAt, classAt] = [placeOf(...DOCUMENT_HEADINGS), placeOf(...CLASS_HEADINGS)];
  if (documentAt < 0) return undefined;
  const isOneType = new Set(types.map(foldName)).size < types.length;
  const sides = types.map((type, side) => placeOf("ab"[side], ...(isOneType ? [] : [type])));
  const places = wanted.map((name) => placeOf(name));
  // A class without a column would be taken to have no facts.
  const isByClass = types.length === 1 && classAt < 0 && !places.includes(-1);
  if (!isByClass && sides.includes(-1)) return undefined;
  return (cells) => ({
    document: cells[documentAt],
    listed: isByClass
      ? wanted.map((type, at) => ({ ids: [cells[places[at]]], type }))
      : [{ ids: sides.map((at) => cells[at]), type: cells[classAt] ?? "" }],
  });
}

/** A spreadsheet saves "1,200.00" as 1200, so a number stands for each mention that has its value. */
export function relationsOfFacts(facts: Fact[], tagged: TaggedMention[]): Relation[] {
  const byValue = new Map<number, string[]>();
  const mentioned = new Set(tagged.flatMap(({ ids }) => ids));
  for (const id of mentioned) for (const value of valuesOf(id)) addToGroup(byValue, value, id);
  const conceptsOf = (written: string): string[] => {
    const values = valuesOf(written);
    // "1.234" has two values, and only its own spelling is sure to mean the same.
    const equal =
      values.length > 1 && mentioned.has(nameKey(written)) ? [] : values.flatMap((value) => byValue.get(value) ?? []);
    return equal.length > 0 ? equal : [written];
  };
  return facts.map(({ ids, type, location }) => {
    const [a, b = a] = ids.map(conceptsOf);
    return { a, b, type, location, written: ids.join(" with ") };
  });
}

/** Ids are in lower case, and a currency's code is not. */
function valuesOf(text: string): number[] {
  return [...new Set(Object.values((parseNumber(text) ?? parseNumber(text.toUpperCase()))?.values ?? {}))];
}
