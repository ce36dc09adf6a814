// Prunes candidates before they become rows, by the slices in the file that `candidates.filter` names.
import path from "node:path";
import type { Job } from "../../core/job.ts";
import { TIMEOUTS } from "../../core/limits.ts";
import { InputError } from "../../core/problem.ts";
import { fileColumnsOf } from "../../data/columns/file-columns.ts";
import { toRows } from "../../data/rows.ts";
import { type ColumnSettings, inferSchema, notationsOf } from "../../data/schema.ts";
import { RowsInMemory } from "../../data/store/row-store.ts";
import { linesAt, type Table } from "../../data/table.ts";
import { Embeddings } from "../../model-runner/embeddings.ts";
import { languageOf } from "../../sources/languages.ts";
import { Slicer } from "../../sources/slicer.ts";
import type { SourceContext } from "../../sources/source.ts";
import { createTask } from "../../tasks/index.ts";
import { CONFIG_FILE } from "../config/config.ts";
import type { Config } from "../config/schema.ts";
import { aliasesOf } from "../sdk-types.ts";

/** Where and how a filter may run. */
export interface FilterHost {
  root: string;
  trusted: boolean;
  log?(text: string): void;
  askForPython?(): Promise<string | undefined>;
  /** Takes the files that the filter has read, whether or not it worked. */
  onRead?(files: string[]): void;
}

interface FilterSettings extends ColumnSettings, Partial<Pick<Config, "python" | "timeout" | "memory">> {
  filter: string;
  classes: string[];
}

const NO_MEANING = "A filter can't compare by meaning, since it runs on every candidate. Do that in an LF.";

/** Keeps the candidates that are in every slice. A broken filter throws, since other rows would be silently wrong. */
export async function pruneCandidates(
  tables: Table[],
  settings: FilterSettings,
  host: FilterHost,
  job: Job,
): Promise<Table[]> {
  const filled = tables.filter(({ records }) => records.length > 0);
  if (filled.length === 0) return tables;
  const context = contextOf(filled, settings, host);
  const slices = await runSlices(settings.filter, context, host, job);
  const passed = new Uint32Array(context.rows.length);
  for (const items of slices) for (const row of items) passed[row]++;
  let first = 0;
  return tables.map((table) => {
    const kept = [...table.records.keys()].filter((record) => passed[first + record] === slices.length);
    first += table.records.length;
    const records = kept.map((record) => table.records[record]);
    const pairs = kept.flatMap((record) => table.pairs?.[record] ?? []);
    return { ...table, records, pairs, lineOf: linesAt(table, kept) };
  });
}

async function runSlices(file: string, context: SourceContext, host: FilterHost, job: Job): Promise<Uint32Array[]> {
  const language = languageOf(file);
  if (!language)
    throw new InputError("A filter is a file of TypeScript, Python or rules, such as filter.lfr.", { file });
  if (language.needsTrust && !host.trusted)
    throw new InputError("This filter is code, so it runs only once you trust this workspace.", { file });
  const slicer = new Slicer(context);
  try {
    await slicer.run({ files: [path.resolve(host.root, file)], unsaved: new Map() }, job);
    host.onRead?.(slicer.inputFiles());
    const [{ slices }, errors] = [slicer.result(), slicer.errors()];
    if (errors.length > 0) throw new InputError(`The filter is broken: ${errors[0].message}`, errors[0].location);
    if (slices.length > 0) return slices.map(({ items }) => items);
    throw new InputError(
      `The filter has no slice. Write one that holds for the candidates to keep, such as "slice near: same table" in rules.`,
      { file },
    );
  } finally {
    slicer.close();
  }
}

function contextOf(tables: Table[], settings: FilterSettings, host: FilterHost): SourceContext {
  const { root, trusted, log = () => {}, askForPython = async () => undefined } = host;
  const { memory, timeout = TIMEOUTS.usual } = settings;
  const { schema } = inferSchema(tables, settings);
  const rows = new RowsInMemory(toRows(tables, schema));
  const task = createTask({ task: "single-label", classes: settings.classes });
  const columns = fileColumnsOf(tables, schema);
  const paths = { corpus: [], dev: [], test: [] };
  return {
    ...{ root, trusted, memory, timeout, log, rows, task },
    python: { configured: settings.python, askEditor: askForPython },
    dataset: { rows, schema, columnVotes: [] },
    corpus: { columns, withheld: [schema.label], isBare: false, hasQuotes: true, paths, stores: [] },
    answers: task.answers,
    aliases: aliasesOf({ schema, rows }),
    notations: notationsOf(schema),
    embeddings: new Embeddings({ root, trusted, encoder: "", mayDownload: false, refusal: NO_MEANING }),
    hasPairs: true,
    isLive: false,
    explain: () => {},
    locate: () => ({ file: CONFIG_FILE }),
  };
}
