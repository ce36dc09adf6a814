/** A picture file's name, or the digest that stands for a row's picture. lflens/meaning.py has the same. */
const PICTURE_NAME = /\.(?:jpe?g|png|webp)$|^[\da-f]{32}$/i;

/** Where rows have pictures, such phrases are examples to compare those with. */
export function namesPictures(phrases: readonly string[]): boolean {
  return phrases.some((phrase) => PICTURE_NAME.test(phrase));
}
