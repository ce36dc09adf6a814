// The entry of the process in which one encoder runs. It also reads and writes the encoder's cache of vectors.
import { existsSync } from "node:fs";
import fs from "node:fs/promises";
import path from "node:path";
import { checkpoint, type Job } from "../core/job.ts";
import { InputError, messageOf } from "../core/problem.ts";
import { excerpt, quoted } from "../core/wording.ts";
import { serveParent } from "../execution/subprocess-entry.ts";
import type { Picture } from "../pictures/picture.ts";
import { FINGERPRINT_FILE } from "./files.ts";
import { type EncoderOnDisk, encoderKinds, UnusableSettings } from "./kinds.ts";
import type { Network } from "./network.ts";
import { type EncoderSource, folderAlternative, KINDS, keyOf, type Reads } from "./source.ts";
import { VectorCache } from "./vector-cache.ts";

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
  /** For an image encoder, whose texts are digests: where their pictures are. */
  pictures?: ReadonlyMap<string, Picture>;
}

let source: EncoderSource;
let width: number;
let cache: VectorCache | undefined;
let network: () => Promise<Network>;
const running = new Map<Promise<unknown>, number>();

const operations = {
  async open(_job: Job, from: EncoderSource, cacheFolder?: string): Promise<EncoderFacts> {
    source = from;
    refuseOtherKind();
    const files = await encoderKinds[source.reads](source.folder).catch(refuse);
    if (source.isFromHub) await checkUnchanged(files).catch(refuse);
    const { fingerprint, knowsOnlyEnglish, load } = configured(files);
    network = () => {
      const loading = load().catch(refuse);
      network = () => loading;
      return loading;
    };
    // Where the cache has every vector that is asked for, the network is never loaded.
    width = (cacheFolder && VectorCache.widthIn(cacheFolder, fingerprint)) || (await network()).width;
    cache = cacheFolder ? new VectorCache(cacheFolder, fingerprint, width) : undefined;
    return { fingerprint, width, knowsOnlyEnglish };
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

async function embed(texts: string[], { jobSize, keep, pictures }: EmbedOptions, job: Job): Promise<Float32Array> {
  const vectors = cache?.find(texts) ?? new Map<string, Float32Array>();
  const missing = [...new Set(texts)].filter((text) => !vectors.has(text));
  const total = vectors.size + missing.length;
  if (missing.length > 0)
    for (const batch of (await network()).batchesOf(missing, pictures)) {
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

function configured(files: EncoderOnDisk): ReturnType<EncoderOnDisk["configure"]> {
  try {
    return files.configure(source);
  } catch (error) {
    if (!(error instanceof UnusableSettings)) throw error;
    throw new InputError(
      `The encoder ${quoted(source.name)} can't be used: ${error.message}. Name another as ${keyOf(source)} in lflens.json.`,
    );
  }
}

async function checkUnchanged({ checksum }: EncoderOnDisk): Promise<void> {
  const onArrival = await fs.readFile(path.join(source.folder, FINGERPRINT_FILE), "utf8");
  if (checksum() !== onArrival) throw new Error("its files have changed since they arrived");
}

/** An encoder of the other kind is not damaged, and other projects may need its download. */
function refuseOtherKind(): void {
  const has = (reads: Reads): boolean => existsSync(path.join(source.folder, KINDS[reads].marker));
  const other = source.reads === "texts" ? "pictures" : "texts";
  if (has(source.reads) || !has(other)) return;
  const advice =
    other === "texts"
      ? 'Where rows have pictures, "endModel.encoder" is the image encoder, and "endModel.textEncoder" the one for texts.'
      : 'It can be "endModel.encoder" only where "fields.image" names a column of pictures.';
  throw new InputError(`${quoted(source.name)} is ${KINDS[other].oneOf}, and can't read ${source.reads}. ${advice}`);
}

async function refuse(error: unknown): Promise<never> {
  if (error instanceof InputError) throw error;
  const { name, folder, isFromHub, reads } = source;
  const { noun, oneOf, marker } = KINDS[reads];
  const reason = excerpt(messageOf(error), 200).replace(/\.$/, "");
  if (!isFromHub)
    throw new InputError(
      `The folder ${quoted(name)} holds no encoder that can be run: ${reason}. It needs ${oneOf}'s model.onnx and ${marker}.`,
    );
  await fs.rm(folder, { recursive: true, force: true });
  throw new InputError(
    `The download of ${quoted(name)} is damaged or no ${noun}, and has been removed: ${reason}. Try again to fetch it anew. ${folderAlternative(source)}`,
  );
}
