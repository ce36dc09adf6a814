import { defaultThreshold } from "../analysis/meaning/likeness.ts";
import { Vectors } from "../analysis/meaning/vectors.ts";
import { checkpoint, type Job } from "../core/job.ts";
import { InputError } from "../core/problem.ts";
import type { Row } from "../core/row.ts";
import { counted } from "../core/wording.ts";
import { cellText } from "../data/cells.ts";
import type { RowStore } from "../data/store/row-store.ts";
import type { Cell } from "../data/table.ts";
import type { EncoderFacts } from "../encoder/main.ts";
import type { PictureFinder, RunningEncoder } from "../encoder/open.ts";
import { Recent } from "./recent.ts";
import { SharedWork } from "./shared-work.ts";
import { type EncoderOptions, startEncoder } from "./start-encoder.ts";

export { EncoderMissing } from "./start-encoder.ts";

const MOST_BYTES_OF_VECTORS = 2 ** 31;
const RECENT_TEXTS = 10_000;
/** How many phrases' similarities are kept for a column, and how many numbers those may be in all. */
const RECENT_SIMILARITIES = { phrases: 1000, numbers: 2 ** 24 };
/** A step of this many cosines takes about 10 ms. */
const COSINES_PER_STEP = 20_000;

interface EncodedColumn {
  vectors: SharedWork<Vectors>;
  similarities: Recent<Float32Array>;
}

/**
 * A project's texts as vectors. The encoder is started when first needed, so a project that reads no meaning pays
 * nothing. Of several calls, the one with the fewest texts goes first. The methods reject with an InputError where the
 * encoder can't be had, and try again on the next call.
 */
export class Embeddings {
  /** Set where the encoder reads pictures. */
  readonly finder?: PictureFinder;
  private encoder?: SharedWork<RunningEncoder>;
  private facts?: EncoderFacts;
  private readonly recentTexts = new Recent<Float32Array>(RECENT_TEXTS);
  private readonly stores = new WeakMap<RowStore, Map<string, EncodedColumn>>();

  constructor(readonly options: EncoderOptions) {}

  async describe(job: Job): Promise<EncoderFacts> {
    this.facts ??= await this.running(job);
    return this.facts;
  }

  /** Encoders with the same fingerprint give the same vectors. */
  async fingerprint(job: Job): Promise<string> {
    return (await this.describe(job)).fingerprint;
  }

  /** The vectors of a few texts, such as class names or a phrase to look for. */
  async ofTexts(texts: readonly string[], job: Job): Promise<Float32Array[]> {
    const found = new Map(texts.map((text) => [text, this.recentTexts.get(text)]));
    const missing = [...found.keys()].filter((text) => !found.get(text));
    if (missing.length > 0) {
      const take = (index: number, vector: Float32Array): void => {
        found.set(missing[index], this.recentTexts.set(missing[index], vector.slice()));
      };
      const encoder = await this.running(job);
      await encoder.embedEach(
        missing,
        take,
        { signal: job.signal },
        { keep: !this.options.isLive, pictures: this.finder },
      );
    }
    return texts.map((text) => (found.get(text) as Float32Array).slice());
  }

  /** The threshold of an LF that states none. */
  usualThreshold(job: Job): Promise<number> {
    return defaultThreshold((texts) => this.ofTexts(texts, job));
  }

  /**
   * The vectors of a column. The same rows give the same object again. Cancelling ends only the wait: the encoding
   * pauses once nobody has asked for these rows for a while, and the next call resumes it.
   */
  ofRows(rows: RowStore, job: Job, column = "text"): Promise<Vectors> {
    return this.encodedColumn(rows, column).vectors.wait(job);
  }

  /** What `ofRows` has given for the texts, without waiting for it. */
  known(rows: RowStore): Vectors | undefined {
    return this.stores.get(rows)?.get(this.keyOfColumn("text"))?.vectors.result;
  }

  /** Each row's cosine with a phrase. A recent phrase gives the same array again, so don't change it. */
  async similarities(rows: RowStore, phrase: string, job: Job, column = "text"): Promise<Float32Array> {
    const recent = this.encodedColumn(rows, column).similarities;
    const known = recent.get(phrase);
    if (known) return known;
    const [vector] = await this.ofTexts([phrase], job);
    const vectors = await this.ofRows(rows, job, column);
    const cosines = new Float32Array(vectors.length);
    for (let row = 0; row < cosines.length; row++) {
      if ((row + 1) % COSINES_PER_STEP === 0) await checkpoint(job, "Comparing by meaning", row / cosines.length);
      cosines[row] = vectors.similarity(row, vector);
    }
    return recent.set(phrase, cosines);
  }

  /** Ends the encoder's process, and with it all encoding. A snapshot that outlives its project starts it again. */
  close(): void {
    this.encoder?.stop();
    this.encoder?.result?.close();
    this.encoder = undefined;
  }

  protected textOf(row: Row, column: string): string {
    return cellText(row[column] as Cell);
  }

  protected keyOfColumn(column: string): string {
    return column;
  }

  private running(job: Job): Promise<RunningEncoder> {
    if (!this.encoder || this.encoder.result?.hasEnded())
      this.encoder = new SharedWork((own) => startEncoder(this.options, own));
    return this.encoder.wait(job);
  }

  private encodedColumn(rows: RowStore, given: string): EncodedColumn {
    const name = this.keyOfColumn(given);
    const columns = this.stores.get(rows) ?? new Map<string, EncodedColumn>();
    const { phrases, numbers } = RECENT_SIMILARITIES;
    const column = columns.get(name) ?? {
      vectors: this.encoding(rows, name),
      similarities: new Recent(Math.min(phrases, Math.ceil(numbers / rows.length))),
    };
    this.stores.set(rows, columns.set(name, column));
    return column;
  }

  private encoding(rows: RowStore, column: string): SharedWork<Vectors> {
    const texts = { length: rows.length, at: (row: number) => this.textOf(rows.at(row), column) };
    let vectors: Vectors | undefined;
    let from = 0;
    const take = (row: number, vector: Float32Array): void => {
      vectors?.set(row, vector);
      from = row + 1;
    };
    return new SharedWork(async (job) => {
      const encoder = await this.running(job);
      vectors ??= emptyVectors(rows.length, encoder.width);
      await encoder.embedEach(texts, take, job, { keep: true, from, pictures: this.finder });
      return vectors;
    });
  }
}

function emptyVectors(rows: number, width: number): Vectors {
  const most = Math.floor(MOST_BYTES_OF_VECTORS / width);
  if (rows <= most) return new Vectors(rows, width);
  throw new InputError(
    `This encoder can compare at most ${counted(most, "row")} by meaning, and there are ${counted(rows, "row")}. Train on a part of them, and label the rest with "predict".`,
  );
}
