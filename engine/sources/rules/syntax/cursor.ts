import { quoted } from "../../../core/wording.ts";
import { misspelling, RuleError } from "./errors.ts";
import { PAIR_KEYWORDS } from "./pair-words.ts";
import { type Role, type Token, wordOf } from "./tokens.ts";
import type { Expected } from "./tree.ts";
import { KEYWORDS, QUESTION_KEYWORDS, SPAN_KEYWORDS, STATEMENT_KEYWORDS } from "./vocabulary.ts";

/**
 * Steps through a statement's tokens. It notes what the parser looked for at the current token, from which come the
 * suggestions in error messages and completion.
 */
export class Cursor {
  at = 0;
  expected: Expected = { words: [], roles: [] };

  constructor(readonly tokens: Token[]) {}

  get token(): Token | undefined {
    return this.tokens[this.at];
  }

  get previous(): Token {
    return this.tokens[this.at - 1];
  }

  take(role?: Role): Token {
    const token = this.tokens[this.at++];
    token.role = role;
    this.expected = { words: [], roles: [] };
    return token;
  }

  /** Takes whichever of these keywords or signs comes next. */
  accept<Word extends string>(...words: readonly Word[]): Word | undefined {
    const typed = wordOf(this.token);
    const word = words.find((each) => each === typed);
    if (word) this.take(isKeyword(word) ? "keyword" : undefined);
    else this.expected.words.push(...words);
    return word;
  }

  expect(word: string, wanted = quoted(word)): void {
    if (!this.accept(word)) this.fail(wanted);
  }

  fail(wanted: string, advice = ""): never {
    const { token } = this;
    if (!token) throw new RuleError(this.previous, `After ${shown(this.previous)}, write ${wanted}.`);
    if (token.kind === "unclosed") {
      const [mark] = token.raw;
      throw new RuleError(token, `The ${mark} here is never closed. Add the closing one before the end of the line.`);
    }
    const keywords = token.kind === "word" ? [...new Set(this.expected.words)].filter(isKeyword) : [];
    throw misspelling(token, `Expected ${wanted}, but found ${shown(token)}.`, keywords, String, advice);
  }
}

export function isKeyword(word: string): boolean {
  return [KEYWORDS, PAIR_KEYWORDS, QUESTION_KEYWORDS, SPAN_KEYWORDS, STATEMENT_KEYWORDS].some((words) =>
    words.has(word),
  );
}

function shown(token: Token): string {
  return token.kind === "text" ? `the text ${quoted(token.value)}` : quoted(token.raw);
}
