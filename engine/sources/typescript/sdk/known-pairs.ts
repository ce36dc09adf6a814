import type { Pair } from "../../../core/pairs/pair.ts";
import { KnownPairs, type MatchBy } from "../../../data/candidates/known-pairs.ts";
import { readProjectFile } from "./project-file.ts";

/** Makes the function of an LF that votes for the pairs in a file. The path is relative to the working folder. */
export function knownPairs(
  file: string,
  vote: unknown,
  { by, otherwise = null, relations }: { by?: MatchBy; otherwise?: unknown; relations?: string | string[] } = {},
): (row: Pair) => unknown {
  if (typeof file !== "string" || vote === undefined || ![undefined, "id", "name"].includes(by))
    throw new Error(
      'knownPairs takes a file, a class and perhaps { by: "id" or "name", otherwise: a class, relations: a list }.',
    );
  const known = new KnownPairs(readProjectFile(file), file);
  const wanted = {
    vote: typeof vote === "string" ? vote : undefined,
    relations: relations === undefined ? undefined : [relations].flat().map(String),
  };
  return (row) => (known.has(row, by, wanted) ? vote : otherwise);
}
