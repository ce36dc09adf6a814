// An answer as it is stored: by names, since codes shift when a class or a group is added.
import * as z from "zod";
import { type AnswerSpace, codeAgainst, codeOfNoEntity, namesIn } from "../../analysis/answers.ts";
import { NONE } from "../../analysis/votes.ts";
import { answerOfSpans, answerOfTags, type LfAnswer } from "../lf-files/answer-column.ts";

/** A span that is neither for nor against a name is no entity. Its offsets count code points. */
const entrySchema = z.object({
  start: z.number().optional(),
  end: z.number().optional(),
  for: z.string().optional(),
  against: z.string().optional(),
});

/** A single-label project's class, null to abstain or, since version 4, a list of all that the LF has said. */
export const storedVoteSchema = z.union([z.string(), z.null(), z.array(entrySchema)]);

export type StoredVote = z.infer<typeof storedVoteSchema>;
type Entry = z.infer<typeof entrySchema>;

export class VoteSpelling {
  private readonly names: string[];
  private readonly indexes: Map<string, number>;

  constructor(readonly space: AnswerSpace) {
    this.names = namesIn(space);
    this.indexes = new Map(this.names.map((name, index) => [name, index]));
  }

  write(answer: LfAnswer): StoredVote {
    if (answer === NONE) return null;
    if (typeof answer === "number") return this.space.classes[answer] ?? [this.entryOf(answer)];
    if (this.space.shape === "tags") return answer.map((code) => this.entryOf(code));
    return Array.from({ length: answer.length / 3 }, (_, span) => {
      const [start, end, code] = answer.slice(3 * span, 3 * span + 3);
      return { start, end, ...this.entryOf(code) };
    });
  }

  /** Gives nothing for a vote that the project no longer takes, as when its group or its task is gone. */
  read(vote: StoredVote): LfAnswer | undefined {
    if (vote === null) return NONE;
    const { shape } = this.space;
    const entries: Entry[] = typeof vote === "string" ? [{ for: vote }] : vote;
    const codes = entries.flatMap((entry) => this.codeOf(entry) ?? []);
    const fitsShape = entries.every(({ start }) => (start !== undefined) === (shape === "spans"));
    if (codes.length < entries.length || !fitsShape) return undefined;
    if (shape === "one") return codes.length === 1 ? codes[0] : undefined;
    if (shape === "tags") return answerOfTags(codes);
    return answerOfSpans(entries.map(({ start = 0, end = 0 }, at) => [start, end, codes[at]]));
  }

  private entryOf(code: number): Entry {
    if (code === codeOfNoEntity(this.space)) return {};
    const first = codeAgainst(this.space, 0);
    return code < first ? { for: this.names[code] } : { against: this.names[code - first] };
  }

  private codeOf(entry: Entry): number | undefined {
    if (entry.for !== undefined) return this.indexes.get(entry.for);
    if (entry.against === undefined) return codeOfNoEntity(this.space);
    const name = this.indexes.get(entry.against);
    return name === undefined ? undefined : codeAgainst(this.space, name);
  }
}
