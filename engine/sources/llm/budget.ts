import { EventEmitter, once } from "node:events";
import type { Prompt } from "./prompt.ts";
import type { LlmSettings } from "./settings.ts";

export interface Usage {
  /** Missing where the server hasn't said. */
  prompt?: number;
  total: number;
}

/** Leave to make one call. It must be settled, however the call ends. */
interface Allowance {
  /** The most tokens that the reply may have. */
  replyTokens: number;
  settle(usage: Usage): void;
}

/** More than any chat template adds to two messages. */
const TEMPLATE_TOKENS = 64;
const SHORTEST_REPLY = 16;

/**
 * Keeps calls that run side by side within a budget. Each reserves the most that it can cost, and gives back what the
 * server says it hasn't used. A call that doesn't fit waits for the others to give theirs back.
 */
export class Budget {
  readonly spent = { calls: 0, tokens: 0 };
  /** The limit that has stopped a call, after which none is made. */
  reached?: "calls" | "tokens";
  private reserved = 0;
  private costliestCall = 0;
  /** For each system message, the fewest tokens that a prompt with it has had. The message alone has fewer still. */
  private readonly leastPrompt = new Map<string, number>();
  private readonly events = new EventEmitter().setMaxListeners(0);

  constructor(private readonly limits: LlmSettings["budget"]) {}

  async reserve(prompt: Prompt, replyTokens: number, isStopped: () => boolean): Promise<Allowance | undefined> {
    const { calls = Infinity, tokens = Infinity } = this.limits;
    while (!this.reached && !isStopped()) {
      const left = tokens - this.spent.tokens - this.reserved;
      const ofPrompt = this.mostTokensOf(prompt);
      // A server may ignore the limit on replies, so its costliest call so far counts too.
      const costWith = (reply: number): number => Math.max(ofPrompt + reply, this.costliestCall);
      if (this.spent.calls >= calls) this.reached = "calls";
      else if (costWith(replyTokens) <= left) return this.allow(prompt, costWith(replyTokens), replyTokens);
      else if (this.reserved > 0) await once(this.events, "settled");
      else if (costWith(SHORTEST_REPLY) <= left) return this.allow(prompt, left, left - ofPrompt);
      else this.reached = "tokens";
    }
    return undefined;
  }

  /** No token is shorter than a byte. */
  private mostTokensOf({ system, user }: Prompt): number {
    return (this.leastPrompt.get(system) ?? TEMPLATE_TOKENS + Buffer.byteLength(system)) + Buffer.byteLength(user);
  }

  private allow({ system }: Prompt, cost: number, replyTokens: number): Allowance {
    this.spent.calls++;
    this.reserved += cost;
    return {
      replyTokens,
      settle: ({ prompt, total }) => {
        this.reserved -= cost;
        this.spent.tokens += total;
        this.costliestCall = Math.max(this.costliestCall, total);
        if (prompt) this.leastPrompt.set(system, Math.min(prompt, this.leastPrompt.get(system) ?? prompt));
        this.events.emit("settled");
      },
    };
  }
}
