import path from "node:path";
import { Command, InvalidArgumentError, Option } from "commander";
import {
  arePlaceholders,
  type Created,
  counted,
  describeValues,
  formatCount,
  formats,
  type Initialised,
  type InitOptions,
  initAsJson,
  initProject,
  listedRelations,
  type Plan,
  quoted,
  quotedList,
  starterLanguages,
  taskNames,
  valueKinds,
} from "../../../engine/index.ts";
import { frontEnd } from "../front-end.ts";
import { type JsonFlag, jsonOption } from "../options.ts";
import { job, print, printable, printJson, tell } from "../terminal.ts";

const list = (value: string): string[] => value.split(",").map((item) => item.trim());

function twoTypes(value: string): string[] {
  if (list(value).filter(Boolean).length === 2) return list(value).filter(Boolean);
  throw new InvalidArgumentError("Name two types, as in Chemical,Disease.");
}

export const initCommand = new Command("init")
  .description("start a project around a data file or a Snorkel script; no file is overwritten")
  .argument("[dir]", "the project's folder, or a data file in it", ".")
  .argument("[data]", "the same as --data")
  .option("--data <file>", "the data file, FILE#SHEET, a folder, or a glob in quotes (default: the one in the folder)")
  .option("--lfs <file>", "the Snorkel script or notebook (default: the one in the folder)")
  .option("--no-lfs", "ignore the folder's Snorkel files")
  .option("-y, --yes", "run the part of the script that makes its rows, without asking")
  .addOption(new Option("--task <name>", "what a label is (default: proposed from the data)").choices(taskNames))
  .option("--text <column>", "the column of text (default: proposed from the data)")
  .option("--no-text", "the rows are a table without text")
  .option("--image <column>", "the column of pictures (default: proposed from the data)")
  .option("--no-image", "leave the pictures out")
  .option("--label <column>", "the column of gold labels (default: proposed from the data)")
  .option("--no-label", "no column holds gold labels")
  .option("--classes <a,b,…>", "the class names (default: the values of the label column)", list)
  .option("--class-values <1,2,…>", "what the label column calls each class, in the order of --classes", list)
  .option("--meaning", "start from the meaning of the class names; later commands then download a sentence encoder")
  .option("--no-meaning", "start from LFs alone, without being asked")
  .addOption(
    new Option("--language <name>", "the starter LFs' language (default: typescript)").choices(starterLanguages),
  )
  .addOption(
    new Option("--find <kind>", "find certain values in each document, which --classes names").choices(valueKinds),
  )
  .option("--pair <type,type>", "the types of entity to pair, in documents with mentions", twoTypes)
  .option("--positive <class>", "the class of related pairs, or the one whose F1 is the score")
  .option("--unrelated <class>", "the class of pairs without a relation, if there are more than two classes")
  .option("--columns <a,b,…>", "column names, for a file without a header", list)
  .option("--header", "the first row is a header, whatever it looks like")
  .option("--no-header", "the first row is data, whatever it looks like")
  .addOption(new Option("--format <format>", "the format, where the file's name doesn't tell it").choices(formats))
  .option("--encoding <name>", "the file's encoding, such as windows-1252 (default: UTF-8)")
  .option("--no-quote", 'read " as an ordinary character')
  .addOption(jsonOption())
  .action(async (dir: string, data: string | undefined, { json, ...options }: InitOptions & JsonFlag) => {
    const initialised = await initProject(dir, { data, ...options }, frontEnd, job);
    const { root, plan, created, notes } = initialised;
    if (json) return printJson(initAsJson(initialised));

    print(printable(describeProject(initialised, Boolean(options.classes))));
    if (plan.classes.every((name, index) => name === String(index)))
      tell("You can rename the classes in lflens.json and the LFs, if you keep their order.");
    for (const note of notes) tell(note);
    tell(describeNextStep(path.join(root, created.firstFile), plan, created));
  });

function describeNextStep(file: string, { meaning }: Plan, { starter }: Created): string {
  if (meaning)
    return 'Next, run "lflens train" for a first model, and "lflens next" for the rows most worth labelling.';
  if (starter && starter.fromNames + starter.fromGold === 0) return `Nothing votes yet. Next, write an LF in ${file}.`;
  return `Next, open ${file} in VS Code, or run "lflens stats".`;
}

function describeProject({ proposal, answers, plan, created }: Initialised, hasGivenClasses: boolean): string {
  const { task, classes, candidates, text, label, positive } = plan;
  const listsGold = listedRelations(proposal, answers).length > 0;
  const hasFlags = task === "multi-label" && answers.label === undefined;
  const unnamedGold = listsGold
    ? "the relations that the documents list"
    : hasFlags
      ? "a column for each tag"
      : answers.label && !label && "the spans that the file marks";
  const areStandIns = !hasGivenClasses && !label && !unnamedGold && arePlaceholders(classes);
  const column = (name: string | false | undefined): string => (name ? quoted(name) : "none");
  const { fromNames = 0, fromGold = 0 } = created.starter ?? {};
  const origins = [fromNames && `${fromNames} from the class names`, fromGold && `${fromGold} from the gold`].filter(
    Boolean,
  );
  const size = proposal.scripts?.isUnloaded
    ? "not loaded yet"
    : counted(proposal.rows, candidates ? "document" : "row");
  return [
    `Corpus:   ${proposal.corpus} (${size})`,
    ...(plan.dev ? [`Dev:      ${plan.dev}`] : []),
    ...(plan.test ? [`Test:     ${plan.test}`] : []),
    ...(proposal.scripts ? [`LFs:      ${proposal.scripts.files.join(", ")}`] : []),
    ...(created.pairs ? [describeCandidates(created.pairs, candidates)] : []),
    ...(task ? [`Task:     ${task}`] : []),
    `Text:     ${column(text)}`,
    ...(plan.image ? [`Pictures: ${column(plan.image)}`] : []),
    `Gold:     ${unnamedGold || column(label)}`,
    `Classes:  ${quotedList(classes)}${areStandIns ? " (placeholders: name yours in lflens.json and in the LFs)" : ""}`,
    ...(answers.classValues ? [`Values:   ${describeValues(answers.classValues, classes)}`] : []),
    ...(created.pairs && positive && !candidates?.entity ? [`Relation: ${quoted(positive)}`] : []),
    ...(plan.meaning ? [`Meaning:  on${plan.endModel ? ", with a multilingual encoder" : ""}`] : []),
    ...(origins.length > 0 ? [`LFs:      ${origins.join(", ")}`] : []),
    `Wrote:    ${created.files.join(", ")}`,
  ].join("\n");
}

function describeCandidates(count: number, candidates: Plan["candidates"]): string {
  if (!candidates) return `Pairs:    ${formatCount(count)}, by the offsets in "span1" and "span2"`;
  const { pair, within } = candidates;
  return pair
    ? `Pairs:    ${formatCount(count)}, of ${pair.map((type) => quoted(type)).join(" and ")} within a ${within} ("candidates" in lflens.json)`
    : `Values:   ${formatCount(count)}, by a pattern ("candidates" in lflens.json)`;
}
