// A picture is named by where its bytes are, so that nothing needs to hold the bytes of a whole corpus.
import { createHash } from "node:crypto";
import fs from "node:fs";
import { limits } from "../core/limits.ts";
import { describeFileError } from "../storage/files.ts";
import { type PictureInParquet, readFromParquet } from "./parquet.ts";
import { PictureError } from "./picture-error.ts";

/** Plain data, which can be sent to another thread or process. `file` is an absolute path. */
export type Picture = { file: string } | PictureInParquet | { bytes: Uint8Array };

/** Gives the bytes as they are stored, or throws a PictureError. */
export async function readPicture(picture: Picture): Promise<Uint8Array> {
  if ("bytes" in picture) return picture.bytes;
  try {
    if ("row" in picture) return await readFromParquet(picture);
    const stats = await fs.promises.stat(picture.file);
    // Reading a pipe or a device may never end.
    if (!stats.isFile()) throw new PictureError("it is not a file");
    if (stats.size > limits.pictureBytes) throw new PictureError(`it is over ${limits.pictureBytes / 2 ** 20} MB`);
    return await fs.promises.readFile(picture.file);
  } catch (error) {
    throw error instanceof PictureError ? error : new PictureError(describeFileError(error));
  }
}

/** Stored runs and the ids of some rows depend on the result. */
export function digestOfPicture(bytes: Uint8Array): string {
  return createHash("sha256").update(bytes).digest("hex").slice(0, 32);
}

/** Sorts pictures into the order in which they are quickest to read: a Parquet file unpacks many of them at once. */
export function byPlace(a: Picture, b: Picture): number {
  const [first, second] = [a, b].map((picture) => ("row" in picture ? picture : { file: "", row: 0 }));
  return first.file === second.file ? first.row - second.row : first.file < second.file ? -1 : 1;
}
