// Reads texts as the numbers of their terms. The terms are those that terms.ts defines, but each distinct word is taken
// apart only once, and no string is made for a pair of words or an n-gram.
import { NGRAM_LENGTHS, paddedWordsIn, wordsIn } from "../terms.ts";
import type { IntList } from "./growing.ts";
import { Numbering, UNKNOWN } from "./numbering.ts";
import { type FindRecords, PieceCache } from "./piece-cache.ts";

/** It numbers each new term that it meets, until it is closed. */
export interface Lexicon {
  /** All numbers so far are below this. */
  readonly limit: number;
  /** Adds to `found` the number of each of the text's terms, as often as the term occurs. */
  read(text: string, found: IntList): void;
  numberOf(term: string): number;
  /** Whether the number's term is a single whole word. */
  isWord(number: number): boolean;
  /** Gives a function from a number to its term, which is good for the terms so far. */
  speller(): (number: number) => string;
  close(): void;
}

/** This bounds memory on any corpus. Rows come in a random order, so a term that turns up later than this is rare. */
const MOST_TERMS = 4_000_000;

/** Words get the even numbers, and pairs of neighbouring words the odd ones. */
export class WordLexicon implements Lexicon {
  private readonly words = new Map<string, number>();
  private mostWords = MOST_TERMS;
  private readonly pairs = new Numbering(MOST_TERMS);
  private readonly findRecords: FindRecords;

  constructor(private readonly pieces = new PieceCache()) {
    this.findRecords = pieces.addDescriber((piece, write) => {
      for (const word of wordsIn(piece)) write(this.numberOfWord(word));
    });
  }

  get limit(): number {
    return 2 * Math.max(this.words.size, this.pairs.size);
  }

  read(text: string, found: IntList): void {
    const records = this.findRecords(text);
    const { entries } = this.pieces;
    let previous = UNKNOWN;
    for (let piece = 0; piece < records.length; piece++) {
      const start = records.items[piece];
      for (let at = start + 1, last = start + (entries[start] | 0); at <= last; at++) {
        const word = entries[at] | 0;
        if (word !== UNKNOWN) found.push(2 * word);
        const pair = word === UNKNOWN || previous === UNKNOWN ? UNKNOWN : this.pairs.numberOf(previous, word, 0);
        if (pair !== UNKNOWN) found.push(2 * pair + 1);
        previous = word;
      }
    }
  }

  numberOf(term: string): number {
    const space = term.indexOf(" ");
    if (space < 0) return 2 * this.numberOfWord(term);
    const [first, second] = [this.numberOfWord(term.slice(0, space)), this.numberOfWord(term.slice(space + 1))];
    return 2 * this.pairs.numberOf(first, second, 0) + 1;
  }

  isWord(number: number): boolean {
    return number % 2 === 0;
  }

  speller(): (number: number) => string {
    const [words, pairs] = [[...this.words.keys()], this.pairs.keys()];
    return (number) => {
      const at = number >> 1;
      return this.isWord(number) ? words[at] : `${words[pairs[3 * at]]} ${words[pairs[3 * at + 1]]}`;
    };
  }

  close(): void {
    this.mostWords = this.words.size;
    this.pairs.close();
  }

  private numberOfWord(word: string): number {
    const { words } = this;
    const known = words.get(word);
    if (known !== undefined || words.size >= this.mostWords) return known ?? UNKNOWN;
    return words.set(word, words.size).size - 1;
  }
}

export class NgramLexicon implements Lexicon {
  private readonly ngrams = new Numbering(MOST_TERMS);
  private readonly pieces = new PieceCache();
  private readonly findRecords = this.pieces.addDescriber((piece, write) => this.visitNumbers(piece, write));

  get limit(): number {
    return this.ngrams.size;
  }

  read(text: string, found: IntList): void {
    const records = this.findRecords(text);
    const { entries } = this.pieces;
    for (let piece = 0; piece < records.length; piece++) {
      const start = records.items[piece];
      for (let at = start + 1, last = start + (entries[start] | 0); at <= last; at++) found.push(entries[at]);
    }
  }

  /** Visits the number of each n-gram in folded text. */
  visitNumbers(folded: string, visit: (number: number) => void): void {
    for (const word of paddedWordsIn(folded))
      for (const length of NGRAM_LENGTHS)
        for (let start = 0; start + length <= word.length; start++) {
          const number = this.numberOf(word, start, length);
          if (number !== UNKNOWN) visit(number);
        }
  }

  /** An n-gram has three to five code units, so its key is those and its length, 16 bits each. */
  numberOf(text: string, start = 0, length = text.length): number {
    const fourth = length > 3 ? text.charCodeAt(start + 3) : 0;
    const fifth = length > 4 ? text.charCodeAt(start + 4) : 0;
    const firstTwo = text.charCodeAt(start) | (text.charCodeAt(start + 1) << 16);
    return this.ngrams.numberOf(firstTwo, text.charCodeAt(start + 2) | (fourth << 16), fifth | (length << 16));
  }

  isWord(): boolean {
    return false;
  }

  speller(): (number: number) => string {
    const keys = this.ngrams.keys();
    return (number) => {
      const [a, b, c] = [keys[3 * number], keys[3 * number + 1], keys[3 * number + 2]];
      return String.fromCharCode(a, a >>> 16, b, b >>> 16, c).slice(0, c >>> 16);
    };
  }

  close(): void {
    this.ngrams.close();
  }
}
