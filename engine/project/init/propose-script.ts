// Proposes a project around Snorkel files, with their LFs, their classes and perhaps their data frames.

import path from "node:path";
import type { Job } from "../../core/job.ts";
import { InputError } from "../../core/problem.ts";
import { isFile } from "../../data/files/data-path.ts";
import { readTable } from "../../data/files/read-table.ts";
import type { Table } from "../../data/table.ts";
import { type LikelyFrames, nameInFrame } from "../../sources/python/likely-frames.ts";
import { parseConfig } from "../config/config.ts";
import { loadFrames } from "../dataset/frames/frames.ts";
import { readFrame } from "../dataset/frames/read-frame.ts";
import { columnNamed, columnsNamedLike } from "./ask-columns.ts";
import type { Script, ScriptHost } from "./find-scripts.ts";
import { type ColumnProfile, profileColumn } from "./profile.ts";
import { type Proposal, proposalOf } from "./propose.ts";
import type { Answers } from "./question.ts";

const SPLITS = ["dev", "test"] as const;

/** Gives a proposal the LFs and the classes of the scripts. */
export function withScripts(proposal: Proposal, scripts: Script[]): Proposal {
  if (scripts.length === 0) return proposal;
  const classes = scripts.map((script) => script.classes ?? []).sort((a, b) => b.length - a.length)[0];
  const known = { ...proposal.scripts?.known, ...(classes.length > 0 && { classes }) };
  return { ...proposal, scripts: { ...proposal.scripts, files: scripts.map(({ file }) => file), known } };
}

function framesOf({ file, frames }: Script): LikelyFrames {
  if (!frames) throw new InputError("This file hands no rows to an applier.", { file });
  return frames;
}

/** Runs the statements behind the script's frames, so call it only once the user has agreed. */
export async function proposeFrames(host: ScriptHost, script: Script, answers: Answers, job: Job): Promise<Proposal> {
  const { root } = host;
  const { file } = script;
  const frames = framesOf(script);
  const variables = { corpus: frames.main.variable, dev: frames.dev, test: frames.test };
  const paths = Object.entries(variables).map(([split, variable]) => [split, variable && `${file}#${variable}`]);
  // Loading takes a config, whose classes don't matter here.
  const config = parseConfig(JSON.stringify({ ...Object.fromEntries(paths), classes: ["0", "1"] }));
  await loadFrames({ ...host, ...config }, job);
  const read = (variable: string): Promise<Table> =>
    readFrame(root, { script: path.resolve(root, file), variable }, {});
  const corpus = await read(variables.corpus);
  if (corpus.records.length === 0) throw new InputError("The frame is empty: it has no rows.", { file: corpus.file });
  const heldOut: Table[] = [];
  for (const split of SPLITS) if (variables[split]) heldOut.push(await read(variables[split]));

  // The gold is often in the held-out frames alone.
  const proposal = proposalOf(corpus.file, [corpus], answers);
  const isGold = (name: string): boolean => name === script.gold || name === answers.label;
  const all = [...new Set(heldOut.flatMap(({ columns }) => columns))].map((name) =>
    profileColumn(name, [corpus, ...heldOut]),
  );
  const gold = all.find(({ name }) => isGold(name)) ?? columnsNamedLike("label", all).at(0);
  const columns = gold ? [...proposal.columns.filter(({ name }) => name !== gold.name), gold] : proposal.columns;
  const withGold = heldOut.filter((table) => gold && profileColumn(gold.name, [table]).values);
  const pathOf = (split: "dev" | "test"): string | undefined =>
    withGold.find((table) => table.file === `${file}#${variables[split]}`)?.file;
  const known = script.gold && columnNamed({ columns }, script.gold) ? { label: script.gold } : {};
  const scripts = { files: [], dev: pathOf("dev"), test: pathOf("test"), known };
  return withScripts({ ...proposal, columns, scripts }, [script]);
}

/**
 * Proposes from the script's code and the files that it names, and runs nothing. Returns nothing if they tell too
 * little.
 */
export async function proposeUnloaded(root: string, script: Script, answers: Answers): Promise<Proposal | undefined> {
  const { file, gold, readsText, classes } = script;
  const frames = framesOf(script);
  const places = (name: string): string[] =>
    [root, path.dirname(path.resolve(root, file))].map((each) => path.resolve(each, name));
  const [source] = frames.main.files.length === 1 ? places(frames.main.files[0]).filter(isFile) : [];
  const table = source && !frames.isBare && (await tableIfReadable(root, source));
  const hasText = readsText || frames.isBare;
  if (!table && !(hasText && (classes ?? answers.classes))) return undefined;

  const corpus = `${file}#${frames.main.variable}`;
  const renamings = frames.main.changes.filter(({ kind }) => kind === "renames");
  const renamed = table && { ...table, columns: table.columns.map((name) => nameInFrame(name, renamings) ?? name) };
  const found: Proposal = renamed
    ? proposalOf(corpus, [renamed], answers)
    : { corpus, rows: 0, columns: [], goldColumns: [], hasSpans: false };
  // If the script changes the gold column, the file's values say nothing of the classes.
  const isSet = ({ name }: ColumnProfile): boolean =>
    frames.main.changes.some(({ kind, column }) => kind === "changes" && column === name);
  const label = gold ?? columnsNamedLike("label", found.columns).find(({ values }) => values)?.name;
  const columns = found.columns.map((each) =>
    each.name === label && isSet(each) ? { ...each, values: undefined } : each,
  );
  const [dev, test] = SPLITS.map((split) => label && frames[split] && `${file}#${frames[split]}`);
  const known = { ...(hasText && { text: "text" }), label: label ?? null };
  const scripts = { files: [], dev, test, known, isUnloaded: true };
  // The frame may have dropped a column that looks like an id.
  return withScripts({ ...found, columns, id: undefined, scripts }, [script]);
}

/** A script may read its file with options that we don't know, so a file that we can't read is no error. */
function tableIfReadable(root: string, file: string): Promise<Table | undefined> {
  return readTable(root, file, {}).catch((error) => (error instanceof InputError ? undefined : Promise.reject(error)));
}
