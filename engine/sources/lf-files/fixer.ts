// What the quick fixes of every LF language have in common.
import { type AnswerSpace, namesIn } from "../../analysis/answers.ts";
import { NONE } from "../../analysis/votes.ts";
import { nearMatch } from "../../core/near-match.ts";
import type { Edit, Fix, LfQuickFix } from "../../core/quick-fix.ts";
import { quoted } from "../../core/wording.ts";

export interface FixContext {
  /** The text of the LF's file, which is the same as when it last ran. */
  text: string;
  answers: AnswerSpace;
  lfNames: string[];
  /** The project's other files in this language. */
  otherFiles(): { file: string; text: string }[];
}

/** Turns a quick fix into edits of the LF's file. It returns nothing unless the code leaves no doubt about them. */
export type LfFixer = (quickFix: LfQuickFix, context: FixContext) => Promise<Fix | undefined>;

export function replacement({ start, end }: { start: number; end: number }, content: string): Edit {
  return { offset: start, length: end - start, content };
}

export function deletionFix(lfName: string, edits: Edit[]): Fix {
  return { title: `Delete ${quoted(lfName)}`, edits };
}

export function voteChangeFix(fromClass: string, toClass: string, edits: Edit[]): Fix {
  return { title: `Vote ${quoted(toClass)} in place of ${quoted(fromClass)}`, edits };
}

/**
 * Takes the constants that one LF returns, and maps each that is no valid vote, such as "spma", to the class that it
 * plainly means.
 */
export function intendedClasses(constants: unknown[], space: AnswerSpace): Map<unknown, string> {
  const { classes } = space;
  const namesake = (value: number): string | undefined => {
    const names = classes.filter((name) => name.trim() && Number(name) === value);
    return names.length === 1 ? names[0] : undefined;
  };
  const numbers = constants.filter((value) => typeof value === "number");
  // With classes named "1" to "5", a returned 5 can't be an index, which shows that the LF's other numbers are names
  // too. -1 may still be meant to abstain.
  const areNames =
    numbers.some((value) => value !== NONE && classes[value] === undefined) &&
    numbers.every((value) => (value === NONE) === (namesake(value) === undefined));
  const intended = new Map<unknown, string>();
  for (const value of constants) {
    let name: string | undefined;
    if (typeof value === "string") name = namesIn(space).includes(value) ? value : nearMatch(value, namesIn(space));
    else if (typeof value === "number" && areNames) name = namesake(value);
    if (name !== undefined && name !== value) intended.set(value, name);
  }
  return intended;
}
