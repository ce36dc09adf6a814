// Warns of an LF whose tags or spans gold shows to be mostly wrong. Chance is no yardstick there, since it is near 0.
import { binomialEstimate } from "../../analysis/math/estimate.ts";
import { type Problem, problem } from "../../core/problem.ts";
import { counted, percent, quoted } from "../../core/wording.ts";
import type { Task } from "../../tasks/task.ts";
import type { AdvisedLf } from "./advised.ts";

const SELDOM = 0.25;

export function seldomRight({ name, location, goldAccuracy }: AdvisedLf, { answers }: Task): Problem[] {
  if (!goldAccuracy) return [];
  const { value, rows } = goldAccuracy;
  if (binomialEstimate(value * rows, rows).high >= SELDOM) return [];
  const [noun, question] =
    answers.shape === "spans"
      ? ["span", "Are their ends where the gold has them, and is the class right?"]
      : ["vote", "Does it vote for the wrong tag?"];
  const message = `${quoted(name)} is right on ${percent(value, 0)} of its ${counted(rows, noun)} on gold rows. ${question}`;
  return [problem("worse-than-chance", message, location, [name])];
}
