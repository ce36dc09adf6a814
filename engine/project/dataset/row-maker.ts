import type { Job } from "../../core/job.ts";
import { InputError } from "../../core/problem.ts";
import { didYouMean, foldName, quoted, quotedList } from "../../core/wording.ts";
import { candidatesOf, MENTION_COLUMNS, type SeenCandidates } from "../../data/candidates/documents.ts";
import { loadFinder, type Tagger } from "../../data/candidates/finder.ts";
import { findsMentions } from "../../data/candidates/settings.ts";
import { DEFAULT_SPAN_COLUMNS, hasDefaultSpanColumns, withSpans } from "../../data/candidates/spans.ts";
import type { Pairing } from "../../data/row-kinds/index.ts";
import { findColumn, type Table } from "../../data/table.ts";
import { type Config, positiveIndex, unrelatedIndex } from "../config/schema.ts";
import { loadTagger } from "./mention-tagger.ts";

/** Turns a file's records into the records that become rows, such as a document into its candidate pairs. */
export interface RowMaker {
  /** Tables that share `seen` count a document that both have once. */
  make(table: Table, job: Job, options?: { id?: string; text?: string; seen?: SeenCandidates }): Promise<Table>;
  /** Why the tables so far have given no row. */
  whyNone(file: string): InputError;
}

type Settings = Pick<Config, "candidates" | "fields" | "classes" | "positive" | "unrelated">;

/** Whether and how the project's rows are pairs, judged by its config and the corpus's first table. */
export function pairingOf({ task, candidates, fields }: Config, table: Table): Pairing | undefined {
  if (task !== "single-label") return undefined;
  if (fields.spans) return "spans";
  const hasMentions = candidates && (findsMentions(candidates) || listsMentions(table));
  if (fields.spans === undefined && !hasMentions && hasDefaultSpanColumns(table, fields.text ?? "text")) return "spans";
  return candidates?.within;
}

export async function loadRowMaker(root: string, config: Settings, pairing: Pairing | undefined): Promise<RowMaker> {
  const { candidates, fields } = config;
  if (pairing === undefined) return recordsAsRows;
  if (pairing !== "spans" && candidates)
    return candidatesAsRows(config, candidates, await loadFinder(root, candidates), await loadTagger(root, candidates));
  return {
    ...recordsAsRows,
    make: async (table, _job, { text = fields.text ?? "text" } = {}) =>
      withSpans(table, text, fields.spans || DEFAULT_SPAN_COLUMNS, candidates?.pair),
  };
}

const recordsAsRows: RowMaker = {
  make: async (table) => table,
  whyNone: (file) => new InputError("The file is empty: it has no rows of data.", { file }),
};

function candidatesAsRows(
  config: Settings,
  settings: NonNullable<Config["candidates"]>,
  find: Awaited<ReturnType<typeof loadFinder>>,
  tag: Tagger | undefined,
): RowMaker {
  const { fields, classes } = config;
  const unrelated = unrelatedIndex(config);
  const positive = positiveIndex(config) ?? (unrelated === 1 ? 0 : 1);
  const isAssumed = config.positive === undefined && unrelated === undefined;
  const typesFound = new Map<string, number>();
  return {
    async make(table, job, { id = fields.id ?? "id", text = fields.text ?? "text", seen } = {}) {
      if (!listsMentions(table) && !findsMentions(settings))
        throw new InputError(
          'The file has no mentions to make pairs of. Use PubTator files, give each row a list of "mentions" or two "fields.spans", or say how to find them in "candidates.entities" or "candidates.tagger".',
          { file: table.file },
        );
      const names = { id, text, label: fields.label || "label" };
      const ignoresGold = fields.label === false;
      const reading = { settings, find, tag, fields: names, classes, positive, unrelated, isAssumed, ignoresGold };
      return candidatesOf(table, reading, typesFound, job, seen);
    },

    whyNone(file) {
      const found = [...typesFound.keys()];
      const missing = settings.pair.find((type) => !found.map(foldName).includes(foldName(type)));
      const others = found.length > 0 ? ` The types found are ${quotedList(found)}.` : "";
      const cause = missing
        ? `nothing of the type ${quoted(missing)} is mentioned.${others}${didYouMean(missing, found)}`
        : `no ${settings.within} mentions both ${settings.pair.map(quoted).join(" and ")}.`;
      return new InputError(`There are no candidates: ${cause}`, { file });
    },
  };
}

function listsMentions({ columns }: Table): boolean {
  return MENTION_COLUMNS.some((name) => findColumn(columns, name) >= 0);
}
