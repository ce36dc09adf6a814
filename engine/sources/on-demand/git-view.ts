import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { isInside, realPathOf, relativePath } from "../../storage/files.ts";

/** Which files go into git with a project. Until it has a repository, those are the files in its own folder. */
export class GitView {
  private readonly top: string;
  private readonly hasRepository: boolean;

  constructor(root: string) {
    const repository = repositoryOf(realPathOf(root));
    this.top = repository ?? realPathOf(root);
    this.hasRepository = repository !== undefined;
  }

  /** Whether an absolute path lies in the repository. Links are not followed. */
  contains(file: string): boolean {
    return isInside(this.top, file);
  }

  /** Whether git ignores any of these absolute paths in the repository. Where git can't say, it may. */
  mayIgnore(files: string[]): boolean {
    const names = files.flatMap((file) => (this.contains(file) ? `./${relativePath(this.top, file)}` : []));
    if (!this.hasRepository || names.length === 0) return false;
    const { status } = spawnSync("git", ["-C", this.top, "check-ignore", "--stdin", "-z"], {
      input: names.join("\0"),
      stdio: ["pipe", "ignore", "ignore"],
    });
    return status !== NONE_IGNORED;
  }
}

const NONE_IGNORED = 1;

function repositoryOf(folder: string): string | undefined {
  if (fs.existsSync(path.join(folder, ".git"))) return folder;
  return path.dirname(folder) === folder ? undefined : repositoryOf(path.dirname(folder));
}
