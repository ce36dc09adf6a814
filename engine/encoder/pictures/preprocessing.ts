// Turns a picture into a network's input, as the encoder's preprocessor_config.json states it.
import * as z from "zod";
import { quoted } from "../../core/wording.ts";
import { decodePicture, type Resizing, type Size } from "../../pictures/decode.ts";

export interface Preprocessing {
  resizing: Resizing;
  /** The middle part of the resized picture that the network sees. */
  crop: Size;
  /** For red, green and blue, a byte b becomes b · scale + offset. */
  channels: { scale: number; offset: number }[];
}

const LARGEST_SIDE = 2048;
/** From this size on, ConvNeXt's preprocessor stretches a picture and crops nothing. */
const STRETCHED_FROM = 384;
/** By Pillow's numbers, which the file uses. */
const KERNELS = ["nearest", "lanczos3", "linear", "cubic"] as const;

const side = z.int().min(1).max(LARGEST_SIDE);
const box = z.object({ width: side, height: side });
const perChannel = z.union([z.number().transform((each) => [each, each, each]), z.array(z.number()).length(3)]);
const schema = z.object({
  do_resize: z.literal(true).optional(),
  size: z.union([side, box, z.object({ shortest_edge: side })]),
  resample: z.int().min(0).max(3).default(2),
  do_center_crop: z.boolean().nullish(),
  crop_size: z.union([side.transform((each) => ({ width: each, height: each })), box]).nullish(),
  crop_pct: z.number().min(0.1).max(1).nullish(),
  do_rescale: z.boolean().default(true),
  rescale_factor: z.number().default(1 / 255),
  do_normalize: z.boolean().default(true),
  image_mean: perChannel.default([0.5, 0.5, 0.5]),
  image_std: perChannel.refine((all) => all.every((each) => each > 0)).default([0.5, 0.5, 0.5]),
  // These steps are MobileViT's and EfficientNet's. Without them the vectors would be silently wrong.
  do_flip_channel_order: z.literal(false).optional(),
  include_top: z.literal(false).optional(),
  rescale_offset: z.literal(false).optional(),
  do_pad: z.literal(false).nullish(),
});

/** Throws the reason where the file asks for something that LF Lens can't do. */
export function preprocessingOf(config: unknown): Preprocessing {
  const { data, error } = schema.safeParse(config);
  if (error) throw new Error(`its preprocessor has an unusable ${quoted(String(error.issues[0].path[0]))}`);
  const { resized, crop } = geometryOf(data);
  if (crop.width > resized.width || crop.height > resized.height)
    throw new Error("its preprocessor crops more than the resized picture has");
  const channels = [0, 1, 2].map((at) => {
    const [mean, deviation] = data.do_normalize ? [data.image_mean[at], data.image_std[at]] : [0, 1];
    return { scale: (data.do_rescale ? data.rescale_factor : 1) / deviation, offset: -mean / deviation };
  });
  return { resizing: { ...resized, kernel: KERNELS[data.resample] }, crop, channels };
}

/** Resizing the shorter side and cropping the middle sees no more than the middle square, so only that is made. */
function geometryOf(config: z.output<typeof schema>): { resized: Resizing; crop: Size } {
  const { size, crop_pct: share } = config;
  const stated = config.do_center_crop === false ? undefined : config.crop_size;
  if (typeof size === "object" && "width" in size) return { resized: { ...size, fit: "fill" }, crop: stated ?? size };
  const length = typeof size === "number" ? size : size.shortest_edge;
  const square = (each: number): Size => ({ width: each, height: each });
  const whole = square(length);
  if (share && length < STRETCHED_FROM)
    return { resized: { ...square(Math.floor(length / share)), fit: "cover" }, crop: whole };
  // In older files a bare number is the shorter side where a crop follows, and otherwise both sides.
  const stretches = share || (typeof size === "number" && !stated);
  return { resized: { ...whole, fit: stretches ? "fill" : "cover" }, crop: stated ?? whole };
}

/** Gives the three channels one after another, each line by line. Throws a PictureError. */
export async function pixelValuesOf(
  bytes: Uint8Array,
  { resizing, crop, channels }: Preprocessing,
): Promise<Float32Array> {
  const { data, width, height } = await decodePicture(bytes, resizing);
  const [left, top] = [(width - crop.width) >> 1, (height - crop.height) >> 1];
  const values = new Float32Array(3 * crop.width * crop.height);
  let next = 0;
  for (const [channel, { scale, offset }] of channels.entries())
    for (let y = top; y < top + crop.height; y++)
      for (let x = left; x < left + crop.width; x++)
        values[next++] = data[3 * (y * width + x) + channel] * scale + offset;
  return values;
}
