// What the tagger knows of a token. A feature's name is its kind, a colon, and its value.
import { addToGroup } from "../../core/grouping.ts";
import { findAbbreviations } from "./abbreviations.ts";
import type { Token } from "./tokens.ts";

/** The features of token t are `ids` from `starts[t]` up to `starts[t + 1]`. */
export interface TokenFeatures {
  starts: Int32Array;
  ids: Int32Array;
}

interface Word {
  lower: string;
  shape: string;
  own: number[];
  /** What it gives the tokens two and one after it, and one and two before it. */
  asNeighbour: number[][];
}

const NEIGHBOURS = [-2, -1, 1, 2];
const MOST_MENTIONS = 8;
const MOST_KEPT_WORDS = 100_000;

export class Featuriser {
  private readonly words = new Map<string, Word>();

  /** `idOf` gives nothing for a feature that is to be left out. `lowerCase` has the corpus's words without capitals. */
  constructor(
    private readonly idOf: (name: string) => number | undefined,
    private readonly lowerCase: ReadonlySet<string>,
  ) {}

  of(tokens: Token[]): TokenFeatures {
    const words = tokens.map(({ text }) => this.wordOf(text));
    const edge = this.wordOf("");
    const abbreviations = findAbbreviations(tokens);
    const mentions = firstMentions(words);
    const lowerAt = (place: number): string => words[place]?.lower ?? "";
    // In "aspirin-induced", the word after the hyphen is the cue.
    const cueAfter = (place: number): string =>
      lowerAt(place + 1) === "-" ? `-${lowerAt(place + 2)}` : lowerAt(place + 1);
    const starts = new Int32Array(tokens.length + 1);
    const ids: number[] = [];
    const add = (name: string): void => {
      const id = this.idOf(name);
      if (id !== undefined) ids.push(id);
    };
    for (const [at, { text, gap }] of tokens.entries()) {
      const [before, word, after] = [words[at - 1] ?? edge, words[at], words[at + 1] ?? edge];
      const gapAfter = tokens[at + 1]?.gap ?? "\n";
      ids.push(...word.own);
      for (const [place, step] of NEIGHBOURS.entries()) ids.push(...(words[at + step] ?? edge).asNeighbour[place]);
      add(`shapes-1:${before.shape}${gap}${word.shape}`);
      add(`shapes+1:${word.shape}${gapAfter}${after.shape}`);
      add(`shapes:${before.shape} ${word.shape} ${after.shape}`);
      // In Chinese these are the pairs of characters, which stand in for words.
      if (gap === "") add(`pair-1:${before.lower} ${word.lower}`);
      if (gapAfter === "") add(`pair+1:${word.lower} ${after.lower}`);
      // A capital says less where a sentence starts, and on a word that is also written without one.
      if (word.lower !== text)
        add(`capital:${word.shape} ${gap === "\n" || before.lower === "."} ${this.lowerCase.has(word.lower)}`);
      add(`words-2:${lowerAt(at - 2)} ${before.lower}`);
      add(`words+2:${after.lower} ${lowerAt(at + 2)}`);
      const others = mentions.get(word.lower)?.filter((place) => place !== at) ?? [];
      for (const cue of new Set(others.map((place) => lowerAt(place - 1)))) add(`wordElsewhere-1:${cue}`);
      for (const cue of new Set(others.map(cueAfter))) add(`wordElsewhere+1:${cue}`);
      const long = abbreviations.get(text);
      if (long !== undefined) {
        add("abbreviation:");
        for (const name of spellingOf(words[long].lower)) add(name);
        add(`word:${words[long].lower}`);
      }
      starts[at + 1] = ids.length;
    }
    return { starts, ids: Int32Array.from(ids) };
  }

  private wordOf(text: string): Word {
    let word = this.words.get(text);
    if (word) return word;
    const [lower, shape] = [text.toLowerCase(), shapeOf(text)];
    const idsOf = (names: string[]): number[] => names.flatMap((name) => this.idOf(name) ?? []);
    const letters = [...lower];
    word = {
      lower,
      shape,
      own: idsOf([
        "bias:",
        `word:${lower}`,
        `shape:${shape}`,
        `length:${shape} ${Math.min(letters.length, 12)}`,
        ...spellingOf(lower),
      ]),
      asNeighbour: NEIGHBOURS.map((step) =>
        idsOf([
          `word${step}:${lower}`,
          `shape${step}:${shape}`,
          ...(Math.abs(step) === 1 && letters.length > 3 ? [`suffix${step}:${letters.slice(-3).join("")}`] : []),
        ]),
      ),
    };
    if (this.words.size >= MOST_KEPT_WORDS) this.words.clear();
    this.words.set(text, word);
    return word;
  }
}

/** The first few places of each word that could be a name, since it is long or has a capital. */
function firstMentions(words: Word[]): Map<string, number[]> {
  const mentions = new Map<string, number[]>();
  for (const [at, { lower, shape }] of words.entries())
    if ((lower.length > 4 || shape.includes("A")) && (mentions.get(lower)?.length ?? 0) < MOST_MENTIONS)
      addToGroup(mentions, lower, at);
  return mentions;
}

/** As in `Aa` for "Paris", `A0` for "CD4", and `x` for a letter without case. */
function shapeOf(text: string): string {
  return text
    .replace(/\p{M}/gu, "")
    .replace(/\p{Ll}+/gu, "a")
    .replace(/[\p{Lu}\p{Lt}]+/gu, "A")
    .replace(/[\p{Lo}\p{Lm}]+/gu, "x")
    .replace(/\p{N}+/gu, "0")
    .slice(0, 6);
}

/** The word's first and last one to four letters, and every run of three or four. `<` and `>` mark its ends. */
function spellingOf(lower: string): string[] {
  const letters = ["<", ...lower, ">"];
  if (letters.length <= 3) return [];
  const runs = new Set<string>();
  for (let length = 2; length <= 5 && length < letters.length; length++)
    for (let from = 0; from + length <= letters.length; from++)
      if (from === 0 || from + length === letters.length || length === 3 || length === 4)
        runs.add(`letters:${letters.slice(from, from + length).join("")}`);
  return [...runs];
}
