// Which projects need the encoder, and when it may be fetched for them.
import { attempt } from "../../core/attempt.ts";
import type { Job } from "../../core/job.ts";
import { namesPictures } from "../../core/picture-names.ts";
import { InputError } from "../../core/problem.ts";
import { foldName, quoted } from "../../core/wording.ts";
import type { PictureFinder } from "../../encoder/open.ts";
import {
  DEFAULT_ENCODER,
  DEFAULT_IMAGE_ENCODER,
  downloadOf,
  type EncoderDownload,
  type NamedEncoder,
  type Reads,
} from "../../encoder/source.ts";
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

function usesSentenceEncoder(config: Config): boolean {
  const { inputs } = config.endModel;
  const { image } = config.fields;
  const readsPictures = image !== undefined && (inputs?.some((name) => foldName(name) === foldName(image)) ?? true);
  return config.meaning || (endModelOf(config) === "embedding" && !readsPictures);
}

/** Whether the config itself asks for the encoder of that kind. */
function asksFor(config: Config, reads: Reads): boolean {
  return reads === "pictures" ? config.fields.image !== undefined : usesSentenceEncoder(config);
}

export function hasConsent({ mayDownload = false }: DownloadOptions, config: Config, reads: Reads = "texts"): boolean {
  return mayDownload === "if-configured" ? asksFor(config, reads) : mayDownload;
}

/** A folder of pictures needs no `fields.image`, so only the data can show for sure whether rows have pictures. */
export function encoderIn(
  { endModel, fields }: Config,
  reads: Reads,
  hasPictures = fields.image !== undefined,
): NamedEncoder {
  const { encoder, textEncoder } = endModel;
  if (reads === "pictures") return { reads, name: encoder === DEFAULT_ENCODER ? DEFAULT_IMAGE_ENCODER : encoder };
  if (!hasPictures && textEncoder === undefined) return { reads, name: encoder };
  return { reads, name: textEncoder ?? DEFAULT_ENCODER, key: "endModel.textEncoder" };
}

/** The options that the config settles. */
export function encoderOptionsOf(
  config: Config,
  reads: Reads,
  hasPictures = config.fields.image !== undefined,
): Pick<EncoderOptions, "encoder" | "reads" | "key" | "prefix" | "beforeDownload"> {
  const { name: encoder, key } = encoderIn(config, reads, hasPictures);
  const setting =
    reads === "pictures" ? '"fields.image" to the pictures\' column' : '"endModel.textEncoder" to its name';
  const isFetched = encodersToFetch(config).some(({ name }) => name === encoder);
  return {
    ...{ encoder, reads, key },
    prefix: reads === "texts" ? config.endModel.encoderPrefix : undefined,
    beforeDownload: isFetched ? undefined : `For the terminal, first set ${setting}.`,
  };
}

/** A project of pictures gets the sentence encoder too only where its config shows a use for it. */
function encodersToFetch(config: Config, hasPictures = config.fields.image !== undefined): NamedEncoder[] {
  const ofTexts = encoderIn(config, "texts", hasPictures);
  if (!hasPictures) return [ofTexts];
  const needsBoth = usesSentenceEncoder(config) || config.endModel.textEncoder !== undefined;
  return [encoderIn(config, "pictures"), ...(needsBoth ? [ofTexts] : [])];
}

export interface EncoderChoice {
  /** An encoder in place of the config's, as for a project that is yet to be made. */
  encoder?: string;
  /** Passes over an encoder that neither `meaning`, the pictures nor the end model uses. */
  onlyIfUsed?: boolean;
  /** The phrase of a search by meaning, which needs the encoder that can read it. */
  phrase?: string;
}

/** Gives the next download that the user would have to agree to, if any, without using the network. */
export async function missingEncoder(
  root: string,
  { encoder, onlyIfUsed, phrase }: EncoderChoice = {},
  isKnownToHavePictures = false,
): Promise<EncoderDownload | undefined> {
  if (encoder) return downloadOf(root, encoder);
  const { config } = await readConfig(root);
  const hasPictures = isKnownToHavePictures || config.fields.image !== undefined;
  const reads = hasPictures && namesPictures([phrase ?? ""]) ? "pictures" : "texts";
  return (phrase === undefined ? encodersToFetch(config, hasPictures) : [encoderIn(config, reads, hasPictures)])
    .filter((each) => !onlyIfUsed || each.reads === "pictures" || usesSentenceEncoder(config))
    .map((each) => downloadOf(root, each))
    .find(Boolean);
}

/** The download that would mend a snapshot's problems, if any would. */
export function encoderAwaitedBy({
  root,
  config,
  problems,
  pictures,
}: Pick<Snapshot, "root" | "config" | "problems" | "pictures">): EncoderDownload | undefined {
  const awaited = [
    ...(pictures?.failure ? [encoderIn(config, "pictures")] : []),
    ...(problems.some(({ code }) => code === "no-encoder") ? [encoderIn(config, "texts", pictures !== undefined)] : []),
  ];
  return awaited
    .map((encoder) => attempt(InputError, () => downloadOf(root, encoder)))
    .find((download): download is EncoderDownload => download !== undefined && !(download instanceof InputError));
}

interface DownloadedEncoder {
  encoder: string;
  folder: string;
}

/** Call it only on the user's command. By default it fetches the config's encoders, and gives the first. */
export async function downloadEncoder(
  root: string,
  { encoder, reads = "texts", trusted }: { encoder?: string; reads?: Reads; trusted: boolean },
  job: Job,
): Promise<DownloadedEncoder> {
  const wanted = encoder === undefined ? encodersToFetch((await readConfig(root)).config) : [{ name: encoder, reads }];
  const fetched: DownloadedEncoder[] = [];
  for (const { name, ...named } of wanted) {
    const { folder } = await obtainEncoder({ ...named, root, encoder: name, trusted, mayDownload: true }, job);
    fetched.push({ encoder: name, folder });
  }
  return fetched[0];
}

export function describeDownloaded({ encoder, folder }: DownloadedEncoder): string {
  return `The encoder ${quoted(encoder)} is in ${folder}.`;
}

/** Gives the thread an encoder of its own, which lasts as long as the thread, whatever happens to the project. */
export async function provideEncoder(
  thread: Thread,
  options: EncoderOptions,
  job: Job,
  pictures?: PictureFinder,
): Promise<void> {
  const encoder = await startEncoder(options, job);
  const { name, readsPictures, fingerprint, width } = encoder;
  await thread("borrowEncoder", { name, readsPictures, fingerprint, width }, lendEncoder(encoder, job, pictures)).catch(
    (error: unknown) => {
      encoder.close();
      throw error;
    },
  );
}
