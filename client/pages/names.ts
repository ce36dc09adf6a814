import { wordsOfName } from "../../engine/core/wording.ts";

/** Lets a name such as `card_payment_fee` wrap between its words, and not within one. */
export function breakable(name: string): (Node | string)[] {
  return wordsOfName(name).flatMap((word, at) => (at > 0 ? [document.createElement("wbr"), word] : [word]));
}
