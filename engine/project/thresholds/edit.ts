import path from "node:path";
import type { Likeness } from "../../analysis/meaning/likeness.ts";
import type { Location } from "../../core/location.ts";
import { savedText } from "../../sources/lf-files/same-text.ts";
import type { LfRun } from "../../sources/result.ts";

/** The text that sets a threshold, and the stretch that it replaces. There is none if the code has changed since it ran. */
export function thresholdEdit(
  root: string,
  { code }: LfRun,
  { place }: Likeness,
  threshold: number,
  unsavedText: (file: string) => string | undefined,
): { location: Location; text: string } | undefined {
  if (!place || !code) return undefined;
  const isUnchanged = [...code.sources].every(([name, ran]) => {
    const file = path.resolve(root, name);
    return (unsavedText(file) ?? savedText(file)) === ran;
  });
  return isUnchanged ? { location: place.location, text: place.prefix + threshold } : undefined;
}
