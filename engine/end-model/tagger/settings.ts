// The settings of end models that a tagger has no use for.
import { InputError } from "../../core/problem.ts";
import { quoted } from "../../core/wording.ts";
import type { EndModelName, EndModelSettings } from "../settings.ts";

/** For each such key of lflens.json, whether it has been set. The encoder's keys stay, since LFs may use it. */
export function unfitForTagger(settings: EndModelSettings): Record<string, boolean> {
  return {
    "endModel.model": settings.model !== "auto",
    "endModel.inputs": settings.inputs !== undefined,
    "endModel.l2": settings.l2 !== undefined,
    "endModel.loss": settings.loss !== "noise-aware",
    "endModel.unlabelled": settings.unlabelled !== "auto",
    "endModel.views": settings.views !== undefined,
    "endModel.landmarks": settings.landmarks !== undefined,
  };
}

export function requireTagger(asked: EndModelName = "auto"): void {
  if (asked === "auto") return;
  throw new InputError(
    `The model ${quoted(asked)} classifies whole rows, and can't find spans. Use the model "auto", which trains a tagger.`,
  );
}
