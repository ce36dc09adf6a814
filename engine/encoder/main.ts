// The entry of the process in which one encoder runs. It also reads and writes the encoder's cache of vectors.
import fs from "node:fs/promises";
import path from "node:path";
import { checkpoint, type Job } from "../core/job.ts";
import { InputError, messageOf } from "../core/problem.ts";
import { excerpt, quoted } from "../core/wording.ts";
import { serveParent } from "../execution/subprocess-entry.ts";
import { type EncoderFiles, FINGERPRINT_FILE, readEncoderFiles } from "./files.ts";
import { loadNetwork, type Network } from "./network.ts";
import { basicSettings, type EncodingSettings, statedSettings } from "./settings.ts";
import { type EncoderSource, FOLDER_ALTERNATIVE } from "./source.ts";
import { VectorCache } from "./vector-cache.ts";
import { knowsOnlyEnglish } from "./vocabulary.ts";

export interface EncoderFacts {
  /** Encoders with the same fingerprint give the same vectors. */
  fingerprint: string;
  width: number;
  knowsOnlyEnglish: boolean;
}

export interface EmbedOptions {
  /** How many texts the caller wants in all, over all its calls. The smallest job runs first. */
  jobSize: number;
  /** Whether new vectors go into the cache. */
  keep: boolean;
}

let source: EncoderSource;
let width: number;
let cache: VectorCache | undefined;
let network: () => Promise<Network>;
const running = new Map<Promise<unknown>, number>();

const operations = {
  async open(_job: Job, from: EncoderSource, cacheFolder?: string): Promise<EncoderFacts> {
    source = from;
    const files = await readEncoderFiles(source.folder).catch(refuse);
    if (source.isFromHub) await checkUnchanged(files).catch(refuse);
    const settings = settingsOf(files);
    const fingerprint = files.fingerprintWith(settings);
    network = () => {
      const loading = loadNetwork(files, settings).catch(refuse);
      network = () => loading;
      return loading;
    };
    // Where the cache has every vector that is asked for, the network is never loaded.
    width = (cacheFolder && VectorCache.widthIn(cacheFolder, fingerprint)) || (await network()).width;
    cache = cacheFolder ? new VectorCache(cacheFolder, fingerprint, width) : undefined;
    return { fingerprint, width, knowsOnlyEnglish: knowsOnlyEnglish(files.tokenizer) };
  },

  /** Gives the texts' vectors end to end. */
  embed(job: Job, texts: string[], options: EmbedOptions): Promise<Float32Array> {
    const work = embed(texts, options, job).finally(() => running.delete(work));
    running.set(work, options.jobSize);
    return work;
  },
};

export type Operations = typeof operations;
serveParent(operations);

async function embed(texts: string[], { jobSize, keep }: EmbedOptions, job: Job): Promise<Float32Array> {
  const vectors = cache?.find(texts) ?? new Map<string, Float32Array>();
  const missing = [...new Set(texts)].filter((text) => !vectors.has(text));
  const total = vectors.size + missing.length;
  if (missing.length > 0)
    for (const batch of (await network()).batchesOf(missing)) {
      await checkpoint(job, "Encoding", vectors.size / total);
      await Promise.allSettled([...running].flatMap(([work, size]) => (size < jobSize ? [work] : [])));
      const results = await batch.run();
      if (keep) cache?.add(batch.texts, results);
      for (const [index, text] of batch.texts.entries()) vectors.set(text, results[index]);
    }
  const all = new Float32Array(texts.length * width);
  for (const [index, text] of texts.entries()) all.set(vectors.get(text) as Float32Array, index * width);
  return all;
}

function settingsOf({ configs, fingerprintWith }: EncoderFiles): EncodingSettings {
  const basic = basicSettings(configs);
  if (source.savedFingerprint === fingerprintWith(basic)) return basic;
  try {
    return statedSettings(configs, source.prefix);
  } catch (error) {
    throw new InputError(
      `The encoder ${quoted(source.name)} can't be used: ${messageOf(error)}. Name another as "endModel.encoder" in lflens.json.`,
    );
  }
}

async function checkUnchanged({ configs, fingerprintWith }: EncoderFiles): Promise<void> {
  const onArrival = await fs.readFile(path.join(source.folder, FINGERPRINT_FILE), "utf8");
  if (fingerprintWith(basicSettings(configs)) !== onArrival)
    throw new Error("its files have changed since they arrived");
}

async function refuse(error: unknown): Promise<never> {
  if (error instanceof InputError) throw error;
  const { name, folder, isFromHub } = source;
  const reason = excerpt(messageOf(error), 200).replace(/\.$/, "");
  if (!isFromHub)
    throw new InputError(
      `The folder ${quoted(name)} holds no encoder that can be run: ${reason}. It needs a sentence encoder's model.onnx and tokenizer.json.`,
    );
  await fs.rm(folder, { recursive: true, force: true });
  throw new InputError(
    `The download of ${quoted(name)} is damaged or no sentence encoder, and has been removed: ${reason}. Try again to fetch it anew. ${FOLDER_ALTERNATIVE}`,
  );
}
