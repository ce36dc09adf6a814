// Finds the folders that could be a new project's corpus, where each file is one row.
import path from "node:path";
import { globSync } from "tinyglobby";
import { groupBy } from "../../../core/grouping.ts";
import { compareNames } from "../../../core/wording.ts";
import { isPictureFile } from "../../../data/pictures/files.ts";
import { classesOfFolders, isHeldOut } from "../find-data.ts";

/** As deep as `data/photos/train/cat/1.jpg`. */
const DEPTH = 5;
const USUAL_EXTENSIONS = ["jpg", "jpeg", "png", "webp"];

/**
 * Gives folders, relative to the project, or a glob where the pictures or their class folders are at its top. None of
 * them has both held-out pictures and others.
 */
export function findPictureFolders(root: string): string[] {
  return foldersWith(root, filesBelow(root).filter(isPictureFile), USUAL_EXTENSIONS);
}

/** Relative to `folder`. It leaves out what a browser saves beside a page: `news_files` beside `news.html`. */
export function filesBelow(folder: string): string[] {
  const files = globSync("**/*", { cwd: folder, deep: DEPTH, ignore: ["**/node_modules/**", "**/~$*"] });
  const pages = new Set(files.flatMap((file) => /^(.*)\.html?$/is.exec(file)?.[1] ?? []));
  return files.filter((file) => !pages.has(/^(.*?)_files\//s.exec(file)?.[1] ?? "/"));
}

/** Does the same for any files that are one row each. A glob takes the `usual` extensions beside those it finds. */
export function foldersWith(root: string, files: string[], usual: string[]): string[] {
  const atDepth = (depth: number): string[] => files.filter((file) => file.split("/").length === depth);
  const globOf = (start: string, some: string[]): string => `${start}.${extensionsOf(some, usual)}`;
  const [atTop, inFolders] = [atDepth(1), atDepth(2)];
  const areClasses = classesOfFolders(inFolders.map((file) => path.join(root, file))) !== undefined;
  if (areClasses && !inFolders.some((file) => isHeldOut(path.dirname(file)))) return [globOf("*/*", inFolders)];
  return [...(atTop.length > 1 ? [globOf("*", atTop)] : []), ...foldersOf(files, 1)];
}

/** The part of a glob that matches these files' extensions, such as `pdf` or `{pdf,html}`. */
export function extensionsOf(files: string[], usual: string[] = []): string {
  const found = files.map((file) => /\.(\w+(?:\.gz)?)$/i.exec(file)?.[1].toLowerCase());
  const extensions = [...new Set([...usual, ...found.sort()])];
  return extensions.length > 1 ? `{${extensions.join(",")}}` : String(extensions[0]);
}

/** Groups the files by their folder at this depth, and goes deeper where that has a held-out folder inside. */
function foldersOf(files: string[], depth: number): string[] {
  const below = files.map((file) => file.split("/")).filter((parts) => parts.length > depth);
  const groups = [...groupBy(below, (parts) => parts.slice(0, depth).join("/"))].sort(([a], [b]) => compareNames(a, b));
  return groups.flatMap(([folder, inside]) => {
    if (inside.length < 2 || isHeldOut(folder)) return [];
    const deeper = new Set(inside.flatMap((parts) => parts.slice(depth, -1)));
    if (![...deeper].some(isHeldOut)) return folder;
    return foldersOf(
      inside.map((parts) => parts.join("/")),
      depth + 1,
    );
  });
}
