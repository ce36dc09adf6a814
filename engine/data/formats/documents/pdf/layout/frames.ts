// Finds the frames of ruled tables: sets of rules that meet, and that have text on both sides of a vertical one.

import { boxAround } from "../../../../../core/documents/boxes.ts";
import type { Box } from "../../../../../core/documents/structure.ts";
import { groupBy } from "../../../../../core/grouping.ts";
import { heightOf, middleX, middleY, touches, widthOf } from "../geometry.ts";
import { type Item, phrasesIn } from "./columns.ts";
import type { Phrase } from "./phrases.ts";
import { type Rules, SLACK } from "./rules.ts";

export function framesOf(phrases: Phrase[], { horizontal, vertical }: Rules): Item[] {
  const text = boxAround(phrases);
  // A border around the page would tie all of its tables together.
  const isBorder = (rule: Box): boolean => heightOf(rule) > 0.6 * heightOf(text) && !divides(rule, phrases, 0.05);
  const networks = networksOf(
    horizontal.boxes,
    vertical.boxes.filter((rule) => !isBorder(rule)),
  )
    .map((rules) => ({ rules, box: boxAround(rules) }))
    .sort((a, b) => widthOf(a.box) * heightOf(a.box) - widthOf(b.box) * heightOf(b.box));
  const frames: Item[] = [];
  for (const { rules, box } of networks) {
    const isInside = (other: Box): boolean => contains(box, middleX(other), middleY(other));
    // Of two frames around a table, the inner one counts.
    if (frames.some(isInside)) continue;
    const taken = new Set(phrasesIn(frames.filter((frame) => touches(frame, box))));
    const inside = phrases.filter((phrase) => isInside(phrase) && !taken.has(phrase));
    const { top, bottom } = boxAround(inside);
    const dividers = rules.filter((rule) => heightOf(rule) > 0 && divides(rule, inside, 0));
    const rowEnd = rules.find((rule) => heightOf(rule) === 0 && top < rule.top && rule.top < bottom)?.top;
    // A single line may as well stand between two columns of text.
    if (dividers.length < (rowEnd === undefined ? 2 : 1)) continue;
    frames.push({ ...box, phrases: inside, firstRow: inside.filter((phrase) => phrase.top < (rowEnd ?? Infinity)) });
  }
  return frames;
}

function contains(box: Box, x: number, y: number): boolean {
  return touches(box, { left: x, right: x, top: y, bottom: y });
}

/** Whether more than `share` of the phrases beside a vertical rule are on each of its sides. */
function divides(rule: Box, phrases: Phrase[], share: number): boolean {
  const beside = phrases.filter((phrase) => rule.top < middleY(phrase) && middleY(phrase) < rule.bottom);
  const left = beside.filter((phrase) => middleX(phrase) < rule.left).length;
  return Math.min(left, beside.length - left) > share * beside.length;
}

/** Groups the rules that meet, directly or through others, by union-find. Lone rules are left out. */
function networksOf(lying: Box[], standing: Box[]): Box[][] {
  const rules = [...lying, ...standing];
  const parents = rules.map((_, at) => at);
  const rootOf = (rule: number): number => {
    let at = rule;
    for (; parents[at] !== at; at = parents[at]) parents[at] = parents[parents[at]];
    return at;
  };
  for (const [a, one] of lying.entries())
    for (const [b, other] of standing.entries())
      if (touches(one, other, SLACK)) parents[rootOf(a)] = rootOf(lying.length + b);
  return [...groupBy(rules.keys(), rootOf).values()]
    .filter((group) => group.length > 1)
    .map((group) => group.map((at) => rules[at]));
}
