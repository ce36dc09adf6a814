// Splits the text of a file of rules into tokens. Any text can be split, so only the parser reports errors.
/** A stretch of text, by its offsets in UTF-16 units. The end is exclusive. */
export interface Extent {
  start: number;
  end: number;
}

export type Role = "keyword" | "class" | "column" | "function" | "list" | "lf" | "slice" | "path";

export interface Token extends Extent {
  /** A `name` is in backticks. An `unclosed` token lacks its last quote or slash, and runs to the end of its line. */
  kind: "word" | "name" | "text" | "number" | "pattern" | "symbol" | "comment" | "unclosed";
  raw: string;
  /** The text without quotes and escapes, and with accents composed, as they are in cells. */
  value: string;
  /** Lines start at 1. No token goes on past the end of its line. */
  line: number;
  column: number;
  /** What the token stands for, which the parser fills in. */
  role?: Role;
}

const LETTER = String.raw`[\p{L}\p{M}\p{N}_\u200c\u200d]`;
// The repeats are bounded, because a word of megabytes would overflow the stack.
const WORD = new RegExp(`${LETTER}{1,1000}(?:[-.]${LETTER}{1,1000}){0,100}`, "uy");
const NUMBER = new RegExp(
  String.raw`[-−–+]?\p{Sc}?(?:\d{1,400}(?:\.\d{1,400})?|\.\d{1,400})(?:[eE][+-]?\d{1,4})?[%\p{Sc}]?(?![-.]?${LETTER})`,
  "uy",
);
const CONTRACTION = new RegExp(`(?:does|do|is)n['’]t(?!${LETTER})`, "iuy");
const DOES_NOT = /\bdo(?:es)?(?:n['’]t|\s+not)\s+$/i;
const SPACE = /[\s\u200b]*/y;
const SYMBOL = /[<>=!]=|<>|./suy;
const FLAGS = /[a-z]*/iy;
const APOSTROPHE = /^[\p{LC}\p{N}]['’]\p{LC}/u;
const ESCAPE = /\\(?:u\{(10[\da-fA-F]{4}|[\da-fA-F]{1,5})\}|([\\nt"'`“”‘’]))/g;
const ESCAPED: Record<string, string> = { n: "\n", t: "\t" };

/** The closing quotes for each opening one. Word processors curl quotes, in a different way for each language. */
const CLOSERS: Record<string, string | undefined> = {
  '"': '"',
  "'": "'",
  "`": "`",
  "“": '”"',
  "”": '”"',
  "„": '“”"',
  "«": "»",
  "「": "」",
  "‘": "’'",
  "’": "’'",
};

export function tokenise(text: string): Token[] {
  const tokens: Token[] = [];
  let line = 0;
  let expectsPattern = false;
  let lastWord = "";
  for (const { 1: source, index } of text.matchAll(/([^\r\n]*)(?:\r\n|\r|\n|$)/g)) {
    line++;
    for (let column = endOf(SPACE, source, 0); column < source.length; ) {
      const [kind, end] = scan(source, column, expectsPattern);
      const raw = source.slice(column, end);
      const value = (kind === "text" || kind === "name" ? unquote(raw) : raw).normalize("NFC");
      tokens.push({ kind, raw, value, line, column, start: index + column, end: index + end });
      if (kind !== "comment") {
        const word = kind === "word" ? raw.toLowerCase() : "";
        const isMatchVerb = word === "match" && DOES_NOT.test(source.slice(Math.max(0, column - 20), column));
        expectsPattern = word === "matches" || isMatchVerb || (word === "of" && lastWord === "match");
        lastWord = word;
      }
      column = endOf(SPACE, source, end);
    }
  }
  return tokens;
}

/** Returns where a match at `start` ends, or 0 if there is none. */
function endOf(sticky: RegExp, line: string, start: number): number {
  sticky.lastIndex = start;
  return sticky.test(line) ? sticky.lastIndex : 0;
}

/** Returns the kind and the end of the token at `start`. */
function scan(line: string, start: number, expectsPattern: boolean): [Token["kind"], number] {
  const first = line[start];
  const closed = (kind: Token["kind"], end: number): [Token["kind"], number] =>
    end ? [kind, end] : ["unclosed", line.trimEnd().length];
  if (first === "#") return ["comment", line.trimEnd().length];
  if (first === "/" && expectsPattern) return closed("pattern", endOfPattern(line, start));
  const closers = CLOSERS[first];
  if (closers) return closed(first === "`" ? "name" : "text", endOfQuote(line, start, closers));
  const number = endOf(NUMBER, line, start);
  if (number) return ["number", number];
  const word = endOf(CONTRACTION, line, start) || endOf(WORD, line, start);
  return word ? ["word", word] : ["symbol", endOf(SYMBOL, line, start)];
}

function endOfQuote(line: string, start: number, closers: string): number {
  for (let at = start + 1; at < line.length; at++) {
    if (line[at] === "\\") at++;
    else if (closers.includes(line[at]) && !APOSTROPHE.test(line.slice(at - 1, at + 2))) return at + 1;
  }
  return 0;
}

function endOfPattern(line: string, start: number): number {
  let isInClass = false;
  for (let at = start + 1; at < line.length; at++) {
    if (line[at] === "\\") at++;
    else if (line[at] === "[" || line[at] === "]") isInClass = line[at] === "[";
    else if (line[at] === "/" && !isInClass) return endOf(FLAGS, line, at + 1);
  }
  return 0;
}

function unquote(raw: string): string {
  return raw
    .slice(1, -1)
    .replace(ESCAPE, (_, hex: string | undefined, mark: string) =>
      hex ? String.fromCodePoint(Number.parseInt(hex, 16)) : (ESCAPED[mark] ?? mark),
    );
}

/** Other spellings of signs. Chinese and Japanese keyboards type the wide ones. */
const SIGNS: Record<string, string | undefined> = {
  "==": "=",
  "<>": "!=",
  "≠": "!=",
  "≤": "<=",
  "≥": ">=",
  "[": "(",
  "]": ")",
  "（": "(",
  "）": ")",
  "：": ":",
  "，": ",",
};

/** Returns the token as a keyword or sign in its usual spelling, or "" if it can be neither. */
export function wordOf(token: Token | undefined): string {
  if (token?.kind === "symbol") return SIGNS[token.raw] ?? token.raw;
  return token?.kind === "word" ? token.raw.toLowerCase() : "";
}

export function isName(token: Token | undefined): token is Token {
  return token !== undefined && ["word", "name", "text", "number"].includes(token.kind);
}
