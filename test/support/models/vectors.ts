// The shared test vectors, which test/python/write-vectors.ts writes.
import path from "node:path";
import { expect } from "vitest";
import { ROOT } from "../../../scripts/paths.ts";
import { readJsonLines } from "../folders.ts";

export const EXPORTS = path.join(ROOT, "test/fixtures/exported");
export const VECTOR_MODELS = ["text", "table", "embedding", "lstm", "tags", "tags-embedding"] as const;

/** An export of format 1, some rows, and the lines that every route must give for them. */
export function vectorsOf(name) {
  const vectors = readJsonLines(EXPORTS, `${name}.jsonl`);
  return {
    folder: path.join(EXPORTS, name),
    rows: vectors.map(({ row }) => row),
    lines: vectors.map(({ line }) => line),
  };
}

/** Matches lines that are equal to these, but for probabilities within 1e-6. */
export const sameLines = (lines) =>
  lines.map((line) => ({
    ...line,
    // `closeTo` allows half of the last place.
    probabilities: line.probabilities.map((each) => expect.closeTo(each, -Math.log10(2e-6))),
  }));
