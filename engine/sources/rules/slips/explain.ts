// Turns an error into one that names the slip behind it, with a quick fix for each thing that may have been meant.
import type { Edit } from "../../../core/quick-fix.ts";
import { excerpt } from "../../../core/wording.ts";
import { RuleError } from "../syntax/errors.ts";
import type { Token } from "../syntax/tokens.ts";
import type { Slip } from "./table.ts";

/** Slips are sought in this many characters around the error, which bounds the time that their patterns take. */
const REACH = 300;
const MASKED: Partial<Record<Token["kind"], string>> = { text: '"', name: "`", pattern: "/" };

/** Gives the offset of the first syntax error in a statement's text, if it has one. */
type FindError = (text: string) => number | undefined;

/** A fix is offered only if the statement then parses at least to the end of what was changed. */
export function explainSlip(
  tokens: Token[],
  at: RuleError["at"],
  slips: Slip[],
  findError?: FindError,
): RuleError | undefined {
  const { start } = tokens[0];
  const { text, masked } = spell(tokens);
  const place = at.start - start;
  const from = Math.max(0, place - REACH);
  const cut = (isCut: boolean): string => (isCut ? "\0" : "");
  const near = cut(from > 0) + masked.slice(from, place + REACH) + cut(place + REACH < masked.length);
  const shift = Math.max(0, from - 1);

  for (const { finds, message, meant } of slips)
    for (const { 0: match, index, indices } of matchesOf(finds(), near)) {
      const [first, last] = [index + shift, index + shift + match.length];
      // The parser may fail only at the word after a slip, or blame the one before it.
      const isBeside = findError && !(masked.slice(last, place) + masked.slice(at.end - start, first)).trim();
      if (!isBeside && (place < first || place >= last)) continue;
      const groups = Object.entries(indices?.groups ?? {}).flatMap(([name, extent]) =>
        extent ? [[name, text.slice(extent[0] + shift, extent[1] + shift)]] : [],
      );
      const fixes = meant(Object.fromEntries(groups)).flatMap((content) => {
        const edit = narrowed(text.slice(first, last), content, first + start);
        const failure = findError?.(text.slice(0, first) + content + text.slice(last)) ?? Infinity;
        if (failure < first + content.length || !isWithinALine(tokens, edit)) return [];
        return { title: content.trim() ? `Write ${excerpt(content)}` : `Remove ${match.trim()}`, edits: [edit] };
      });
      if (fixes.length > 0) return new RuleError(at, message, fixes);
    }
  return undefined;
}

/** Matches may overlap, since only one of them may be at the error. */
function* matchesOf(pattern: RegExp, text: string): Generator<RegExpExecArray> {
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    pattern.lastIndex = match.index + String.fromCodePoint(text.codePointAt(match.index) ?? 0).length;
    yield match;
  }
}

/** The statement on one line and without comments, with every token at its own offset. */
function spell(tokens: Token[]): { text: string; masked: string } {
  const gapBefore = (index: number): string => " ".repeat(index > 0 ? tokens[index].start - tokens[index - 1].end : 0);
  const mask = ({ kind, raw }: Token): string => {
    const mark = MASKED[kind];
    return mark ? mark + "~".repeat(raw.length - 2) + mark : raw.replace("’", "'");
  };
  return {
    text: tokens.map(({ raw }, index) => gapBefore(index) + raw).join(""),
    masked: tokens.map((token, index) => gapBefore(index) + mask(token)).join(""),
  };
}

/** Leaves out the start and the end that stay the same, so that line breaks and comments there are kept. */
function narrowed(before: string, after: string, offset: number): Edit {
  const [was, is] = [before, after].map((text) => text.match(/\s|\S+/gu) ?? []);
  let [head, tail] = [0, 0];
  const shorter = Math.min(was.length, is.length);
  while (head < shorter && was[head] === is[head]) head++;
  while (head + tail < shorter && was.at(-1 - tail) === is.at(-1 - tail)) tail++;
  const middle = (pieces: string[]): string => pieces.slice(head, pieces.length - tail).join("");
  return { offset: offset + was.slice(0, head).join("").length, length: middle(was).length, content: middle(is) };
}

/** An edit across a line break could delete a comment, or end up inside one. */
function isWithinALine(tokens: Token[], { offset, length }: Edit): boolean {
  const before = tokens.findLast(({ start }) => start <= offset);
  const after = tokens.find(({ end }) => end >= offset + length);
  return before?.line === after?.line;
}
