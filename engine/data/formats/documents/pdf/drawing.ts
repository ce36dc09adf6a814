// Follows a page's drawing operators, and notes where each glyph and each straight line lands.
// pdf.js's own text extraction gives neither the place of a word within a line nor the lines of a table.
import type { PDFPageProxy } from "pdfjs-dist";
import type { Box } from "../../../../core/documents/structure.ts";
import { groupBy } from "../../../../core/grouping.ts";
import { areGlyphNumbers, describeFont, type Font, UNKNOWN } from "./fonts.ts";
import {
  apply,
  boxOfPoints,
  heightOf,
  IDENTITY,
  type Matrix,
  multiply,
  type Point,
  rotation,
  touches,
  transformBox,
  widthOf,
} from "./geometry.ts";
import { OPS } from "./pdfjs.ts";

/** Its place is measured on the page turned back by `angle`, where it stands upright. */
export interface Glyph {
  text: string;
  font: Font;
  /** The direction of writing, in degrees clockwise from the usual one. */
  angle: number;
  left: number;
  right: number;
  baseline: number;
  size: number;
  isBold: boolean;
  /** The width of the space that is drawn right before it, or 0. */
  space: number;
}

export interface Drawing {
  width: number;
  height: number;
  /** In the order in which they are drawn, without spaces. */
  glyphs: Glyph[];
  /** Horizontal and vertical lines. */
  rules: Box[];
  /** The share of the page that pictures cover. */
  pictured: number;
  /** How many shapes are drawn. */
  shapes: number;
}

/** A filled shape that is thinner than this many points is a line. */
const THICKEST_RULE = 3;
const UNIT_SQUARE: Box = { left: 0, top: 0, right: 1, bottom: 1 };
const FILLS = new Set([OPS.fill, OPS.eoFill]);
/** The steps of a path in pdf.js, and how many numbers follow each. */
const [MOVE, LINE, CLOSE] = [0, 1, 4];
const OPERANDS = [2, 2, 6, 4, 0];

const INITIAL_STATE = {
  matrix: IDENTITY,
  font: describeFont({}),
  size: 0,
  charSpacing: 0,
  wordSpacing: 0,
  stretch: 1,
  leading: 0,
  rise: 0,
  /** Filled and then stroked, which is how writers embolden a font that has no bold. */
  isStroked: false,
  /** The start of the line of text, and how far the pen has moved along it. */
  line: IDENTITY,
  advance: 0,
};
type State = typeof INITIAL_STATE;
/** A glyph, or a move backwards in thousandths of an em. */
type Shown = { unicode: string; width: number; isSpace: boolean; vmetric?: number[] } | number;

export async function drawingOf(page: PDFPageProxy): Promise<Drawing> {
  const { width, height, transform: onPage } = page.getViewport({ scale: 1 });
  const { fnArray, argsArray } = await page.getOperatorList();
  const fonts = new Map<string, Font>();
  for (const name of new Set(argsArray.filter((_, at) => fnArray[at] === OPS.setFont).map(([name]) => name)))
    fonts.set(name, describeFont(await new Promise((resolve) => page.commonObjs.get(name, resolve))));

  const pen = new Pen({ width, height, glyphs: [], rules: [], pictured: 0, shapes: 0 });
  const saved: State[] = [];
  let state: State = { ...INITIAL_STATE, matrix: onPage };
  const moveText = (x: number, y: number) => ({ line: multiply(state.line, [1, 0, 0, 1, x, y]), advance: 0 });
  // biome-ignore lint/suspicious/noExplicitAny: Each operator has operands of its own.
  const changes: Record<number, (...operands: any[]) => Partial<State> | undefined> = {
    [OPS.transform]: (...matrix) => ({ matrix: multiply(state.matrix, matrix) }),
    [OPS.paintFormXObjectBegin]: (matrix) => ({ matrix: multiply(state.matrix, matrix ?? IDENTITY) }),
    [OPS.beginAnnotation]: (_id, _box, place, matrix) => ({
      ...INITIAL_STATE,
      matrix: multiply(multiply(onPage, place), matrix),
    }),
    [OPS.setFont]: (name, size) => ({ font: fonts.get(name) as Font, size }),
    [OPS.setCharSpacing]: (charSpacing) => ({ charSpacing }),
    [OPS.setWordSpacing]: (wordSpacing) => ({ wordSpacing }),
    [OPS.setHScale]: (percent) => ({ stretch: percent / 100 }),
    [OPS.setLeading]: (leading) => ({ leading }),
    [OPS.setTextRise]: (rise) => ({ rise }),
    [OPS.setTextRenderingMode]: (mode) => ({ isStroked: mode === 2 }),
    [OPS.beginText]: () => ({ line: IDENTITY, advance: 0 }),
    [OPS.setTextMatrix]: (line) => ({ line, advance: 0 }),
    [OPS.moveText]: moveText,
    [OPS.setLeadingMoveText]: (x, y) => ({ ...moveText(x, y), leading: -y }),
    [OPS.nextLine]: () => moveText(0, -state.leading),
    [OPS.showText]: (shown) => ({ advance: pen.write(shown, state) }),
    [OPS.constructPath]: (paint, [path]) => void (paint !== OPS.endPath && path && pen.draw(path, paint, state.matrix)),
  };
  for (const [at, operator] of fnArray.entries()) {
    // pdf.js has left the pictures out. What remains of each is the matrix that was set for it and never used.
    if (operator === OPS.restore && fnArray[at - 1] === OPS.transform) pen.placePicture(state.matrix);
    if (operator === OPS.save || operator === OPS.paintFormXObjectBegin) saved.push(state);
    if (operator === OPS.restore || operator === OPS.paintFormXObjectEnd) state = saved.pop() ?? state;
    const change = changes[operator]?.(...(argsArray[at] ?? []));
    if (change) state = { ...state, ...change };
  }
  for (const [font, glyphs] of groupBy(pen.drawing.glyphs, ({ font }) => font)) {
    const text = glyphs.map(({ text, space }) => (space > 0 ? ` ${text}` : text)).join("");
    if (font.passesCodesOn && areGlyphNumbers(text)) for (const glyph of glyphs) glyph.text = UNKNOWN;
  }
  return pen.drawing;
}

/** Adds to a drawing what falls on the page. */
class Pen {
  private space = 0;
  private readonly page: Box;

  constructor(readonly drawing: Drawing) {
    this.page = { left: 0, top: 0, right: drawing.width, bottom: drawing.height };
  }

  /** Returns how far along the line the text ends. */
  write(shown: Shown[], state: State): number {
    const { font, size, stretch, charSpacing, wordSpacing } = state;
    // Vertical writing is taken as a line that is turned clockwise, and has its glyphs centred on it.
    const placing = font.isVertical ? [0, -1, 1, 0, -0.3 * size, 0] : [stretch, 0, 0, 1, 0, state.rise];
    const matrix = multiply(multiply(state.matrix, state.line), placing);
    const angle = angleOf(matrix, Math.sign(size));
    const upright = multiply(rotation(-angle), matrix);
    const height = Math.abs(upright[3] * size * font.em);
    const forwards = font.isVertical ? -1 : 1;
    let { advance } = state;
    for (const each of shown) {
      if (typeof each === "number") {
        advance -= (forwards * each * size) / 1000;
        continue;
      }
      const width = (font.isVertical ? -(each.vmetric?.[0] ?? -1000) : each.width) * font.unit * size;
      const text = font.textOf(each.unicode);
      const [x, y] = apply(matrix, advance + width / 2, 0);
      if (text.trim() === "") this.space ||= upright[0] * width;
      else if (height > 0 && touches(this.page, { left: x, top: y, right: x, bottom: y })) {
        const [left, baseline] = apply(upright, advance, 0);
        const [right, isBold] = [left + upright[0] * width, font.isBold || state.isStroked];
        this.drawing.glyphs.push({
          text,
          font,
          angle,
          left,
          right,
          baseline,
          size: height,
          isBold,
          space: this.space,
        });
        this.space = 0;
      }
      advance += width + forwards * (charSpacing + (each.isSpace ? wordSpacing : 0));
    }
    return advance;
  }

  draw(path: ArrayLike<number>, paint: number, matrix: Matrix): void {
    const outlines: Point[][] = [];
    for (let at = 0; at < path.length; at += 1 + OPERANDS[path[at]]) {
      const [step, end] = [path[at], at + OPERANDS[path[at]]];
      if (step === MOVE || outlines.length === 0) outlines.push([]);
      const points = outlines[outlines.length - 1];
      const point = step === CLOSE ? points[0] : apply(matrix, path[end - 1], path[end]);
      if (!point) continue;
      if (!FILLS.has(paint) && points.length > 0 && (step === LINE || step === CLOSE))
        this.addIfRule(boxOfPoints([points[points.length - 1], point]), 1);
      points.push(point);
    }
    if (FILLS.has(paint)) for (const points of outlines) this.addIfRule(boxOfPoints(points), THICKEST_RULE);
    this.drawing.shapes += outlines.length;
  }

  placePicture(matrix: Matrix): void {
    const box = transformBox(matrix, UNIT_SQUARE);
    this.addIfRule(box, THICKEST_RULE);
    this.drawing.pictured += (widthOf(box) * heightOf(box)) / (this.drawing.width * this.drawing.height);
  }

  private addIfRule(box: Box, thickest: number): void {
    const sides = [widthOf(box), heightOf(box)];
    if (Math.min(...sides) <= thickest && Math.max(...sides) > THICKEST_RULE && touches(box, this.page))
      this.drawing.rules.push(box);
  }
}

/** Text that is nearly straight, as on a recognised scan, counts as straight. */
function angleOf(matrix: Matrix, sign: number): number {
  const exact = (Math.atan2(sign * matrix[1], sign * matrix[0]) * 180) / Math.PI;
  const square = 90 * Math.round(exact / 90);
  return (360 + (Math.abs(exact - square) < 5 ? square : Math.round(exact))) % 360;
}
