// Scores a text's n-grams by a linear model without building their vector. If no n-gram occurred twice, both the
// products with the weights and the vector's squared length would be sums over the text's words. So those sums are
// worked out once for each distinct word, and corrected for the few n-grams that a text repeats.
import { repeatWeight } from "../tf-idf.ts";
import { IntList } from "./growing.ts";
import type { NgramLexicon } from "./lexicon.ts";
import { UNKNOWN } from "./numbering.ts";
import type { FindRecords, PieceCache } from "./piece-cache.ts";

interface NgramModel {
  lexicon: NgramLexicon;
  /** The vocabulary's index for each of the lexicon's numbers. */
  indexOf: Int32Array;
  idf: Float64Array;
  /** The Euclidean norm of each row's vector. */
  length: number;
  /** The weight of an n-gram for a class is at index × classCount + class. */
  weights: Float64Array;
  classCount: number;
}

export class NgramScorer {
  /** A piece's record has its `sums`, and then its n-grams' indices. */
  private readonly findRecords: FindRecords;
  private readonly inPiece = new IntList();
  /** The products for each class, and then the squared length. */
  private readonly sums: Float64Array;
  /** The last text that had each n-gram. Texts are counted in one byte, which keeps this in the processor's cache. */
  private readonly lastSeenIn: Uint8Array;
  private textNumber = 0;
  /** How often the text has had each n-gram again, and the n-grams for which that is not 0. */
  private readonly repeats: Int32Array;
  private readonly repeated = new IntList();

  constructor(
    private readonly model: NgramModel,
    private readonly pieces: PieceCache,
  ) {
    this.findRecords = pieces.addDescriber((piece, write) => this.describe(piece, write));
    this.sums = new Float64Array(model.classCount + 1);
    this.repeats = new Int32Array(model.idf.length);
    this.lastSeenIn = new Uint8Array(model.idf.length);
  }

  /** Adds to the logits, and returns whether the text has any n-gram of the vocabulary. */
  score(text: string, logits: Float64Array): boolean {
    const { sums, lastSeenIn, repeats, repeated } = this;
    if (this.textNumber === 255) lastSeenIn.fill(0);
    const textNumber = (this.textNumber % 255) + 1;
    this.textNumber = textNumber;

    const records = this.findRecords(text);
    const { entries } = this.pieces;
    let hasAny = false;
    sums.fill(0);
    for (let piece = 0; piece < records.length; piece++) {
      let at = records.items[piece];
      const last = at + (entries[at] | 0);
      for (let sum = 0; sum < sums.length; sum++) sums[sum] += entries[++at];
      hasAny ||= at < last;
      while (at < last) {
        const index = entries[++at] | 0;
        if (lastSeenIn[index] === textNumber && repeats[index]++ === 0) repeated.push(index);
        lastSeenIn[index] = textNumber;
      }
    }
    while (repeated.length > 0) {
      const index = repeated.items[--repeated.length];
      const count = 1 + repeats[index];
      const weight = repeatWeight(count);
      this.add(index, weight - count, weight * weight - count);
      repeats[index] = 0;
    }
    if (!hasAny) return false;
    const scale = this.model.length / Math.sqrt(sums[logits.length]);
    for (let index = 0; index < logits.length; index++) logits[index] += scale * sums[index];
    return true;
  }

  private describe(piece: string, write: (value: number) => void): void {
    const { sums, inPiece, model } = this;
    inPiece.length = 0;
    model.lexicon.visitNumbers(piece, (number) => {
      if (model.indexOf[number] !== UNKNOWN) inPiece.push(model.indexOf[number]);
    });
    sums.fill(0);
    for (let at = 0; at < inPiece.length; at++) this.add(inPiece.items[at], 1, 1);
    for (let sum = 0; sum < sums.length; sum++) write(sums[sum]);
    for (let at = 0; at < inPiece.length; at++) write(inPiece.items[at]);
  }

  /** Adds an n-gram `times` to the products, and `timesSquared` to the squared length. */
  private add(index: number, times: number, timesSquared: number): void {
    const { sums } = this;
    const { idf, weights, classCount } = this.model;
    const value = times * idf[index];
    const from = index * classCount;
    for (let each = 0; each < classCount; each++) sums[each] += value * weights[from + each];
    sums[classCount] += timesSquared * idf[index] * idf[index];
  }
}
