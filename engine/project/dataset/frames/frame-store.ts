// Stores the rows of a script's frames from its last run. It is a cache: running the script makes it again.

import fs from "node:fs";
import path from "node:path";
import { z } from "zod";
import { hashOf } from "../../../core/hash.ts";
import { tryParseJson } from "../../../data/cells.ts";
import { digestOfFile, relativePath, stampOf, tryOnDisk } from "../../../storage/files.ts";
import { ensureStateFolder, STATE_FOLDER } from "../../../storage/state-folder.ts";
import { renameWhenFree, withDraft, writeAtomically } from "../../../storage/write-atomically.ts";
import type { Config } from "../../config/schema.ts";
import { framesOf } from "./frame-path.ts";

const VERSION = 1;
const MANIFEST = "manifest.json";

const byPath = z.record(z.string(), z.string());
const manifestSchema = z.object({
  version: z.literal(VERSION),
  /** The first variable's rows are in 0.jsonl, the second's in 1.jsonl, and so on. */
  variables: z.array(z.string()),
  /** The variables whose rows are strings or other single values. */
  bare: z.array(z.string()),
  /** Whether the script's earlier downloads and programs had to run, because they make a file that it reads. */
  makesMissing: z.boolean(),
  /** The folder of the rows. It is named by its content, so that loading the same rows again invalidates nothing. */
  folder: z.string().regex(/^\w+$/),
  /** A digest of the statements that the variables depend on. */
  code: z.string(),
  /** The stamps of the source files that those statements were looked for in. */
  sources: byPath,
  /** The files, folders and environment variables that the statements read. Paths are relative to the project. */
  files: z.record(z.string(), z.object({ stamp: z.string(), digest: z.string() })),
  folders: byPath,
  environment: byPath,
});

export type Manifest = z.infer<typeof manifestSchema>;

/** A script that the project takes rows from, and what is stored of its last run. */
interface StoredFrames {
  script: string;
  variables: string[];
  store: FrameStore;
  /** Undefined until the rows of all the variables have been loaded. */
  manifest?: Manifest;
}

export function storedFrames(root: string, config: Config | undefined): StoredFrames[] {
  return Array.from(framesOf(root, config), ([script, variables]) => {
    const store = new FrameStore(root, script);
    return { script, variables, store, manifest: store.manifest(variables) };
  });
}

const nameOf = (value: unknown): string => hashOf(value).replace(/\W/g, "").slice(0, 16).toLowerCase();

export class FrameStore {
  private readonly home: string;
  readonly manifestFile: string;

  constructor(
    private readonly root: string,
    script: string,
  ) {
    this.home = path.join(root, STATE_FOLDER, "frames", nameOf(relativePath(root, script)));
    this.manifestFile = path.join(this.home, MANIFEST);
  }

  /** Undefined unless the rows of all these variables are stored. */
  manifest(variables: string[]): Manifest | undefined {
    const manifest = readManifest(this.manifestFile);
    return manifest && variables.every((name) => fs.existsSync(this.rowsFile(manifest, name))) ? manifest : undefined;
  }

  /** The folder also holds values that LFs need from statements that can't run while the user types. */
  folderOf({ folder }: Manifest): string {
    return path.join(this.home, folder);
  }

  rowsFile(manifest: Manifest, variable: string): string {
    return path.join(this.folderOf(manifest), `${manifest.variables.indexOf(variable)}.jsonl`);
  }

  /** `write` fills a new folder. The earlier rows stay until it has succeeded. */
  async replace(write: (folder: string) => Promise<Omit<Manifest, "version" | "folder">>): Promise<void> {
    await ensureStateFolder(this.root);
    await withDraft(this.home, async (draft) => {
      // The rows may come from a database that other users of the machine may not read.
      fs.mkdirSync(draft, { mode: 0o700 });
      const described = await write(draft);
      const folder = nameOf([described.variables, contentOf(draft)]);
      const target = path.join(this.home, folder);
      if (nameOf([described.variables, contentOf(target)]) !== folder) {
        fs.rmSync(target, { recursive: true, force: true });
        await renameWhenFree(draft, target);
      }
      await writeAtomically(this.manifestFile, [JSON.stringify({ version: VERSION, folder, ...described })]);
      this.removeAllBut(folder);
    });
  }

  /** Hidden folders are the drafts of other loads, which may still be running. */
  private removeAllBut(folder: string): void {
    for (const entry of fs.readdirSync(this.home, { withFileTypes: true }))
      if (entry.isDirectory() && entry.name !== folder && !entry.name.startsWith("."))
        fs.rmSync(path.join(this.home, entry.name), { recursive: true, force: true });
  }
}

/** The editor asks for each manifest several times in every poll, so it is parsed only when its file has changed. */
const parsed = new Map<string, { stamp: string; manifest?: Manifest }>();

/** A damaged manifest counts as none, so that the rows are loaded again. */
function readManifest(file: string): Manifest | undefined {
  const stamp = stampOf(file);
  if (parsed.get(file)?.stamp !== stamp) {
    const text = tryOnDisk(() => fs.readFileSync(file, "utf8")) ?? "";
    parsed.set(file, { stamp, manifest: manifestSchema.safeParse(tryParseJson(text)).data });
  }
  return parsed.get(file)?.manifest;
}

function contentOf(folder: string): unknown {
  const names = fs.existsSync(folder) ? fs.readdirSync(folder).sort() : [];
  return names.map((name) => [name, digestOfFile(path.join(folder, name))]);
}
