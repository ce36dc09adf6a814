import fs from "node:fs";
import path from "node:path";
import { InputError } from "../../core/problem.ts";
import { tryParseJson } from "../../data/cells.ts";
import { describeFileError, tryOnDisk } from "../../storage/files.ts";
import { renameWhenFree, withDraft } from "../../storage/write-atomically.ts";
import type { Config } from "../config/schema.ts";
import { OutputFile } from "../export/output-file.ts";
import { ENTRIES, FORMAT_NAME } from "./format.ts";

/** A file's text, or the file to copy it from. */
export type Content = string | { copyOf: string };

/**
 * Writes an export into a folder that is new, empty, or holds an earlier export. The folder itself stays, since it may
 * be a git repository or a mounted volume, and so do the files that the user has added.
 */
export async function writeExportFolder(
  folder: string,
  contents: Map<string, Content>,
  { root, config }: { root: string; config: Config },
): Promise<void> {
  const refusal = (reason: string): InputError => new InputError(`Can't export to ${folder}. ${reason}`);
  if (fs.statSync(folder, { throwIfNoEntry: false })?.isFile())
    throw refusal("It is a file, and an export is a folder.");
  const isEmpty = (tryOnDisk(() => fs.readdirSync(folder)) ?? []).every((name) => name.startsWith("."));
  if (!isEmpty && !holdsExport(folder))
    throw refusal("It holds other files than an earlier export. Choose a new folder.");
  // `OutputFile` throws if a file is one of the project's inputs, or would become one.
  for (const name of contents.keys())
    new OutputFile(path.join(folder, name), [path.extname(name).toLowerCase()], root, config, []);

  await withDraft(folder, async (draft) => {
    for (const [name, content] of contents) {
      const file = path.join(draft, name);
      await fs.promises.mkdir(path.dirname(file), { recursive: true });
      // `copyFile` would keep the original's rights, and a service often runs as another user.
      const bytes = typeof content === "string" ? content : await fs.promises.readFile(content.copyOf);
      await fs.promises.writeFile(file, bytes, { flush: true });
    }
    // model.json goes first and comes last, so no one ever loads it beside another model's files.
    const { model, ...others } = ENTRIES;
    fs.rmSync(path.join(folder, model), { force: true });
    for (const name of [...Object.values(others), model]) {
      const [from, to] = [path.join(draft, name), path.join(folder, name)];
      if (path.extname(name) === "") fs.rmSync(to, { recursive: true, force: true });
      if (fs.existsSync(from)) await renameWhenFree(from, to);
    }
  }).catch((error: NodeJS.ErrnoException) => {
    throw error.syscall ? refusal(`Writing failed: ${describeFileError(error)}.`) : error;
  });
}

function holdsExport(folder: string): boolean {
  const card = tryOnDisk(() => fs.readFileSync(path.join(folder, ENTRIES.card), "utf8"));
  return Object(tryParseJson(card ?? "")).format === FORMAT_NAME;
}
