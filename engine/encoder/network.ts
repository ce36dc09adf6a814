import { isDeepStrictEqual } from "node:util";
import type * as Runtime from "onnxruntime-node";
import type { Picture } from "../pictures/picture.ts";
import type { EncoderFiles } from "./files.ts";
import { pool } from "./pooling.ts";
import { openSession } from "./runtime.ts";
import type { EncodingSettings } from "./settings.ts";

const TOKENS_IN_A_BATCH = 512;

export interface Batch {
  texts: string[];
  run(): Promise<Float32Array[]>;
}

export interface Network {
  width: number;
  /**
   * The texts of a batch have the same number of tokens. Without padding, a text's vector doesn't depend on the
   * others. A blank text's is all 0. An image encoder is given digests, and where their pictures are.
   */
  batchesOf(texts: readonly string[], pictures?: ReadonlyMap<string, Picture>): Iterable<Batch>;
}

export async function loadNetwork(
  files: EncoderFiles,
  { mostTokens, pooling, prefix, poolsPrefix, lowercases, width: mostWidth }: EncodingSettings,
  threads?: number,
): Promise<Network> {
  const { session, Tensor } = await openSession(files.model, threads);
  const { Tokenizer } = await import("@huggingface/tokenizers");
  const tokenizer = new Tokenizer(files.tokenizer, files.configs.tokenizerConfig ?? {});
  const skipped = poolsPrefix ? 0 : tokensOfPrefix();

  function tokenise(text: string): number[] {
    const { ids } = tokenizer.encode(lowercases ? (prefix + text).toLowerCase() : prefix + text);
    // The last token marks the end of the text, and the network expects it.
    return ids.length > mostTokens ? [...ids.slice(0, mostTokens - 1), ids[ids.length - 1]] : ids;
  }

  /** The tokens before the text's own. One that marks the end comes after the text, and is the same whatever that is. */
  function tokensOfPrefix(): number {
    const alone = tokenise("");
    return alone.length - Number(alone.at(-1) === tokenise("a").at(-1));
  }

  async function run(batch: number[][]): Promise<Float32Array[]> {
    const tensorOf = (convert: (id: number) => bigint): Runtime.Tensor =>
      new Tensor("int64", BigInt64Array.from(batch.flat(), convert), [batch.length, batch[0].length]);
    const offered = {
      input_ids: tensorOf(BigInt),
      attention_mask: tensorOf(() => 1n),
      token_type_ids: tensorOf(() => 0n),
    };
    const feeds = Object.entries(offered).filter(([name]) => session.inputNames.includes(name));
    const [output] = session.outputNames;
    const { data, dims, type } = (await session.run(Object.fromEntries(feeds), [output]))[output];
    if (type !== "float32" || dims.length !== 3) throw new Error("its first output is not a vector for each token");
    const [, tokens, width] = dims;
    const stateAt = (index: number): Float32Array =>
      (data as Float32Array).subarray(index * width, (index + 1) * width);
    return batch.map((ids, row) => {
      const states = ids.map((_, token) => stateAt(row * tokens + token));
      return pool(states, pooling, skipped, mostWidth);
    });
  }

  const [sample] = await run([tokenise("a")]);
  const width = sample.length;
  // A quantised network scales its numbers by the whole batch, and so must be given each text alone.
  const mixesRows = !isDeepStrictEqual((await run([tokenise("a"), tokenise("?")]))[0], sample);

  function* batchesOf(texts: readonly string[]): Generator<Batch> {
    const byLength = new Map<number, Batch & { tokens: number[][] }>();
    for (const text of texts) {
      const ids = /\S/.test(text) ? tokenise(text) : [];
      const batch: Batch & { tokens: number[][] } = byLength.get(ids.length) ?? {
        texts: [],
        tokens: [],
        run: async () => (ids.length > 0 ? run(batch.tokens) : batch.texts.map(() => new Float32Array(width))),
      };
      byLength.set(ids.length, batch);
      batch.texts.push(text);
      if (batch.tokens.push(ids) * ids.length < TOKENS_IN_A_BATCH && !mixesRows) continue;
      byLength.delete(ids.length);
      yield batch;
    }
    yield* byLength.values();
  }

  return { width, batchesOf };
}
