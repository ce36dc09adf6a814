// Turns a proposal into a project's settings, one question at a time. This is the second step of `init`.

import { InputError } from "../../core/problem.ts";
import { foldName } from "../../core/wording.ts";
import { namesNoRelation } from "../../data/candidates/relations.ts";
import { plainNumber } from "../../data/cells.ts";
import { valuesOfClasses } from "../../sources/python/class-constants.ts";
import { USUAL_LFS } from "../config/schema.ts";
import { askForClasses, askForOrder, askForRelation, askForUnrelated, askForValues } from "./ask-classes.ts";
import { askForGold, askForText, columnNamed, columnsNamedLike } from "./ask-columns.ts";
import { askAboutFlags, askAboutSpans, askAboutTags, askWithoutGold } from "./ask-task.ts";
import type { Plan } from "./create.ts";
import { askForPictures } from "./pictures/propose-column.ts";
import { areNumbers } from "./profile.ts";
import type { Proposal } from "./propose.ts";
import { askForPair, classesOfRelations, PAIR_CLASSES, relationsOf } from "./propose-pairs.ts";
import { askForValueNames, settingsToFind, VALUE_CLASSES } from "./propose-values.ts";
import type { Answers, Question } from "./question.ts";

export type Step = { question: Question } | { plan: Plan };

const PLACEHOLDERS = { "single-label": ["NO", "YES"], "multi-label": ["TAG_1", "TAG_2"], spans: ["ENTITY"] };

/** Returns the first question that is still unanswered or, if there is none, the plan. */
export function nextStep(found: Proposal, given: Answers): Step {
  const aboutSpans = given.task === undefined && !found.scripts ? questionAboutSpans(found, given) : undefined;
  if (aboutSpans) return { question: aboutSpans };
  const chosen = given.task === "spans" ? (found.asSpans ?? found) : found;
  const { pictures, documents, hasSpans } = chosen;
  if (given.image === undefined && pictures?.found.length && !documents && !hasSpans)
    return { question: askForPictures(pictures) };
  const image = given.image ? columnNamed(chosen, given.image) : undefined;
  const proposal = { ...chosen, columns: chosen.columns.filter((column) => column !== image) };
  const answers = withKnown(proposal, given);
  // A folder of pictures has no column that could be a text, and without class folders none that could be gold.
  const others = proposal.columns.filter(({ name }) => name !== proposal.id);
  if (image && others.every(({ name }) => foldName(name) === "label")) answers.text ??= null;
  if (image && others.length === 0) answers.label ??= null;
  const question = nextQuestion(proposal, answers);
  return question ? { question } : { plan: planOf(proposal, answers) };
}

function questionAboutSpans(proposal: Proposal, { label, positive, unrelated }: Answers): Question | undefined {
  const { task, asSpans = task && proposal, documents, hasSpans } = proposal;
  const gold = asSpans && columnNamed(asSpans, label ?? asSpans.goldColumns[0] ?? "");
  if (!task && !gold?.values) return undefined;
  const isForPairs =
    documents?.listsRelations || positive || unrelated || (documents?.areMentions && documents.types.length > 1);
  const arePairs = hasSpans || Boolean(isForPairs);
  return askAboutSpans({ ...proposal, arePairs }, gold?.values ?? [], task !== undefined);
}

/** The columns of 0 and 1, if a table with a text or a picture and without a gold column has several. */
function flagColumnsOf({ columns, id }: Proposal, { text, image, label }: Answers): string[] {
  const flags = columns.filter(({ name, isFlag }) => isFlag && name !== id && name !== text).map(({ name }) => name);
  const hasGold = label === null || typeof label === "string" || columnsNamedLike("label", columns).length > 0;
  return flags.length > 1 && (text || image) && !hasGold ? flags : [];
}

/** The gold's distinct classes or tags. */
function valuesOfGold(proposal: Proposal, { label, task }: Answers): string[] | undefined {
  const column = typeof label === "string" ? columnNamed(proposal, label) : undefined;
  return (task === "multi-label" ? column?.tags?.values : undefined) ?? column?.values;
}

/** Adds the answers that the format or the project's scripts give to those of the user, which win. */
function withKnown(proposal: Proposal, given: Answers): Answers {
  const known = { ...proposal.known, ...proposal.scripts?.known };
  const said = Object.entries(given).filter(([, answer]) => answer !== undefined);
  const answers: Answers = { ...known, ...Object.fromEntries(said) };
  const values = known.classes && answers.label ? columnNamed(proposal, answers.label)?.values : undefined;
  if (values && answers.classes && !areNumbers(values))
    answers.classValues ??= valuesOfClasses(answers.classes, values);
  return answers;
}

function nextQuestion(proposal: Proposal, answers: Answers): Question | undefined {
  const { hasSpans, scripts } = proposal;
  const { task, text, find, pair, label, classes, classValues, positive, unrelated } = answers;
  const areLists = task === "multi-label" || task === "spans";
  const documents = areLists ? undefined : proposal.documents;
  if (!documents && text === undefined) return askForText(proposal, answers);
  if (find) return classes ? undefined : askForValueNames(find);
  const mayBeTags = task === undefined && !documents && !hasSpans && !scripts;
  const flags = flagColumnsOf(proposal, answers);
  const areAllFlags =
    flags.length > 0 &&
    flags.length + Number(Boolean(text)) + Number(proposal.id !== undefined) === proposal.columns.length;
  const namesFlags = classes?.every((name) => flags.map(foldName).includes(foldName(name))) ?? true;
  if (mayBeTags && areAllFlags && namesFlags) return askAboutFlags(flags);
  const hasTagColumn = (): boolean => askForGold(proposal, answers).choices[0].answer.label !== null;
  if (task === "multi-label" && flags.length > 0 && namesFlags && !hasTagColumn())
    return classes ? undefined : askForClasses(undefined, flags, task);
  if (documents && !pair) return askForPair(documents);
  const mayHaveColumn =
    !documents || (!documents.listsRelations && columnsNamedLike("label", proposal.columns).length > 0);
  if (mayHaveColumn && label === undefined) return askForGold(proposal, answers);
  if (mayBeTags && label === null)
    return askWithoutGold(Boolean(text) && !answers.image, Boolean(proposal.hasStructure));

  const tags = typeof label === "string" ? columnNamed(proposal, label)?.tags : undefined;
  const isOneClass = tags?.likelihood === "unlikely" || classes?.map(foldName).includes(foldName(tags?.example ?? ""));
  if (mayBeTags && tags && !isOneClass) return askAboutTags(tags);

  const values = valuesOfGold(proposal, answers);
  if (areLists && !classes) return askForClasses(values, PLACEHOLDERS[task], task);
  const listed = listedRelations(proposal, answers);
  const arePairs = !areLists && (documents !== undefined || hasSpans);
  if (!classes && proposal.scripts && values && !areNumbers(values)) return askForOrder(values);
  if (!classes) return askForClasses(values, arePairs ? classesOfRelations(listed) : PLACEHOLDERS["single-label"]);
  const aboutValues = values && !classValues ? askForValues(values, classes) : undefined;
  if (aboutValues || !arePairs) return aboutValues;

  if (classes.length > 2 && unrelated === undefined) return askForUnrelated(classes, listed.length > 0);
  const areNamed = listed.every((name) => classes.map(foldName).includes(foldName(name)));
  return positive === undefined && (classes.length === 2 || !areNamed)
    ? askForRelation(classes, unrelated, listed)
    : undefined;
}

/** Returns the types of the relations that the documents list as gold. A relation without a type gives "". */
export function listedRelations({ documents }: Proposal, { pair, label }: Answers): string[] {
  return documents && pair && label !== null ? relationsOf(documents, pair) : [];
}

/** Whether the classes only stand in until the user names the real ones. */
export function arePlaceholders(classes: string[]): boolean {
  return [...Object.values(PLACEHOLDERS), PAIR_CLASSES, VALUE_CLASSES].some((names) => names.join() === classes.join());
}

function planOf(proposal: Proposal, answers: Answers): Plan {
  const { corpus, id, scripts, madeGold } = proposal;
  const task = answers.task === "single-label" ? undefined : answers.task;
  const documents = task ? undefined : proposal.documents;
  const { find, pair, label = find && null, classes = [], positive, unrelated } = answers;
  const text = documents?.text ?? answers.text ?? undefined;
  if (answers.text === null && (documents || columnNamed(proposal, "text")))
    throw new InputError(`The data has a text, in column "${text ?? "text"}".`, { file: corpus });
  if (task === "spans" && text === undefined)
    throw new InputError("Spans are parts of a text, so the rows need a column of text.", { file: corpus });
  if (find && (task || text === undefined))
    throw new InputError("Values are found in a text, and each gets one class.", { file: corpus });
  // Unless the config says otherwise, a column of this name is gold, and so are listed relations.
  const wouldBeGold =
    documents?.listsRelations ||
    (columnNamed(proposal, "label")?.filled ?? 0) > 0 ||
    (task !== undefined &&
      proposal.columns.some(({ name, values, isFlag }) =>
        task === "spans" ? values : isFlag || foldName(name) === "labels",
      ));
  const isPlainFromName = classes.find(namesNoRelation) === unrelated;
  return {
    ...{ task, corpus, classes, text, positive },
    ...(scripts && { lfs: [...scripts.files, USUAL_LFS] }),
    ...(scripts && label && { dev: scripts.dev, test: scripts.test }),
    id: id === text ? undefined : id,
    image: answers.image ?? undefined,
    label: label === null ? (wouldBeGold ? false : undefined) : label === madeGold ? undefined : label,
    classValues: classValuesOf(answers, valuesOfGold(proposal, answers)),
    unrelated: isPlainFromName ? undefined : (unrelated ?? undefined),
    candidates: documents && pair && { pair, within: documents.listsRelations ? "document" : "sentence" },
    ...(find && settingsToFind(find, classes)),
  };
}

/** Returns the config's "classValues". None is needed if the gold has the classes' indexes, with 0 among them. */
function classValuesOf({ classes = [], classValues }: Answers, values = ["0"]): Plan["classValues"] {
  if (!classValues) return undefined;
  if (new Set(classValues.map(foldName)).size !== classes.length || classValues.length !== classes.length)
    throw new InputError(`There must be one value for each of the ${classes.length} classes.`);
  const areIndexes = values.includes("0") && classValues.every((value, index) => value === String(index));
  if (areIndexes && classes.every((name) => plainNumber(name) === undefined)) return undefined;
  return Object.fromEntries(classValues.map((value, index) => [value, classes[index]]));
}
