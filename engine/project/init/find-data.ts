// Finds the files and folders that could be a new project's corpus.

import path from "node:path";
import { escapePath, globSync } from "tinyglobby";
import { InputError } from "../../core/problem.ts";
import { compareNames } from "../../core/wording.ts";
import { formatByExtension, formatBySignature, isUnnamedConll } from "../../data/files/data-file.ts";
import { isFile, PartNeeded, withPart } from "../../data/files/data-path.ts";
import { isDocumentFile } from "../../data/files/read-many.ts";
import { readTable } from "../../data/files/read-table.ts";
import { isPictureFile } from "../../data/pictures/files.ts";
import { relativePath } from "../../storage/files.ts";
import { withoutCompanions } from "../dataset/data-files.ts";

const HELD_OUT = /(?<![a-z])(test|testing|dev|devel|development|val|valid|validation)(set|data)?(?![a-z])/i;
/** Folders with these names sort files by something other than their class. */
const NO_CLASS = /^(?:train(?:ing)?|unsup(?:ervised)?|unlabell?ed|lfs|html|pdfs?|docx|eml|[\d_-]{4,})$/i;
const IGNORED = [
  "**/node_modules/**",
  "**/{package,package-lock,tsconfig,jsconfig,lflens}.json",
  "**/{gold,agent-labels}.jsonl",
  "**/~$*",
];
const TEXTS_IN_FOLDERS = "*/*.txt";
/** How many files are opened to find their format, where their names don't tell it. */
const MOST_OPENED = 500;

export function isHeldOut(file: string): boolean {
  return HELD_OUT.test(path.basename(file).replace(/(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/g, " "));
}

/** Lists the data files near the top of a folder, relative to it. Given a file, it lists its sheets or tables. */
export async function findDataFiles(place: string): Promise<string[]> {
  if (isFile(place)) return partsOf(place);
  const files = globSync("**/*", { cwd: place, deep: 2, ignore: IGNORED, absolute: true })
    .filter((file) => !isPictureFile(file) && !isDocumentFile(file))
    .sort(compareNames);
  const unknown = files.filter((file) => !formatByExtension(file)).slice(0, MOST_OPENED);
  const recognised = new Set(
    unknown.filter((file) => (formatBySignature(file) ?? "pdf") !== "pdf" || isUnnamedConll(file, { task: "spans" })),
  );
  const tables = files.filter((file) => formatByExtension(file) || recognised.has(file));
  return withoutCompanions(tables).map((file) => relativePath(place, file));
}

async function partsOf(file: string): Promise<string[]> {
  try {
    await readTable(path.dirname(file), file, { hasCandidates: true });
  } catch (error) {
    if (error instanceof PartNeeded) return error.parts.map((part) => withPart(path.basename(file), part));
    if (!(error instanceof InputError)) throw error;
  }
  return [];
}

/** If texts, documents or pictures lie in folders side by side, returns the names that could be classes. It takes at least two. */
export function classesOfFolders(files: string[]): string[] | undefined {
  const folders = [
    ...new Set(
      files
        .filter((file) => !formatByExtension(file) || isPictureFile(file) || isDocumentFile(file))
        .map((file) => path.dirname(file)),
    ),
  ];
  const deepest = folders.filter((folder) => !folders.some((other) => path.dirname(other) === folder));
  const names = deepest
    .map((folder) => path.basename(folder))
    .filter((name) => !NO_CLASS.test(name) && !isHeldOut(name));
  const areSideBySide = new Set(deepest.map((folder) => path.dirname(folder))).size === 1;
  return areSideBySide && names.length > 1 ? names.sort(compareNames) : undefined;
}

/** Returns a glob for texts in a folder for each class, at the project's top or in one folder that isn't held out. */
export function findClassFolders(root: string): string | undefined {
  const holdsClasses = (glob: string): boolean =>
    classesOfFolders(globSync(glob, { cwd: root, ignore: IGNORED, absolute: true })) !== undefined;
  if (holdsClasses(TEXTS_IN_FOLDERS)) return TEXTS_IN_FOLDERS;
  const globs = globSync("*", { cwd: root, onlyDirectories: true, expandDirectories: false })
    .filter((folder) => !isHeldOut(folder))
    .map((folder) => path.posix.join(escapePath(folder), TEXTS_IN_FOLDERS))
    .filter(holdsClasses);
  return globs.length === 1 ? globs[0] : undefined;
}
