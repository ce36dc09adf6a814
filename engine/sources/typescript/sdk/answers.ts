// The answers of an LF that are more than a name.

interface Against {
  readonly against: string | number;
}

/** A vote against a class, a group or a tag. */
export function against(name: string | number): Against {
  if (typeof name !== "string" && typeof name !== "number")
    throw new Error('against takes one name or index, as in against("spam").');
  return Object.freeze({ against: name });
}

export function isAgainst(answer: unknown): answer is Against {
  return typeof answer === "object" && answer !== null && "against" in answer;
}

/** The label of a span that is no entity. */
export const NO_ENTITY = Symbol.for("lflens.NO_ENTITY");
