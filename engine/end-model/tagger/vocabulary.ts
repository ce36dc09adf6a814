// Numbers the features of the training rows, and says how often each is hidden in training.
//
// A model that can remember every word would learn that the names which LFs miss are no names. So a word's own features
// are hidden with the probability α / (α + how often it occurs), and rare words are learned from spelling and context.
import type { TokenFeatures } from "./features.ts";

/** The α above. */
const WORD_DROPOUT = 2;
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

  dropouts(features: TokenFeatures[]): Dropouts {
    const counts = new Uint32Array(this.ids.size);
    for (const { ids } of features) for (const id of ids) counts[id]++;
    const names = this.names();
    const isOfWord = Uint8Array.from(names, (name, id) =>
      Number(
        name.startsWith("word:") || name.startsWith("pair") || (name.startsWith("letters:") && this.asked[id] < 2),
      ),
    );
    const chances = Float32Array.from(names, (name, id) =>
      isOfWord[id] ? WORD_DROPOUT / (WORD_DROPOUT + counts[id]) : name === "bias:" ? 0 : DROPOUT,
    );
    return { chances, isOfWord };
  }
}
