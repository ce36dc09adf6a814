import * as vscode from "vscode";
import { counted, describeTokens, formatCount, quoted, quotedList } from "../../engine/core/wording.ts";
import { type Asking, AskRequest, GiveUpCallsRequest, type Quote, QuoteRequest } from "../../server/lsp/messages.ts";
import type { Server } from "../connection/server.ts";
import { MANAGE_TRUST, notify } from "../ui/notifications.ts";
import { withoutIcons } from "../ui/plain-text.ts";
import { runJob, showResult } from "./jobs.ts";
import { grantLlm } from "./llm-access.ts";

const SAMPLE = 50;
const NONE_ON_DEMAND =
  'No LF runs on demand. Name the files of those that are slow or cost money with "onDemand" in lflens.json.';
const UNTRUSTED = "This workspace is not trusted, so LF Lens sends none of its rows to an LLM.";

/** Runs LFs that are slow or cost money, once the user knows how many calls that takes. Without `lfs`, all of them. */
export async function askOnDemand(server: Server, project: string, lfs?: string[]): Promise<void> {
  const quotes = await runJob(server, "Counting rows", QuoteRequest, { project, lfs });
  if (!quotes) return;
  if (quotes.length === 0) return notify("info", NONE_ON_DEMAND);
  if (!vscode.workspace.isTrusted) return notify("warning", UNTRUSTED, { "Manage Workspace Trust": MANAGE_TRUST });
  const open = quotes.filter(({ calls, kept, callsIfOnly }) => (callsIfOnly?.all ?? calls) > 0 || kept);
  const choose = async (asked: Quote[], choices: Choice[]): Promise<void> => {
    const names = asked.map(({ lf }) => lf);
    const title = withoutIcons(`Ask ${quotedList(names, 3)}`);
    const chosen = await vscode.window.showQuickPick(choices, { title, placeHolder: describeQuestion(asked) });
    if (!chosen) return;
    const grant = chosen.callsLlm ? await grantLlm(server, project) : undefined;
    if (chosen.callsLlm && !grant) return;
    const result = await runJob(
      server,
      "On demand",
      AskRequest,
      { project, lfs, grant, ...chosen.asking },
      {
        reason: "waiting for the calls that have started. Cancel to give up their answers.",
        giveUp: () => server.request(GiveUpCallsRequest.method, { project }),
      },
    );
    if (result) showResult(server, result);
  };
  if (open.length > 0) return choose(open, choicesFor(open));
  return notify("info", "Every row has been answered already.", {
    "Ask Again…": () =>
      choose(
        quotes,
        askingChoices(quotes, ({ answered = 0 }) => answered, "rows again", { setsAside: "all" }),
      ),
  });
}

function describeQuestion(quotes: Quote[]): string {
  const { whyEarlier } = quotes.find(({ earlier }) => earlier > 0) ?? {};
  if (whyEarlier) return `Ask again, or keep the earlier answers? ${whyEarlier}`;
  const { llm } = quotes.find((quote) => quote.llm) ?? {};
  if (!llm) return "Each row is one call, which may cost money. Answers are stored as they arrive";
  return `Each row is one call to ${quoted(llm.model)} at ${llm.origin}${llm.budget ? `. The budget is ${llm.budget}` : ""}`;
}

type Choice = vscode.QuickPickItem & { asking: Omit<Asking, "llm">; callsLlm?: boolean };
/** Gives the number of calls that an LF would make. */
type CallCount = (quote: Quote) => number;

function total(quotes: Quote[], count: CallCount): number {
  return quotes.reduce((sum, quote) => sum + count(quote), 0);
}

function choice(label: string, quotes: Quote[], count: CallCount, asking: Choice["asking"], detail?: string): Choice {
  const tokens = total(quotes, (quote) => count(quote) * (quote.llm?.tokensPerCall ?? 0));
  const mayShare = quotes.filter((quote) => quote.sharesWith && count(quote) > 0).length > 1;
  const calls = `${mayShare ? "at most " : ""}${counted(total(quotes, count), "call")}`;
  const description = tokens > 0 ? `${calls} · ${describeTokens(tokens)}` : calls;
  return { label, description, detail, asking, callsLlm: tokens > 0 };
}

/** A stray Enter takes the first choice, so that one makes few calls, and never adopts another version's answers. */
function choicesFor(quotes: Quote[]): Choice[] {
  const open = total(quotes, ({ calls }) => calls);
  const earlier = total(quotes, (quote) => quote.earlier);
  const kept = total(quotes, (quote) => quote.kept ?? 0);
  const keep = `Keep the ${counted(earlier, "earlier answer")}`;
  const caution = "Only if the change can't have altered them. You can undo this";
  const undo = `Stop counting the ${counted(kept, "kept answer")}`;
  const withoutEarlier: CallCount = (quote) => quote.calls - quote.earlier;
  const withKept: CallCount = (quote) => quote.calls + (quote.kept ?? 0);
  const limit = quotes.every(({ only }) => only === quotes[0].only) ? quotes[0].only : undefined;
  return [
    ...askingChoices(quotes, ({ calls }) => calls, `${limit ?? "unanswered"} rows`, {}),
    earlier > 0 && choice(keep, quotes, () => 0, { keepsEarlier: true, sample: 0 }, caution),
    earlier > 0 &&
      earlier < open &&
      choice(`${keep}, and ask about the rest`, quotes, withoutEarlier, { keepsEarlier: true }),
    kept > 0 && choice(undo, quotes, () => 0, { setsAside: "kept", sample: 0 }, "They can be kept again"),
    kept > 0 && choice(`${undo}, and ask again`, quotes, withKept, { setsAside: "kept" }),
    ...otherRowChoices(quotes, open),
  ].filter((each) => each !== false);
}

/** Offers all rows and, where that takes fewer calls, a sample. */
function askingChoices(quotes: Quote[], count: CallCount, rows: string, asking: Choice["asking"]): Choice[] {
  const ofSample: CallCount = (quote) => Math.min(count(quote), SAMPLE);
  const all = total(quotes, count);
  const detail = asking.setsAside && "The present answers stop counting. They can be kept again";
  return [
    total(quotes, ofSample) < all &&
      choice(`A random sample of ${SAMPLE} rows`, quotes, ofSample, { ...asking, sample: SAMPLE }, detail),
    all > 0 && choice(`All ${numberOf(quotes, all)}${rows}`, quotes, count, asking, detail),
  ].filter((each) => each !== false);
}

/** Offers the choices of rows that take another number of calls than the `usual` one. */
function otherRowChoices(quotes: Quote[], usual: number): Choice[] {
  return (["uncovered", "uncertain", "all"] as const).flatMap((only) => {
    const count: CallCount = ({ callsIfOnly, calls }) => callsIfOnly?.[only] ?? calls;
    const calls = total(quotes, count);
    const label =
      only === "all"
        ? `All ${numberOf(quotes, calls)}unanswered rows`
        : `Only the ${numberOf(quotes, calls)}${only} rows`;
    return calls > 0 && calls !== usual ? choice(label, quotes, count, { only }) : [];
  });
}

/** With several LFs or questions, the number of calls is not that of the rows, and is left out. */
function numberOf(quotes: Quote[], calls: number): string {
  return quotes.length === 1 && !quotes[0].questions ? `${formatCount(calls)} ` : "";
}
