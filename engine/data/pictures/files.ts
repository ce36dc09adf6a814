// The format in which each picture file is one row, and the folder that it is in may be its class.
import path from "node:path";
import type { FileFormat } from "../formats/format.ts";
import { classOfFolder, idOfClassFile } from "../formats/text.ts";
import { fieldsOf } from "../table.ts";

/** Those from `gif` on can't be decoded. They are rows all the same, so that a problem names each. */
const EXTENSION = /\.(?:jpe?g|jfif|png|webp|gif|bmp|tiff?|heic|heif|avif)$/i;

export const image: FileFormat = {
  extension: EXTENSION,
  /** The file is not opened here: `withPictures` reads the pictures of all formats. */
  async read({ path: absolutePath, file, options }) {
    const { id, image, label } = fieldsOf(options);
    const table = { file, pictureColumn: image, pictures: [{ file: absolutePath }], problems: [] };
    const gold = classOfFolder(absolutePath, options.classes);
    if (gold === undefined) return { ...table, columns: [id, image], records: [[file, file]] };
    return { ...table, columns: [id, image, label], records: [[idOfClassFile(file), file, gold]], hidesPaths: true };
  },
};

export function isPictureFile(file: string): boolean {
  return EXTENSION.test(file);
}

/**
 * Pictures and other files can't be rows of one corpus. Of a folder that has both, this keeps the pictures if they are
 * at least half of it, and otherwise the rest. A file beside a picture of its name, such as its boxes, doesn't count.
 */
export function picturesOrOthers(files: string[]): string[] {
  const pictures = files.filter(isPictureFile);
  if (pictures.length === 0) return files;
  const others = files.filter((file) => !isPictureFile(file));
  const stemOf = (file: string): string => path.basename(file).split(".")[0];
  const stems = new Set(pictures.map(stemOf));
  return pictures.length >= others.filter((file) => !stems.has(stemOf(file))).length ? pictures : others;
}
