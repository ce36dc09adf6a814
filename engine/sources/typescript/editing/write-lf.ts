// Writes a TypeScript or JavaScript LF that votes where a clue holds.

import {
  type AnyClue,
  cellOf,
  helperArguments,
  helperOf,
  patternOf,
  type TextClue,
  testOf,
  wordsPattern,
} from "../../../analysis/suggestions/clue.ts";
import type { Edit } from "../../../core/quick-fix.ts";
import { claimName } from "../../../core/wording.ts";
import type { RowStore } from "../../../data/store/row-store.ts";
import { appending } from "../../lf-files/appending.ts";
import { type DraftedVote, draftedVote } from "../../lf-files/drafted-vote.ts";
import { wordsForName } from "../../lf-files/naming.ts";
import type { LfWriter } from "../../lf-files/runner.ts";
import { requireSpanClue } from "../../lf-files/span-clue.ts";
import { stringLiteral } from "../sdk/declarations.ts";

export const IDENTIFIER = /^[\p{ID_Start}_$][\p{ID_Continue}$]*$/u;
const NAMED_IMPORT = /^([ \t]*import\s*\{(\s*))([^}]*)\}\s*from\s*["']lflens["']/gm;
// This finds only comments that start a line. Elsewhere, the same characters may be in a string or a regular
// expression.
const COMMENT_LINES = /^[ \t]*(?:\/\/.*|\/\*[\s\S]*?\*\/)/gm;
const COMMON_JS = /\brequire\(\s*["']lflens["']\s*\)|^[ \t]*(?:module\.exports\b|exports\.)/m;
const MODULE_SYNTAX = /^[ \t]*(?:import|export)[\s{*]/m;

export const writeLf: LfWriter = ({ clue, className }, { text, rows, answers, lfNames }) => {
  const taken = new Set([...lfNames, ...(text.match(/[\p{ID_Continue}$]+/gu) ?? [])]);
  const name = claimName(lfNameOf(clue), taken);
  const helper = clue.kind === "like" ? "isLike" : helperName(clue);
  const lfWith = (local: (wanted: string) => string): string => {
    const vote = (): string => voteOf(draftedVote(className, answers), local);
    if (answers.shape === "spans") return `${spanLfOf(clue, vote, local)};\n`;
    return `${local("lf")}((row) =>\n  ${conditionOf(clue, rows, local)} ? ${vote()} : null,\n);\n`;
  };
  // Comments become spaces, so that offsets stay the same.
  const withoutComments = text.replace(COMMENT_LINES, (comment) => comment.replace(/./g, " "));
  if (COMMON_JS.test(withoutComments) && !MODULE_SYNTAX.test(withoutComments)) {
    const code = `module.exports.${name} = ${lfWith((wanted) => `require("lflens").${wanted}`)}`;
    return { name, code, edits: appending(text, "", code) };
  }

  const imports = [...withoutComments.matchAll(NAMED_IMPORT)];
  const missing: string[] = [];
  const code = `export const ${name} = ${lfWith((wanted) => {
    const specifier = new RegExp(String.raw`(?<![\w$]|\bas\s+)${wanted}(?![\w$])(?:\s+as\s+([\w$]+))?`);
    const present = imports.map(([, , , names]) => specifier.exec(names.replace(/\/\/.*/g, ""))).find(Boolean);
    if (present) return present[1] ?? wanted;
    const local = new RegExp(String.raw`(?<![.\w$])${wanted}(?![\w$])`).test(withoutComments)
      ? claimName(wanted, taken)
      : wanted;
    missing.unshift(local === wanted ? wanted : `${wanted} as ${local}`);
    return local;
  })}`;
  return { name, code, helper, edits: withImports(text, imports[0], missing, code) };
};

/** Appends the code, and adds the names to the file's import from "lflens", or to a new one. */
function withImports(text: string, present: RegExpExecArray | undefined, names: string[], code: string): Edit[] {
  if (names.length === 0) return appending(text, "", code);
  if (!present) return appending(text, `import { ${names.join(", ")} } from "lflens";\n`, code);
  const [, opening, gap] = present;
  const content = names.map((name) => `${name},${gap || " "}`).join("");
  return [{ offset: present.index + opening.length, length: 0, content }, ...appending(text, "", code)];
}

function voteOf({ name, isAgainst }: DraftedVote, local: (wanted: string) => string): string {
  if (name === undefined) return local("NO_ENTITY");
  return isAgainst ? `${local("against")}(${stringLiteral(name)})` : stringLiteral(name);
}

function spanLfOf(clue: AnyClue, vote: () => string, local: (wanted: string) => string): string {
  requireSpanClue(clue);
  if (clue.kind === "pattern") return `${local("patternSpans")}(${patternOf(clue)}, ${vote()})`;
  return `${local("dictionarySpans")}([${stringLiteral(clue.words)}], ${vote()}, { ignoreCase: true })`;
}

function lfNameOf(clue: AnyClue): string {
  const [verb, ...words] = wordsForName(clue);
  const name = verb + words.map((word) => word.replace(/^./u, (first) => first.toUpperCase())).join("");
  return words.length > 0 && IDENTIFIER.test(name) ? name : `${verb}Symbol`;
}

function helperName(clue: AnyClue): string | undefined {
  return helperOf(clue)?.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
}

/** `local` gives the file's name for a function of "lflens". */
function conditionOf(clue: AnyClue, rows: RowStore, local: (wanted: string) => string): string {
  const helper = helperName(clue);
  const property = clue.ofPair || IDENTIFIER.test(clue.column) ? `.${clue.column}` : `[${stringLiteral(clue.column)}]`;
  const cell = helper ? `${local(helper)}(row${helperArguments(clue)})` : `row${property}`;
  if (clue.kind === "like")
    return `${local("isLike")}(${cell === "row.text" ? "row" : cell}, ${stringLiteral(clue.phrase)}, ${clue.threshold})`;
  const isAlways = (type: string): boolean => rows.every((row) => typeof cellOf(clue, row) === type);
  if (clue.kind === "value")
    return `${cell} === ${typeof clue.value === "string" ? stringLiteral(clue.value) : clue.value}`;
  if (clue.kind === "threshold")
    return `${isAlways("number") ? "" : `typeof ${cell} === "number" && `}${cell} ${clue.comparison} ${clue.value}`;
  return `${plainestPattern(clue, rows)}.test(${isAlways("string") ? cell : `String(${cell} ?? "")`})`;
}

/** Prefers the readable `\b` to Unicode's word boundaries, if both find the same rows. */
function plainestPattern(clue: TextClue, rows: RowStore): RegExp {
  if (clue.kind === "pattern") return patternOf(clue);
  const [plain, holds] = [wordsPattern(clue.words, true), testOf(clue)];
  return rows.every((row) => plain.test(String(cellOf(clue, row) ?? "")) === holds(row)) ? plain : patternOf(clue);
}
