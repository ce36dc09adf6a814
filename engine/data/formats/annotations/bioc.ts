// Turns BioC's documents, from JSON or XML, into records like PubTator's: a text with mentions and relations.
import { foldName, quoted } from "../../../core/wording.ts";
import { type Fail, fieldOf } from "../../candidates/mentions.ts";
import { checkOffsets, RawText } from "../../candidates/offsets.ts";
import { cellText, isEmpty, isObject, objectsIn } from "../../cells.ts";
import { type Cell, type Cells, fieldsOf, type JsonObject, linesAt, recordError, type Table } from "../../table.ts";
import { objectOfRecord, tableOfObjects } from "../objects.ts";
import { requireCandidates } from "../pubtator.ts";
import type { AnnotationFormat } from "./annotated-rows.ts";
import { withMentionsAsGold } from "./mentions-as-gold.ts";

/** Infons are BioC's key-value attributes. Each corpus chooses its own keys, and these are the usual ones. */
const CONCEPT_KEYS = ["identifier", "mesh", "concept_id", "ncbi gene", "cui", "normalized_id"];
const ARGUMENT_KEYS = [
  ["entity1", "entity2"],
  ["role1", "role2"],
  ["gene1", "gene2"],
  ["arg1", "arg2"],
];

/** A passage or sentence with text. */
interface Segment {
  raw: RawText;
  /** `offset` is where the file says that it starts, and `start` is where it starts in the row's text. */
  offset: number;
  start: number;
}

type Mention = { start: number; end: number; type: string; id?: string };

const isDocument = ({ passages }: JsonObject): boolean =>
  Array.isArray(passages) &&
  passages.every((passage) => isObject(passage) && "offset" in passage && "infons" in passage);

/** A record is a document, or a collection of them. */
function documentsIn({ columns }: Table, record: Cells): JsonObject[] {
  const object = objectOfRecord(columns, record);
  return Array.isArray(object.documents) ? objectsIn(object.documents) : [object];
}

export const bioc: AnnotationFormat = {
  recognises(table) {
    if (!table.columns.includes("passages") && !table.columns.includes("documents")) return false;
    const documents = table.records.flatMap((record) => documentsIn(table, record));
    return (
      documents.every(isDocument) &&
      documents.some((document) => "infons" in document || objectsIn(document.passages).length > 0)
    );
  },

  read(table, options) {
    const { id, text } = fieldsOf(options);
    const origins: number[] = [];
    const rows = table.records.flatMap((record, at) =>
      documentsIn(table, record).map((document) => {
        const name = cellText(document.id ?? document.pmid);
        const { content, ...rest } = readDocument(document, (reason) => {
          throw recordError(table, at, `In document ${quoted(name)}: ${reason}`);
        });
        origins.push(at);
        // Only the gold is taken from a document's infons, since the others may give its relations away.
        const gold = fieldOf(document.infons, foldName(fieldsOf(options).label));
        return { [id]: name, [text]: content, ...rest, ...(gold !== undefined && { [fieldsOf(options).label]: gold }) };
      }),
    );
    const documents = tableOfObjects(rows, table.file, linesAt(table, origins));
    if (options.task === "spans") return withMentionsAsGold(documents, options);
    if (rows.some(({ relations }) => relations.length > 0))
      requireCandidates("A BioC file with relations", table.file, options);
    return documents;
  },
};

function readDocument(
  document: JsonObject,
  fail: Fail,
): { content: string; title: string; mentions: Mention[]; relations: string[][] } {
  const passages = objectsIn(document.passages);
  const { content, segments } = joinPassages(passages.length > 0 ? passages : [document]);
  const holders = [document, ...passages, ...passages.flatMap(({ sentences }) => objectsIn(sentences))];
  const [mentions, concepts] = [[] as Mention[], new Map<string, string>()];
  for (const annotation of holders.flatMap(({ annotations }) => objectsIn(annotations))) {
    const { infons } = annotation;
    // An individual mention is part of a composite one, which already has all its concepts.
    if (fieldOf(infons, "compositerole") === "IndividualMention" || objectsIn(annotation.locations).length === 0)
      continue;
    const concept = fieldOf(infons, ...CONCEPT_KEYS);
    const type = cellText(fieldOf(infons, "type", "label"));
    mentions.push({
      ...placeOf(annotation, segments, fail),
      type,
      ...(concept !== undefined && { id: cellText(concept) }),
    });
    concepts.set(cellText(annotation.id), cellText(concept ?? annotation.text));
  }
  const types = new Set(mentions.map(({ type }) => foldName(type)));
  const relations = holders
    .flatMap((holder) => objectsIn(holder.relations))
    .map((relation) => {
      const pair = argumentsOf(relation, types, concepts);
      if (pair.length !== 2)
        fail(`Relation ${quoted(cellText(relation.id))} must name two concepts, in its infons or by its nodes.`);
      return [...pair, cellText(fieldOf(relation.infons, "type", "relation"))];
    });
  return { content, title: isTitle(passages[0]) ? cellText(passages[0].text) : "", mentions, relations };
}

function isTitle(passage: JsonObject | undefined): boolean {
  return /^(?:title|front)$/i.test(cellText(fieldOf(passage?.infons, "type")));
}

/**
 * Joins the passages into one text. A space follows the title, as in PubTator. An empty line follows any other passage,
 * so that no sentence spans two.
 */
function joinPassages(passages: JsonObject[]): { content: string; segments: Segment[] } {
  const segments: Segment[] = [];
  let [content, start] = ["", 0];
  for (const [place, passage] of passages.entries()) {
    const pieces = (isEmpty(passage.text) ? objectsIn(passage.sentences) : [passage]).filter(
      ({ text }) => !isEmpty(text),
    );
    for (const [at, { text, offset = 0 }] of pieces.entries()) {
      const gap = content === "" ? "" : at > 0 || (place === 1 && isTitle(passages[0])) ? " " : "\n\n";
      const raw = new RawText(cellText(text));
      segments.push({ raw, offset: Number(offset), start: start + gap.length });
      content += gap + raw.text;
      start += gap.length + raw.length;
    }
  }
  return { content, segments };
}

/** Finds an annotation in the row's text. Offsets may count characters or UTF-8 bytes, and its own text tells which. */
function placeOf({ locations, text }: JsonObject, segments: Segment[], fail: Fail): { start: number; end: number } {
  const spans = objectsIn(locations).map(({ offset, length }) => [Number(offset), Number(offset) + Number(length)]);
  const [from, to] = [Math.min(...spans.map(([start]) => start)), Math.max(...spans.map(([, end]) => end))];
  const segment = segments.findLast(({ offset }) => offset <= from) ?? fail(`No passage has the offset ${from}.`);
  const { raw, offset } = segment;
  // A discontinuous mention reaches from its first piece to its last, so its text can't be checked.
  const spelled = spans.length > 1 || isEmpty(text) ? undefined : cellText(text);
  const inCharacters = [from - offset, to - offset];
  const fault = checkOffsets(raw, inCharacters[0], inCharacters[1], spelled);
  const [start, end] = fault
    ? inCharacters.map((bytes) => [...Buffer.from(raw.text).toString("utf8", 0, bytes)].length)
    : inCharacters;
  if (fault && (spelled === undefined || checkOffsets(raw, start, end, spelled)))
    fail(`In the passage at ${offset}: ${fault}`);
  return { start: segment.start + start, end: segment.start + end };
}

/** The concepts that a relation joins. `concepts` maps each annotation's id to its concept. */
function argumentsOf({ infons, nodes }: JsonObject, types: Set<string>, concepts: Map<string, string>): string[] {
  const conceptOf = (cell: Cell | undefined): string => {
    const [id, type] = [cellText(isObject(cell) ? fieldOf(cell, ...CONCEPT_KEYS) : cell), cellText(cell).split("|")[0]];
    // PubTator's XML has the type in front, as in "Gene|672".
    return types.has(foldName(type)) && id.includes("|") ? id.slice(type.length + 1) : id;
  };
  const named = ARGUMENT_KEYS.map((keys) => keys.map((key) => fieldOf(infons, key))).find(
    (pair) => !pair.includes(undefined),
  );
  if (named) return named.map(conceptOf);
  const referred = objectsIn(nodes).map(({ refid }) => concepts.get(cellText(refid)) ?? cellText(refid));
  if (referred.length === 2) return referred;
  const others = Object.entries(isObject(infons) ? infons : {}).filter(([key]) => !/^(?:type|relation)$/i.test(key));
  return (others.length === 2 ? others : others.filter(([key]) => types.has(foldName(key)))).map(([, id]) =>
    conceptOf(id),
  );
}
