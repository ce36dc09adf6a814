// Answers a worker's questions about meaning. The worker waits for each answer, so users' code needs no encoder, and
// may build its phrases in any way.
import { defaultThreshold, isLike } from "../../../analysis/meaning/likeness.ts";
import { Vectors } from "../../../analysis/meaning/vectors.ts";
import { checkpoint, type Job } from "../../../core/job.ts";
import { InputError } from "../../../core/problem.ts";
import type { Row } from "../../../core/row.ts";
import { composed } from "../../../data/cells.ts";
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
  private usualThreshold?: number;
  /** For each of the present LF's comparisons, the row on which it was first made, until its column is sent. */
  private readonly firstRows = new Map<string, number | "sent">();
  private heldAnswers = 0;
  private readonly comparisons: Comparison[] = [];

  constructor(
    private readonly context: Pick<RunnerContext, "embeddings" | "rows">,
    private readonly start: number | undefined,
  ) {}

  /** A comparison that comes up on a second row is answered for the whole part, which spares asking about the rest. */
  async answer({ row: index, text, phrases, threshold: given, frames }: Question, job: Job): Promise<Compared> {
    const { embeddings, rows } = this.context;
    const encode = (texts: readonly string[]): Promise<Float32Array[]> => embeddings.ofTexts(texts.map(composed), job);
    if (given === "default") this.usualThreshold ??= await defaultThreshold(encode);
    const threshold = given === "default" ? this.usualThreshold : given;
    const ofPhrases = await encode(phrases);
    const answerFor = (vectors: Vectors, row: number): number => {
      const nearest = Math.fround(ofPhrases.reduce((most, each) => Math.max(most, vectors.similarity(row, each)), -1));
      return threshold === undefined ? nearest : Number(isLike(nearest, threshold));
    };

    const [start, part] = [this.start ?? 0, this.rowsOfPart()];
    const column = part[index] && columnWith(text, part[index]);
    if (column === undefined) return { type: "compared", answer: answerFor(Vectors.of(await encode([text])), 0) };
    const vectors = this.columns.get(column) ?? (await embeddings.ofRows(rows, job, column));
    this.columns.set(column, vectors);
    const single: Compared = { type: "compared", answer: answerFor(vectors, start + index) };
    const key = JSON.stringify([column, given, phrases]);
    const first = this.firstRows.get(key) ?? index;
    this.firstRows.set(key, first);
    if (first === index || first === "sent" || this.heldAnswers > MOST_HELD_ANSWERS) return single;

    this.firstRows.set(key, "sent");
    this.heldAnswers += part.length;
    if (threshold !== undefined) this.comparisons.push({ column, phrases, threshold, frames });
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
export function fingerprintOfEncoder({ embeddings }: RunnerContext, job: Job): Promise<string | undefined> {
  return embeddings.fingerprint(job).catch((error: unknown) => {
    if (error instanceof InputError) return undefined;
    throw error;
  });
}

/** Python LFs get a cell as its file has it, which may be with other line ends and accents than the row's. */
function columnWith(text: string, row: Row): string | undefined {
  const normal = (each: string): string => composed(each).replaceAll("\r\n", "\n");
  const sought = normal(text);
  return ["text", ...Object.keys(row)].find((key) => typeof row[key] === "string" && normal(row[key]) === sought);
}
