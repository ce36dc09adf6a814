// Takes a worker's questions about meaning during one request, and deals with an encoder that fails.
import type { Job } from "../../../core/job.ts";
import { messageOf } from "../../../core/problem.ts";
import { EncoderMissing } from "../../../model-runner/embeddings.ts";
import { stampOf } from "../../../storage/files.ts";
import type { RunnerContext } from "../../lf-files/runner.ts";
import type { Compared, Comparison, EncoderUse, Influence, Question, Work } from "../protocol.ts";
import { Comparer } from "./comparer.ts";

/** The request has no result, because a question about meaning can't be answered. */
export interface Unanswered {
  type: "unanswered";
  code: "no-encoder" | "lf-error";
  reason: string;
}

interface Asker {
  send(answer: Compared): void;
  onInfluence?(use: EncoderUse | Influence): void;
  report?: Job["report"];
}

export class Questions {
  unanswered?: Unanswered;
  private readonly comparer: Comparer;
  /** Only the request's end stops a wait for the encoder. After a cancel, a quick answer lets the worker live. */
  private readonly ended = new AbortController();
  private waiting?: Question;
  private lfsVoted = 0;

  constructor(
    private readonly context: RunnerContext,
    request: Work,
    private readonly asker: Asker,
  ) {
    this.comparer = new Comparer(context, request.type === "apply" ? request.start : undefined);
  }

  take(question: Question): void {
    this.waiting = question.lf > this.lfsVoted ? question : undefined;
    if (!this.waiting) void this.answer(question);
  }

  /** Call this when an LF has voted. `onVoted` gets its comparisons before the next LF's first question is answered. */
  endLf(onVoted: (comparisons: Comparison[]) => void): void {
    onVoted(this.comparer.endLf());
    this.lfsVoted++;
    if (this.waiting) this.take(this.waiting);
  }

  end(): void {
    this.ended.abort();
  }

  private async answer(question: Question): Promise<void> {
    const [{ send, onInfluence, report }, { signal }] = [this.asker, this.ended];
    const job: Job = { signal, report: (progress) => signal.aborted || report?.(progress) };
    const pictures = this.comparer.picturesFor(question);
    const use = { type: "encoder", ofPictures: pictures !== undefined } as const;
    try {
      for (const file of question.phrases.flatMap((phrase) => pictures?.fileOf(phrase) ?? []))
        onInfluence?.({ type: "read", file, stamp: stampOf(file), isInDoubt: false });
      onInfluence?.({ ...use, fingerprint: await (pictures ?? this.context.embeddings).fingerprint(job) });
      send(await this.comparer.answer(question, job));
    } catch (error) {
      if (signal.aborted) return;
      onInfluence?.(use);
      const code = error instanceof EncoderMissing ? "no-encoder" : "lf-error";
      this.unanswered = { type: "unanswered", code, reason: messageOf(error) };
      send({ type: "compared" });
    }
  }
}
