// Turns a table of documents into a table of candidates: one record for each pair of entities.
import { attempt } from "../../core/attempt.ts";
import { increment } from "../../core/grouping.ts";
import { checkpoint, type Job } from "../../core/job.ts";
import { limits } from "../../core/limits.ts";
import { foldName, formatCount, quoted } from "../../core/wording.ts";
import { OutOfTime } from "../../execution/time-limit.ts";
import { cellText } from "../cells.ts";
import { idOfText } from "../rows.ts";
import { requireColumn } from "../schema.ts";
import { type Cells, findColumn, linesAt, locateRecord, recordError, type Table } from "../table.ts";
import { type Finder, PATTERN_SECONDS, type Tagger } from "./finder.ts";
import { type GoldFacts, relationsOfFacts } from "./gold-facts.ts";
import { type Fail, listIn, readMentions, type TaggedMention } from "./mentions.ts";
import { type TrueFact, trueFactsOf } from "./missed-facts.ts";
import { RawText } from "./offsets.ts";
import { pairUp } from "./pair-up.ts";
import { type RelationClasses, Relations } from "./relations.ts";
import type { CandidateSettings } from "./settings.ts";

interface DocumentReading extends RelationClasses {
  /** Whether to leave out the relations that the documents list. */
  ignoresGold?: boolean;
  settings: CandidateSettings;
  find: Finder;
  tag?: Tagger;
  goldFacts?: GoldFacts;
  fields: { id: string; text: string; label: string };
}

/** The column that holds a candidate's document's id. */
export const DOCUMENT = "document";
export const MENTION_COLUMNS = ["mentions", "entities"];
const EXAMPLE = '[{"start": 0, "end": 7, "type": "Drug"}]';
/** The index of the gold in a candidate's record, after its id and text. */
const GOLD_AT = 2;
const DOCUMENTS_AT_A_TIME = 200;

/** What the tables so far have had. */
export interface Found {
  /** How many mentions each type has. */
  types: Map<string, number>;
  /** The candidates, by their ids. */
  seen: Map<string, { text: string; ownGold: string; record: Cells; hasGold: boolean }>;
  trueFacts: TrueFact[];
}

/**
 * Gives a record for each candidate, with its document's other columns, and adds to what was found.
 * A document that comes twice, in this table or in an earlier one, gives its candidates only once.
 */
export async function candidatesOf(
  table: Table,
  reading: DocumentReading,
  { types, seen, trueFacts }: Found,
  job: Job,
): Promise<Table> {
  const { settings, find, tag, fields } = reading;
  const placeOf = (name: string): number => findColumn(table.columns, name);
  const textAt = requireColumn(table, fields.text, 'the text ("fields.text")');
  const [idAt, titleAt, relationsAt] = [fields.id, "title", "relations"].map(placeOf);
  const mentionsAt = MENTION_COLUMNS.map(placeOf).find((at) => at >= 0) ?? -1;
  const listsRelations = table.records.some((record) => !/^(\[\s*\])?$/.test(cellText(record[relationsAt]).trim()));
  const facts = table.records.map((record) => reading.goldFacts?.of(cellText(record[idAt]).trim()));
  const hasGold = !reading.ignoresGold && (listsRelations || reading.goldFacts !== undefined);
  const used = [idAt, textAt, mentionsAt, relationsAt, hasGold ? placeOf(fields.label) : -1];
  const kept = [...table.columns.keys()].filter((at) => !used.includes(at));
  const added = [fields.id, fields.text, ...(hasGold ? [fields.label] : [])];
  const hasOwnDocument = kept.some((at) => findColumn([table.columns[at]], DOCUMENT) === 0);

  const labelAt = placeOf(fields.label);
  const relations = new Relations(reading, settings.relations, settings.entity !== undefined);
  const records: Cells[] = [];
  const pairs: Table["pairs"] = [];
  const origins: number[] = [];
  for (const [index, record] of table.records.entries()) {
    if (index % DOCUMENTS_AT_A_TIME === 0)
      await checkpoint(job, "Finding the candidates", index / table.records.length);
    const fail = (reason: string): never => {
      throw recordError(table, index, reason);
    };
    const raw = new RawText(cellText(record[textAt]));
    const text = raw.text.normalize("NFC");
    const id = cellText(record[idAt]).trim() || idOfText(text);
    const given = readMentions(listIn(record[mentionsAt], table.columns[mentionsAt], EXAMPLE, fail), raw, fail);
    if (given.some(({ type }) => !type)) fail(`Each mention needs a type, as in ${EXAMPLE}.`);
    const structure = table.structures?.[index];
    const blocks = structure?.blocks ?? [{ start: 0, end: text.length }];
    const predicted = (await tag?.(text, { signal: job.signal })) ?? [];
    const tagged = [
      ...given,
      ...withoutTagged(
        findMentions(() => find(text, predicted, blocks), fail),
        given,
      ),
    ];
    for (const { type } of tagged) increment(types, type);

    const title = cellText(record[titleAt]).normalize("NFC");
    const { count, candidates } = pairUp({ text, tagged, title, structure }, settings);
    const limit = settings.filter ? limits.pairsBeforeFilter : limits.pairsInDocument;
    if (count > limit)
      fail(
        `Document ${quoted(id)} has ${formatCount(count)} pairs, and the limit is ${formatCount(limit)}. Split it or leave it out` +
          (settings.within === "document"
            ? `, or set "within": "${structure ? "row" : "sentence"}" in "candidates".`
            : "."),
      );
    if (pairs.length + count > limits.pairsInFile)
      fail(
        `By this document the file has over ${formatCount(limits.pairsInFile)} pairs, which is the limit. Split the file.`,
      );
    const own = facts[index];
    const listed = own ? relationsOfFacts(own, tagged) : relations.listedIn(record[relationsAt], fail);
    const [location, made] = [locateRecord(table, index), candidates()];
    const goldOf = own || listsRelations ? relations.goldIn(listed, location, fail) : () => cellText(record[labelAt]);
    const related = hasGold ? listed.filter((relation) => relations.relates(relation)) : [];
    for (const fact of trueFactsOf(related, { id, location, tagged, candidates: made }, settings)) trueFacts.push(fact);
    const others = [...(hasOwnDocument ? [] : [id]), ...kept.map((at) => record[at])];
    const ownGold = hasGold ? "" : cellText(record[labelAt]);
    for (const candidate of made) {
      const [name, gold] = [`${id}:${candidate.name}`, hasGold ? [goldOf(candidate)] : []];
      const earlier = seen.get(name);
      if (earlier?.text === candidate.text && earlier.ownGold === ownGold && (earlier.hasGold || !hasGold)) {
        if (hasGold && gold[0] !== relations.unrelated) earlier.record[GOLD_AT] = gold[0];
        continue;
      }
      records.push([name, candidate.text, ...gold, ...others]);
      seen.set(name, { text: candidate.text, ownGold, record: records[records.length - 1], hasGold });
      pairs.push({ a: candidate.a, b: candidate.b, document: id });
      origins.push(index);
    }
  }
  return {
    ...table,
    columns: [...added, ...(hasOwnDocument ? [] : [DOCUMENT]), ...kept.map((at) => table.columns[at])],
    records,
    pairs,
    structures: undefined,
    problems: [...table.problems, ...relations.problems],
    lineOf: linesAt(table, origins),
  };
}

function findMentions(find: () => TaggedMention[], fail: Fail): TaggedMention[] {
  const found = attempt(OutOfTime, find);
  if (!(found instanceof OutOfTime)) return found;
  return fail(
    `A pattern in "candidates.entities" was stopped after ${PATTERN_SECONDS} s on this document. Look for a repeat inside a repeat, as in (a+)+.`,
  );
}

/** Drops the found mentions that overlap one of the same type that the file has tagged. */
function withoutTagged(found: TaggedMention[], given: TaggedMention[]): TaggedMention[] {
  const overlaps = (a: TaggedMention, b: TaggedMention): boolean =>
    a.start < b.end && b.start < a.end && foldName(a.type) === foldName(b.type);
  return found.filter((each) => !given.some((mention) => overlaps(mention, each)));
}
