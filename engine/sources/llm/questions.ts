// The yes-or-no questions that rules ask about rows. Answers are stored by question, so rules share and outlive them.

import type { AnswerSpace } from "../../analysis/answers.ts";
import { sum } from "../../analysis/math/arithmetic.ts";
import { groupBy } from "../../core/grouping.ts";
import type { Job } from "../../core/job.ts";
import type { Location } from "../../core/location.ts";
import { type Problem, problem } from "../../core/problem.ts";
import { quoted } from "../../core/wording.ts";
import { plainConditions } from "../on-demand/conditions.ts";
import { limitOf } from "../on-demand/paid-answers.ts";
import type { StoredVotes } from "../on-demand/stored-votes.ts";
import type { Answered } from "../result.ts";
import type { Asked, AskRequest, Quote, SourceContext, SourceRequest } from "../source.ts";
import { LlmAnswers, type LlmTask } from "./llm-answers.ts";
import { askYesOrNo } from "./prompt.ts";
import { replyReader } from "./reply.ts";
import { rowText, sendableColumns, shownColumns } from "./row-text.ts";
import type { LlmConfig } from "./settings.ts";

export interface Question {
  text: string;
  /** The only key of the row that the model is shown. By default it sees what the source `llm` does. */
  column?: string;
}

export interface AskingRule {
  name: string;
  location?: Location;
  /** Each of its questions, with the rows on which the answer can matter. */
  needs: { question: Question; rows: Iterable<number> }[];
}

export const ANSWER = { no: 0, yes: 1, unreadable: 2, unasked: 3 } as const;

const NO_OR_YES: AnswerSpace = { shape: "one", classes: ["no", "yes"], groups: [] };

/** Rules with the same questions, which are asked as one. */
interface Group {
  rules: AskingRule[];
  questions: { task: LlmTask; request: AskRequest }[];
}

export class Questions {
  private readonly answers: LlmAnswers;
  private request?: SourceRequest<LlmConfig>;
  /** Without a task, a question can't be asked. */
  private readonly known = new Map<string, { question: Question; task?: LlmTask }>();
  /** The questions that have been used since the last `update`. The others were only typed on the way to these. */
  private readonly inUse = new Set<string>();
  private readonly ofRows = new WeakMap<StoredVotes, Uint8Array>();
  private unasked?: Uint8Array;

  constructor(private readonly context: SourceContext) {
    this.answers = new LlmAnswers(context);
  }

  /** Call this at the start of every run. */
  update(request: SourceRequest): void {
    const isNewConfig = request.config !== this.request?.config;
    this.request = request as SourceRequest<LlmConfig>;
    for (const [name, entry] of this.known)
      if (this.inUse.size > 0 && !this.inUse.has(name)) this.known.delete(name);
      else if (isNewConfig) entry.task = this.newTask(entry.question);
    this.inUse.clear();
    this.readAnswers();
  }

  get isConfigured(): boolean {
    return this.request?.config.llm !== undefined;
  }

  /** An `ANSWER` for each row. It is the same object for as long as none changes. */
  answersTo(question: Question): Uint8Array {
    this.unasked ??= new Uint8Array(this.context.rows.length).fill(ANSWER.unasked);
    const stored = this.taskOf(question) && this.answers.paid.storedOf(nameOf(question));
    if (!stored || stored.votes.answered.rows === 0) return this.unasked;
    let answers = this.ofRows.get(stored);
    if (!answers) {
      answers = this.unasked.map((_, row) => (stored.isAnswered(row) ? ANSWER.unreadable : ANSWER.unasked));
      const { rows, classes } = stored.votes.column;
      for (const [at, row] of rows.entries()) answers[row] = classes[at];
      this.ofRows.set(stored, answers);
    }
    return answers;
  }

  /** The rows that a question has been asked about, whichever rule asked it. */
  answeredOf(question: Question): Answered | undefined {
    return this.taskOf(question) && this.answers.paid.storedOf(nameOf(question))?.votes.answered;
  }

  problemsOf(rule: AskingRule): Problem[] {
    return rule.needs.flatMap(({ question }) => {
      const task = this.taskOf(question);
      if (task) return this.answers.reportUnreadable(task, rule, `to ${quoted(question.text)} is neither yes nor no`);
      const message = `${quoted(rule.name)} can't ask about ${quoted(question.column ?? "")}: an LLM is never shown ids, gold, votes or bags.`;
      return this.isConfigured ? problem("lf-error", message, rule.location, [rule.name]) : [];
    });
  }

  quotes(rules: AskingRule[], request: AskRequest): Quote[] {
    return this.groupsOf(rules, request).flatMap((group) => {
      const quote = joinQuotes(group.questions.map((each) => this.answers.quote(each.task, each.request)));
      const names = group.rules.map(({ name }) => name);
      return names.map((lf) => ({
        ...{ ...quote, lf },
        ...(names.length > 1 && { sharesWith: names.filter((name) => name !== lf) }),
      }));
    });
  }

  async ask(rules: AskingRule[], request: AskRequest, job: Job): Promise<Asked> {
    const asked = await Promise.all(
      this.groupsOf(rules, request).flatMap(({ rules: [rule], questions }) =>
        questions.map((each) => this.answers.ask(each.task, rule, each.request, job)),
      ),
    );
    return {
      answered: sum(asked.map(({ answered }) => answered)),
      problems: asked.flatMap(({ problems }) => problems),
    };
  }

  changedOnDisk(): boolean {
    return this.answers.paid.changedOnDisk();
  }

  revision(): number {
    return this.answers.paid.revision;
  }

  /**
   * A rule's sample is split among its questions. Each takes the rows in the same order, so they get the same rows.
   * Where groups have a question in common, a row is left to the first that needs it, so that it is counted once.
   */
  private groupsOf(rules: AskingRule[], request: AskRequest): Group[] {
    const taken = new Map<string, Set<number>>();
    const namesOf = ({ needs }: AskingRule): string[] => [...new Set(needs.map(({ question }) => nameOf(question)))];
    const groups = Array.from(groupBy(rules, (rule) => JSON.stringify(namesOf(rule).sort())).values(), (alike) => {
      const needs = groupBy(
        alike.flatMap((rule) => rule.needs),
        ({ question }) => nameOf(question),
      );
      const sample = request.sample && Math.max(1, Math.floor(request.sample / needs.size));
      const rowsOf: AskRequest["rowsOf"] = (_, only) => request.rowsOf(alike[0].name, only);
      const questions = [...needs].flatMap(([name, ofQuestion]) => {
        const task = this.taskOf(ofQuestion[0].question);
        if (!task) return [];
        const ofOthers = taken.get(name);
        const needed = new Set(ofQuestion.flatMap(({ rows }) => [...rows].filter((row) => !ofOthers?.has(row))));
        const only = limitOf(task.paid, request);
        const chosen = only && rowsOf(name, only);
        taken.set(name, new Set([...(ofOthers ?? []), ...[...needed].filter((row) => chosen?.has(row) ?? true)]));
        const among = (_: string, row: number): boolean => needed.has(row);
        // A later group would set aside the answers that the first has just paid for.
        const setsAside = ofOthers ? undefined : request.setsAside;
        return { task, request: { ...request, sample, rowsOf, among, setsAside } };
      });
      return { rules: alike, questions };
    });
    return groups.filter(({ questions }) => questions.length > 0);
  }

  private taskOf(question: Question): LlmTask | undefined {
    const name = nameOf(question);
    this.inUse.add(name);
    if (!this.known.has(name)) {
      this.known.set(name, { question, task: this.newTask(question) });
      this.readAnswers();
    }
    return this.known.get(name)?.task;
  }

  private readAnswers(): void {
    this.answers.paid.update([...this.known.values()].flatMap(({ task }) => task?.paid ?? []));
  }

  private newTask(question: Question): LlmTask | undefined {
    if (!this.request?.config.llm) return undefined;
    const { config, locate } = this.request;
    const { llm } = this.request.config;
    const { schema } = this.context.dataset;
    const { text, column } = question;
    const columns = column
      ? sendableColumns(schema, config).filter(({ key }) => key === column)
      : shownColumns(schema, config, locate);
    if (columns.length === 0) return undefined;
    const shown = rowText(columns, schema.hasPairs && !column, llm.rowCharacters);
    // Users' stored answers depend on every detail of this.
    const basis = [llm.model, text, llm.rowCharacters];
    return {
      paid: {
        conditions: plainConditions(nameOf(question), basis, 'the model or "rowCharacters" in "llm"'),
        ...{ answers: NO_OR_YES, columns: shown.keys, readReply: replyReader(NO_OR_YES.classes), only: llm.only },
      },
      config: { ...config, llm },
      rowText: shown,
      promptFor: askYesOrNo(text),
    };
  }
}

/** The name that a question's answers are stored under. No LF can have it, as it has a space. */
function nameOf({ text, column = "row" }: Question): string {
  return `${column}: ${text}`;
}

/** The calls for several questions together. */
function joinQuotes(quotes: Quote[]): Quote {
  const total = (count: (quote: Quote) => number | undefined): number => sum(quotes.map((each) => count(each) ?? 0));
  const [{ llm, callsIfOnly }] = quotes;
  return {
    ...(quotes.find(({ earlier }) => earlier > 0) ?? quotes[0]),
    ...(quotes.length > 1 && { questions: quotes.length }),
    calls: total(({ calls }) => calls),
    earlier: total(({ earlier }) => earlier),
    answered: total(({ answered }) => answered) || undefined,
    kept: total(({ kept }) => kept) || undefined,
    callsIfOnly: callsIfOnly && {
      all: total((each) => each.callsIfOnly?.all),
      uncovered: total((each) => each.callsIfOnly?.uncovered),
      uncertain: total((each) => each.callsIfOnly?.uncertain),
    },
    llm: llm && { ...llm, tokensPerCall: total((each) => each.llm?.tokensPerCall) / quotes.length },
  };
}
