import { mapInSteps, type Task } from "../task.ts";
import { compareNames } from "../wording.ts";
import { countTerms } from "./terms.ts";

export interface Vocabulary {
  terms: string[];
  idf: number[];
}

export interface SparseVector {
  indices: Uint32Array;
  values: Float32Array;
}

/** Past this many different terms, those seen once so far are forgotten, which bounds memory on any corpus. */
const MOST_COUNTED = 4_000_000;

/** The `size` terms that the most texts have. */
export async function buildVocabulary(texts: string[], size: number, task: Task): Promise<Vocabulary> {
  const textsWith = new Map<string, number>();
  await mapInSteps(texts, task, "Counting words", (text) => {
    for (const term of countTerms(text).keys()) textsWith.set(term, (textsWith.get(term) ?? 0) + 1);
    for (let rare = 1; textsWith.size > MOST_COUNTED; rare++)
      for (const [term, count] of textsWith) if (count <= rare) textsWith.delete(term);
  });
  // A pair seen once only adds noise to its two words.
  const kept = [...textsWith]
    .filter(([term, count]) => count > 1 || !term.includes(" "))
    .sort(([termA, a], [termB, b]) => b - a || compareNames(termA, termB))
    .slice(0, size);
  return {
    terms: kept.map(([term]) => term),
    idf: kept.map(([, count]) => Math.log((1 + texts.length) / (1 + count)) + 1),
  };
}

/** Gives a text's vector of (1 + ln count) · idf, scaled to length 1. */
export function vectoriser({ terms, idf }: Vocabulary): (text: string) => SparseVector {
  const indexOf = new Map(terms.map((term, index) => [term, index]));
  return (text) => {
    const indices: number[] = [];
    const values: number[] = [];
    for (const [term, count] of countTerms(text)) {
      const index = indexOf.get(term);
      if (index === undefined) continue;
      indices.push(index);
      values.push((1 + Math.log(count)) * idf[index]);
    }
    const length = Math.sqrt(values.reduce((sum, value) => sum + value * value, 0));
    return { indices: Uint32Array.from(indices), values: Float32Array.from(values, (value) => value / length) };
  };
}
