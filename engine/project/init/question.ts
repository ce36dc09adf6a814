// What the user has said of the data, and what is still to ask. Front ends put the questions in their own way.

/** Null says that there is none. */
export interface Answers {
  text?: string | null;
  /** The types of entity to pair. */
  pair?: [string, string];
  label?: string | null;
  classes?: string[];
  /** What the gold column calls each class, in the order of `classes`. */
  classValues?: string[];
  /** The class of related pairs. */
  positive?: string;
  /** Of more than two classes, that of pairs without a relation. */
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
  /** Whether to take the first choice unasked would be to guess what the data means. */
  isOpen: boolean;
}
