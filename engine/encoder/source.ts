import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { attempt } from "../core/attempt.ts";
import { InputError } from "../core/problem.ts";
import { quoted } from "../core/wording.ts";
import { settingsSchema } from "../end-model/settings.ts";
import { stampOf } from "../storage/files.ts";

export type Reads = "texts" | "pictures";

/** Where an encoder's files are, or will be. */
export interface EncoderSource extends NamedEncoder {
  folder: string;
  isFromHub: boolean;
  /** Goes before every text, in place of the prompt that the files state. */
  prefix?: string;
  /** The fingerprint that a saved model needs. */
  savedFingerprint?: string;
}

/** A sentence encoder's files, by their paths on the hub. */
export const FILES = {
  tokenizer: { file: "tokenizer.json", isRequired: true },
  tokenizerConfig: { file: "tokenizer_config.json", isRequired: false },
  pooling: { file: "1_Pooling/config.json", isRequired: false },
  modules: { file: "modules.json", isRequired: false },
  transformer: { file: "sentence_bert_config.json", isRequired: false },
  prompts: { file: "config_sentence_transformers.json", isRequired: false },
  model: { file: "onnx/model.onnx", isRequired: true },
};
export const PICTURE_FILES = {
  preprocessor: { file: "preprocessor_config.json", isRequired: true },
  model: FILES.model,
};
/** `marker` is the file that only this kind of encoder needs. */
export const KINDS = {
  texts: {
    noun: "sentence encoder",
    oneOf: "a sentence encoder",
    marker: FILES.tokenizer.file,
    files: Object.values(FILES),
  },
  pictures: {
    noun: "image encoder",
    oneOf: "an image encoder",
    marker: PICTURE_FILES.preprocessor.file,
    files: Object.values(PICTURE_FILES),
  },
};
/** Where a folder may have the network instead. */
export const MODEL_AT_TOP = "model.onnx";

export const DEFAULT_ENCODER = settingsSchema.parse({}).encoder;
export const DEFAULT_IMAGE_ENCODER = "Xenova/dinov2-small";
export const MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2";

/** The hub isn't asked anything before the user agrees, so only these encoders' sizes can be told beforehand. */
const MEGABYTES = new Map([
  [DEFAULT_ENCODER, 91],
  [MULTILINGUAL_ENCODER, 480],
  [DEFAULT_IMAGE_ENCODER, 89],
]);

/** Whether LF Lens itself proposes the encoder, whose name is then right and whose files are public. */
export function isOurChoice({ name }: NamedEncoder): boolean {
  return MEGABYTES.has(name);
}

/** What the user is asked to agree to. */
export interface EncoderDownload {
  name: string;
  /** By default, texts. */
  reads?: Reads;
  /** The name, the size and the host, as words that can follow "Download". */
  description: string;
}

/** An encoder as a config names it. */
export interface NamedEncoder {
  /** The folder or hub name, as the user gave it. */
  name: string;
  reads: Reads;
  /** The key of lflens.json that names it, by default `endModel.encoder`. */
  key?: string;
}

export function keyOf({ key = "endModel.encoder" }: NamedEncoder): string {
  return quoted(key);
}

export function folderAlternative(encoder: NamedEncoder): string {
  return `Or set ${keyOf(encoder)} in lflens.json to a folder with the encoder's model.onnx and ${KINDS[encoder.reads].marker}.`;
}

const HUB_NAME = /^\w[\w.-]*\/\w[\w.-]*$/;

export function hubHome(): string {
  const { HF_HOME, XDG_CACHE_HOME } = process.env;
  return HF_HOME || path.join(XDG_CACHE_HOME || path.join(os.homedir(), ".cache"), "huggingface");
}

export function hubAddress(): URL {
  const address = process.env.HF_ENDPOINT || "https://huggingface.co";
  if (!/^https?:/i.test(address) || !URL.canParse(address))
    throw new InputError(`HF_ENDPOINT is ${quoted(address)}, which is no web address. Start it with https://.`);
  return new URL(address.replace(/\/*$/, "/"));
}

/** A folder wins over a hub name that is spelled the same. */
export function locateEncoder(root: string, given: string | NamedEncoder): EncoderSource {
  const encoder: NamedEncoder = typeof given === "string" ? { name: given, reads: "texts" } : given;
  const { name, reads } = encoder;
  const folder = path.resolve(root, name.replace(/^~(?=[/\\])/, os.homedir()));
  if (fs.existsSync(folder) && fs.statSync(folder).isDirectory()) return { ...encoder, folder, isFromHub: false };
  if (!HUB_NAME.test(name))
    throw new InputError(
      `The encoder ${quoted(name)} is neither a folder nor a name on the hub, such as "${reads === "texts" ? DEFAULT_ENCODER : DEFAULT_IMAGE_ENCODER}". Change ${keyOf(encoder)} in lflens.json.`,
    );
  return { ...encoder, folder: path.join(process.env.HF_HUB_CACHE || hubHome(), "lflens", name), isFromHub: true };
}

export function needsDownload({ folder, isFromHub }: EncoderSource): boolean {
  return isFromHub && !fs.existsSync(folder);
}

/** Gives the download that the user would have to agree to, if any, without using the network. */
export function downloadOf(root: string, encoder: string | NamedEncoder): EncoderDownload | undefined {
  const source = locateEncoder(root, encoder);
  if (!needsDownload(source)) return undefined;
  return {
    name: source.name,
    description: describeDownload(source),
    ...(source.reads === "pictures" && { reads: source.reads }),
  };
}

export function describeDownload({ name, reads }: NamedEncoder): string {
  const size = MEGABYTES.has(name) ? ` (${MEGABYTES.get(name)} MB)` : "";
  return `the ${KINDS[reads].noun} ${name}${size} from ${hubAddress().host}`;
}

/** Changes when the encoder's files arrive, change or go. */
export function stateOfEncoder(root: string, encoder: NamedEncoder): string {
  const source = attempt(InputError, () => locateEncoder(root, encoder));
  if (source instanceof InputError) return "";
  return filesOf(source)
    .map((file) => stampOf(path.join(source.folder, file)))
    .join();
}

/** The files that it may have, by their paths in its folder. */
export function filesOf({ reads }: NamedEncoder): string[] {
  return [...KINDS[reads].files.map(({ file }) => file), MODEL_AT_TOP];
}
