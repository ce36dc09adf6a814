// Projects that find values in documents, such as each invoice's total. Every value of one kind becomes a candidate.
import type { Plan } from "./create.ts";
import type { Choice, Question } from "./question.ts";
import { VALUE_KINDS, type ValueKind, valueKinds } from "./value-kinds.ts";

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
export function settingsToFind(
  find: ValueKind,
  names: string[],
): Pick<Plan, "classes" | "positive" | "unrelated" | "candidates"> {
  const { type, pattern } = VALUE_KINDS[find];
  const wanted = names.filter((name) => !/^(?:other|none)$/i.test(name));
  const [other = VALUE_CLASSES[0]] = names.filter((name) => !wanted.includes(name));
  return {
    classes: [other, ...wanted],
    // A name such as NO_OF_PINS would otherwise be taken for the class of all other values.
    ...(wanted.length === 1 ? { positive: wanted[0] } : { unrelated: other }),
    candidates: { entity: type, entities: { [type]: { pattern } } },
  };
}
