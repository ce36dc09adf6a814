// Tells a screen reader what has changed. It follows only a live region that was in the page before the change, and a
// redraw replaces every element, so one region stands apart from what is drawn.
import { excerpt } from "../../engine/core/wording.ts";

const LONGEST = 400;

export const liveRegion = Object.assign(document.createElement("div"), {
  className: "for-screen-readers",
  role: "status",
});
let spoken: string[] = [];

export function announce(text: string): void {
  liveRegion.textContent = text;
}

/** Announces those elements of the class `spoken` whose words are new. */
export function announceChanges(): void {
  const now = Array.from(document.querySelectorAll(".spoken"), (each) => excerpt(each.textContent ?? "", LONGEST));
  const changed = now.filter((text) => text !== "" && !spoken.includes(text));
  spoken = now;
  if (changed.length > 0) announce(changed.join(" "));
}
