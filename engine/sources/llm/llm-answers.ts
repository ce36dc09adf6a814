// What the source `llm` and the rules that ask have in common: each has tasks, which are put to the model row by row.

import { sum } from "../../analysis/math/arithmetic.ts";
import type { Job } from "../../core/job.ts";
import type { Location } from "../../core/location.ts";
import { InputError, type Problem, problem } from "../../core/problem.ts";
import { counted, excerpt, quoted } from "../../core/wording.ts";
import type { Asker } from "../on-demand/calls.ts";
import { PaidAnswers, type PaidLf } from "../on-demand/paid-answers.ts";
import type { Asked, AskRequest, Quote, SourceContext } from "../source.ts";
import { estimateTokens, type PromptWriter } from "./prompt.ts";
import type { RowText } from "./row-text.ts";
import { LlmSession } from "./session.ts";
import type { LlmConfig, LlmSettings } from "./settings.ts";

/** To choose a row's class, or to answer one question about it. */
export interface LlmTask {
  paid: PaidLf;
  config: LlmConfig & { llm: LlmSettings };
  rowText: RowText;
  promptFor: PromptWriter;
}

/** The LF that a problem is reported on. */
interface Named {
  name: string;
  location?: Location;
}

/** The rows are in a random order, so the first ones are a fair sample of the prompts' lengths. */
const ROWS_FOR_ESTIMATE = 500;

export class LlmAnswers {
  readonly paid: PaidAnswers;

  constructor(private readonly context: SourceContext) {
    this.paid = new PaidAnswers(context);
  }

  quote({ paid: { conditions }, config, rowText, promptFor }: LlmTask, request: AskRequest): Quote {
    const { url, model, budget } = config.llm;
    const sample = { ...request, only: "all", setsAside: "all", sample: ROWS_FOR_ESTIMATE } as const;
    const open = this.paid.rowsToAsk(conditions.lf, { ...request, sample: ROWS_FOR_ESTIMATE });
    const rows = this.context.rows.pick(open.length > 0 ? open : this.paid.rowsToAsk(conditions.lf, sample));
    const tokensPerCall = sum(rows.map((row) => estimateTokens(promptFor(rowText.of(row))))) / (rows.length || 1);
    const limits = [budget.calls && counted(budget.calls, "call"), budget.tokens && counted(budget.tokens, "token")];
    return {
      ...this.paid.quote(conditions.lf, request),
      llm: { origin: new URL(url).origin, model, tokensPerCall, budget: limits.filter(Boolean).join(" or ") },
    };
  }

  async ask(task: LlmTask, { name, location }: Named, request: AskRequest, job: Job): Promise<Asked> {
    if (!this.context.trusted) throw new InputError("This workspace is not trusted, so no row is sent to an LLM.");
    const { paid, config, rowText, promptFor } = task;
    const { llm: session = new LlmSession() } = request;
    const askModel = session.asker(config, job);
    let isStopped = false;
    const asker: Asker = {
      async ask(_, row) {
        const outcome = await askModel(promptFor(rowText.of(row)));
        isStopped ||= !outcome;
        return outcome && "reply" in outcome ? { answer: outcome } : outcome;
      },
    };
    const work = this.paid.prepare([paid.conditions.lf], new Array(config.concurrency).fill(asker), request);
    const { answered, problems } = await session.takeTurn(() => work(job));
    const failures = problems.map((each) => ({ ...each, location, lfs: [name] }));
    if (!isStopped || !session.limitReached) return { answered, problems: failures };
    const message = `${quoted(name)} stopped at "llm.budget.${session.limitReached}", after ${counted(answered, "answer")}. Those are kept. Ask again to go on, or raise the budget.`;
    return { answered, problems: [...failures, problem("budget-spent", message, location, [name])] };
  }

  /** Warns of the unreadable replies, with one of them. `expected` says what they lack. */
  reportUnreadable(task: LlmTask, { name, location }: Named, expected: string): Problem[] {
    const { unreadable } = this.paid.storedOf(task.paid.conditions.lf);
    if (unreadable.length === 0) return [];
    const { row, reply } = unreadable.find((each) => each.reply !== "") ?? unreadable[0];
    const example = `row ${quoted(this.context.rows.at(row).id)}${reply ? `: "${excerpt(reply, 200)}"` : "."}`;
    const message = `${quoted(name)} abstains on ${counted(unreadable.length, "row")} where the model's reply ${expected}. One is ${example}`;
    return [problem("unreadable-reply", message, location, [name])];
  }
}
