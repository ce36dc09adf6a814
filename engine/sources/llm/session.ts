import type { Job } from "../../core/job.ts";
import { TIMEOUTS } from "../../core/limits.ts";
import { OneAtATime } from "../../core/one-at-a-time.ts";
import { InputError } from "../../core/problem.ts";
import { counted } from "../../core/wording.ts";
import { isLoopback, nameOfOrigin } from "./address.ts";
import { Budget } from "./budget.ts";
import type { Chat, ChatFailure } from "./chat.ts";
import type { Prompt } from "./prompt.ts";
import { withoutReasoning } from "./reply.ts";
import type { LlmSettings } from "./settings.ts";

/** What the user has granted. It comes from a front end, and never from the project's files. */
interface LlmAccess {
  /** The origins beside loopback that rows and the key may go to. */
  confirmed: string[];
  keyFor(origin: string): string | undefined;
}

/** Gives nothing where it has made no call, and will make no more. */
type AskLlm = (prompt: Prompt) => Promise<{ reply: string } | ChatFailure | undefined>;

/** One command's use of an LLM. The source `llm` and the rules that ask share it, and so share one budget. */
export class LlmSession {
  private budget?: Budget;
  private chat?: Promise<Chat>;
  private hasFailed = false;
  private readonly turns = new OneAtATime();

  constructor(private readonly access: LlmAccess = { confirmed: [], keyFor: () => undefined }) {}

  maySendTo(origin: string): boolean {
    return isLoopback(origin) || this.access.confirmed.includes(origin);
  }

  /** Whether the budget has stopped a call, and by which of its limits. */
  get limitReached(): Budget["reached"] {
    return this.budget?.reached;
  }

  /** A sentence on what has been spent, if anything has. */
  describeSpending(): string | undefined {
    const { calls = 0, tokens = 0 } = this.budget?.spent ?? {};
    return tokens > 0 ? `The LLM took ${counted(calls, "call")} and ${counted(tokens, "token")}.` : undefined;
  }

  /** Gives a function that asks the model. Use it only within `takeTurn`. */
  asker({ llm, timeout = TIMEOUTS.onDemand }: { llm: LlmSettings; timeout?: number }, job: Job): AskLlm {
    this.budget ??= new Budget(llm.budget);
    const { budget } = this;
    let first: Promise<unknown> | undefined;
    return async (prompt) => {
      const key = this.keyFor(new URL(llm.url).origin);
      // The HTTP client takes long to load, and most commands don't need it.
      this.chat ??= import("./chat.ts").then(({ Chat }) => new Chat(llm, key, timeout));
      const chat = await this.chat;
      // The first call goes alone, so that a wrong key, model or address costs one call.
      if (first) await first;
      const outcome = this.call(chat, budget, prompt, llm.replyTokens, job);
      first ??= outcome;
      return outcome;
    };
  }

  /** LFs are asked one after the other, so that `concurrency` holds for all of them together. */
  takeTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.turns.run(() =>
      work().finally(async () => {
        await (await this.chat)?.close();
        this.chat = undefined;
      }),
    );
  }

  /** Every call needs this, so none gets past the check of its host. */
  private keyFor(origin: string): string | undefined {
    if (!this.maySendTo(origin))
      throw new InputError(`Nothing was sent to ${nameOfOrigin(origin)}, since you haven't confirmed that host.`);
    const key = this.access.keyFor(origin)?.trim() || undefined;
    if (key && /[^!-~]/.test(key))
      throw new InputError("The LLM's key has a space or a character outside ASCII. Copy it again, by itself.");
    return key;
  }

  private async call(chat: Chat, budget: Budget, prompt: Prompt, replyTokens: number, job: Job): ReturnType<AskLlm> {
    const allowance = await budget.reserve(prompt, replyTokens, () => this.hasFailed || Boolean(job.signal?.aborted));
    if (!allowance) return undefined;
    const { usage, ...result } = await chat.send(prompt, allowance.replyTokens);
    allowance.settle(usage);
    if ("failure" in result) {
      this.hasFailed ||= Boolean(result.isFatal);
      return result;
    }
    const { reply, isCutOff } = result;
    if (isCutOff && allowance.replyTokens < replyTokens) {
      // The budget has cut the reply short, so it isn't the model's answer.
      budget.reached = "tokens";
      return undefined;
    }
    if (isCutOff && withoutReasoning(reply) === "")
      return { failure: `was still reasoning after ${counted(replyTokens, "token")}. Raise "llm.replyTokens".` };
    return { reply };
  }
}
