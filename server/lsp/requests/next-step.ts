import path from "node:path";
import { addTestSet, describeStep, keyOfStep, recommendStep } from "../../../engine/index.ts";
import { AddTestSetRequest, NextStepRequest } from "../messages.ts";
import { toPath, toTextEdits, toUri } from "../places.ts";
import type { OnQuery } from "./handlers.ts";

/** The requests behind the line at the top of the sidebar. Muting is only a trial, so the step goes by all LFs. */
export function serveNextStep(onQuery: OnQuery): void {
  onQuery(NextStepRequest, async ({ whole }, { skipped }, { project }) => {
    // Files that are still loading may bring LFs, and an error may be about to go.
    if (project.failure || project.incomplete?.state === "running") return null;
    const found = await recommendStep(whole, skipped);
    if (!found) return null;
    const step = found.kind === "fix" ? { ...found, place: { ...found.place, file: toUri(found.place.file) } } : found;
    return { step, key: keyOfStep(found), ...describeStep(found) };
  });
  onQuery(AddTestSetRequest, ({ whole: { root } }, { data, facts, configText }) => {
    const relative = (uri: string): string => path.relative(root, toPath(uri)).replaceAll(path.sep, "/");
    return toTextEdits(configText, addTestSet(configText, relative(data), facts && relative(facts)));
  });
}
