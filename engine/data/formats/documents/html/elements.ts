// What HTML's elements mean for the text, after the standard's section on rendering.
import type { DefaultTreeAdapterTypes } from "parse5";

export type Element = DefaultTreeAdapterTypes.Element;

const setOf = (names: string): Set<string> => new Set(names.split(" "));

const NEVER_SHOWN = setOf(
  "annotation annotation-xml audio canvas datalist head iframe noembed noframes noscript rp rt script select style svg template title video",
);
const HIDING_STYLE = /(?:^|;)\s*(?:display\s*:\s*none|visibility\s*:\s*(?:hidden|collapse))\b/i;

/** Elements that begin and end a paragraph. */
export const BLOCKS = setOf(
  "address article aside blockquote body caption center dd details dialog dir div dl dt fieldset figcaption figure footer form header hgroup hr legend li listing main menu nav ol p plaintext pre search section summary table tbody td textarea tfoot th thead tr ul xmp",
);
/** Elements within a line that stand apart from the words beside them. */
export const BOXES = setOf("button img input");
export const PREFORMATTED = setOf("listing plaintext pre textarea xmp");

export function attributeOf({ attrs }: Element, name: string): string | undefined {
  return attrs.find((each) => each.name === name)?.value;
}

/** Style sheets are not applied, since what they hide depends on the screen and on scripts. */
export function isShown(element: Element): boolean {
  if (NEVER_SHOWN.has(element.tagName)) return false;
  // Pages hide their whole body until a script has run.
  if (element.tagName === "body") return true;
  const hidden = attributeOf(element, "hidden");
  return (hidden === undefined || hidden === "until-found") && !HIDING_STYLE.test(attributeOf(element, "style") ?? "");
}

export function childrenOf({ childNodes }: DefaultTreeAdapterTypes.ParentNode, ...names: string[]): Element[] {
  return childNodes.filter((node): node is Element => "tagName" in node && names.includes(node.tagName));
}

/** Soft hyphens and zero-width spaces can't be seen, and would keep a word from matching. */
export function withoutInvisibles(text: string): string {
  return text.replace(/[\u00ad\u200b\u2060\ufeff]/g, "");
}

/** A no-break space becomes a plain one too, so that "45 V" matches however it was typed. */
export function singleSpaced(text: string): string {
  return withoutInvisibles(text).replace(/\s+/g, " ");
}
