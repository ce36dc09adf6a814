import { NONE } from "../../../analysis/votes.ts";
import { didYouMean, quotedList } from "../../../core/wording.ts";
import { describeValue } from "./thrown.ts";

/** Gives the class index or NONE or, for an answer that is no vote, a function that says why. */
export type VoteReader = (answer: unknown) => number | (() => string);

/** The answer of a slice for one of its rows. The number 0 would be unclear where a class is named "0". */
const IN_SLICE = Symbol("in the slice");

export function voteReader(classes: string[]): VoteReader {
  const votes = new Map<unknown, number>([
    [undefined, NONE],
    [NONE, NONE],
    [IN_SLICE, 0],
    ...classes.map((_, index): [number, number] => [index, index]),
    ...classes.map((name, index): [string, number] => [name, index]),
  ]);
  // If a class is named "1" but has another index, the number 1 could mean either.
  for (const [index, name] of classes.entries()) if (name.trim() && Number(name) !== index) votes.delete(Number(name));

  const explain = (answer: unknown): string => {
    const returned = `it returned ${describeValue(answer)}`;
    const namesake = classes.find((name) => Number(name) === answer);
    if (namesake !== undefined)
      return `${returned}, which could be a class's name or its index. Return the name in quotes, "${namesake}", or null to abstain.`;
    const guess = typeof answer === "string" ? didYouMean(answer, classes) : "";
    return `${returned}, but must return a class (${quotedList(classes)}), its index, or null to abstain.${guess}`;
  };
  const explainer = (answer: unknown) => (): string => explain(answer);
  return (answer) => (answer === null ? NONE : (votes.get(answer) ?? explainer(answer)));
}

/** A slice votes class 0 on its rows. Its author may abstain with -1, as in an LF, though that is truthy. */
export function voteOfSlice(answer: unknown): unknown {
  if (typeof (answer as PromiseLike<unknown> | null | undefined)?.then === "function")
    return Promise.resolve(answer).then(voteOfSlice);
  return (typeof answer === "number" ? answer > 0 : answer) ? IN_SLICE : null;
}
