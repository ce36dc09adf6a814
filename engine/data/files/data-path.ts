// A data path is the absolute path of a file, perhaps with `#NAME` added for a part of it, such as a sheet.
import fs from "node:fs";
import { InputError } from "../../core/problem.ts";
import { didYouMean, foldName, quoted, quotedList } from "../../core/wording.ts";
import { readerOf } from "./urls.ts";

export function isFile(file: string): boolean {
  const reader = readerOf(file);
  if (reader) return reader.stat(file)?.isFolder === false;
  return fs.existsSync(file) && fs.statSync(file).isFile();
}

export function isFolder(file: string): boolean {
  return fs.existsSync(file) && fs.statSync(file).isDirectory();
}

/** The ways to read a text as `FILE#NAME`, the longest file first. */
export function possibleSplits(text: string): { file: string; part: string }[] {
  return [...text.matchAll(/#/g)]
    .map(({ index }) => ({ file: text.slice(0, index), part: text.slice(index + 1) }))
    .reverse();
}

/** Splits `FILE#NAME`, unless the whole path is that of a file whose own name has a `#`. */
export function splitPart(dataPath: string): { file: string; part?: string } {
  const split =
    dataPath.includes("#") &&
    !fs.existsSync(dataPath) &&
    !isFile(dataPath) &&
    possibleSplits(dataPath).find(({ file }) => isFile(file));
  return split || { file: dataPath };
}

export function withPart(file: string, part: string | undefined): string {
  return part === undefined ? file : `${file}#${part}`;
}

/** The file has several parts that could be meant. A front end may ask which. */
export class PartNeeded extends InputError {
  constructor(
    reason: string,
    file: string,
    readonly parts: string[],
  ) {
    super(reason, { file });
  }
}

/** Chooses the part that the path names, in any letter case. If it names none, `likely` must have exactly one. */
export function choosePart(
  { file, part: wanted }: { file: string; part?: string },
  noun: string,
  all: string[],
  likely: string[] = all,
): string {
  if (wanted !== undefined) {
    const found = all.includes(wanted) ? wanted : all.find((name) => foldName(name) === foldName(wanted));
    if (found !== undefined) return found;
    const others = all.length > 0 ? ` It has ${quotedList(all)}.${didYouMean(wanted, all)}` : "";
    throw new InputError(`The file has no ${noun} ${quoted(wanted)}.${others}`, { file });
  }
  if (likely.length === 1) return likely[0];
  if (likely.length === 0) throw new InputError(`The file is empty: it has no ${noun} with rows.`, { file });
  const example = JSON.stringify(withPart(file, likely[0]));
  throw new PartNeeded(
    `The file has more than one ${noun}: ${quotedList(likely)}. Name one, as in ${example}.`,
    file,
    likely,
  );
}
