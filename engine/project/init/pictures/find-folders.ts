// Finds the folders of pictures that could be a new project's corpus.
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
  const files = globSync("**/*", { cwd: root, deep: DEPTH, ignore: ["**/node_modules/**"] }).filter(isPictureFile);
  const atDepth = (depth: number): string[] => files.filter((file) => file.split("/").length === depth);
  const globOf = (start: string, some: string[]): string => {
    const extensions = new Set([...USUAL_EXTENSIONS, ...some.map((file) => path.extname(file).slice(1).toLowerCase())]);
    return `${start}.{${[...extensions].join(",")}}`;
  };
  const [atTop, inFolders] = [atDepth(1), atDepth(2)];
  const areClasses = classesOfFolders(inFolders.map((file) => path.join(root, file))) !== undefined;
  if (areClasses && !inFolders.some((file) => isHeldOut(path.dirname(file)))) return [globOf("*/*", inFolders)];
  return [...(atTop.length > 1 ? [globOf("*", atTop)] : []), ...foldersOf(files, 1)];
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
