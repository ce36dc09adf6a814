// One call to a server with OpenAI's chat interface. The package `openai` won't do: it needs Node 22, and takes keys
// and headers from OPENAI_* variables, which the user hasn't meant for this server.

import { Agent, type Dispatcher, request } from "undici";
import * as z from "zod";
import { attempt } from "../../core/attempt.ts";
import { excerpt, formatDuration, quoted } from "../../core/wording.ts";
import { httpDispatcher } from "../../execution/http-dispatcher.ts";
import { chatEndpoint, isLoopback, nameOfOrigin } from "./address.ts";
import type { Usage } from "./budget.ts";
import { estimateTokens, type Prompt } from "./prompt.ts";
import type { LlmSettings } from "./settings.ts";

/** `failure` is a sentence that follows the LF's name. After a fatal one, no other row can fare better. */
export interface ChatFailure {
  failure: string;
  status?: number;
  retryAfter?: number;
  isTransient?: boolean;
  isFatal?: boolean;
}

type ChatResult = { usage: Usage } & ({ reply: string; isCutOff: boolean } | ChatFailure);

const MOST_REPLY_BYTES = 2 ** 22;
/** A shorter key is a placeholder, such as "none", and hiding it would change replies. */
const SHORTEST_SECRET = 8;
const NOTHING_USED: Usage = { total: 0 };
const DROPPED = ["ECONNRESET", "EPIPE", "UND_ERR_SOCKET", "UND_ERR_RES_CONTENT_LENGTH_MISMATCH"];
const FILTERED = /moderation|flagged|content.?(?:filter|policy)/i;

const tokens = z.number().positive().optional().catch(undefined);
const content = z.union([
  z.string(),
  z.array(z.object({ text: z.string().catch("") })).transform((parts) => parts.map(({ text }) => text).join("")),
]);
const completionSchema = z.object({
  choices: z.array(
    z.object({
      message: z.object({ content: content.nullish(), refusal: z.string().nullish() }).nullish(),
      finish_reason: z.string().nullish(),
    }),
  ),
  usage: z.object({ prompt_tokens: tokens, completion_tokens: tokens, total_tokens: tokens }).nullish(),
});
const errorSchema = z.union([
  z.object({ error: z.object({ message: z.string() }) }).transform(({ error }) => error.message),
  z.object({ error: z.string() }).transform(({ error }) => error),
  z.object({ message: z.string() }).transform(({ message }) => message),
]);

export class Chat {
  private readonly endpoint: URL;
  private readonly server: string;
  private readonly dispatcher: Dispatcher;
  private hasReplied = false;
  /** OpenAI's reasoning models refuse `max_tokens` and a temperature, and other servers ignore the newer name. */
  private dialect = { limit: "max_tokens", temperature: 0 as number | undefined };

  constructor(
    private readonly settings: LlmSettings,
    private readonly key: string | undefined,
    private readonly seconds: number,
  ) {
    this.endpoint = chatEndpoint(settings.url);
    this.server = nameOfOrigin(this.endpoint.origin);
    const isDirect = isLoopback(this.endpoint.origin);
    this.dispatcher = isDirect && this.endpoint.protocol === "http:" ? loopbackAgent() : httpDispatcher({ isDirect });
  }

  /** It never rejects, and follows no redirect, since that could lead to a host that the user hasn't confirmed. */
  async send(prompt: Prompt, replyTokens: number): Promise<ChatResult> {
    const { dialect, dispatcher, key } = this;
    const messages = [
      { role: "system", content: prompt.system },
      { role: "user", content: prompt.user },
    ];
    const { limit, temperature } = dialect;
    const signal = AbortSignal.timeout(Math.ceil(1000 * this.seconds));
    try {
      const { statusCode, headers, body } = await request(this.endpoint, {
        ...{ method: "POST", dispatcher, signal, headersTimeout: 0, bodyTimeout: 0 },
        headers: { "content-type": "application/json", ...(key && { authorization: `Bearer ${key}` }) },
        body: JSON.stringify({ model: this.settings.model, messages, temperature, [limit]: replyTokens }),
      });
      const text = await textOf(body);
      if (statusCode < 300) return this.readCompletion(text, prompt);
      return { ...this.readRefusal(statusCode, headers, text, dialect), usage: NOTHING_USED };
    } catch (error) {
      const failure = signal.aborted ? this.timedOut() : this.unreachable(error as NodeJS.ErrnoException);
      // The server may have read the prompt, and charged for it.
      return { ...failure, usage: failure.isFatal ? NOTHING_USED : { total: estimateTokens(prompt) } };
    }
  }

  close(): Promise<void> {
    return this.dispatcher.destroy();
  }

  private readCompletion(text: string, prompt: Prompt): ChatResult {
    const json = attempt(SyntaxError, () => JSON.parse(text));
    const { data } = completionSchema.safeParse(json);
    if (!data) {
      const isOtherService = !this.hasReplied && !/^\s*(?:$|\{)/.test(text);
      const failure = `got no chat reply from ${this.server}${this.saying(text)} Check "llm.url".`;
      return { failure, isFatal: isOtherService, isTransient: !isOtherService, usage: NOTHING_USED };
    }
    this.hasReplied = true;
    const { message, finish_reason: finish } = data.choices[0] ?? {};
    const reply = this.withoutKey(message?.content ?? message?.refusal ?? "");
    const { prompt_tokens: read, completion_tokens: written = 0, total_tokens: stated } = data.usage ?? {};
    const total = stated ?? (read ? read + written : estimateTokens(prompt, reply));
    return { reply, isCutOff: finish === "length", usage: { prompt: read, total } };
  }

  private readRefusal(
    status: number,
    headers: Dispatcher.ResponseData["headers"],
    text: string,
    sent: Chat["dialect"],
  ): ChatFailure {
    const got = `got HTTP ${status} from ${this.server}`;
    const refused = (advice = ""): string => `${got}${this.saying(text)} ${advice}`.trim();
    const fatal = (failure: string): ChatFailure => ({ failure, status, isFatal: true });
    if (status < 400) {
      const target = attempt(TypeError, () => new URL(String(headers.location), this.endpoint));
      const where = target instanceof Error ? "" : ` to ${quoted(this.withoutKey(target.origin + target.pathname))}`;
      return fatal(`${got}, a redirect${where}, which is never followed. Put the right address in "llm.url".`);
    }
    // A filter's refusal may have the status of a wrong key, but it must not keep the other rows from being asked.
    if ((status === 400 || status === 403) && FILTERED.test(text)) return { failure: refused(), status };
    // The server's words are left out here, since they often quote a part of the key.
    if (status === 401 || status === 403 || (status === 400 && /api.?key/i.test(text)))
      return fatal(
        `${got}, which ${this.key ? "refuses the key" : "wants a key"}. Set LFLENS_LLM_KEY or, in the editor, run "LF Lens: Set LLM Key".`,
      );
    if (status === 402 || /insufficient_quota/.test(text)) return fatal(refused("Check the account's credit."));
    if (status === 408 || status === 429 || (status >= 500 && status !== 501))
      return { failure: refused(), status, isTransient: true, retryAfter: secondsUntil(headers["retry-after"]) };
    if (sent.limit === "max_tokens" && /max_completion_tokens/.test(text))
      return this.changeDialect({ limit: "max_completion_tokens" }, refused());
    if (sent.temperature !== undefined && /temperature/.test(text))
      return this.changeDialect({ temperature: undefined }, refused());
    if (status === 413 || /context|too (?:long|large)/i.test(text))
      return { failure: refused('Lower "llm.rowCharacters" or "llm.replyTokens".'), status };
    if (/model/i.test(text) && (status === 404 || !this.hasReplied)) return fatal(refused('Check "llm.model".'));
    if ([404, 405, 407, 501].includes(status))
      return fatal(refused('Check "llm.url", which on most servers ends in /v1, and "llm.model".'));
    return { failure: refused(), status };
  }

  private changeDialect(change: Partial<Chat["dialect"]>, failure: string): ChatFailure {
    this.dialect = { ...this.dialect, ...change };
    return { failure, isTransient: true, retryAfter: 0 };
  }

  private timedOut(): ChatFailure {
    return { failure: `got no reply from ${this.server} in ${formatDuration(this.seconds)}. Raise "timeout".` };
  }

  /** Until a server has replied, one that can't be reached is at another address. Later, it may be restarting. */
  private unreachable({ code = "", message }: NodeJS.ErrnoException): ChatFailure {
    const cause = excerpt(this.withoutKey(message || code), 200).replace(/\.$/, "");
    if (this.hasReplied || DROPPED.includes(code))
      return { failure: `lost its connection to ${this.server}: ${cause}.`, isTransient: true };
    const failure = `can't reach ${this.server}: ${cause}. Check "llm.url", and that the server runs.`;
    return { failure, isFatal: true };
  }

  /** Ends a sentence with the server's own message, where it has one that isn't a web page. */
  private saying(text: string): string {
    const message = errorSchema.safeParse(attempt(SyntaxError, () => JSON.parse(text))).data ?? text;
    return /^\s*(?:$|<)/.test(message) ? "." : `: "${excerpt(this.withoutKey(message), 300)}".`;
  }

  private withoutKey(text: string): string {
    return this.key && this.key.length >= SHORTEST_SECRET ? text.replaceAll(this.key, "[key]") : text;
  }
}

/** Without a certificate to check, only asking no name server about `localhost` keeps a request on this machine. */
function loopbackAgent(): Agent {
  const addresses = [
    { address: "127.0.0.1", family: 4 },
    { address: "::1", family: 6 },
  ];
  return new Agent({ autoSelectFamily: true, connect: { lookup: (_name, _options, found) => found(null, addresses) } });
}

async function textOf(body: AsyncIterable<Buffer>): Promise<string> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of body) {
    bytes += chunk.length;
    if (bytes > MOST_REPLY_BYTES) throw new Error("its reply is over 4 MB");
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}

/** `Retry-After` holds seconds or a date. */
function secondsUntil(header: string | string[] | undefined): number | undefined {
  const seconds = Number.isNaN(Number(header)) ? (Date.parse(String(header)) - Date.now()) / 1000 : Number(header);
  return Number.isNaN(seconds) ? undefined : Math.max(0, seconds);
}
