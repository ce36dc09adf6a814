// Writes the call that makes a Python LF of a clue's spans.
import { type AnyClue, patternOf } from "../../../analysis/suggestions/clue.ts";
import type { RowStore } from "../../../data/store/row-store.ts";
import { requireSpanClue } from "../../lf-files/span-clue.ts";
import { stringLiteral } from "./characters.ts";
import { translate } from "./pattern.ts";

const NOT_ASCII = /[^\0-\x7f]/;

/** `module` gives the name that a module has in the file, and `local` that of a function of `lflens`. */
export function spanLfOf(
  clue: AnyClue,
  rows: RowStore,
  label: string,
  module: (name: string) => string,
  local: (name: string) => string,
): string {
  requireSpanClue(clue);
  if (clue.kind === "words")
    return `${local("dictionary_spans")}([${stringLiteral(clue.words)}], ${label}, ignore_case=True)`;
  // Python reads \w, \b and the dot otherwise than JavaScript only beyond ASCII and at a carriage return.
  const isPlain = rows.every(({ text }) => !NOT_ASCII.test(text) && !text.includes("\r"));
  const { source, flags } = translate(patternOf(clue), isPlain ? "plain" : "spelled-out");
  const options = flags.map((flag) => `${module("re")}.${flag}`).join(" | ");
  const pattern = options ? `${module("re")}.compile(r"${source}", ${options})` : `r"${source}"`;
  return `${local("pattern_spans")}(${pattern}, ${label})`;
}
