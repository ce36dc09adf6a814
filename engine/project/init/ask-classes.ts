// The questions about classes: what they are, which value of the gold stands for each, and which is the relation.

import { excerpt, foldName } from "../../core/wording.ts";
import { plainlyUnrelated } from "../../data/candidates/relations.ts";
import { plainNumber } from "../../data/cells.ts";
import type { TaskName } from "../../tasks/index.ts";
import { areNumbers } from "./profile.ts";
import type { Choice, Question } from "./question.ts";

const NO_GOLD = "-1";
const EXAMPLES = { "single-label": "HAM, SPAM", "multi-label": "baking, bread", spans: "PERSON, PLACE" };
/** A class with such a name is never assumed to be the relation, even if the only other class is "none". */
const UNDECIDED =
  /^(?:un(?:k|known|clear|certain|sure|decided|determined|labell?ed|specified)|maybe|possible|neutral|abstain|ambiguous|mixed|misc|skip|ignore|negative|\?)$/i;

/** `values` are those of the gold column. Without one, `others` are proposed. */
export function askForClasses(
  values: string[] | undefined,
  others: string[],
  task: TaskName = "single-label",
): Question {
  const areLists = task !== "single-label";
  // A list may be empty, so one tag or one type of span needs no second class, and no value stands for "none".
  const lists = values ? (areLists ? [values.filter((value) => value !== NO_GOLD)] : classesOf(values)) : [others];
  const areIndexes = lists[0].every((name, index) => name === String(index));
  return {
    key: "classes",
    wording: "what are the classes?",
    hint:
      lists.length > 1
        ? "The gold has -1, 0 and 1. List -1 if it is a class, and leave it out if it means that a row has no gold."
        : areIndexes
          ? "You can rename these, as in HAM, SPAM, if you keep their order."
          : `Names with commas between them, such as ${EXAMPLES[task]}.`,
    leastClasses: areLists ? 1 : 2,
    choices: lists.map((classes) => ({ answer: { classes }, label: classes.join(", ") })),
    needsAnswer: lists.length > 1,
  };
}

/** This is asked if a script's LFs vote by number, and it has no constants that name those numbers. */
export function askForOrder(values: string[]): Question {
  const orders = [values, ...(values.length === 2 ? [values.toReversed()] : [])];
  return {
    key: "classes",
    wording: "what are the classes, in the order of the numbers that the LFs return?",
    hint: "The first is 0.",
    choices: orders.map((classes) => ({ answer: { classes }, label: classes.join(", ") })),
    needsAnswer: true,
  };
}

/**
 * Returns the possible lists of classes. Beside 0, 1 and 2, a -1 is Snorkel's "no gold". Beside 1 alone, or beside -2,
 * it is a class.
 */
function classesOf(values: string[]): string[][] {
  const others = values.filter((value) => value !== NO_GOLD);
  if (values.join() === "-1,0,1") return [values, others];
  const names = values.join() === "-1,1" || others.some((value) => Number(value) < 0) ? values : others;
  // If the gold has only one class, the other one needs a name.
  if (names.length === 1) return [["0", "1"].includes(names[0]) ? ["0", "1"] : [`not ${names[0]}`, names[0]]];
  return [names];
}

/** There is no question if the gold has the names of the classes, or if its numbers can't be matched with them. */
export function askForValues(values: string[], classes: string[]): Question | undefined {
  const names = new Set(classes.map((name) => String(plainNumber(name) ?? name)));
  if (!areNumbers(values) || values.every((value) => value === NO_GOLD || names.has(value))) return undefined;
  const countingFrom = (first: number): string[] => classes.map((_, index) => String(first + index));
  const counted = [0, 1]
    .map(countingFrom)
    .filter((codes) => values.join() !== "-1,1" && values.every((value) => value === NO_GOLD || codes.includes(value)));
  const hasGaps = Number(values.at(-1)) - Number(values[0]) >= values.length;
  const isInOrder =
    values.length === classes.length &&
    !(hasGaps && counted.length > 0) &&
    !counted.some((codes) => codes.join() === values.join());
  const readings = [...(isInOrder ? [values] : []), ...counted];
  if (readings.length === 0) return undefined;
  return {
    key: "classValues",
    wording: "which number stands for which class?",
    hint: `The gold has ${excerpt(values.join(", "))}.`,
    choices: readings.map((classValues) => ({ answer: { classValues }, label: describeValues(classValues, classes) })),
    needsAnswer: isInOrder || readings.length > 1,
  };
}

export function describeValues(values: string[], classes: string[]): string {
  return classes.map((name, index) => `${values[index]} = ${name}`).join(", ");
}

/** This is asked of two classes, or of more if the documents list relations that no class is named after. */
export function askForRelation(classes: string[], unrelated: string | null | undefined, listed: string[]): Question {
  const possible = classes.filter((name) => foldName(name) !== foldName(unrelated ?? ""));
  const isOpposite = (name: string): boolean =>
    plainlyUnrelated(name) ||
    (/^neg/i.test(name) && classes.some((other) => /^pos/i.test(other))) ||
    (["0", "-1"].includes(name) && classes.includes("1"));
  const related = possible.filter((name) => classes.length > 2 || !isOpposite(name));
  const isListed = (name: string): boolean => listed.map(foldName).includes(foldName(name));
  const rank = (name: string): number =>
    4 * Number(related.includes(name)) + 2 * Number(isListed(name)) - Number(/^(?:neutral|neg)/i.test(name));
  return {
    key: "positive",
    wording: "which class says that a pair is related?",
    hint: listed.length > 0 ? "The pairs that the documents list get it as their gold." : "Its pairs are the facts.",
    choices: possible.sort((a, b) => rank(b) - rank(a)).map((name) => ({ answer: { positive: name }, label: name })),
    needsAnswer: related.length !== 1 || UNDECIDED.test(related[0]),
  };
}

/** This is asked of more than two classes. If documents list their relations, the unlisted pairs need such a class. */
export function askForUnrelated(classes: string[], isNeeded: boolean): Question {
  const plain = classes.filter(plainlyUnrelated);
  const choiceOf = (name: string): Choice => ({ answer: { unrelated: name }, label: name });
  const none = isNeeded ? [] : [{ answer: { unrelated: null }, label: "None: each class is a relation" }];
  return {
    key: "unrelated",
    wording: "which class says that a pair is not related?",
    choices: [...plain.map(choiceOf), ...none, ...classes.filter((name) => !plain.includes(name)).map(choiceOf)],
    needsAnswer: isNeeded && plain.length !== 1,
  };
}
