import { type Found, fold, type Token, tokensOf, wordsOf } from "./tokens.ts";

/**
 * Finds names as whole words, from left to right and the longest first. A name is its tokens, so the white space
 * between them doesn't count: `5 - HT` is `5-HT`.
 */
export class Dictionary {
  /** Each name's type, or its several types, by its tokens with a space between them. */
  private readonly types = new Map<string, number | number[]>();
  /** How many tokens the longest name has that starts with a token, where that is more than one. */
  private readonly longest = new Map<string, number>();

  constructor(private readonly ignoresCase: boolean) {}

  static of(names: Iterable<string>, ignoresCase: boolean): Dictionary {
    const dictionary = new Dictionary(ignoresCase);
    for (const name of names) dictionary.add(name);
    return dictionary;
  }

  add(name: string, type = 0): void {
    const words = wordsOf(fold(name, this.ignoresCase));
    if (words.length > (this.longest.get(words[0]) ?? 1)) this.longest.set(words[0], words.length);
    const key = words.join(" ");
    const known = this.types.get(key) ?? type;
    this.types.set(key, known === type ? type : [...new Set([known, type].flat())]);
  }

  /** A name with several types is found once for each. */
  find(text: string, tokens: Token[] = tokensOf(text)): Found[] {
    const words = tokens.map((token) => fold(token.text, this.ignoresCase));
    const found: Found[] = [];
    for (let first = 0; first < words.length; first++) {
      const end = Math.min(words.length, first + (this.longest.get(words[first]) ?? 1));
      let [key, last, types] = [words[first], first, this.types.get(words[first])];
      for (let next = first + 1; next < end; next++) {
        key += ` ${words[next]}`;
        if (this.types.has(key)) [last, types] = [next, this.types.get(key)];
      }
      if (types === undefined) continue;
      for (const type of [types].flat()) found.push([tokens[first].start, tokens[last].end, type]);
      first = last;
    }
    return found;
  }
}
