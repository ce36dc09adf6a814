// Numbers the features of the training rows, and keeps the tagger from remembering rare words.
//
// A model that can remember every word would learn that the names which LFs miss are no names. So in training, the
// features of a word that occurs n times are hidden with the probability α / (α + n), and it is learned from its spelling
// and context. Afterwards, what a word or a spelling says against a class is multiplied by n² / (n² + β²).
import { sum } from "../../analysis/math/arithmetic.ts";
import type { TokenFeatures } from "./features.ts";
import { ROLES } from "./lattice.ts";

/** The α and β above. */
const [WORD_DROPOUT, HALF_TRUSTED] = [2, 10];
const SPELLS_THE_WORD = /^(word:|pair|letters:)/;
/** How often any other feature is hidden. It is the only regulariser. */
const DROPOUT = 0.4;

/** How often a feature is hidden. Those that stand for one word are hidden together. */
export interface Dropouts {
  chances: Float32Array;
  isOfWord: Uint8Array;
}

export class Vocabulary {
  private readonly ids = new Map<string, number>();
  /** The featuriser asks once for each spelling of a word, so for a run of letters this counts the words that have it. */
  private readonly asked: number[] = [];
  private counts = new Uint32Array(0);

  constructor(private readonly most: number) {}

  idOf(name: string): number | undefined {
    let id = this.ids.get(name);
    if (id === undefined) {
      if (this.ids.size >= this.most) return undefined;
      id = this.asked.push(0) - 1;
      this.ids.set(name, id);
    }
    this.asked[id]++;
    return id;
  }

  names(): string[] {
    return [...this.ids.keys()];
  }

  count(features: TokenFeatures[]): void {
    this.counts = new Uint32Array(this.ids.size);
    for (const { ids } of features) for (const id of ids) this.counts[id]++;
  }

  dropouts(): Dropouts {
    const names = this.names();
    const isOfWord = Uint8Array.from(names, (name, id) =>
      Number(SPELLS_THE_WORD.test(name) && (!name.startsWith("letters:") || this.asked[id] < 2)),
    );
    const chances = Float32Array.from(names, (name, id) =>
      isOfWord[id] ? WORD_DROPOUT / (WORD_DROPOUT + this.counts[id]) : name === "bias:" ? 0 : DROPOUT,
    );
    return { chances, isOfWord };
  }

  /** Shrinks the trained weights by which a rare word or spelling speaks against a class. */
  doubtRareWords(weights: Float32Array, classCount: number): void {
    for (const [name, id] of this.ids) {
      if (!SPELLS_THE_WORD.test(name)) continue;
      const trust = 1 / (1 + (HALF_TRUSTED / this.counts[id]) ** 2);
      for (let from = id * classCount * ROLES; from < (id + 1) * classCount * ROLES; from += ROLES)
        if (sum(weights.subarray(from, from + ROLES)) < 0)
          for (let at = from; at < from + ROLES; at++) weights[at] *= trust;
    }
  }
}
