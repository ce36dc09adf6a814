import sharp from "sharp";
import { expect, test } from "vitest";
import { decodePicture, thumbnailOf } from "../../../engine/pictures/decode.ts";
import { measurePicture } from "../../../engine/pictures/measures.ts";
import { canvas, jpegClaiming, png } from "../../support/data/pictures.ts";

const ORANGE = { r: 200, g: 100, b: 50 };
const onePixel = async (bytes) => [...(await decodePicture(bytes, { width: 1, height: 1, fit: "fill" })).data];
const greys = (values, width) =>
  sharp(Uint8Array.from(values), { raw: { width, height: values.length / width, channels: 1 } });

test.for([
  ["a JPEG", () => canvas(ORANGE).jpeg(), [200, 100, 50]],
  ["a WebP", () => canvas(ORANGE).webp(), [200, 100, 50]],
  ["a palette", () => canvas(ORANGE).png({ palette: true }), [200, 100, 50]],
  ["16 bits", () => canvas(ORANGE).toColourspace("rgb16").png(), [200, 100, 50]],
  ["CMYK", () => canvas(ORANGE).toColourspace("cmyk").jpeg(), [200, 100, 50], 20],
  ["a wide colour profile", () => canvas(ORANGE).withIccProfile("p3").png(), [200, 100, 50]],
  ["grey", () => canvas("#404040").toColourspace("b-w").png(), [64, 64, 64]],
  ["grey in 16 bits", () => canvas("#404040").toColourspace("grey16").png(), [64, 64, 64]],
  ["half transparent black", () => canvas("black").ensureAlpha(0.5).png(), [128, 128, 128]],
  ["transparent grey", () => canvas("black").ensureAlpha(0).toColourspace("b-w").png(), [255, 255, 255]],
])("%s gives red, green and blue", async ([, make, expected, tolerance = 5]) => {
  const pixel = await onePixel(await make().toBuffer());
  expect(pixel.map((value, at) => Math.abs(value - expected[at]) <= tolerance)).toEqual([true, true, true]);
});

test("a picture is turned upright by its EXIF, and its thumbnail has no metadata", async () => {
  // Stored with black on the left. Orientation 6 turns that to the top.
  const stored = greys(
    Array.from({ length: 32 * 16 }, (_, at) => (at % 32 < 16 ? 0 : 255)),
    32,
  );
  const bytes = await stored.withMetadata({ orientation: 6 }).jpeg().toBuffer();
  const { data, original } = await decodePicture(bytes, { width: 2, height: 2, fit: "fill", kernel: "nearest" });
  expect(original).toEqual({ width: 16, height: 32 });
  expect([0, 3, 6, 9].map((at) => data[at] > 127)).toEqual([false, false, true, true]);
  const { width, height, exif } = await sharp(await thumbnailOf(bytes, 8)).metadata();
  expect([width, height, exif]).toEqual([4, 8, undefined]);
});

test("what can't be decoded is refused with its cause", async () => {
  const noise = Array.from({ length: 64 * 64 }, (_, at) => (at * at) % 251);
  for (const format of ["jpeg", "png", "webp"]) {
    const whole = await greys(noise, 64).toFormat(format).toBuffer();
    await expect(measurePicture(whole.subarray(0, whole.length / 2))).rejects.toThrow("it is damaged");
  }
  await expect(measurePicture(Buffer.alloc(0))).rejects.toThrow("it is empty");
  const svg = Buffer.from('<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8"/>');
  await expect(measurePicture(svg)).rejects.toThrow("no JPEG, PNG or WebP");
  // Its pixels are not there, so decoding would have called it damaged.
  await expect(measurePicture(await jpegClaiming(30_000, 20_000))).rejects.toThrow("30000 × 20000 pixels");
});

test("the measures of a plain picture and of a chessboard", async () => {
  expect(await measurePicture(await png("#ff0000", 600, 300))).toEqual({
    ...{ width: 600, height: 300, aspect: 2 },
    ...{ brightness: 0.299, contrast: 0, saturation: 1, sharpness: 0, colour: "red" },
  });
  const board = greys([0, 255, 0, 255, 255, 0, 255, 0, 0, 255, 0, 255, 255, 0, 255, 0], 4);
  expect(await measurePicture(await board.png().toBuffer())).toMatchObject({
    brightness: 0.5,
    contrast: 1,
    saturation: 0,
    sharpness: 4,
  });
});

test("each colour gets the name that CSS has for it", async () => {
  const names = ["black", "grey", "white", "red", "orange", "yellow", "green", "blue", "purple", "pink"];
  const found = await Promise.all([...names, "saddlebrown"].map(async (name) => measurePicture(await png(name))));
  expect(found.map(({ colour }) => colour)).toEqual([...names, "brown"]);
});
