import { describeStep, keyOfStep, recommendStep } from "../../../engine/index.ts";
import { NextStepRequest } from "../messages.ts";
import { toUri } from "../places.ts";
import type { OnQuery } from "./handlers.ts";

/** The request behind the line at the top of the sidebar. Muting is only a trial, so the step goes by all LFs. */
export function serveNextStep(onQuery: OnQuery): void {
  onQuery(NextStepRequest, async ({ whole }, { skipped }, { project }) => {
    // Files that are still loading may bring LFs, and an error may be about to go.
    if (project.failure || project.incomplete?.state === "running") return null;
    const found = await recommendStep(whole, skipped);
    if (!found) return null;
    const step = found.kind === "fix" ? { ...found, place: { ...found.place, file: toUri(found.place.file) } } : found;
    return { step, key: keyOfStep(found), ...describeStep(found) };
  });
}
