// The question of what a label is. Only gold with one plain class for each row leaves no need to ask it.
import { excerpt, quoted, quotedList } from "../../core/wording.ts";
import type { TaskName } from "../../tasks/index.ts";
import { type Columns, columnsNamedLike } from "./ask-columns.ts";
import type { Tags } from "./find-tags.ts";
import { VALUE_CHOICES } from "./propose-values.ts";
import type { Choice, Question } from "./question.ts";

const LABELS: Record<TaskName, string> = {
  "single-label": "One class for each row",
  "multi-label": "Any number of tags for each row",
  spans: "Spans of each text, such as names",
};

function askForTask(tasks: [TaskName, string?][], needsAnswer: boolean, hint?: string): Question {
  const choices = tasks.map(([task, detail]): Choice => ({ answer: { task }, label: LABELS[task], detail }));
  return { key: "task", wording: "what is a label?", hint, choices, needsAnswer };
}

/** Without gold, the data can't show what the user wants of it. */
export function askWithoutGold(hasText: boolean, hasStructure: boolean): Question {
  const tasks: [TaskName, string][] = [
    ["single-label", "such as spam or not"],
    ["multi-label", "such as its topics"],
  ];
  if (hasText) tasks.push(["spans", "marked where they stand"]);
  const question = askForTask(tasks, false);
  if (hasStructure) question.choices.push(...VALUE_CHOICES);
  return question;
}

/** Documents that list relations, and rows that have a class too, are more likely there for those. */
export function askAboutSpans(
  plain: Columns & { arePairs: boolean },
  types: string[],
  isOnlyReading: boolean,
): Question {
  const spans: [TaskName, string] = ["spans", excerpt(types.join(", "))];
  if (isOnlyReading) return askForTask([spans], false);
  const { arePairs, columns, goldColumns } = plain;
  const classes = columns.filter(({ values, holdsSpans }) => values && !holdsSpans);
  const hasClasses =
    classes.some(({ name }) => goldColumns.includes(name)) || columnsNamedLike("label", classes).length > 0;
  const question = askForTask([spans, ["single-label"]], false);
  if (arePairs) question.choices[1].label = "The relation of each pair of entities";
  if (arePairs || hasClasses) question.choices.reverse();
  return question;
}

export function askAboutTags({ likelihood, example, values }: Tags): Question {
  return askForTask(
    [
      ["multi-label", `the tags are ${quotedList(values, 5)}`],
      ["single-label", `${quoted(example)} is one class`],
    ],
    likelihood !== "sure",
    `The gold has ${quoted(example)}.`,
  );
}

/** Columns of 0 and 1 may as well be the votes of several people, or facts about the row. */
export function askAboutFlags(columns: string[]): Question {
  return askForTask(
    [
      ["multi-label", "each of these columns is the gold of a tag"],
      ["single-label", "they are no gold"],
    ],
    true,
    `The columns ${quotedList(columns, 5)} say yes or no.`,
  );
}
