// Starts a project from options, and from the answers of a user who is there to be asked.
import fs from "node:fs";
import path from "node:path";
import type { Job } from "../../../core/job.ts";
import { InputError } from "../../../core/problem.ts";
import { quoted } from "../../../core/wording.ts";
import { isFile, splitPart } from "../../../data/files/data-path.ts";
import type { Format } from "../../../data/table.ts";
import { isInside } from "../../../storage/files.ts";
import { SCRIPT } from "../../dataset/frames/frame-path.ts";
import { type Created, createProject, type Plan, requireNoProject } from "../../init/create.ts";
import { findCorpus, type Proposal, propose } from "../../init/propose.ts";
import { withScripts } from "../../init/propose-script.ts";
import type { Answers } from "../../init/question.ts";
import type { FrontEnd } from "../front-end.ts";
import { chooseMeaning } from "./meaning.ts";
import { askForPlan } from "./questions.ts";
import { chooseScripts, proposeFromScript, type ScriptOptions } from "./scripts.ts";

export interface InitOptions extends ScriptOptions {
  data?: string;
  task?: Answers["task"];
  text?: string | false;
  image?: string | false;
  label?: string | false;
  classes?: string[];
  classValues?: string[];
  meaning?: boolean;
  language?: Plan["language"];
  find?: Answers["find"];
  pair?: [string, string];
  positive?: string;
  unrelated?: string;
  format?: Format;
  encoding?: string;
  columns?: string[];
  header?: boolean;
  quote?: boolean;
}

export interface Initialised {
  root: string;
  proposal: Proposal;
  answers: Answers;
  plan: Plan;
  created: Created;
  /** What to tell the user afterwards. */
  notes: string[];
}

/** `dir` is the project's folder, or a data file in it. */
export async function initProject(
  dir: string,
  options: InitOptions,
  frontEnd: FrontEnd,
  job: Job,
): Promise<Initialised> {
  const { root, data } = findRootAndData(dir, options.data);
  requireNoProject(root);
  const { format, encoding, columns, header } = options;
  const reading = { format, encoding, columns, header, quote: options.quote === false ? false : undefined };
  const fields = {
    text: options.text || undefined,
    image: options.image || undefined,
    label: options.label || undefined,
  };
  const known = { ...reading, fields, expectedColumns: Object.values(fields).flatMap((name) => name ?? []) };
  const host = { ...job, trusted: true };
  const given = answersIn(options);
  const chosen = await chooseScripts(root, data, options, frontEnd);
  const file = data === undefined || SCRIPT.test(splitPart(path.resolve(root, data)).file) ? undefined : data;
  const ofFile = async (): Promise<Proposal> =>
    withScripts(await propose(root, file ?? (await findCorpus(root, known)), known, given, host), chosen.scripts);
  const ofScript = file === undefined && (await proposeFromScript(root, chosen, given, options, frontEnd, job));
  const proposal = ofScript || (await ofFile().catch((error: unknown) => suggestOption(error, frontEnd)));
  const asked = await askForPlan(proposal, given, frontEnd);
  const { settings, notes } = await chooseMeaning(root, { ...asked.plan, ...reading }, options.meaning, frontEnd, host);
  const plan = { ...asked.plan, ...reading, ...settings, language: options.language };
  const created = await createProject(root, plan, host);
  const isOtherTask = proposal.asSpans?.goldColumns.length && !plan.task;
  const ofSpans = `The data has spans too. For a project that tags them, run init with ${frontEnd.spell("task", "spans")}.`;
  const chosenProposal = (plan.task === "spans" && proposal.asSpans) || proposal;
  return {
    root,
    proposal: chosenProposal,
    answers: asked.answers,
    plan,
    created,
    notes: [...created.warnings, ...notes, ...(isOtherTask ? [ofSpans] : []), ...notesOnPictures(proposal, plan)],
  };
}

function notesOnPictures({ pictures }: Proposal, { image }: Plan): string[] {
  if (image) return ['"fields.image" in lflens.json lets the next command download an image encoder, once.'];
  return (pictures?.lost ?? []).map(
    (column) =>
      `Column ${quoted(column)} names pictures that are not there. Its paths must start from the data file's folder. Then name it in "fields.image".`,
  );
}

export function initAsJson({ root, plan, created, notes }: Initialised) {
  const { task, corpus, classes, text, label } = plan;
  return {
    root,
    files: created.files,
    ...(task && { task }),
    corpus,
    classes,
    text: text ?? null,
    ...(plan.image && { image: plan.image }),
    label: label || null,
    notes,
  };
}

function answersIn({
  task,
  text,
  image,
  label,
  classes,
  classValues,
  find,
  pair,
  positive,
  unrelated,
}: InitOptions): Answers {
  const orNone = (name: string | false | undefined): string | null | undefined => (name === false ? null : name);
  return {
    task,
    text: orNone(text),
    image: orNone(image),
    label: orNone(label),
    unrelated,
    classes,
    classValues,
    find,
    pair,
    positive,
  };
}

function suggestOption(error: unknown, { spell }: FrontEnd): never {
  if (!(error instanceof InputError && error.fixedBy)) throw error;
  const option = {
    encoding: spell("encoding", "NAME"),
    format: spell("format", "FORMAT"),
    quote: spell("quote", false),
    columns: `${spell("columns", ["NAME", "NAME", "…"])} (or ${spell("header")}, if the line is one)`,
  }[error.fixedBy];
  throw new InputError(
    `${error.reason}\nThere is no lflens.json yet: run init again with ${option}, and it writes that key.`,
    error.location,
  );
}

/** A data file is looked for from the current folder first, and then from the project's. */
function findRootAndData(dir: string, data: string | undefined): { root: string; data?: string } {
  const target = path.resolve(dir);
  if (isFile(splitPart(target).file)) {
    const isBelowHere = isInside(process.cwd(), target);
    return { root: isBelowHere ? process.cwd() : path.dirname(target), data: target };
  }
  return {
    root: target,
    data: data !== undefined && fs.existsSync(splitPart(path.resolve(data)).file) ? path.resolve(data) : data,
  };
}
