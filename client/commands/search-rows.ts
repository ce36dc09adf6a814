import * as vscode from "vscode";
import { counted, excerpt, formatCount } from "../../engine/core/wording.ts";
import {
  type ClassMix,
  ColumnsRequest,
  DownloadRequest,
  LikeRowRequest,
  type RowName,
  type RowSet,
  RowsRequest,
  type Search,
  SearchRequest,
  type SearchResult,
} from "../../server/lsp/messages.ts";
import type { Server } from "../connection/server.ts";
import { pickName } from "../ui/dialogs.ts";
import { notify } from "../ui/notifications.ts";
import { withoutIcons, withoutMarkup } from "../ui/plain-text.ts";
import { askWithProgress } from "../ui/progress.ts";
import { ensureEncoder } from "./download-encoder.ts";
import { runJob, showFailure } from "./jobs.ts";

const CLASSES_NAMED = 4;
const BY_MEANING = /^\s*~(\d*\.\d+\s)?\s*/;
const NEEDS_ENCODER = "A search by meaning needs an encoder. Press Enter to be offered its download.";

const isByMeaning = (query: string): boolean => BY_MEANING.test(query) && query.trim() !== "~";
const phraseOf = (query: string): string => query.replace(BY_MEANING, "").trim();

/** Asks for a search, and counts its matches as the user types. */
export async function askForSearch(
  server: Server,
  project: string,
  last?: Search,
  within?: RowSet,
): Promise<Search | undefined> {
  const columns = await server.ask(ColumnsRequest, { project });
  if (!columns) void notify("info", server.whyNoFigures());
  const column = columns ? await askForColumn(columns) : undefined;
  if (column === undefined) return undefined;
  const search = await askForQuery(server, project, { query: last?.query ?? "", column, within });
  return search?.query ? prepared(server, project, search) : undefined;
}

/** The search for the rows that mean much the same as this one. */
export async function searchLikeRow(server: Server, project: string, name: RowName): Promise<Search | undefined> {
  const search = await server.ask(LikeRowRequest, { project, name }).catch((failure) => showFailure(server, failure));
  return search ? prepared(server, project, search) : undefined;
}

/** The sidebar can only name pictures, so those that a search has found open as a grid too. */
export async function showIfPictures(server: Server, project: string, search: Search): Promise<void> {
  const found = await server.ask(SearchRequest, { project, ...search });
  if (!found) return;
  const set = { kind: "search", clue: found.clue } as const;
  const page = await server.ask(RowsRequest, { project, set, offset: 0, limit: 1, contentLength: 0 });
  if (page?.rows[0]?.picture) await vscode.commands.executeCommand("lflens.listRows", { project, set });
}

/** A search by meaning may have to fetch the encoder and encode the rows first, and the user may refuse or cancel. */
async function prepared(server: Server, project: string, search: Search): Promise<Search | undefined> {
  if (!isByMeaning(search.query)) return search;
  if (!(await ensureEncoder(server, project, { phrase: phraseOf(search.query) }))) return undefined;
  return (await runJob(server, "Searching by meaning", SearchRequest, { project, ...search })) ? search : undefined;
}

async function askForQuery(server: Server, project: string, start: Search): Promise<Search | undefined> {
  const { query: first, column } = start;
  const list = start.within ?? { kind: "uncovered" };
  const page = await server.ask(RowsRequest, { project, set: list, offset: 0, limit: 0, contentLength: 0 });
  const listName = withoutIcons(page?.title ?? "the List");
  let { within } = start;
  const title = (): string => (within ? `Search Rows in ${listName}` : "Search Rows");
  const limiting = { iconPath: new vscode.ThemeIcon("filter"), tooltip: `Switch Between All Rows and ${listName}` };
  const { Info, Error: Refusal } = vscode.InputBoxValidationSeverity;
  const box = Object.assign(vscode.window.createInputBox(), {
    title: title(),
    prompt: "Whole words, a regular expression such as /check.*out/i, or a meaning such as ~ my card is late",
    value: first,
    buttons: [{ iconPath: new vscode.ThemeIcon("sparkle"), tooltip: "Switch Between Words and Meaning" }, limiting],
  });
  const missingEncoder = (query: string): Promise<unknown> =>
    server.request(DownloadRequest.method, { project, phrase: phraseOf(query) }).catch(() => null);
  let counting: vscode.CancellationTokenSource | undefined;
  let refused: string | undefined;
  const count = async (query: string): Promise<void> => {
    counting?.cancel();
    counting = new vscode.CancellationTokenSource();
    const { token } = counting;
    const say = (message: string | null, severity = Info): void => {
      if (token.isCancellationRequested) return;
      box.validationMessage = message ? { message: withoutMarkup(message), severity } : undefined;
      refused = severity === Refusal ? query : undefined;
    };
    if (query.trim() === "") return say(null);
    if (isByMeaning(query) && (await missingEncoder(query))) return say(NEEDS_ENCODER);
    await askWithProgress(server, SearchRequest, { project, query, column, within }, say, token).then(
      (found) => say(found && describeMatches(found)),
      ({ message }: Error) => say(message, Refusal),
    );
  };
  box.onDidChangeValue(count);
  box.onDidTriggerButton((button) => {
    if (button === limiting) within = within ? undefined : list;
    else box.value = BY_MEANING.test(box.value) ? box.value.replace(BY_MEANING, "") : `~ ${box.value}`;
    box.title = title();
    box.valueSelection = [box.value.length, box.value.length];
    void count(box.value);
  });
  box.show();
  void count(first);
  return new Promise<Search | undefined>((resolve) => {
    box.onDidAccept(() => box.value !== refused && resolve({ query: box.value.trim(), column, within }));
    box.onDidHide(() => resolve(undefined));
  }).finally(() => {
    counting?.cancel();
    box.dispose();
  });
}

async function askForColumn(columns: string[]): Promise<string | undefined> {
  if (columns.length === 0) void notify("info", "The rows have no text or columns to search.");
  return columns.length <= 1 ? columns[0] : pickName("Search where?", columns);
}

export function describeMatches({ clue, rows, rowsInAll, mix }: SearchResult): string {
  const inAll = rowsInAll === undefined ? "" : ` in this list, and ${formatCount(rowsInAll)} in the whole corpus`;
  if (rows === 0) return `No row matches${inAll}.`;
  const near = clue.kind === "like" ? ` with a similarity of at least ${clue.threshold}` : "";
  const gold = mix.gold.length > 0 ? ` Gold: ${describeMix(mix.gold)}.` : "";
  return `${counted(rows, "row")}${near}${inAll}. Labels: ${describeMix(mix.labels, mix.unlabelled)}.${gold}`;
}

export function describeMix(counts: ClassMix["labels"], unlabelled = 0): string {
  return [
    ...counts.slice(0, CLASSES_NAMED).map(({ className, rows }) => `${excerpt(className, 30)} ${formatCount(rows)}`),
    counts.length > CLASSES_NAMED && `${counts.length - CLASSES_NAMED} more`,
    unlabelled > 0 && `none ${formatCount(unlabelled)}`,
  ]
    .filter(Boolean)
    .join(" · ");
}
