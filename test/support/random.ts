/** One of the items, each as likely as the others. */
export const pickOne = (items, random) => items[Math.floor(random() * items.length)];
