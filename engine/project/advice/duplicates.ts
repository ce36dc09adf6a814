import { createHash } from "node:crypto";
import { type Problem, problem } from "../../core/problem.ts";
import { changeLf } from "../../core/quick-fix.ts";
import { quoted } from "../../core/wording.ts";
import type { AdvisedLf } from "./advised.ts";

interface Copies {
  /** For each LF that the label model has found to be a copy, the number of its set of copies. */
  setOf: Map<string, number>;
  /** Whether the label model gives each set one vote. */
  areMerged: boolean;
  /** Whether a vote column may be a crowd worker, who can match another by being right. */
  mayBeWorker(name: string): boolean;
}

/** A warning for each LF that repeats an earlier one. */
export function duplicates(lfs: AdvisedLf[], { setOf, areMerged, mayBeWorker }: Copies): Problem[] {
  const firstOf = new Map<string | number, { name: string; digest: string }>();
  return lfs.flatMap(({ name, location, code, column, votes }) => {
    const set = setOf.get(name);
    if (votes === 0 || (set === undefined && !location && mayBeWorker(name))) return [];
    const digest = createHash("sha1").update(column.rows).update(column.classes).digest("base64");
    const original = firstOf.get(set ?? digest);
    if (!original) {
      firstOf.set(set ?? digest, { name, digest });
      return [];
    }
    const finding =
      digest === original.digest
        ? `the same votes as ${quoted(original.name)} on every row`
        : `nearly the same votes as ${quoted(original.name)}`;
    const effect = set !== undefined && areMerged ? ", so the label model counts them as one" : "";
    const message = `${quoted(name)} gives ${finding}${effect}. If both say the same thing, keep one.`;
    // Of two that differ, either may be the better one.
    const quickFixes = digest === original.digest ? changeLf(code, { kind: "delete", name }) : [];
    return [problem("duplicate", message, location, [original.name, name], quickFixes)];
  });
}
