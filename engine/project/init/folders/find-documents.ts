// Finds the folders of documents that could be a new project's corpus.
import path from "node:path";
import { escapePath } from "tinyglobby";
import { formatByExtension, TEXT_NAME } from "../../../data/files/data-file.ts";
import { isFolder } from "../../../data/files/data-path.ts";
import { isDocumentFile } from "../../../data/files/read-many.ts";
import { isPictureFile } from "../../../data/pictures/files.ts";
import { matchPatterns } from "../../config/find-files.ts";
import { extensionsOf, filesBelow, foldersWith } from "./find-folders.ts";

/** Gives folders or globs, relative to the project. */
export function findDocumentFolders(root: string): string[] {
  const documents = filesBelow(root).filter((file) => isDocumentFile(file));
  return foldersWith(root, documents, []);
}

/** A glob for the documents of a folder that also holds their pictures, style sheets or notes. */
export function globOfDocuments(root: string, name: string): string | undefined {
  const folder = path.resolve(root, name);
  if (!isFolder(folder)) return undefined;
  const files = filesBelow(folder);
  const holdsDocuments = (file: string): boolean => isDocumentFile(file) || formatByExtension(file) === "mbox";
  const documents = files.filter(holdsDocuments);
  // A page often has many pictures, so those don't count against pages.
  const hasPages = documents.filter((file) => formatByExtension(file) === "html").length > 1;
  const otherRows = files.filter((file) =>
    isPictureFile(file) ? !hasPages : !holdsDocuments(file) && (TEXT_NAME.test(file) || formatByExtension(file)),
  );
  if (!files.some((file) => isDocumentFile(file))) return undefined;
  if (documents.length <= otherRows.length || documents.length === matchPatterns(folder, "**")[0].files.length)
    return undefined;
  const [depth, ...otherDepths] = new Set(documents.map((file) => file.split("/").length - 1));
  return `${escapePath(name)}/${otherDepths.length > 0 ? "**/" : "*/".repeat(depth)}*.${extensionsOf(documents)}`;
}
