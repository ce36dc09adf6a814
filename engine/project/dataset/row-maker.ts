import type { Job } from "../../core/job.ts";
import { InputError, type Problem } from "../../core/problem.ts";
import { didYouMean, foldName, formatCount, quoted, quotedList } from "../../core/wording.ts";
import { candidatesOf, type Found, MENTION_COLUMNS } from "../../data/candidates/documents.ts";
import { loadFinder } from "../../data/candidates/finder.ts";
import { loadGoldFacts } from "../../data/candidates/gold-facts.ts";
import { noteMissedFacts } from "../../data/candidates/missed-facts.ts";
import { relationClasses } from "../../data/candidates/relations.ts";
import { type CandidateSettings, findsMentions, typesOf } from "../../data/candidates/settings.ts";
import { DEFAULT_SPAN_COLUMNS, hasDefaultSpanColumns, withSpans } from "../../data/candidates/spans.ts";
import type { Pairing } from "../../data/row-kinds/index.ts";
import { findColumn, type Table } from "../../data/table.ts";
import { type Config, positiveIndex, unrelatedIndex } from "../config/schema.ts";
import type { FilterHost } from "./candidate-filter.ts";
import { loadTagger } from "./mention-tagger.ts";

/** Turns a file's records into the records that become rows, such as a document into its candidate pairs. */
export interface RowMaker {
  /** Gives a table for each. A document that several of them have counts once. */
  make(tables: Table[], job: Job, fields?: { id?: string; text?: string }): Promise<Table[]>;
  /** What is known only once all of a project's tables are made. */
  problems?(): Problem[];
  /** Why the tables so far have given no row. */
  whyNone(file: string): InputError;
}

type Settings = Pick<Config, "candidates" | "fields" | "classes" | "positive" | "unrelated"> &
  Partial<Pick<Config, "voteColumns" | "notation" | "python" | "timeout" | "memory">>;

/** A filter runs on about this many candidates at a time, so that those it drops never fill the memory. */
const FILTERED_AT_A_TIME = 200_000;

const NO_MENTIONS =
  'The file has no mentions to make pairs of. Use PubTator files, give each row a list of "mentions" or two "fields.spans", or say how to find them in "candidates.entities" or "candidates.tagger".';

/** Whether and how the project's rows are pairs, judged by its config and the corpus's first table. */
export function pairingOf({ task, candidates, fields }: Config, table: Table): Pairing | undefined {
  if (task !== "single-label") return undefined;
  if (fields.spans) return "spans";
  const hasMentions = candidates && (findsMentions(candidates) || listsMentions(table));
  if (fields.spans === undefined && !hasMentions && hasDefaultSpanColumns(table, fields.text ?? "text")) return "spans";
  return candidates?.within;
}

export async function loadRowMaker(
  host: FilterHost,
  config: Settings,
  pairing: Pairing | undefined,
): Promise<RowMaker> {
  const { candidates, fields } = config;
  if (pairing === undefined) return recordsAsRows;
  if (pairing !== "spans" && candidates) return candidatesAsRows(host, config, candidates);
  return {
    ...recordsAsRows,
    make: async (tables, _job, { text = fields.text ?? "text" } = {}) =>
      tables.map((table) => withSpans(table, text, fields.spans || DEFAULT_SPAN_COLUMNS, candidates?.pair)),
  };
}

const recordsAsRows: RowMaker = {
  make: async (tables) => tables,
  whyNone: (file) => new InputError("The file is empty: it has no rows of data.", { file }),
};

async function candidatesAsRows(host: FilterHost, config: Settings, settings: CandidateSettings): Promise<RowMaker> {
  const { fields, classes, voteColumns = [] } = config;
  const { filter } = settings;
  const [find, tag] = [await loadFinder(host.root, settings), await loadTagger(host.root, settings)];
  const unrelated = unrelatedIndex(config);
  const positive = positiveIndex(config) ?? (unrelated === 1 ? 0 : 1);
  const wanted = relationClasses(classes, positive, unrelated).map((index) => classes[index]);
  const goldFacts = await loadGoldFacts(host.root, settings, wanted);
  const isAssumed = config.positive === undefined && unrelated === undefined;
  const typesFound = new Map<string, number>();
  let dropped = 0;
  return {
    async make(tables, job, { id = fields.id ?? "id", text = fields.text ?? "text" } = {}) {
      const names = { id, text, label: fields.label || "label" };
      const ignoresGold = fields.label === false;
      const reading = {
        settings,
        find,
        tag,
        goldFacts,
        fields: names,
        classes,
        positive,
        unrelated,
        isAssumed,
        ignoresGold,
      };
      const [made, found] = [[] as Table[], { types: typesFound, seen: new Map(), trueFacts: [] } as Found];
      const prune = async (batch: Table[]): Promise<Table[]> => {
        if (!filter) return batch;
        // It loads the LFs' runners, which a model without a filter never needs.
        const { pruneCandidates } = await import("./candidate-filter.ts");
        const own = { ...config, fields: { ...fields, id, text }, voteColumns };
        const pruned = await pruneCandidates(batch, { ...own, filter }, host, job);
        const kept = new Set(pruned.flatMap(({ records }) => records));
        for (const { records } of batch)
          for (const record of records)
            if (!kept.has(record)) dropped += Number(found.seen.delete(record[0] as string));
        return pruned;
      };
      let [batch, size] = [[] as Table[], 0];
      for (const [at, table] of tables.entries()) {
        if (table.records.length > 0 && !listsMentions(table) && !findsMentions(settings))
          throw new InputError(NO_MENTIONS, { file: table.file });
        batch.push(table.records.length > 0 ? await candidatesOf(table, reading, found, job) : table);
        size += batch[batch.length - 1].records.length;
        if (size < FILTERED_AT_A_TIME && at < tables.length - 1) continue;
        for (const each of await prune(batch)) made.push(each);
        [batch, size] = [[], 0];
      }
      noteMissedFacts(made, found.trueFacts, settings);
      return withOneAssumption(made);
    },

    problems: () => goldFacts?.problems() ?? [],

    whyNone(file) {
      if (dropped > 0)
        return new InputError(`There are no candidates: the filter has dropped all ${formatCount(dropped)}.`, {
          file: filter as string,
        });
      const found = [...typesFound.keys()];
      const missing = typesOf(settings).find((type) => !found.map(foldName).includes(foldName(type)));
      const others = found.length > 0 ? ` The types found are ${quotedList(found)}.` : "";
      const cause = missing
        ? `nothing of the type ${quoted(missing)} is mentioned.${others}${didYouMean(missing, found)}`
        : `no ${settings.within} mentions ${settings.pair ? "both " : ""}${typesOf(settings).map(quoted).join(" and ")}.`;
      return new InputError(`There are no candidates: ${cause}`, { file });
    },
  };
}

/** Each document is a table of its own, and one warning about the config is enough. */
function withOneAssumption(tables: Table[]): Table[] {
  const isAssumption = ({ code }: Problem): boolean => code === "assumed-relation";
  const first = tables.find(({ problems }) => problems.some(isAssumption));
  return tables.map((table) =>
    !first || table === first ? table : { ...table, problems: table.problems.filter((each) => !isAssumption(each)) },
  );
}

function listsMentions({ columns }: Table): boolean {
  return MENTION_COLUMNS.some((name) => findColumn(columns, name) >= 0);
}
