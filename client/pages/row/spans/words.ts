// The steps in which the selection moves through a text. Offsets count UTF-16 units, and never split a character.

export interface Stretch {
  start: number;
  end: number;
}

/** Scripts without spaces between words, in which each character is a step. */
export const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
const CHARACTER = String.raw`\p{RI}{2}|\S(?:[\p{M}\p{Emoji_Modifier}\u{e0020}-\u{e007f}]|\u200d\S)*`;
const PATTERNS = {
  word: new RegExp(String.raw`(?:(?![${UNSPACED}])[\p{L}\p{N}]\p{M}*)+|${CHARACTER}`, "gu"),
  character: new RegExp(CHARACTER, "gu"),
};

export type Step = keyof typeof PATTERNS;

/** The words or characters of a text, without its white space. A punctuation mark is a word. */
export function piecesOf(text: string, step: Step): Stretch[] {
  return Array.from(text.matchAll(PATTERNS[step]), ({ index, 0: { length } }) => ({
    start: index,
    end: index + length,
  }));
}

export function overlap(a: Stretch, b: Stretch): boolean {
  return a.start < b.end && b.start < a.end;
}

export function compareStretches(a: Stretch, b: Stretch): number {
  return a.start - b.start || a.end - b.end;
}

/** The whole pieces that a selection touches or, for a click, the one that it is on. */
export function snapped(pieces: Stretch[], selected: Stretch): Stretch | undefined {
  const { start, end } = selected;
  if (start === end) return pieces.findLast((piece) => piece.start <= start && start <= piece.end);
  const touched = pieces.filter((piece) => overlap(piece, selected));
  return touched.length > 0 ? { start: touched[0].start, end: touched[touched.length - 1].end } : undefined;
}

/** Moves one end by a piece. It is undefined where the text ends, or where nothing would be left. */
export function withEndMoved(pieces: Stretch[], from: Stretch, side: keyof Stretch, by: -1 | 1): Stretch | undefined {
  const piece =
    by > 0 ? pieces.find((each) => each[side] > from[side]) : pieces.findLast((each) => each[side] < from[side]);
  const moved = piece && { start: from.start, end: from.end, [side]: piece[side] };
  return moved && moved.start < moved.end ? moved : undefined;
}
