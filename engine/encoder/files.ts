import { createHash } from "node:crypto";
import fs from "node:fs/promises";
import path from "node:path";
import { describeFileError } from "../storage/files.ts";
import type { Configs, EncodingSettings } from "./settings.ts";
import { FILES, MODEL_AT_TOP } from "./source.ts";

/** This file records a download's fingerprint under the basic settings on arrival, so that later damage shows. */
export const FINGERPRINT_FILE = "fingerprint";

export interface EncoderFiles {
  model: Buffer;
  tokenizer: object;
  configs: Configs;
  /** A hash of all that decides an embedding. A copy of the encoder in another place has the same. */
  fingerprintWith(settings: EncodingSettings): string;
}

/** Both give nothing for a file that is missing. */
export function folderReader(folder: string): {
  read(file: string): Promise<Buffer | undefined>;
  readJson(entry: { file: string }): Promise<Record<string, unknown> | undefined>;
} {
  const read = (file: string): Promise<Buffer | undefined> =>
    fs.readFile(path.join(folder, file)).catch((error: NodeJS.ErrnoException) => {
      if (error.code === "ENOENT") return undefined;
      throw new Error(`${file} can't be read: ${describeFileError(error)}`);
    });
  const readJson = async ({ file }: { file: string }): Promise<Record<string, unknown> | undefined> => {
    const content = await read(file);
    try {
      return content && Object(JSON.parse(content.toString()));
    } catch {
      throw new Error(`${file} is not JSON`);
    }
  };
  return { read, readJson };
}

export async function readNetwork(folder: string): Promise<Buffer> {
  const { read } = folderReader(folder);
  const model = (await read(FILES.model.file)) ?? (await read(MODEL_AT_TOP));
  if (!model) throw new Error(`it has neither ${MODEL_AT_TOP} nor ${FILES.model.file}`);
  return model;
}

export async function readEncoderFiles(folder: string): Promise<EncoderFiles> {
  const { readJson } = folderReader(folder);
  const tokenizer = await readJson(FILES.tokenizer);
  if (!tokenizer) throw new Error(`it has no ${FILES.tokenizer.file}`);
  const model = await readNetwork(folder);
  const configs = {
    tokenizerConfig: await readJson(FILES.tokenizerConfig),
    pooling: await readJson(FILES.pooling),
    modules: await readJson(FILES.modules),
    transformer: await readJson(FILES.transformer),
    prompts: await readJson(FILES.prompts),
  };
  const hash = createHash("sha256")
    .update(model)
    .update(`[${JSON.stringify(tokenizer)},`);
  const fingerprintWith = (settings: EncodingSettings): string =>
    hash
      .copy()
      .update(`${settingsText(settings)}]`)
      .digest("hex");
  return { model, tokenizer, configs, fingerprintWith };
}

/** Saved models hold fingerprints, so the settings that LF Lens 0.2 knew keep the spelling that it hashed. */
function settingsText({ mostTokens, pooling, prefix, poolsPrefix, lowercases, width }: EncodingSettings): string {
  const modes = pooling.join();
  const isBasic = ["mean", "cls"].includes(modes) && !prefix && !lowercases && !width;
  return `${mostTokens},${isBasic ? modes === "cls" : JSON.stringify([modes, prefix, poolsPrefix, lowercases, width])}`;
}
