import type { AnswerSpace } from "../../analysis/answers.ts";
import { NONE } from "../../analysis/votes.ts";
import type { Location } from "../../core/location.ts";
import { describeFailure, type Problem, problem } from "../../core/problem.ts";
import { counted, formatCount, quoted } from "../../core/wording.ts";
import { AnswerColumnBuilder, type LfAnswer } from "../lf-files/answer-column.ts";
import type { Answered, LfRun } from "../result.ts";
import type { SourceContext } from "../source.ts";
import type { Answers } from "./answer-store.ts";
import type { Conditions } from "./conditions.ts";
import { type RowKeys, stemOf } from "./keys.ts";
import { matchRows } from "./match-rows.ts";
import { type Answer, isBad } from "./rounds.ts";
import type { RowChoice, RowLimit } from "./row-choice.ts";
import { type StoredVote, VoteSpelling } from "./stored-answer.ts";

const MOST_CHANGES_NAMED = 4;

/** Something that is asked about rows on command, and whose answers are stored. */
export interface PaidLf {
  conditions: Conditions;
  location?: Location;
  /** What it may answer. By default, what the project's LFs may. */
  answers?: AnswerSpace;
  /** The only columns that its calls are made from. Rows that are the same in those share a call. */
  columns?: string[];
  /** The only columns that its code can read, where the code shows that. Each answer records which it did read. */
  readable?: string[];
  /** Gives a reply's answer, `NONE` to abstain, or nothing if it makes no sense, which abstains too. */
  readReply?(reply: string): LfAnswer | undefined;
  /** The rows to ask about, unless the command says otherwise. */
  only?: RowChoice;
}

/** One call, for all the rows that have its key. */
export interface Call {
  key: string;
  rows: number[];
  /** The valid answer that counts. */
  answer?: Answer;
  /** Without that, the answer that an earlier version of the LF, or of the row, has got. */
  earlier?: Answer;
}

/** One LF's stored answers as votes on the present rows, and the calls that are still to make. */
export class StoredVotes {
  readonly votes: Pick<LfRun, "column" | "errors"> & { answered: Answered };
  /** The replies that made no sense. In a clone, their text is empty. */
  readonly unreadable: { row: number; reply: string }[] = [];
  private readonly found: Problem[] = [];
  private readonly spelling: VoteSpelling;
  private readonly current: Map<string, Answer>;
  private readonly ofRow: (Answer | undefined)[];
  private knownCalls?: Call[];

  constructor(
    /** Only its location may change. */
    public lf: PaidLf,
    private readonly answers: Answers,
    { rows, answers: space, dataset }: SourceContext,
    readonly keys: RowKeys,
  ) {
    this.spelling = new VoteSpelling(lf.answers ?? space);
    this.current = matchRows(answers.current, keys);
    this.ofRow = new Array(this.current.size > 0 ? rows.length : 0);
    for (const [key, stored] of this.current) {
      const answer = withReplyRead(stored, lf, this.spelling);
      if (!isBad(answer) && !this.isValid(answer)) continue;
      for (const row of keys.rows.get(key) as number[]) this.ofRow[row] = answer;
    }

    const builder = new AnswerColumnBuilder(this.spelling.space);
    const bad: string[] = [];
    const limits = new Set<RowLimit>();
    const answered: Answered = { rows: 0, of: rows.length, inCorpus: 0, areSomeKept: false };
    for (const [row, answer] of this.ofRow.entries()) {
      if (!answer) continue;
      answered.rows++;
      if (row < (dataset.corpusSize ?? Infinity)) answered.inCorpus++;
      if (answer.isKept) answered.areSomeKept = true;
      if (answer.only) limits.add(answer.only);
      if (answer.isUnreadable) this.unreadable.push({ row, reply: answer.reply ?? "" });
      if (isBad(answer)) bad.push(`${answer.vote.bad} One is row ${quoted(rows.at(row).id)}.`);
      else builder.add(row, this.spelling.read(answer.vote as StoredVote) ?? NONE);
    }
    if (limits.size > 0 && answered.rows < answered.of) answered.only = [...limits].sort();
    this.votes = { column: builder.build(), errors: bad.length, answered };

    if (bad.length > 0) {
      const detail = `${bad[0]} Ask again, or mend the LF and keep its other answers.`;
      this.report("bad-vote", describeFailure(lf.conditions.lf, { kind: "bad-vote", rows: bad.length, detail }));
    }
    if (answered.rows < answered.of) this.report("unanswered", this.describeUnanswered());
  }

  get problems(): Problem[] {
    return this.found.map((each) => ({ ...each, location: this.lf.location }));
  }

  isAnswered(row: number): boolean {
    return this.ofRow[row] !== undefined;
  }

  /** All calls, ordered by their hashed keys, so that the answers are a fair sample wherever the asking stops. */
  calls(): Call[] {
    if (this.knownCalls) return this.knownCalls;
    const { keys, answers, current } = this;
    const earlier = matchRows(answers.earlier, keys);
    const ofChangedRows = new Map(
      [...answers.earlier, ...answers.current].flatMap(([key, answer]) =>
        keys.rows.has(key) ? [] : [[stemOf(key), answer] as const],
      ),
    );
    const firstValid = (...candidates: (Answer | undefined)[]): Answer | undefined =>
      candidates.find((each) => each && this.isValid(each));
    this.knownCalls = Array.from(keys.rows, ([key, rows]) => {
      const answer = firstValid(current.get(key));
      return {
        key,
        rows,
        answer,
        earlier: answer ? undefined : firstValid(earlier.get(key), ofChangedRows.get(stemOf(key))),
      };
    });
    return this.knownCalls;
  }

  /** A sentence on why the earlier answers don't count, so that the user can judge whether to keep them. */
  whyEarlier(): string {
    const { changes, earlier } = this.answers;
    const matched = matchRows(earlier, this.keys);
    const isSameRows = this.calls().some(({ key, answer }) => !answer && matched.has(key));
    if (isSameRows && changes.length === 0) return "They were set aside.";
    const named = isSameRows ? changes : ["the rows' cells", ...changes];
    const more = named.length > MOST_CHANGES_NAMED ? [`${formatCount(named.length - MOST_CHANGES_NAMED)} more`] : [];
    return `Changed since: ${[...named.slice(0, MOST_CHANGES_NAMED), ...more].join("; ")}.`;
  }

  private isValid(answer: Answer): boolean {
    return !isBad(answer) && this.spelling.read(answer.vote as StoredVote) !== undefined;
  }

  private describeUnanswered(): string {
    const { rows, of, only } = this.votes.answered;
    const hasAny = this.answers.earlier.size + this.answers.current.size > 0;
    const earlier = hasAny ? this.calls().filter((call) => call.earlier).length : 0;
    const chosen = only ? `, chosen as ${only.join(" or ")}` : "";
    const state = `${quoted(this.lf.conditions.lf)} runs on demand, and has answered ${formatCount(rows)} of ${counted(of, "row")}${chosen}; on the rest it counts as abstaining.`;
    if (earlier > 0)
      return `${state} Earlier versions answered ${formatCount(earlier)} of those, and they can be kept. ${this.whyEarlier()} To choose, click "Ask" above it, or add --keep-answers or --ask-again to the command.`;
    if (only) return `${state} To ask about those too, click "Ask" above it, or add --only all to the command.`;
    return `${state} Click "Ask" above it, or add --ask to the command.`;
  }

  private report(code: Problem["code"], message: string): void {
    this.found.push(problem(code, message, undefined, [this.lf.conditions.lf]));
  }
}

/** Where the reply is at hand, the vote is read from it anew. */
export function withReplyRead(answer: Answer, { readReply }: PaidLf, spelling: VoteSpelling): Answer {
  if (answer.reply === undefined || !readReply) return answer;
  const vote = readReply(answer.reply);
  return { ...answer, vote: spelling.write(vote ?? NONE), isUnreadable: vote === undefined || undefined };
}
