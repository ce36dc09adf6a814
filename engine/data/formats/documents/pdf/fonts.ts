// What a font's glyphs mean, and how large and heavy they are.
import { type Matrix, median } from "./geometry.ts";

/** What pdf.js tells of a font. */
interface PdfFont {
  name?: string;
  bold?: boolean;
  vertical?: boolean;
  isType3Font?: boolean;
  /** Whether its codes may be longer than a byte, and follow no alphabet. */
  composite?: boolean;
  /** It has `firstChar` where the map to Unicode is the identity, or is missing. */
  toUnicode?: { firstChar?: number };
  fontMatrix?: Matrix;
  widths?: Record<number, number>;
}

export interface Font {
  isBold: boolean;
  isVertical: boolean;
  /** Whether its codes are taken as Unicode, though they may be the numbers of its glyphs. */
  passesCodesOn: boolean;
  /** The length of one unit of its glyphs' widths, at size 1. */
  unit: number;
  /** The height of its type at size 1. */
  em: number;
  /** The text of a glyph, given pdf.js's. */
  textOf(unicode: string): string;
}

/** Stands for a glyph whose character the file doesn't give. */
export const UNKNOWN = "\ufffd";

/** The characters of the font Symbol from code 0x20 and from 0xA0. Word stores them at U+F020 and U+F0A0. */
const SYMBOL_LOW = " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼";
const SYMBOL_HIGH = "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪ ⟩∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭";
/** Adobe's private codes for signs. */
const SIGNS: Record<number, string> = { 63193: "©", 63194: "®", 63195: "™", 63720: "®", 63721: "©", 63722: "™" };
/** TeX's bitmap fonts have no map to Unicode, and keep these at codes 11 to 15, or 27 to 31. */
const TEX_LIGATURES = ["ff", "fi", "fl", "ffi", "ffl"];
/** Ligatures, and the forms that Arabic letters and Chinese radicals take in print. */
const PRESENTATION_FORMS = /[\u2f00-\u2fdf\ufb00-\ufdff\ufe70-\ufefc]/g;

export function describeFont(font: PdfFont): Font {
  const name = font.name ?? "";
  const unit = font.fontMatrix?.[0] ?? 0.001;
  const isTex = font.isType3Font && Boolean(font.widths?.["e".charCodeAt(0)]);
  const meaningOf = (character: string): string => {
    const code = character.codePointAt(0) as number;
    if (isTex && code < 32 && code % 16 >= 11) return TEX_LIGATURES[(code % 16) - 11];
    if (/\s/.test(character)) return " ";
    if (/dings|dingbats/i.test(name)) return "•";
    if (/symbol/i.test(name) && code >> 8 === 0xf0)
      return SYMBOL_LOW[code - 0xf020] ?? SYMBOL_HIGH[code - 0xf0a0] ?? UNKNOWN;
    // Adobe's private codes for small capitals and old-style digits.
    if (code > 0xf720 && code <= 0xf7ff) return String.fromCharCode(code - 0xf700);
    return SIGNS[code] ?? UNKNOWN;
  };
  return {
    isBold: Boolean(font.bold) || /bold|black|heavy|demi|-medi(?!um)|cmbx|sfbx/i.test(name),
    isVertical: Boolean(font.vertical),
    passesCodesOn: Boolean(font.composite) && font.toUnicode?.firstChar !== undefined,
    unit,
    em: font.isType3Font ? emOfDrawnFont(font, unit) : 1,
    textOf: (unicode) =>
      unicode
        .replace(/[\p{Cc}\p{Co}\p{Cs}]/gu, meaningOf)
        .replace(PRESENTATION_FORMS, (form) => form.normalize("NFKC"))
        .replace("\u00ad", "-"),
  };
}

/** A Type 3 font may have any scale. Where it is far from the usual one, a letter is taken to be half an em wide. */
function emOfDrawnFont({ widths = {} }: PdfFont, unit: number): number {
  const em = 2 * Math.abs(unit) * median(Object.values(widths).filter((width) => width > 0));
  return em < 0.4 || em > 3 ? em : 1;
}

/** Numbers of glyphs start at 0, so text in them has control codes for its spaces and digits, and no real spaces. */
export function areGlyphNumbers(text: string): boolean {
  return text.includes(UNKNOWN) || !/ |^[!-~]*$/.test(text);
}
