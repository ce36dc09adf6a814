import type { Vectors } from "../analysis/meaning/vectors.ts";
import { type Whitening, whiteningOf } from "../analysis/meaning/whitening.ts";
import type { Job } from "../core/job.ts";
import { InputError } from "../core/problem.ts";
import type { Row } from "../core/row.ts";
import { quoted } from "../core/wording.ts";
import { locatePicture } from "../data/pictures/locate.ts";
import { pictureDigestOf } from "../data/rows.ts";
import type { Schema } from "../data/schema.ts";
import type { RowStore } from "../data/store/row-store.ts";
import type { PictureFinder } from "../encoder/open.ts";
import { stateOfEncoder } from "../encoder/source.ts";
import { inspectPictures } from "../pictures/inspect.ts";
import type { Picture } from "../pictures/picture.ts";
import { Inputs } from "../storage/files.ts";
import { Embeddings } from "./embeddings.ts";
import { SharedWork } from "./shared-work.ts";
import type { EncoderOptions } from "./start-encoder.ts";

/** What the label model needs of the pictures. None of it depends on a vote. */
interface EncodedPictures {
  vectors: Vectors;
  /** A number from each row's digest, which copies of a picture share. It is negative without a picture. */
  keys: Float64Array;
  whitening: Whitening;
}

interface Encoders {
  embeddings: Embeddings;
  pictures?: PictureEmbeddings;
}

/** The cosine from which a picture is like an example, where an LF states none. */
const USUAL_THRESHOLD = 0.5;

/** The encoder that compares the cells of a column. */
export function embeddingsOf({ embeddings, pictures }: Encoders, column: string): Embeddings {
  return pictures && column === pictures.column ? pictures : embeddings;
}

/**
 * One dataset's pictures as vectors. Its "texts" name example pictures: by a path from the project's folder, or by the
 * digest of a row's picture.
 */
export class PictureEmbeddings extends Embeddings {
  /** The key of the pictures' column. */
  readonly column: string;
  /** Why `prepare` has last failed. */
  failure?: InputError;
  private readonly others = new Map<string, Picture>();
  private readonly examples = new Inputs();
  private readonly digestOfExample = new Map<string, string>();
  private readonly encoderState: string;
  private readonly preparing: SharedWork<EncodedPictures>;

  constructor(
    options: EncoderOptions,
    readonly dataset: { rows: RowStore; schema: Schema },
    private readonly own: PictureFinder,
  ) {
    super(options);
    this.column = dataset.schema.columns.find(({ ofPicture }) => ofPicture === "path")?.key ?? "image";
    this.encoderState = this.readEncoderState();
    this.preparing = new SharedWork(async (job) => {
      const [vectors, keys] = [await this.ofRows(dataset.rows, job), this.keysOf(dataset.rows)];
      return { vectors, keys, whitening: await whiteningOf(vectors, keys, job) };
    });
  }

  /** What `prepare` has made of the dataset's rows. */
  get prepared(): EncodedPictures | undefined {
    return this.preparing.result;
  }

  get isPreparing(): boolean {
    return !this.prepared && !this.failure;
  }

  /** Encodes the dataset's pictures. A failure is only noted. A command doesn't try again, since a download may fail slowly. */
  async prepare(job: Job): Promise<void> {
    if (this.failure && !this.options.isLive) return;
    try {
      await this.preparing.wait(job);
      this.failure = undefined;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.failure = error;
    }
  }

  keysOf(rows: RowStore): Float64Array {
    return Float64Array.from(rows, (row) => Number.parseInt(this.textOf(row).slice(0, 12) || "-1", 16));
  }

  /** Makes the pictures of rows from outside the dataset known. */
  add(pictures: ReadonlyMap<string, Picture>): void {
    for (const [digest, picture] of pictures) this.others.set(digest, picture);
  }

  /** The file that a phrase names, if it names one. */
  fileOf(phrase: string): string | undefined {
    const located = this.own.get(phrase) ? undefined : locatePicture(phrase, this.options.root);
    return located && "picture" in located && "file" in located.picture ? located.picture.file : undefined;
  }

  /** Whether the encoder's files or an example have changed. Then nothing that this has given still holds. */
  changedOnDisk(): boolean {
    return this.examples.changed() || this.encoderState !== this.readEncoderState();
  }

  override close(): void {
    this.preparing.stop();
    super.close();
  }

  override async ofTexts(phrases: readonly string[], job: Job): Promise<Float32Array[]> {
    return super.ofTexts(await this.digestsOf(phrases, job), job);
  }

  override async usualThreshold(): Promise<number> {
    return USUAL_THRESHOLD;
  }

  /** Throws where an example can't be read. */
  async digestsOf(phrases: readonly string[], job: Job): Promise<string[]> {
    for (const phrase of phrases)
      if (!this.digestOfExample.has(phrase)) this.digestOfExample.set(phrase, await this.readExample(phrase, job));
    return phrases.map((phrase) => this.digestOfExample.get(phrase) as string);
  }

  override readonly finder: PictureFinder = { get: (digest) => this.own.get(digest) ?? this.others.get(digest) };

  protected override textOf(row: Row): string {
    return pictureDigestOf(row, this.dataset.schema) ?? "";
  }

  protected override keyOfColumn(): string {
    return this.column;
  }

  private async readExample(phrase: string, { signal }: Job): Promise<string> {
    if (this.own.get(phrase)) return phrase;
    const located = locatePicture(phrase, this.options.root);
    const file = this.fileOf(phrase);
    if (file) this.examples.add(file);
    const [read] = "picture" in located ? await inspectPictures([located], undefined, { signal }) : [located];
    if ("fault" in read)
      throw new InputError(
        `The example picture ${quoted(phrase)} can't be read: ${read.fault}. A picture is compared with JPEG, PNG or WebP files, named from the project's folder, as in "examples/cat.jpg".`,
      );
    if ("picture" in located) this.others.set(read.digest, located.picture);
    return read.digest;
  }

  /** A command downloads in the middle of its own run, and must not take that for a change. */
  private readEncoderState(): string {
    const { root, encoder, isLive } = this.options;
    return isLive ? stateOfEncoder(root, { name: encoder, reads: "pictures" }) : "";
  }
}
