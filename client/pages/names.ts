/** Lets a name such as `card_payment_fee` or `cardPaymentFee` wrap between its words, and not within one. */
export function breakable(name: string): (Node | string)[] {
  const words = name.split(/(?<=[_./])(?=\p{L})|(?<=\p{Ll})(?=\p{Lu})/u);
  return words.flatMap((word, at) => (at > 0 ? [document.createElement("wbr"), word] : [word]));
}
