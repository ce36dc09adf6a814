// Finds the frames of ruled tables: sets of rules that meet, and that have text on both sides of a vertical one.
import type { Box } from "../../../../../core/documents/structure.ts";
import { boxAround, groupBy, heightOf, middleX, middleY, touches, widthOf } from "../geometry.ts";
import type { Phrase } from "./phrases.ts";
import { type Rules, SLACK } from "./rules.ts";

export type Frame = Box & { phrases: Phrase[]; isFrame: true };

export function framesOf(phrases: Phrase[], { horizontal, vertical }: Rules): Frame[] {
  const text = boxAround(phrases);
  // A border around the page would tie all of its tables together.
  const isBorder = (rule: Box): boolean => heightOf(rule) > 0.6 * heightOf(text) && !divides(rule, phrases, 0.05);
  const standing = vertical.boxes.filter((rule) => !isBorder(rule));
  const frames: Frame[] = [];
  let free = phrases;
  const networks = networksOf(horizontal.boxes, standing).map((rules) => ({ rules, box: boxAround(rules) }));
  for (const { rules, box } of networks.sort(
    (a, b) => widthOf(a.box) * heightOf(a.box) - widthOf(b.box) * heightOf(b.box),
  )) {
    const isInside = (phrase: Box): boolean => contains(box, middleX(phrase), middleY(phrase));
    const inside = free.filter(isInside);
    if (!rules.some((rule) => heightOf(rule) > 0 && divides(rule, inside, 0))) continue;
    if (frames.some((frame) => isInside(frame))) continue;
    frames.push({ ...box, phrases: inside, isFrame: true });
    free = free.filter((phrase) => !isInside(phrase));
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
