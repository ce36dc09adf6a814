import fs from "node:fs";
import { describeFileError } from "../../../storage/files.ts";

/** Reads a file that a helper was given. The path is relative to the working folder, which in LF Lens is the project. */
export function readProjectFile(file: string): Buffer {
  try {
    return fs.readFileSync(file);
  } catch (error) {
    throw new Error(`${file} can't be read: ${describeFileError(error)}. Its path is relative to the project.`);
  }
}
