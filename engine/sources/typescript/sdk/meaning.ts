import { isValidThreshold } from "../../../analysis/meaning/likeness.ts";
import { namesPictures } from "../../../core/picture-names.ts";
import type { Question } from "../../guest/protocol.ts";

type Phrases = string | readonly string[];

/** Gives the engine's answer to a `Question`. */
export type Compare = (text: string, phrases: readonly string[], threshold: Question["threshold"]) => number;

export interface MeaningHelpers {
  isLike(subject: unknown, phrases: Phrases, threshold?: number): boolean;
  similarity(subject: unknown, phrases: Phrases): number;
}

export function meaningHelpers(compare: Compare): MeaningHelpers {
  const ask = (subject: unknown, phrases: Phrases, threshold: Question["threshold"]): number => {
    const [text, list] = [textOf(subject), typeof phrases === "string" ? [phrases] : phrases];
    if (!Array.isArray(list) || !list.every((phrase) => typeof phrase === "string" && phrase.trim() !== ""))
      throw new Error('Give a phrase that isn\'t blank, or an array of them, as in isLike(row, "where is my card").');
    // A row without a text may have a picture.
    return text === "" && !namesPictures(list) ? 0 : compare(text, list, threshold);
  };
  return {
    isLike(subject, phrases, threshold) {
      if (threshold !== undefined && (typeof threshold !== "number" || !isValidThreshold(threshold)))
        throw new Error('A threshold is a number over 0 and at most 1, as in isLike(row, "where is my card", 0.6).');
      return ask(subject, phrases, threshold ?? "default") === 1;
    },
    similarity: (subject, phrases) => ask(subject, phrases, undefined),
  };
}

function textOf(subject: unknown): string {
  if (subject === null) return "";
  const text = typeof subject === "object" ? (subject as { text?: unknown }).text : subject;
  if (typeof text === "string") return text;
  throw new Error('Only a row or a text can be compared by meaning, as in isLike(row.subject, "a late card").');
}

/** The worker has its own two, which can reach the encoder. */
export const { isLike, similarity } = meaningHelpers(() => {
  throw new Error("Texts can be compared by meaning only in an LF that LF Lens runs, since it has the encoder.");
});
