// The questions that set up a new project, and their answers. Each front end asks them in its own way.
import type { TaskName } from "../../tasks/index.ts";
import type { ValueKind } from "./value-kinds.ts";

/** A missing answer is still to be asked for. Null is the answer "there is none". */
export interface Answers {
  task?: TaskName;
  text?: string | null;
  image?: string | null;
  /** The types of entity to pair. */
  pair?: [string, string];
  /** The kind of value to find in each document. */
  find?: ValueKind;
  label?: string | null;
  classes?: string[];
  /** What the gold column calls each class, in the order of `classes`. */
  classValues?: string[];
  /** The class of related pairs. */
  positive?: string;
  /** Where there are more than two classes, the class of pairs without a relation. */
  unrelated?: string | null;
}

export interface Choice {
  answer: Answers;
  label: string;
  detail?: string;
}

export interface Question {
  key: keyof Answers;
  /** It starts in lower case, as in "which column is the text?" */
  wording: string;
  hint?: string;
  /** The likeliest comes first. For the classes, the user may type others. */
  choices: Choice[];
  /** For the classes: how few the user may type. */
  leastClasses?: number;
  /** Whether the user must answer, because taking the first choice would be a guess about what the data means. */
  needsAnswer: boolean;
}
