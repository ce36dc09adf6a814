import { type AnswerSpace, codeOfNoEntity, describeAnswer, namesIn } from "../../analysis/answers.ts";

/** What a new LF is to vote. Without a name, it is that a span is no entity. */
export interface DraftedVote {
  name?: string;
  isAgainst: boolean;
}

/** Reads a `Draft`'s `className`. A class that is itself named "not spam" is voted for. */
export function draftedVote(className: string, space: AnswerSpace): DraftedVote {
  const names = namesIn(space);
  if (names.includes(className)) return { name: className, isAgainst: false };
  if (space.shape === "spans" && className === describeAnswer(space, codeOfNoEntity(space)))
    return { isAgainst: false };
  const against = names.find((name) => className === `not ${name}`);
  return { name: against ?? className, isAgainst: against !== undefined };
}
