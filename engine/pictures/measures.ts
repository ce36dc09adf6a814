// Simple measures of a picture, by which LFs can vote. docs/pictures.md defines each.
import { decodePicture, type Pixels } from "./decode.ts";

const colours = [
  ...["black", "grey", "white", "red", "orange", "brown"],
  ...["yellow", "green", "blue", "purple", "pink"],
] as const;
type Colour = (typeof colours)[number];

export const measureNames = [
  "width",
  "height",
  "aspect",
  "brightness",
  "contrast",
  "saturation",
  "sharpness",
  "colour",
] as const;

export type Measures = Record<Exclude<(typeof measureNames)[number], "colour">, number> & { colour: Colour };

/** Pictures are shrunk to this many pixels a side first, so that the camera's resolution changes no measure. */
const SIDE = 256;
/** Each hue's name, up to this many degrees round the colour wheel. */
const HUES: [below: number, colour: Colour][] = [
  [15, "red"],
  [45, "orange"],
  [70, "yellow"],
  [170, "green"],
  [255, "blue"],
  [310, "purple"],
  [340, "pink"],
  [360, "red"],
];

export async function measurePicture(bytes: Uint8Array): Promise<Measures> {
  const pixels = await decodePicture(bytes, { width: SIDE, height: SIDE, fit: "inside" });
  const { data, original } = pixels;
  const luma = new Float32Array(data.length / 3);
  const counts = new Map<Colour, number>();
  let saturation = 0;
  for (let at = 0; at < luma.length; at++) {
    const [red, green, blue] = [data[3 * at] / 255, data[3 * at + 1] / 255, data[3 * at + 2] / 255];
    const most = Math.max(red, green, blue);
    const chroma = most - Math.min(red, green, blue);
    luma[at] = 0.299 * red + 0.587 * green + 0.114 * blue;
    saturation += most > 0 ? chroma / most : 0;
    const colour = colourOf(red, green, blue, most, chroma);
    counts.set(colour, (counts.get(colour) ?? 0) + 1);
  }
  const { mean, deviation } = spreadOf(luma);
  return {
    ...original,
    aspect: rounded(original.width / original.height),
    brightness: rounded(mean),
    contrast: rounded(2 * deviation),
    saturation: rounded(saturation / luma.length),
    sharpness: rounded(spreadOf(laplacianOf(luma, pixels)).deviation),
    colour: colours.reduce((best, each) => ((counts.get(each) ?? 0) > (counts.get(best) ?? 0) ? each : best)),
  };
}

const rounded = (value: number): number => Math.round(1000 * value) / 1000;

function colourOf(red: number, green: number, blue: number, most: number, chroma: number): Colour {
  if (most < 0.2) return "black";
  if (chroma < 0.15 * most) return most > 0.85 ? "white" : "grey";
  const sixths =
    most === red ? (green - blue) / chroma : most === green ? 2 + (blue - red) / chroma : 4 + (red - green) / chroma;
  const hue = (60 * sixths + 360) % 360;
  const colour = HUES.find(([below]) => hue < below)?.[1] ?? "red";
  if (colour === "orange" && most < 0.75) return "brown";
  return colour === "red" && chroma < 0.4 * most && most > 0.75 ? "pink" : colour;
}

/** How far each inner pixel stands out from its four neighbours. */
function laplacianOf(luma: Float32Array, { width, height }: Pixels): Float32Array {
  const values = new Float32Array(Math.max(0, width - 2) * Math.max(0, height - 2));
  for (let y = 1, next = 0; y < height - 1; y++)
    for (let at = y * width + 1; at < (y + 1) * width - 1; at++)
      values[next++] = luma[at - 1] + luma[at + 1] + luma[at - width] + luma[at + width] - 4 * luma[at];
  return values;
}

function spreadOf(values: Float32Array): { mean: number; deviation: number } {
  let [sum, squares] = [0, 0];
  for (const value of values) {
    sum += value;
    squares += value * value;
  }
  const count = Math.max(1, values.length);
  return { mean: sum / count, deviation: Math.sqrt(Math.max(0, squares / count - (sum / count) ** 2)) };
}
