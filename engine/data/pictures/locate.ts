// Finds where the picture of each record is.
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import type { Picture } from "../../pictures/picture.ts";
import { tryOnDisk } from "../../storage/files.ts";
import { isObject } from "../cells.ts";
import type { Cell } from "../table.ts";

/** `name` is the picture's path as its file gives it, if it has one. */
export type Located = { name?: string } & ({ picture: Picture } | { fault: string });

const DATA_URL = /^data:[^,]*;base64,/i;
const BASE64 = /^[\w+/\s-]+={0,2}\s*$/;
/** How the base64 of a JPEG, a PNG and a WebP begins. */
const BASE64_PICTURE = /^(?:[/_]9j[/_]|iVBORw0KGg|UklGR)/;

/**
 * A cell is a path, base64, a `data:` URL, `{base64}`, or Hugging Face's `{bytes, path}`. Paths start from `folder`.
 * Without one no path is followed, since the rows may come from a stranger.
 */
export function locatePicture(cell: Cell | undefined, folder: string | undefined): Located {
  const encoded = isObject(cell) ? (cell.base64 ?? cell.bytes) : undefined;
  const given = isObject(cell) ? (encoded ?? cell.path) : cell;
  if (given === undefined || given === null || given === "") return { fault: "its cell is empty" };
  if (typeof given !== "string") return { fault: "its cell holds neither a path nor base64" };
  const text = given.trim();
  if (given === encoded || DATA_URL.test(text) || (BASE64_PICTURE.test(text) && BASE64.test(text)))
    return { picture: { bytes: Buffer.from(text.replace(DATA_URL, ""), "base64") } };
  if (folder === undefined) return { fault: "it must be given as the bytes of a JPEG, PNG or WebP, in base64" };
  if (/^(?!file:)[a-z][a-z\d+.-]+:\/\//i.test(text))
    return { name: text, fault: "URLs are never fetched. Download the picture, and give its path" };
  const written = (/^file:/i.test(text) && tryOnDisk(() => fileURLToPath(text))) || text;
  // Windows would connect to the server that a data file names, and offer it the user's password hash.
  const file = path.resolve(folder, written.replaceAll("\\", "/"));
  if (file.startsWith("\\\\") && path.parse(file).root.toLowerCase() !== path.parse(folder).root.toLowerCase())
    return { name: text, fault: "it is on another network share than the data. Map that share to a drive letter" };
  // macOS and some archivers store accents apart from their letters, and Linux tells the two spellings apart.
  const spellings = new Set([
    file,
    ...["NFC", "NFD"].map((form) => path.resolve(folder, written.replaceAll("\\", "/").normalize(form))),
  ]);
  const found = spellings.size > 1 ? [...spellings].find((each) => fs.existsSync(each)) : undefined;
  return { name: text, picture: { file: found ?? file } };
}
