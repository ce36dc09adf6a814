import { checkpoint, type Job } from "../core/job.ts";
import { InputError } from "../core/problem.ts";
import { counted, quoted } from "../core/wording.ts";
import type { Encoder } from "../end-model/learner.ts";
import { Subprocess, SubprocessEnded } from "../execution/subprocess.ts";
import type { Picture } from "../pictures/picture.ts";
import type { EncoderFacts, Operations } from "./main.ts";
import type { EncoderSource } from "./source.ts";

/** Texts are cut here first, far beyond the last token that counts, so that a huge one isn't tokenised in vain. */
const MOST_CHARACTERS = 8192;
const TEXTS_AT_A_TIME = 1024;

/** An array of texts, or a view that reads each when asked. */
export interface Texts {
  length: number;
  at(index: number): string | undefined;
}

/** Where pictures are, by their digests. An image encoder is given digests in place of texts, and "" for no picture. */
export type PictureFinder = Pick<ReadonlyMap<string, Picture>, "get">;

/** An encoder that runs in a process of its own. */
export interface RunningEncoder extends Encoder, EncoderFacts {
  embed(texts: readonly string[], job: Job, pictures?: PictureFinder): Promise<Float32Array[]>;
  /**
   * Hands over each text's vector in order, starting at the index `from`, and holds only a part of them at a time.
   * `keep` says whether new vectors go into the cache.
   */
  embedEach(
    texts: Texts,
    take: (index: number, vector: Float32Array) => void,
    job: Job,
    options: { keep: boolean; from?: number; pictures?: PictureFinder },
  ): Promise<void>;
  hasEnded(): boolean;
  close(): void;
}

/** Opens an encoder whose files are on this machine already. It keeps its vectors in `cacheFolder`, if there is one. */
export async function openEncoder(
  source: EncoderSource,
  cacheFolder: string | undefined,
  job: Job,
  { isLive = false }: { isLive?: boolean } = {},
): Promise<RunningEncoder> {
  await checkpoint(job, "Loading the encoder");
  // The pinned ONNX Runtime uploads nothing, but later ones report to Microsoft unless this is set.
  const child = new Subprocess<Operations>("#encoder-process", { ORT_DISABLE_TELEMETRY: "1" });
  // An edit must not wait for a core while a corpus is being encoded.
  if (isLive) child.lowerPriority();
  const explain = (error: unknown): never => {
    if (!(error instanceof SubprocessEnded)) throw error;
    throw new InputError(
      `The encoder ${quoted(source.name)} has stopped (${error.message}). The machine may be short of memory. Try again, and it goes on where it was.`,
    );
  };
  const facts = await child.run("open", [source, cacheFolder], job).catch((error) => {
    child.close();
    return explain(error);
  });

  const { width } = facts;
  const readsPictures = source.reads === "pictures";

  const embedEach: RunningEncoder["embedEach"] = async (texts, take, { signal, report }, options) => {
    const { keep, from = 0 } = options;
    const message = `Encoding ${counted(texts.length, readsPictures ? "picture" : "text")}`;
    for (let start = from; start < texts.length; start += TEXTS_AT_A_TIME) {
      const length = Math.min(TEXTS_AT_A_TIME, texts.length - start);
      const part = Array.from({ length }, (_, index) => (texts.at(start + index) ?? "").slice(0, MOST_CHARACTERS));
      const reportPart = ({ fraction = 0 }): void =>
        report?.({ message, fraction: (start + fraction * length) / texts.length });
      reportPart({});
      const pictures = readsPictures ? picturesOf(part, options.pictures) : undefined;
      const vectors = await child
        .run("embed", [part, { jobSize: texts.length, keep, pictures }], { signal, report: reportPart })
        .catch(explain);
      for (let index = 0; index < length; index++)
        take(start + index, vectors.subarray(index * width, (index + 1) * width));
    }
  };

  return {
    ...facts,
    name: source.name,
    readsPictures,
    embedEach,
    async embed(texts, embeddingJob, pictures) {
      const vectors: Float32Array[] = [];
      await embedEach(texts, (_, vector) => vectors.push(vector.slice()), embeddingJob, { keep: true, pictures });
      return vectors;
    },
    hasEnded: () => child.hasEnded,
    close: () => child.close(),
  };
}

function picturesOf(digests: string[], finder: PictureFinder | undefined): Map<string, Picture> {
  const found = new Map<string, Picture>();
  for (const digest of digests.filter(Boolean)) {
    const picture = finder?.get(digest);
    if (!picture) throw new Error(`The encoder was not told where the picture ${digest} is.`);
    found.set(digest, picture);
  }
  return found;
}
