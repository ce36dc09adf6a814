// A quick fix is data that says what would mend a problem. project/editing/ turns it into edits when the user asks,
// if it can still be done safely on the text as it is by then.
import type { Dependency } from "./dependency.ts";
import type { Location } from "./location.ts";

/** Where an LF is made, in the version of the code that ran. */
export interface LfCode {
  location: Location;
  /** The text of its file and of those compiled with it, by their paths in the project. */
  sources: ReadonlyMap<string, string>;
  /** Whether no other LF is made there. */
  isAlone: boolean;
}

export type LfChange =
  /** Exports LFs that their file makes but keeps to itself. `names` are their variables, if they have any. */
  | { kind: "export"; names: string[] }
  | { kind: "delete"; name: string }
  | { kind: "correct-votes" }
  /** Makes the LF vote for another class. Both are class indexes. */
  | { kind: "change-vote"; from: number; to: number }
  | { kind: "drop-flag" }
  /** Corrects one misspelt word. */
  | { kind: "respell"; fix: Fix };

export interface LfQuickFix {
  kind: "change-lf";
  code: LfCode;
  change: LfChange;
}

/** Corrects a misspelt key or value in lflens.json. */
export interface Respelling {
  kind: "respell";
  part: "key" | "value";
  path: (string | number)[];
  from: string;
  to: string;
}

/** Takes the rows from a script's frames in place of files. */
export interface UseFrame {
  kind: "use-frame";
  corpus: string;
  dev?: string;
  test?: string;
  /** The columns that have other names there, or are not there. */
  renamed: { from: string; to?: string }[];
}

export type ConfigQuickFix =
  | Respelling
  | UseFrame
  | { kind: "learn-from-positives" }
  | { kind: "add-lf-file"; file: string }
  | { kind: "use-encoder"; encoder: string }
  | { kind: "set-notation"; column: string; notation: string }
  | { kind: "declare" | "undeclare"; dependency: Dependency<string> }
  | { kind: "redirect"; dependency: Dependency<string>; end: "from" | "to"; name: string };

export type QuickFix = LfQuickFix | ConfigQuickFix | { kind: "finish-merge" };

/** Offsets count UTF-16 code units. */
export interface Edit {
  offset: number;
  length: number;
  content: string;
}

/** A quick fix as edits to one text. */
export interface Fix {
  title: string;
  edits: Edit[];
}

/** Gives no fix for an LF without code, such as a vote column. */
export function changeLf(code: LfCode | undefined, change: LfChange): QuickFix[] {
  return code ? [{ kind: "change-lf", code, change }] : [];
}

export function settleNotation({ column, choices }: { column: string; choices: readonly string[] }): QuickFix[] {
  return choices.map((notation) => ({ kind: "set-notation", column, notation }));
}

/** Removes a stretch of text, and its lines too where it has them to itself. */
export function removal(text: string, start: number, end: number): Edit {
  const before = text
    .slice(0, start)
    .split(/[\r\n]/)
    .at(-1) as string;
  const [after, lineEnd] = /^[ \t]*(\r\n|\r|\n)?/.exec(text.slice(end)) as RegExpExecArray;
  const hasOwnLines = before.trim() === "" && (lineEnd !== undefined || end + after.length === text.length);
  const [from, to] = hasOwnLines ? [start - before.length, end + after.length] : [start, end];
  return { offset: from, length: to - from, content: "" };
}
