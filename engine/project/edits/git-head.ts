import { execFile } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import { limits } from "../../core/limits.ts";
import { InputError } from "../../core/problem.ts";
import { compareNames } from "../../core/wording.ts";
import { decode } from "../../data/files/decode.ts";
import { languageOf } from "../../sources/languages.ts";
import { Inputs, relativePath } from "../../storage/files.ts";
import { type Patterns, wouldMatch } from "../config/find-files.ts";
import type { Version } from "./baseline.ts";

interface Commit {
  id: string;
  /** The commit's files of code under the project's folder. */
  files: string[];
  /** Undefined for a file that the commit lacks. */
  texts: Map<string, Promise<string | undefined>>;
}

/** The project's code as it was last committed. Git runs only when HEAD has moved or another file is needed. */
export class GitHead {
  private inputs = new Inputs();
  private commit?: Promise<Commit>;

  constructor(private readonly root: string) {}

  hasMoved(): boolean {
    return this.inputs.changed();
  }

  /** Throws an InputError where there is no commit. */
  async version(
    patterns: Patterns,
    lfFiles: string[],
    codeFiles: string[],
  ): Promise<Pick<Version, "name" | "files" | "unsaved"> & { id: string }> {
    if (this.hasMoved()) this.commit = undefined;
    this.commit ??= this.readCommit();
    const { id, files, texts } = await this.commit;
    const deleted = files.filter((file) => !fs.existsSync(file) && wouldMatch(this.root, patterns, file));
    const unsaved = new Map<string, string>();
    for (const file of new Set([...lfFiles, ...deleted, ...codeFiles, ...texts.keys()])) {
      if (file.split(path.sep).includes("node_modules")) continue;
      if (!texts.has(file)) texts.set(file, this.readText(id, file));
      const text = await texts.get(file);
      if (text !== undefined) unsaved.set(file, text);
    }
    const committed = [...lfFiles.filter((file) => unsaved.has(file)), ...deleted.sort(compareNames)];
    return { id, name: `${id}:${unsaved.size}`, files: committed, unsaved };
  }

  private async readCommit(): Promise<Commit> {
    this.inputs = new Inputs();
    const lines = async (...args: string[]): Promise<string[]> =>
      String(await this.git(...args))
        .split(/[\0\n]/)
        .filter(Boolean);
    try {
      // A commit, a checkout and a reset each change one of these.
      const marks = await lines("rev-parse", ...["HEAD", "logs/HEAD", "index"].flatMap((name) => ["--git-path", name]));
      for (const mark of marks) this.inputs.add(path.resolve(this.root, mark));
      const [id] = await lines("rev-parse", "--verify", "HEAD");
      const names = await lines("ls-tree", "-r", "-z", "--name-only", id);
      const code = names.filter((name) => languageOf(name));
      return { id, files: code.map((name) => path.resolve(this.root, name)), texts: new Map() };
    } catch (error) {
      this.inputs.add(path.join(this.root, ".git"));
      const isMissing = (error as NodeJS.ErrnoException).code === "ENOENT";
      throw new InputError(isMissing ? "git is not on the PATH." : "The project has no git commit yet.");
    }
  }

  /** git fails for a file that the commit lacks. */
  private readText(id: string, file: string): Promise<string | undefined> {
    return this.git("cat-file", "blob", `${id}:./${relativePath(this.root, file)}`)
      .then((bytes) => decode(bytes, file))
      .catch(() => undefined);
  }

  private async git(...args: string[]): Promise<Buffer> {
    const options = { cwd: this.root, encoding: "buffer", maxBuffer: limits.fileBytes } as const;
    return (await promisify(execFile)("git", args, options)).stdout;
  }
}
