import type { ClassScores } from "../../analysis/scores.ts";
import { formatCount, percent } from "../../core/wording.ts";

/** The scores of each tag, or of each class of spans, as reports show them. */
export function classTableOf(classes: ClassScores[]): { about: string; head: string[]; lines: string[][] } {
  const shown = (share: number | null): string => (share === null ? "–" : percent(share));
  return {
    about:
      "Precision is the share of a class's predictions that are right, and recall the share of its gold that was found.",
    head: ["class", "in the gold", "precision", "recall", "F1"],
    lines: classes.map(({ name, gold, precision, recall, f1 }) => [
      name,
      formatCount(gold),
      ...[precision, recall, (precision ?? recall) === null ? null : f1].map(shown),
    ]),
  };
}
