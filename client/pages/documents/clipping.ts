// Draws a piece of a page, with each word stretched over its box.
import { element } from "../page.ts";
import type { Marker, Piece } from "./types.ts";

/** The font in which words are measured and drawn. */
const FAMILY = "Arial, Helvetica, sans-serif";
const MEASURED_SIZE = 100;
/** The pixels to a point: the piece fills the panel's width within these bounds. */
const SCALE = { least: 1.1, most: 1.7 };

const ruler = document.createElement("canvas").getContext("2d") as CanvasRenderingContext2D;
ruler.font = `${MEASURED_SIZE}px ${FAMILY}`;

export function drawClipping(clipping: NonNullable<Piece["clipping"]>, mark: Marker): HTMLElement {
  const [width, height] = [clipping.right - clipping.left, clipping.bottom - clipping.top];
  // Lengths are shares of the piece's width, so that it scales as a whole.
  const length = (points: number): string => `${(100 * points) / width}cqw`;
  const sheet = element("div", "clipping");
  Object.assign(sheet.style, {
    width: `clamp(${SCALE.least * width}px, 100%, ${SCALE.most * width}px)`,
    aspectRatio: `${width} / ${height}`,
    fontFamily: FAMILY,
  });
  for (const word of clipping.words) {
    const [across, down] = [word.right - word.left, word.bottom - word.top];
    const ems = ruler.measureText(word.text).width / MEASURED_SIZE;
    // A box says nothing of direction, but only one fits the word's shape.
    const isTurned = ems > 1.2 && down > 1.2 * across;
    const [size, extent] = isTurned ? [across, down] : [down, across];
    const drawn = element("span", "", ...mark(word));
    Object.assign(drawn.style, {
      left: length(word.left - clipping.left),
      top: length((isTurned ? word.bottom : word.top) - clipping.top),
      fontSize: length(size),
      transform: `rotate(${isTurned ? -90 : 0}deg) scaleX(${extent / (ems * size) || 1})`,
    });
    sheet.append(drawn, " ");
  }
  return sheet;
}
