import fs from "node:fs";
import path from "node:path";
import { InputError } from "../../core/problem.ts";
import { splitPart } from "../../data/files/data-path.ts";
import { AGENT_LABELS_FILE } from "../../sources/agent-labels/file.ts";
import { describeFileError, relativePath, tryOnDisk } from "../../storage/files.ts";
import { STATE_FOLDER } from "../../storage/state-folder.ts";
import { writeAtomically } from "../../storage/write-atomically.ts";
import { CONFIG_FILE } from "../config/config.ts";
import { filesOfInput, findFiles, wouldMatch } from "../config/find-files.ts";
import type { Config } from "../config/schema.ts";
import { dataPatterns } from "../dataset/data-files.ts";
import { filesBehindFrames } from "../dataset/frames/frames.ts";
import { GOLD_FILE } from "../gold/gold-lines.ts";

/** A file that results may be written to: it has one of `extensions`, and is none of the project's inputs. */
export class OutputFile {
  readonly extension: string;

  constructor(
    readonly file: string,
    extensions: string[],
    root: string,
    /** An exported model has no project. */
    config: Config | undefined,
    otherInputs: string[],
  ) {
    this.extension = path.extname(file).toLowerCase();
    if (!extensions.includes(this.extension)) throw this.refusal(`Its name must end in ${extensions.join(" or ")}.`);

    const patterns = config ? [...dataPatterns(config), config.lfs, config.onDemand] : [];
    const own = [CONFIG_FILE, GOLD_FILE, AGENT_LABELS_FILE].map((name) => path.join(root, name));
    const others = otherInputs.flatMap((each) => filesOfInput(each) ?? each).map((each) => splitPart(each).file);
    const inputs = [
      ...own,
      ...patterns.flatMap((each) => findFiles(root, each)),
      ...others,
      ...(config ? filesBehindFrames(root, config) : []),
    ];
    const identity = identityOf(file);
    if (inputs.some((input) => identityOf(input) === identity))
      throw this.refusal("It is an input, and inputs are never written over.");

    const inProject = path.resolve(root, relativePath(canonicalPathOf(root), canonicalPathOf(file)));
    const matching = patterns.find((each) => wouldMatch(root, each, file) || wouldMatch(root, each, inProject));
    if (matching)
      throw this.refusal(
        `It matches ${JSON.stringify(matching)} in ${CONFIG_FILE}, so it would be read as an input next time. Choose another folder.`,
      );
    if (relativePath(root, inProject).startsWith(`${STATE_FOLDER}/`))
      throw this.refusal(`${STATE_FOLDER} holds the trained runs.`);
  }

  /** Writes all the chunks or, if that fails or they throw, leaves the file as it was. */
  async replaceWith(chunks: Iterable<string> | AsyncIterable<string>): Promise<void> {
    await writeAtomically(canonicalPathOf(this.file), chunks).catch((error: NodeJS.ErrnoException) => {
      throw error.syscall ? this.refusal(`Writing failed: ${describeFileError(error)}.`) : error;
    });
  }

  private refusal(reason: string): InputError {
    return new InputError(`Can't write to ${this.file}. ${reason}`);
  }
}

/** Resolves links and, where the disk ignores letter case, corrects that too. The file need not exist yet. */
function canonicalPathOf(file: string): string {
  // Some of Windows' virtual drives can't give a file's real path.
  const [real, folder] = [tryOnDisk(() => fs.realpathSync.native(file)), path.dirname(file)];
  return real ?? (folder === file ? file : path.join(canonicalPathOf(folder), path.basename(file)));
}

/** The same for two names of one file, whether they differ by a link or by letter case. */
function identityOf(file: string): string {
  if (!fs.existsSync(file)) return canonicalPathOf(file);
  const { dev, ino } = fs.statSync(file, { bigint: true });
  return `${dev}:${ino}`;
}
