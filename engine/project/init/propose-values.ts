// Projects that find values in documents, such as each invoice's total. Every value of one kind becomes a candidate.
import { plainlyUnrelated } from "../../data/candidates/relations.ts";
import type { Plan } from "./create.ts";
import type { Choice, Question } from "./question.ts";

const MONTH = String.raw`\p{L}{3,9}\.?`;
const DAY = String.raw`\d\d?(?:st|nd|rd|th|\.)?`;

/** The patterns go into lflens.json, where users can narrow them. One that finds too much only adds candidates. */
const VALUE_KINDS = {
  amounts: {
    type: "Amount",
    example: "with two decimals, such as a total of 1,234.50",
    pattern: String.raw`(?<![\d.,])(?:(?<!\w)-)?(?:\d{1,3}(?:\s\d{3})+,|\d[\d.,']*[.,])\d\d(?![.,]?\d)`,
  },
  numbers: {
    type: "Number",
    example: "such as a voltage of 45",
    pattern: String.raw`(?<![\w.,])-?\d+(?:[.,]\d+)*`,
  },
  dates: {
    type: "Date",
    example: "such as a due date of 31 March 2026",
    pattern: [
      String.raw`\b(?:\d{4}([-./])\d\d?\1\d\d?|\d\d?([-./])\d\d?\2(?:\d\d){1,2})(?!\d)`,
      String.raw`\b(?:${DAY}[ -]${MONTH}|${MONTH} ${DAY}),?[ -]\d{4}\b`,
    ],
  },
  codes: {
    type: "Code",
    example: "such as the order number INV-2291",
    pattern: String.raw`\b(?=[A-Z/-]*\d)(?=[\d/-]*[A-Z])[A-Z\d]+(?:[-/][A-Z\d]+)*\b`,
  },
};

export type ValueKind = keyof typeof VALUE_KINDS;
export const valueKinds = Object.keys(VALUE_KINDS) as ValueKind[];

export const VALUE_CLASSES = ["OTHER", "WANTED"];

export const VALUE_CHOICES = valueKinds.map(
  (find): Choice => ({
    answer: { task: "single-label", find },
    label: `Certain ${find} in each document`,
    detail: VALUE_KINDS[find].example,
  }),
);

export function askForValueNames(find: ValueKind): Question {
  const [other, wanted] = VALUE_CLASSES;
  return {
    key: "classes",
    wording: `which ${find} do you want to find?`,
    hint: `A name such as TOTAL or DUE_DATE, or several with commas between them. The other ${find} get the class ${other}.`,
    choices: [{ answer: { classes: [wanted] }, label: wanted }],
    leastClasses: 1,
    needsAnswer: false,
  };
}

/** `names` are those of the wanted values. They may have a class for all other values too. */
export function settingsToFind(find: ValueKind, names: string[]): Pick<Plan, "classes" | "positive" | "candidates"> {
  const { type, pattern } = VALUE_KINDS[find];
  const wanted = names.filter((name) => !plainlyUnrelated(name));
  return {
    classes: wanted.length < names.length ? names : [VALUE_CLASSES[0], ...names],
    positive: wanted.length === 1 ? wanted[0] : undefined,
    candidates: { entity: type, entities: { [type]: { pattern } } },
  };
}
