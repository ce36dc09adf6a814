import path from "node:path";
import sharp from "sharp";
import { expect, onTestFinished, test } from "vitest";
import { openEncoder } from "../../../engine/encoder/open.ts";
import { pixelValuesOf, preprocessingOf } from "../../../engine/encoder/pictures/preprocessing.ts";
import { locateEncoder } from "../../../engine/encoder/source.ts";
import { digestOfPicture } from "../../../engine/pictures/picture.ts";
import { makeFolder } from "../../support/folders.ts";
import { tinyEncoder, tinyImageEncoder, under } from "../../support/models/encoders.ts";
import { pictureOf } from "../../support/models/picture-projects.ts";

async function open(files, cache?) {
  const source = locateEncoder(makeFolder(under("encoder", files)), { name: "encoder", reads: "pictures" });
  const encoder = await openEncoder(source, cache, {});
  onTestFinished(encoder.close);
  return encoder;
}

test.each([
  [
    "DINOv2",
    { size: { shortest_edge: 256 }, do_center_crop: true, crop_size: { width: 224, height: 224 } },
    "cover 256 224",
  ],
  ["ViT", { size: 224 }, "fill 224 224"],
  ["CLIP", { size: 224, do_center_crop: true, crop_size: 224 }, "cover 224 224"],
  ["DeiT", { size: { width: 256, height: 256 }, crop_size: 224 }, "fill 256 224"],
  ["ResNet", { size: 224, crop_pct: 0.875 }, "cover 256 224"],
  ["a large ConvNeXt", { size: { shortest_edge: 384 }, crop_pct: 0.875 }, "fill 384 384"],
])("the preprocessor of %s resizes and crops as in transformers", (_, config, expected) => {
  const { resizing, crop } = preprocessingOf(config);
  expect(`${resizing.fit} ${resizing.width} ${crop.width}`).toBe(expected);
});

test("the network gets the middle of the picture, channel by channel, normalised", async () => {
  // Red counts the columns, green the lines, and blue is 100.
  const pixels = Array.from({ length: 24 }, (_, at) => [at % 6, Math.floor(at / 6), 100]).flat();
  const bytes = await sharp(Buffer.from(pixels), { raw: { width: 6, height: 4, channels: 3 } })
    .png()
    .toBuffer();
  const config = {
    size: { shortest_edge: 4 },
    crop_size: 2,
    do_rescale: false,
    image_mean: [0, 0, 50],
    image_std: [1, 1, 10],
  };
  expect([...(await pixelValuesOf(bytes, preprocessingOf(config)))]).toEqual([2, 3, 2, 3, 1, 1, 2, 2, 5, 5, 5, 5]);
});

test("vectors are cached by content, and a picture that has changed is not stored as the old one", async () => {
  const [red, blue] = [await pictureOf(0, 1), await pictureOf(2, 1)];
  const root = makeFolder({ "red.png": red });
  const [file, cache] = [path.join(root, "red.png"), path.join(root, "cache")];
  const embed = (encoder, bytes, picture) =>
    encoder.embed([digestOfPicture(bytes), ""], {}, new Map([[digestOfPicture(bytes), picture]]));
  const [vector, none] = await embed(await open(tinyImageEncoder(), cache), red, { file });
  expect([Math.hypot(...vector), Math.hypot(...none)]).toEqual([expect.closeTo(1), 0]);

  const later = await open(tinyImageEncoder(), cache);
  expect((await embed(later, red, { file: path.join(root, "gone.png") }))[0]).toEqual(vector);
  await expect(embed(later, blue, { file })).rejects.toThrow(/red\.png.*has changed/);
});

test.each([
  [tinyEncoder(), /is a sentence encoder, and can't read pictures.*"endModel\.textEncoder"/],
  [tinyImageEncoder({ size: 4, do_flip_channel_order: true }), /can't be used: .*"do_flip_channel_order"/],
  [tinyImageEncoder({ size: 100_000 }), /can't be used: .*"size"/],
  [
    { ...tinyImageEncoder(), "onnx/model.onnx": "no network" },
    /needs an image encoder's model\.onnx and preprocessor_config/,
  ],
])("an encoder that can't be used says why: %#", (files, reason) => expect(open(files)).rejects.toThrow(reason));
