// Checks what is special to the test `is like`.
import type { ThresholdPlace } from "../../../analysis/meaning/likeness.ts";
import { quoted } from "../../../core/wording.ts";
import { RuleError } from "../syntax/errors.ts";
import type { LikeTest } from "../syntax/tree.ts";
import type { TestSide } from "./conversions.ts";

/** Returns the column's key. The encoder reads whole columns, and makes nothing of numbers. */
export function columnToEncode({ subject, at, notation }: TestSide): string {
  if (subject.kind !== "column")
    throw new RuleError(at, 'Only a whole column can be compared by meaning, as in text is like "where is my card".');
  const holds = notation?.kind === "unclear" ? notation.holds : notation?.kind;
  if (holds === "numbers" || holds === "dates")
    throw new RuleError(at, `${quoted(at.value)} holds ${holds}, and "is like" compares texts. Use =, < or >.`);
  return subject.key;
}

export function placeOfThreshold({ threshold, last }: LikeTest, file: string): ThresholdPlace {
  const { line, column, raw } = threshold?.at ?? last;
  const endColumn = column + raw.length;
  return threshold
    ? { location: { file, line, column, endColumn }, prefix: "" }
    : { location: { file, line, column: endColumn, endColumn }, prefix: " at least " };
}
