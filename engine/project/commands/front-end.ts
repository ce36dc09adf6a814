import type { Choice } from "../init/question.ts";

/** What the command line, or a program, brings to a command. None of it comes from the project's files. */
export interface FrontEnd {
  /** The LLM's key. */
  key: string | undefined;
  /** How the user writes an option, for messages that propose one. `false` turns the option off. */
  spell(option: string, value?: string | string[] | false): string;
  /** Asks the user. It is missing where nobody could answer. */
  choose?<Item extends Omit<Choice, "answer">>(question: string, choices: Item[]): Promise<Item>;
  /** Takes what users' code prints. */
  log(text: string): void;
}
