import type { Likeness, ThresholdPlace } from "../../../analysis/meaning/likeness.ts";
import { increment } from "../../../core/grouping.ts";
import type { Anchor } from "../language.ts";
import type { Outcome } from "../outcome.ts";

/**
 * Gives the likenesses of each of a file's outcomes. A call that makes several comparisons, as in a loop or a helper,
 * gets no place for its threshold, since an edit there would change them all.
 */
export function likenessesOf(
  outcomes: (Outcome | undefined)[],
  placeOf: (anchor: Anchor, at: number) => ThresholdPlace | undefined,
): (Likeness[] | undefined)[] {
  const found = outcomes.map((outcome, at) =>
    outcome?.comparisons?.map(
      ({ anchor, ...likeness }): Likeness => ({ ...likeness, place: anchor && placeOf(anchor, at) }),
    ),
  );
  const uses = new Map<string, number>();
  const keyOf = ({ place }: Likeness): string => JSON.stringify(place?.location ?? null);
  for (const likeness of found.flatMap((each) => each ?? [])) increment(uses, keyOf(likeness));
  return found.map((likenesses) =>
    likenesses?.map((likeness) => (uses.get(keyOf(likeness)) === 1 ? likeness : { ...likeness, place: undefined })),
  );
}
