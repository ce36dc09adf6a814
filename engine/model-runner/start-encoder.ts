// Decides whether a project's encoder may be fetched and run, for LFs, the explorer and end models alike.
import path from "node:path";
import type { Job } from "../core/job.ts";
import { InputError } from "../core/problem.ts";
import { quoted } from "../core/wording.ts";
import { openEncoder, type RunningEncoder } from "../encoder/open.ts";
import { type EncoderSource, folderAlternative, hubAddress, locateEncoder, needsDownload } from "../encoder/source.ts";
import { ensureStateFolder, STATE_FOLDER } from "../storage/state-folder.ts";

export interface EncoderOptions extends Partial<Pick<EncoderSource, "reads" | "key" | "prefix" | "savedFingerprint">> {
  /** Whether edits will follow, as in an editor. Phrases may then be half-typed, so they stay out of the cache on disk. */
  isLive?: boolean;
  root: string;
  /** The encoder's folder, or its name on the hub. */
  encoder: string;
  trusted: boolean;
  /** Whether the user has agreed to fetch a missing encoder. */
  mayDownload: boolean;
  /** What the config must say before "lflens download" fetches this encoder, as a sentence. */
  beforeDownload?: string;
  /** Tells the user of a download, which may start in the background, where no job would pass it on. */
  announce?: Job["announce"];
  /** Why no encoder may be used here at all. */
  refusal?: string;
}

/** The encoder is not on this machine and may not be fetched, or it may not be loaded until the workspace is trusted. */
export class EncoderMissing extends InputError {}

/** Gives an encoder whose files are on this machine, and downloads them first if the options allow it. */
export async function obtainEncoder(options: EncoderOptions, job: Job): Promise<EncoderSource> {
  const { root, encoder, reads = "texts", key, trusted, mayDownload, beforeDownload, announce, refusal } = options;
  if (refusal) throw new InputError(refusal);
  const source = locateEncoder(root, { name: encoder, reads, key });
  // A network is read by native code, so one that comes with a stranger's project is treated like their code.
  if (!trusted && !source.isFromHub)
    throw new EncoderMissing(`The encoder in the folder ${quoted(encoder)} runs only once you trust this workspace.`);
  if (!needsDownload(source)) return source;
  const missing = `The encoder ${quoted(encoder)} is not on this machine.`;
  if (!trusted) throw new EncoderMissing(`${missing} It can be downloaded once you trust this workspace.`);
  if (!mayDownload)
    throw new EncoderMissing(
      `${missing} To download it from ${hubAddress().host}, run "LF Lens: Download Encoder" in the editor, or "lflens download" in a terminal. ${beforeDownload ? `${beforeDownload} ` : ""}${folderAlternative(source)}`,
    );
  await (await import("../encoder/hub.ts")).download(source, { ...job, announce: announce ?? job.announce });
  return source;
}

/** In an untrusted workspace the project's cache is neither read nor written. */
export async function startEncoder(options: EncoderOptions, job: Job): Promise<RunningEncoder> {
  const { root, trusted, prefix, savedFingerprint } = options;
  const source = { ...(await obtainEncoder(options, job)), prefix, savedFingerprint };
  if (!trusted) return openEncoder(source, undefined, job, options);
  // A read-only project still has figures.
  await ensureStateFolder(root).catch(() => {});
  return openEncoder(source, path.join(root, STATE_FOLDER, "embeddings"), job, options);
}
