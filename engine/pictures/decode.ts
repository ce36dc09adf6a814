// Turns a picture's bytes into pixels. This is the only file that loads sharp, and it does so on first use.
import { createRequire } from "node:module";
import type { default as createSharp, Sharp } from "sharp";
import { limits } from "../core/limits.ts";
import { messageOf } from "../core/problem.ts";
import { PictureError } from "./picture-error.ts";

export interface Size {
  width: number;
  height: number;
}

/** Red, green and blue in sRGB, a byte each, line by line from the top left. */
export interface Pixels extends Size {
  data: Uint8Array;
  /** The size of the upright picture before it was resized. */
  original: Size;
}

export interface Resizing extends Size {
  /** `cover` crops the middle to the wanted shape, `fill` stretches, and `inside` only shrinks until it fits. */
  fit: "cover" | "fill" | "inside";
  /** By default `cubic`. */
  kernel?: "nearest" | "linear" | "cubic" | "lanczos3";
}

/** sharp reads more formats, SVG among them. A file's first bytes, and not its name, decide whether it gets there. */
const SIGNATURE = /^(?:\xff\xd8\xff|\x89PNG\r\n|RIFF....WEBP)/s;
const THUMBNAIL_QUALITY = 80;

/** Gives the picture upright, and on white where it is transparent. Throws a PictureError. */
export function decodePicture(bytes: Uint8Array, resizing: Resizing): Promise<Pixels> {
  return withImage(bytes, resizing, async (image, original) => {
    const { data, info } = await image.raw({ depth: "uchar" }).toBuffer({ resolveWithObject: true });
    return { width: info.width, height: info.height, data, original };
  });
}

/** A new JPEG of the same pixels that fits in a square. It has none of the file's metadata. */
export function thumbnailOf(bytes: Uint8Array, side: number): Promise<Uint8Array> {
  return withImage(bytes, { width: side, height: side, fit: "inside" }, (image, { width, height }) =>
    // An editor enlarges a tiny picture, and JPEG's faults with it.
    image
      .jpeg(
        Math.max(width, height) < side ? { quality: 95, chromaSubsampling: "4:4:4" } : { quality: THUMBNAIL_QUALITY },
      )
      .toBuffer(),
  );
}

async function withImage<Result>(
  bytes: Uint8Array,
  { width, height, fit, kernel = "cubic" }: Resizing,
  work: (image: Sharp, original: Size) => Promise<Result>,
): Promise<Result> {
  if (bytes.length === 0) throw new PictureError("it is empty");
  if (!SIGNATURE.test(Buffer.from(bytes.subarray(0, 12)).toString("latin1")))
    throw new PictureError("it is no JPEG, PNG or WebP");
  // Its ES module imports JSON, about which Node 20.10 prints a warning.
  const sharp: typeof createSharp = createRequire(import.meta.url)("sharp");
  // Cameras write JPEGs that draw a warning from the decoder and look right, so only errors count.
  const image = sharp(bytes, { failOn: "error", limitInputPixels: false, autoOrient: true });
  const { autoOrient: original } = await image.metadata().catch(damaged);
  if (original.width * original.height > limits.picturePixels)
    throw new PictureError(
      `it has ${original.width} × ${original.height} pixels, and the limit is ${limits.picturePixels / 1e6} million`,
    );
  image
    .flatten({ background: "white" })
    .resize({ width, height, fit, kernel, withoutEnlargement: fit === "inside" })
    .toColourspace("srgb");
  return work(image, original).catch(damaged);
}

function damaged(error: unknown): never {
  throw new PictureError(
    `it is damaged (${messageOf(error)
      .split("\n")[0]
      .replace(/[:\s]+$/, "")})`,
  );
}
