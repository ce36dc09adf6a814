// Answers a worker's questions about meaning. The worker waits for each answer, so users' code needs no encoder, and
// may build its phrases in any way.
import { isLike } from "../../../analysis/meaning/likeness.ts";
import { Vectors } from "../../../analysis/meaning/vectors.ts";
import { checkpoint, type Job } from "../../../core/job.ts";
import { namesPictures } from "../../../core/picture-names.ts";
import { InputError } from "../../../core/problem.ts";
import type { Row } from "../../../core/row.ts";
import { composed } from "../../../data/cells.ts";
import type { Embeddings } from "../../../model-runner/embeddings.ts";
import type { PictureEmbeddings } from "../../../model-runner/picture-embeddings.ts";
import type { RunnerContext } from "../../lf-files/runner.ts";
import type { Compared, Comparison, Question } from "../protocol.ts";

/** The answers that a worker may hold for one LF, at 4 bytes each. Past that, it gets them one by one. */
const MOST_HELD_ANSWERS = 2 ** 25;
/** A step of this many cosines takes about 20 ms. */
const COSINES_PER_STEP = 50_000;
/** No more of an LF's comparisons are shown. */
export const MOST_COMPARISONS = 20;

/** Serves one request. `start` is the first row of the part that the request is about, if there is one. */
export class Comparer {
  private readonly columns = new Map<string, Vectors>();
  private readonly sentColumns = new Set<string>();
  private rows?: readonly Row[];
  private readonly usualThresholds = new Map<Embeddings, number>();
  /** For each of the present LF's comparisons, the row on which it was first made, until its column is sent. */
  private readonly firstRows = new Map<string, number | "sent">();
  private heldAnswers = 0;
  private readonly comparisons: Comparison[] = [];

  constructor(
    private readonly context: Pick<RunnerContext, "embeddings" | "pictures" | "rows">,
    private readonly start: number | undefined,
  ) {}

  /** The pictures' encoder, where the question is about the row's picture: by its subject, or by what it is compared with. */
  picturesFor({ row, text, phrases }: Question): PictureEmbeddings | undefined {
    const { pictures } = this.context;
    if (!pictures) return undefined;
    return namesPictures(phrases) || isCell(text, this.rowsOfPart()[row]?.[pictures.column]) ? pictures : undefined;
  }

  /** A comparison that comes up on a second row is answered for the whole part, which spares asking about the rest. */
  async answer(question: Question, job: Job): Promise<Compared> {
    const { row: index, text, phrases, threshold: given, frames } = question;
    const { rows } = this.context;
    const pictures = this.picturesFor(question);
    const embeddings = pictures ?? this.context.embeddings;
    const encode = (texts: readonly string[]): Promise<Float32Array[]> => embeddings.ofTexts(texts.map(composed), job);
    if (given === "default" && !this.usualThresholds.has(embeddings))
      this.usualThresholds.set(embeddings, await embeddings.usualThreshold(job));
    const threshold = given === "default" ? this.usualThresholds.get(embeddings) : given;
    const ofPhrases = await encode(phrases);
    const answerFor = (vectors: Vectors, row: number): number => {
      const nearest = Math.fround(ofPhrases.reduce((most, each) => Math.max(most, vectors.similarity(row, each)), -1));
      return threshold === undefined ? nearest : Number(isLike(nearest, threshold));
    };

    const [start, part] = [this.start ?? 0, this.rowsOfPart()];
    const row: Row | undefined = part[index];
    // An LF that is given the whole row asks with its text.
    const keys = pictures ? [pictures.column, "text"] : ["text", ...Object.keys(row ?? {})];
    const column = row && keys.find((key) => isCell(text, row[key]));
    if (column === undefined && text === "") return { type: "compared", answer: 0 };
    if (column === undefined && pictures)
      throw new InputError(
        'Only a row or its picture can be compared with pictures, as in isLike(row, "examples/cat.jpg").',
      );
    if (column === undefined) return { type: "compared", answer: answerFor(Vectors.of(await encode([text])), 0) };
    const compared = pictures?.column ?? column;
    const vectors = this.columns.get(compared) ?? (await embeddings.ofRows(rows, job, compared));
    this.columns.set(compared, vectors);
    const single: Compared = { type: "compared", answer: answerFor(vectors, start + index) };
    const key = JSON.stringify([column, given, phrases]);
    const first = this.firstRows.get(key) ?? index;
    this.firstRows.set(key, first);
    if (first === index || first === "sent" || this.heldAnswers > MOST_HELD_ANSWERS) return single;

    this.firstRows.set(key, "sent");
    this.heldAnswers += part.length;
    if (threshold !== undefined) this.comparisons.push({ column: compared, phrases, threshold, frames });
    const answers = new Float32Array(part.length);
    const step = Math.ceil(COSINES_PER_STEP / Math.max(1, phrases.length));
    for (const at of answers.keys()) {
      if ((at + 1) % step === 0) await checkpoint(job, "Comparing by meaning", at / part.length);
      answers[at] = answerFor(vectors, start + at);
    }
    const textOf = ({ [column]: cell }: Row): string | null => (typeof cell === "string" ? cell : null);
    const texts = this.sentColumns.has(column) ? undefined : part.map(textOf);
    this.sentColumns.add(column);
    return { ...single, column: { key: column, texts, answers: Buffer.from(answers.buffer).toString("base64") } };
  }

  /** Call this when an LF has voted. Gives its comparisons of a column with a threshold. */
  endLf(): Comparison[] {
    this.firstRows.clear();
    this.heldAnswers = 0;
    return this.comparisons.splice(0).slice(0, MOST_COMPARISONS);
  }

  private rowsOfPart(): readonly Row[] {
    const { rows } = this.context;
    this.rows ??= this.start === undefined ? [] : rows.rowsOf(rows.partOf(this.start));
    return this.rows;
  }
}

/** The encoder's fingerprint, or nothing if the encoder can't be had. */
export async function fingerprintOfEncoder(
  { embeddings }: { embeddings?: Embeddings },
  job: Job,
): Promise<string | undefined> {
  return embeddings?.fingerprint(job).catch((error: unknown) => {
    if (error instanceof InputError) return undefined;
    throw error;
  });
}

/** Python LFs get a cell as its file has it, which may be with other line ends and accents than the row's. */
function isCell(text: string, cell: unknown): boolean {
  const normal = (each: string): string => composed(each).replaceAll("\r\n", "\n");
  return typeof cell === "string" && normal(cell) === normal(text);
}
