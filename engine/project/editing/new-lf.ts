import fs from "node:fs";
import path from "node:path";
import { InputError } from "../../core/problem.ts";
import type { Edit } from "../../core/quick-fix.ts";
import { quoted } from "../../core/wording.ts";
import { decode } from "../../data/files/decode.ts";
import { languageOf } from "../../sources/languages.ts";
import type { Language } from "../../sources/lf-files/language.ts";
import { NOTEBOOK, readCells } from "../../sources/lf-files/notebook.ts";
import type { Draft, LfWriter } from "../../sources/lf-files/runner.ts";
import { findFiles, wouldMatch } from "../config/find-files.ts";
import { outlineCorpus } from "../dataset/corpus-outline.ts";
import { isRespelled } from "../explorer/subjects.ts";
import type { Snapshot } from "../snapshot.ts";

interface NewLf {
  name: string;
  /** An absolute path. The file may not exist yet. */
  file: string;
  /** The edits to the file's text or, in a notebook, to each cell that changes. */
  changes: { cell?: number; text: string; edits: Edit[] }[];
}

const FIRST_FILE = "lfs/rules.ts";

/** The file to add an LF to: the first LF file among `preferred`, or else any that doesn't run on demand. */
export function homeOfNewLfs(
  { root, config }: Snapshot,
  preferred: string[] = [],
): { file: string; language: Language } | undefined {
  const onDemand = findFiles(root, config.onDemand);
  const lfFiles = findFiles(root, config.lfs).filter((file) => !onDemand.includes(file));
  const first = path.join(root, FIRST_FILE);
  const candidates = [
    ...preferred.filter((file) => lfFiles.includes(file)),
    ...lfFiles,
    ...(wouldMatch(root, config.lfs, first) ? [first] : []),
  ];
  for (const file of candidates) {
    const language = languageOf(file);
    if (language) return { file, language };
  }
  return undefined;
}

/** What a language needs to know of the project in order to write an LF. */
export function dataForWriters({
  root,
  config,
  task,
  dataset,
}: Snapshot): Omit<Parameters<LfWriter>[1], "text" | "lfNames"> {
  const { rows, heads, schema } = dataset;
  return { rows, answers: task.answers, corpus: outlineCorpus(root, config, heads, schema) };
}

/** Writes an LF for a clue, as edits to an LF file. `openText` gives the editor's text of a file that is open. */
export function draftLf(
  snapshot: Snapshot,
  draft: Draft,
  preferred: string[],
  openText: (file: string) => string | undefined,
): NewLf {
  const { config, dataset, allLfs } = snapshot;
  const home = homeOfNewLfs(snapshot, preferred);
  if (!home)
    throw new InputError(
      `There is no LF file to add to. Make one that matches ${JSON.stringify(config.lfs)}.`,
      snapshot.locate("lfs"),
    );
  const column = dataset.schema.columns.find(({ key }) => key === draft.clue.column && !draft.clue.ofPair);
  if (column && isRespelled(dataset, column))
    throw new InputError(
      `LFs get the values of ${quoted(draft.clue.column)}, not the text that was searched. Write one that compares them, as in opened >= "2025-12-30" or price > 100.`,
    );
  const { file, language } = home;
  const whole = openText(file) ?? (fs.existsSync(file) ? decode(fs.readFileSync(file), file) : "");
  const parts = NOTEBOOK.test(file)
    ? (readCells(whole) ?? []).flatMap(({ isCode, text }, index) => (isCode ? { cell: index + 1, text } : []))
    : [{ text: whole }];
  if (parts.length === 0) throw new InputError("The notebook has no cell of code to add the LF to. Add one first.");

  // A notebook's cells are written to as one script.
  const text = parts.map((part) => part.text).join("\n");
  const lfNames = allLfs.map(({ name }) => name);
  const { name, edits } = language.writeLf(draft, { text, lfNames, ...dataForWriters(snapshot) });
  let next = 0;
  const changes = parts.map((part) => {
    const start = next;
    next += part.text.length + 1;
    const own = edits.filter(({ offset }) => start <= offset && offset < next);
    return { ...part, edits: own.map((edit) => ({ ...edit, offset: edit.offset - start })) };
  });
  return { name, file, changes: changes.filter((change) => change.edits.length > 0) };
}
