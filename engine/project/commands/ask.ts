// Runs the on-demand LFs, which are slow or cost money, behind the safeguards on cost and hosts.
import type { Job } from "../../core/job.ts";
import { InputError, type Problem } from "../../core/problem.ts";
import { counted, describeTokens, didYouMean, quoted, quotedList } from "../../core/wording.ts";
import { nameOfOrigin } from "../../sources/llm/address.ts";
import { LlmSession } from "../../sources/llm/session.ts";
import type { RowChoice } from "../../sources/on-demand/row-choice.ts";
import type { Asking, Quote } from "../../sources/source.ts";
import type { Project } from "../project.ts";
import type { FrontEnd } from "./front-end.ts";

export interface AskOptions {
  ask?: boolean;
  sample?: number;
  only?: RowChoice;
  keepAnswers?: boolean;
  askAgain?: boolean;
  askAllAgain?: boolean;
  undoKeep?: boolean;
  lf?: string[];
  /** Origins, as `originNamed` gives them. */
  allowHost?: string[];
}

export function isAsking({ ask, keepAnswers, undoKeep }: AskOptions): boolean {
  return Boolean(ask || keepAnswers || undoKeep);
}

/** Returns the problems of the calls that failed. When cancelled, it waits for the calls under way, and then throws. */
export async function askOnDemand(
  project: Project,
  options: AskOptions,
  frontEnd: FrontEnd,
  job: Job,
): Promise<Problem[]> {
  const { ask, keepAnswers, askAgain, askAllAgain, undoKeep, only, lf: lfs, allowHost: confirmed = [] } = options;
  const setsAside = askAllAgain ? "all" : askAgain || undoKeep ? "kept" : undefined;
  const llm = new LlmSession({ confirmed, keyFor: () => frontEnd.key });
  const asking = { lfs, only, setsAside, llm, sample: ask ? options.sample : 0, keepsEarlier: keepAnswers } as const;
  requireOnDemand(project, lfs);
  const quotes = project.quotes(lfs, asking);
  requireChoiceOnEarlier(quotes, asking, frontEnd);
  requireConfirmedHost(quotes, asking, frontEnd);
  announceCalls(quotes, asking, frontEnd, job);

  const { answered, problems } = await project.ask(asking, job);
  const spending = llm.describeSpending();
  if (spending) job.announce?.(spending);
  if (job.signal?.aborted)
    throw new InputError(
      `Interrupted after ${counted(answered, "answer")}. They are kept, and the next run goes on from there${setsAside ? `, with ${frontEnd.spell("askAgain")}` : ""}.`,
    );
  return problems;
}

function requireOnDemand(project: Project, lfs: string[] | undefined): void {
  if (!lfs) return;
  const known = project.quotes().map(({ lf }) => lf);
  const unknown = lfs.find((name) => !known.includes(name));
  if (unknown !== undefined)
    throw new InputError(`No LF named ${quoted(unknown)} runs on demand.${didYouMean(unknown, known)}`);
}

/** Refuses to pay again for an edited LF's answers unless an option says so. */
function requireChoiceOnEarlier(quotes: Quote[], { keepsEarlier, setsAside }: Asking, { spell }: FrontEnd): void {
  const repeated = quotes.find(({ earlier }) => earlier > 0);
  if (repeated && !keepsEarlier && !setsAside)
    throw new InputError(
      `${quoted(repeated.lf)} has ${counted(repeated.earlier, "earlier answer")}. ${repeated.whyEarlier} Add ${spell("keepAnswers")} to use them, or ${spell("askAgain")} to pay for new ones.`,
    );
}

/** The session would refuse the host too, but only once other LFs have started. */
function requireConfirmedHost(quotes: Quote[], asking: Asking & { llm: LlmSession }, { key, spell }: FrontEnd): void {
  for (const quote of quotes) {
    const { now } = callsFor(quote, asking);
    if (!quote.llm || now === 0 || asking.llm.maySendTo(quote.llm.origin)) continue;
    const host = nameOfOrigin(quote.llm.origin);
    throw new InputError(
      `${quoted(quote.lf)} would send ${counted(now, quote.questions ? "question" : "row")} (${describeTokens(now * quote.llm.tokensPerCall)})` +
        `${key ? " and your key" : ""} to ${host}${host.startsWith("http:") ? ", unencrypted" : ""}. ` +
        `Nothing was sent. If you trust that host, add ${spell("allowHost", host)}`,
    );
  }
}

/** How many calls an LF has yet to make, and how many of those it makes now. */
function callsFor(
  { calls, earlier, kept = 0, answered = 0 }: Quote,
  { keepsEarlier, setsAside, sample = Infinity }: Asking,
): { open: number; now: number } {
  const open = calls - (keepsEarlier ? earlier : 0) + (setsAside ? { kept, all: answered }[setsAside] : 0);
  return { open, now: Math.min(sample, open) };
}

function announceCalls(quotes: Quote[], asking: Asking, { spell }: FrontEnd, job: Job): void {
  if (quotes.length === 0)
    job.announce?.(
      'No LF runs on demand, so there is none to ask. List such LFs\' files under "onDemand" in lflens.json.',
    );
  const announced = new Set<string>();
  for (const quote of quotes) {
    const { lf, earlier, only, llm, questions, sharesWith = [] } = quote;
    if (asking.keepsEarlier && earlier > 0)
      job.announce?.(
        `Keeping ${counted(earlier, "earlier answer")} of ${quoted(lf)}. ${spell("undoKeep")} undoes that.`,
      );
    const { open, now } = callsFor(quote, asking);
    const rows = (count: number): string =>
      questions
        ? `${counted(count, "question")} on ${only ?? "its"} rows`
        : counted(count, only ? `${only} row` : "row");
    if (now > 0 && !announced.has(lf)) {
      // LFs that share their work have one line, unless they have answered different numbers of rows.
      const alike = quotes.filter((other) => sharesWith.includes(other.lf) && callsFor(other, asking).now === now);
      const group = [lf, ...alike.map((other) => other.lf)];
      for (const name of group) announced.add(name);
      const sharing = group.length > 1 ? " What they share runs once for each row." : "";
      job.announce?.(
        `Asking ${quotedList(group)} ${questions ? "" : "about "}${rows(now)}.${sharing}${llm ? describeCost(llm, now) : ""}`,
      );
    }
    if (llm && now < open && !asking.keepsEarlier)
      job.announce?.(
        `All ${rows(open)} that ${quoted(lf)} hasn't answered would take ${describeTokens(open * llm.tokensPerCall)}.`,
      );
  }
}

function describeCost({ model, origin, tokensPerCall, budget }: NonNullable<Quote["llm"]>, calls: number): string {
  const cost = `${counted(calls, "call")} to ${quoted(model)} at ${nameOfOrigin(origin)}, and ${describeTokens(calls * tokensPerCall)}`;
  return ` That is ${cost}.${budget ? ` The budget is ${budget}.` : ""}`;
}
