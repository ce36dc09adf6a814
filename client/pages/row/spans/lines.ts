// Breaks a text into lines. The browser can't be left to do that, since each line needs its own spans under it.
import { type Stretch, UNSPACED } from "./words.ts";

const PARAGRAPH = /([^\n\r\u2028\u2029]*)(?:\r\n|[\n\r\u2028\u2029]|$)/g;
/** What stays on one line if it can. */
const CHUNK = new RegExp(String.raw`[${UNSPACED}][\p{M}\p{P}]*\s*|[^\s${UNSPACED}]+\s*|\s+`, "gu");
const CHARACTER = /.\p{M}*/gsu;

/** Gives a function from a text to its width in pixels, in the page's font at this size. */
export function measurer(size: number): (text: string) => number {
  const context = document.createElement("canvas").getContext("2d") as CanvasRenderingContext2D;
  context.font = `${size}px ${getComputedStyle(document.body).fontFamily}`;
  return (text) => context.measureText(text).width;
}

export function breakIntoLines(text: string, width: number, measure: (text: string) => number): Stretch[] {
  const lines: Stretch[] = [];
  for (const { index, 1: paragraph } of text.matchAll(PARAGRAPH)) {
    if (index === text.length && lines.length > 0) break;
    const parts = (paragraph.match(CHUNK) ?? []).flatMap((chunk) =>
      measure(chunk) > width ? (chunk.match(CHARACTER) ?? []) : chunk,
    );
    let [start, end, used] = [index, index, 0];
    for (const part of parts) {
      if (used > 0 && used + measure(part.trimEnd()) > width) {
        lines.push({ start, end });
        [start, used] = [end, 0];
      }
      end += part.length;
      used += measure(part);
    }
    lines.push({ start, end });
  }
  return lines;
}

/** For each line, the stretches that lie on it. */
export function byLine<Each extends Stretch>(lines: Stretch[], stretches: Each[]): Each[][] {
  const found = lines.map((): Each[] => []);
  let first = 0;
  for (const each of stretches.toSorted((a, b) => a.start - b.start)) {
    while (first < lines.length && lines[first].end <= each.start) first++;
    for (let at = first; at < lines.length && lines[at].start < each.end; at++) found[at].push(each);
  }
  return found;
}

/** Spreads stretches, which are sorted by their starts, over as few lanes as keep them apart. */
export function inLanes<Each extends Stretch>(stretches: Each[]): Each[][] {
  const lanes: Each[][] = [];
  for (const each of stretches) {
    const free = lanes.find((lane) => lane[lane.length - 1].end <= each.start);
    if (free) free.push(each);
    else lanes.push([each]);
  }
  return lanes;
}
