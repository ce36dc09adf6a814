// Works out the tests `is like` for all rows at once, with the project's encoders.
import { isLike } from "../../../analysis/meaning/likeness.ts";
import { hashOf } from "../../../core/hash.ts";
import type { Job } from "../../../core/job.ts";
import { InputError } from "../../../core/problem.ts";
import type { Embeddings } from "../../../model-runner/embeddings.ts";
import { embeddingsOf } from "../../../model-runner/picture-embeddings.ts";
import type { RunnerContext } from "../../lf-files/runner.ts";
import { similaritiesToNearest } from "../../similarities.ts";
import type { CheckedCondition, Like } from "../checks/checked.ts";
import { leavesOf } from "../checks/leaves.ts";
import { RowMarks } from "../matching/row-marks.ts";

/** Its marks are 1 for the rows that pass the test, and 0 for those that fail it. */
export class LikeMarks extends RowMarks {
  /** What the marks depend on beside the test. It is known once the encoder has been opened. */
  basis?: unknown;
  /** Why the last attempt to work them out has failed. */
  failure?: InputError;

  constructor(readonly test: Like) {
    super(hashOf(test));
  }
}

/** The mark of a row whose picture can't be read. It is neither like an example nor unlike it. */
const NO_PICTURE = 2;

export function likeMarksIn(condition: CheckedCondition): LikeMarks[] {
  return leavesOf(condition).flatMap((leaf) => ("list" in leaf && leaf.list instanceof LikeMarks ? leaf.list : []));
}

export class LikeTests {
  private readonly opened = new Map<Embeddings, { fingerprint: string; threshold: number }>();

  constructor(private readonly context: RunnerContext) {}

  /** The threshold of a test that states none. It is known once the column's encoder has been opened. */
  usualThreshold(column: string): number | undefined {
    return this.opened.get(embeddingsOf(this.context, column))?.threshold;
  }

  /** Gives the tests their `basis`. A failure is only noted, and the next run tries again. */
  async open(likes: LikeMarks[], job: Job): Promise<void> {
    const { pictures } = this.context;
    for (const like of likes) like.failure = undefined;
    await this.eachOf(likes, async (like, embeddings) => {
      const encoder = this.opened.get(embeddings) ?? {
        fingerprint: await embeddings.fingerprint(job),
        threshold: await embeddings.usualThreshold(job),
      };
      this.opened.set(embeddings, encoder);
      like.basis = embeddings === pictures ? [encoder, await pictures.digestsOf(phrasesOf(like), job)] : encoder;
    });
  }

  /** Call it after `open`. */
  async fill(likes: LikeMarks[], job: Job): Promise<void> {
    const { rows, pictures } = this.context;
    await this.eachOf(
      likes.filter(({ marks, failure }) => !marks && !failure),
      async (like, embeddings) => {
        const { column, threshold = this.usualThreshold(column) as number } = like.test;
        const similarities = await similaritiesToNearest(embeddings, rows, { column, phrases: phrasesOf(like) }, job);
        const keys = embeddings === pictures ? pictures.keysOf(rows) : undefined;
        like.marks = new Uint8Array(similarities.length).map((_, row) =>
          keys && keys[row] < 0 ? NO_PICTURE : Number(isLike(similarities[row], threshold)),
        );
      },
    );
  }

  /** An encoder that can't be opened is tried once for all of its tests. */
  private async eachOf(
    likes: LikeMarks[],
    work: (like: LikeMarks, embeddings: Embeddings) => Promise<void>,
  ): Promise<void> {
    const unopened = new Map<Embeddings, InputError>();
    for (const like of likes) {
      const embeddings = embeddingsOf(this.context, like.test.column);
      like.failure = unopened.get(embeddings);
      try {
        if (!like.failure) await work(like, embeddings);
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        like.failure = error;
        if (!this.opened.has(embeddings)) unopened.set(embeddings, error);
      }
    }
  }
}

function phrasesOf({ test }: LikeMarks): string[] {
  return test.phrases.items.map(String);
}
