import fs from "node:fs";
import path from "node:path";
import { InputError } from "../../core/problem.ts";
import { describeFileError } from "../../storage/files.ts";
import { wouldMatch } from "../config/find-files.ts";
import { writeStarter } from "../init/starter/write.ts";
import type { Snapshot } from "../snapshot.ts";

/** Writes a file with examples for the project's task, as comments. `isListed` says whether lflens.json names it. */
export function createRulesFile(
  { root, dataset, config }: Snapshot,
  name: string,
): { file: string; isListed: boolean } {
  const file = path.resolve(root, name);
  const { text } = writeStarter(root, dataset, config, "rules", false);
  try {
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, text, { flag: "wx" });
  } catch (error) {
    throw new InputError(`${name} can't be written: ${describeFileError(error)}.`);
  }
  return { file, isListed: [config.lfs, config.onDemand].some((globs) => wouldMatch(root, globs, file)) };
}
