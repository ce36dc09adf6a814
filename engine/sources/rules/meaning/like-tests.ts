// Works out the tests `is like` for all rows at once, with the project's encoder.
import { defaultThreshold, isLike } from "../../../analysis/meaning/likeness.ts";
import { hashOf } from "../../../core/hash.ts";
import type { Job } from "../../../core/job.ts";
import { InputError } from "../../../core/problem.ts";
import type { RunnerContext } from "../../lf-files/runner.ts";
import { similaritiesToNearest } from "../../similarities.ts";
import type { CheckedCondition, Like } from "../checks/checked.ts";
import { leavesOf } from "../checks/leaves.ts";
import { RowMarks } from "../matching/row-marks.ts";

/** Its marks are 1 for the rows that pass the test. */
export class LikeMarks extends RowMarks {
  constructor(readonly test: Like) {
    super(hashOf(test));
  }
}

export function likeMarksIn(condition: CheckedCondition): LikeMarks[] {
  return leavesOf(condition).flatMap((leaf) => ("list" in leaf && leaf.list instanceof LikeMarks ? leaf.list : []));
}

export class LikeTests {
  /** Known once the encoder has been opened. */
  encoder?: { fingerprint: string; threshold: number };
  /** Why the last attempt to use the encoder failed. */
  failure?: InputError;

  constructor(private readonly context: RunnerContext) {}

  /** Runs work that needs the encoder. A failure is only noted, and the next run tries again. */
  async withEncoder(job: Job, work: () => Promise<void>): Promise<void> {
    const { embeddings } = this.context;
    try {
      this.encoder ??= {
        fingerprint: await embeddings.fingerprint(job),
        threshold: await defaultThreshold((texts) => embeddings.ofTexts(texts, job)),
      };
      this.failure = undefined;
      await work();
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.failure = error;
    }
  }

  /** Call it inside `withEncoder`. */
  async fill(condition: CheckedCondition, job: Job): Promise<void> {
    const { embeddings, rows } = this.context;
    for (const list of likeMarksIn(condition).filter(({ marks }) => !marks)) {
      const threshold = list.test.threshold ?? (this.encoder?.threshold as number);
      const likeness = { column: list.test.column, phrases: list.test.phrases.items.map(String) };
      const similarities = await similaritiesToNearest(embeddings, rows, likeness, job);
      list.marks = new Uint8Array(similarities.length).map((_, row) => Number(isLike(similarities[row], threshold)));
    }
  }
}
