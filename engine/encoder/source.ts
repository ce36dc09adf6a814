import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { attempt } from "../core/attempt.ts";
import { InputError } from "../core/problem.ts";
import { quoted } from "../core/wording.ts";
import { settingsSchema } from "../end-model/settings.ts";
import { stampOf } from "../storage/files.ts";

/** Where an encoder's files are, or will be. */
export interface EncoderSource {
  /** The folder or hub name, as the user gave it. */
  name: string;
  folder: string;
  isFromHub: boolean;
  /** Goes before every text, in place of the prompt that the files state. */
  prefix?: string;
  /** The fingerprint that a saved model needs. */
  savedFingerprint?: string;
}

/** An encoder's files, by their paths on the hub. */
export const FILES = {
  tokenizer: { file: "tokenizer.json", isRequired: true },
  tokenizerConfig: { file: "tokenizer_config.json", isRequired: false },
  pooling: { file: "1_Pooling/config.json", isRequired: false },
  modules: { file: "modules.json", isRequired: false },
  transformer: { file: "sentence_bert_config.json", isRequired: false },
  prompts: { file: "config_sentence_transformers.json", isRequired: false },
  model: { file: "onnx/model.onnx", isRequired: true },
};
/** Where a folder may have the network instead. */
export const MODEL_AT_TOP = "model.onnx";

export const DEFAULT_ENCODER = settingsSchema.parse({}).encoder;
export const MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2";

/** The hub isn't asked anything before the user agrees, so only these encoders' sizes can be told beforehand. */
const MEGABYTES = new Map([
  [DEFAULT_ENCODER, 91],
  [MULTILINGUAL_ENCODER, 480],
]);

/** What the user is asked to agree to. */
export interface EncoderDownload {
  name: string;
  /** The name, the size and the host, as words that can follow "Download". */
  description: string;
}

export const FOLDER_ALTERNATIVE =
  'Or set "endModel.encoder" in lflens.json to a folder with the encoder\'s model.onnx and tokenizer.json.';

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
export function locateEncoder(root: string, name: string): EncoderSource {
  const folder = path.resolve(root, name.replace(/^~(?=[/\\])/, os.homedir()));
  if (fs.existsSync(folder) && fs.statSync(folder).isDirectory()) return { name, folder, isFromHub: false };
  if (!HUB_NAME.test(name))
    throw new InputError(
      `The encoder ${quoted(name)} is neither a folder nor a name on the hub, such as "Xenova/all-MiniLM-L6-v2". Change "endModel.encoder" in lflens.json.`,
    );
  return { name, folder: path.join(process.env.HF_HUB_CACHE || hubHome(), "lflens", name), isFromHub: true };
}

export function needsDownload({ folder, isFromHub }: EncoderSource): boolean {
  return isFromHub && !fs.existsSync(folder);
}

/** Gives the download that the user would have to agree to, if any, without using the network. */
export function downloadOf(root: string, name: string): EncoderDownload | undefined {
  if (!needsDownload(locateEncoder(root, name))) return undefined;
  return { name, description: describeDownload(name) };
}

export function describeDownload(name: string): string {
  const size = MEGABYTES.has(name) ? ` (${MEGABYTES.get(name)} MB)` : "";
  return `the sentence encoder ${name}${size} from ${hubAddress().host}`;
}

/** Changes when the encoder's files arrive, change or go. */
export function stateOfEncoder(root: string, name: string): string {
  const source = attempt(InputError, () => locateEncoder(root, name));
  if (source instanceof InputError) return "";
  const files = [MODEL_AT_TOP, ...Object.values(FILES).map(({ file }) => file)];
  return files.map((file) => stampOf(path.join(source.folder, file))).join();
}
