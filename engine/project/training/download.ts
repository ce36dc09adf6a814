// Which projects need the encoder, and when it may be fetched for them.
import { attempt } from "../../core/attempt.ts";
import type { Job } from "../../core/job.ts";
import { InputError } from "../../core/problem.ts";
import { foldName, quoted } from "../../core/wording.ts";
import { downloadOf, type EncoderDownload } from "../../encoder/source.ts";
import type { EndModelName } from "../../end-model/settings.ts";
import { lendEncoder } from "../../model-runner/lent-encoder.ts";
import { type EncoderOptions, obtainEncoder, startEncoder } from "../../model-runner/start-encoder.ts";
import type { Thread } from "../../model-runner/thread.ts";
import { readConfig } from "../config/config.ts";
import type { Config } from "../config/schema.ts";
import type { Snapshot } from "../snapshot.ts";

export interface DownloadOptions {
  /** Whether the user agrees to fetch a missing encoder. With `if-configured`, a config that uses it does. */
  mayDownload?: boolean | "if-configured";
}

/** With `meaning`, `auto` is `embedding`, unless the model is to learn from other columns than the text. */
export function endModelOf({ meaning, endModel, fields }: Config, asked: EndModelName = endModel.model): EndModelName {
  const textNames = ["text", fields.text ?? []].flat().map(foldName);
  const readsOnlyText = endModel.inputs?.every((name) => textNames.includes(foldName(name))) ?? true;
  return asked === "auto" && meaning && readsOnlyText ? "embedding" : asked;
}

function usesEncoder(config: Config): boolean {
  return config.meaning || endModelOf(config) === "embedding";
}

export function hasConsent({ mayDownload = false }: DownloadOptions, config: Config): boolean {
  return mayDownload === "if-configured" ? usesEncoder(config) : mayDownload;
}

export interface EncoderChoice {
  /** An encoder in place of the config's, as for a project that is yet to be made. */
  encoder?: string;
  /** Passes over an encoder that neither `meaning` nor the end model uses. */
  onlyIfUsed?: boolean;
}

/** Gives the download that the user would have to agree to, if any, without using the network. */
export async function missingEncoder(
  root: string,
  { encoder, onlyIfUsed }: EncoderChoice = {},
): Promise<EncoderDownload | undefined> {
  if (encoder) return downloadOf(root, encoder);
  const { config } = await readConfig(root);
  return onlyIfUsed && !usesEncoder(config) ? undefined : downloadOf(root, config.endModel.encoder);
}

/** The download that would mend a snapshot's `no-encoder` problems, if any would. */
export function encoderAwaitedBy({
  root,
  config,
  problems,
}: Pick<Snapshot, "root" | "config" | "problems">): EncoderDownload | undefined {
  if (!problems.some(({ code }) => code === "no-encoder")) return undefined;
  const download = attempt(InputError, () => downloadOf(root, config.endModel.encoder));
  return download instanceof InputError ? undefined : download;
}

export interface DownloadedEncoder {
  encoder: string;
  folder: string;
}

/** Call it only on the user's command. By default it fetches the config's encoder. */
export async function downloadEncoder(
  root: string,
  { encoder, trusted }: { encoder?: string; trusted: boolean },
  job: Job,
): Promise<DownloadedEncoder> {
  const name = encoder ?? (await readConfig(root)).config.endModel.encoder;
  const { folder } = await obtainEncoder({ root, encoder: name, trusted, mayDownload: true }, job);
  return { encoder: name, folder };
}

export function describeDownloaded({ encoder, folder }: DownloadedEncoder): string {
  return `The encoder ${quoted(encoder)} is in ${folder}.`;
}

/** Gives the thread an encoder of its own, which lasts as long as the thread, whatever happens to the project. */
export async function provideEncoder(thread: Thread, options: EncoderOptions, job: Job): Promise<void> {
  const encoder = await startEncoder(options, job);
  const { name, fingerprint, width } = encoder;
  await thread("borrowEncoder", { name, fingerprint, width }, lendEncoder(encoder, job)).catch((error: unknown) => {
    encoder.close();
    throw error;
  });
}
