import { LINE_END } from "../../../data/files/decode.ts";
import { parse } from "../syntax/parser.ts";
import { type Token, wordOf } from "../syntax/tokens.ts";
import type { Statement } from "../syntax/tree.ts";

const INDENT = "  ";
/** Longer names and classes aren't aligned, since they would push the neighbouring conditions out of sight. */
const WIDEST_ALIGNED = 40;

/** A rule's first line is in three cells, of which the first two line up with its neighbours'. */
type Line = string[];

/** Changes only white space and the case of keywords. Line breaks stay, and so do statements that have an error. */
export function formatRules(text: string): string {
  const { tokens, statements } = parse(text);
  const written = text.split(LINE_END);
  const onLine = written.map((): Token[] => []);
  for (const token of tokens) onLine[token.line - 1].push(token);

  const lines = onLine.map((own): Line => [spaced(own)]);
  for (const statement of statements) {
    const [first, last] = [statement.tokens[0].line - 1, (statement.tokens.at(-1) as Token).line - 1];
    let depth = 0;
    for (let at = first; at <= last; at++) {
      const own = onLine[at];
      if (statement.error) lines[at] = [written[at].slice(at === first ? own[0].column : 0).trimEnd()];
      else if (at === first) lines[at] = cellsOf(own, statement);
      else if (own.length > 0) lines[at] = [INDENT.repeat(indentOf(own[0], depth)) + spaced(own)];
      for (const token of own) if (token.role !== "class") depth += BRACKETS.get(wordOf(token)) ?? 0;
    }
  }
  const kept = aligned(lines).filter((line, at, all) => line !== "" || (at > 0 && all[at - 1] !== ""));
  if (kept.at(-1) === "") kept.pop();
  const lineEnd = LINE_END.exec(text)?.[0] ?? "\n";
  return kept.map((line) => line + lineEnd).join("");
}

const BRACKETS = new Map([
  ["(", 1],
  [")", -1],
]);

function indentOf(first: Token, depth: number): number {
  return wordOf(first) === ")" ? depth - 1 : Math.max(1, depth);
}

function cellsOf(tokens: Token[], { kind }: Statement): Line {
  const start = tokens.findIndex(({ role }) => role === "class");
  const end = tokens.findLastIndex(({ role }) => role === "class") + 1;
  if (kind !== "rule" || start < 0 || !["if", "for"].includes(wordOf(tokens[end]))) return [spaced(tokens)];
  return [tokens.slice(0, start), tokens.slice(start, end), tokens.slice(end)].map(spaced);
}

function spaced(tokens: Token[]): string {
  const spell = ({ role, raw }: Token): string => (role === "keyword" || role === "function" ? raw.toLowerCase() : raw);
  return tokens.map((token, at) => (at > 0 ? gapBetween(tokens[at - 1], token) : "") + spell(token)).join("");
}

function gapBetween(left: Token, right: Token): string {
  if (right.kind === "comment") return "  ";
  // The spaces in a class are part of its name.
  if (left.role === "class" && right.role === "class") return left.end < right.start ? " " : "";
  if (left.role === "class" || right.role === "class") return " ";
  return left.role === "function" || wordOf(left) === "(" || [",", ":", ")"].includes(wordOf(right)) ? "" : " ";
}

function aligned(lines: Line[]): string[] {
  const blocks: Line[][] = [];
  for (const [at, line] of lines.entries())
    if (line.length > 1 && lines[at - 1]?.length > 1) blocks[blocks.length - 1].push(line);
    else blocks.push([line]);
  return blocks.flatMap((block) => {
    const widths = [0, 1].map((cell) =>
      block
        .map((line) => line[cell]?.length ?? 0)
        .reduce((most, width) => (width > most && width <= WIDEST_ALIGNED ? width : most), 0),
    );
    return block.map((line) => line.map((cell, at) => cell.padEnd(widths[at] ?? 0)).join(" "));
  });
}
