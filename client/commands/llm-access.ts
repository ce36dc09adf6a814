// The LLM servers that the user has confirmed, and their keys. Both are kept where no workspace can add to them.

import { publicEncrypt } from "node:crypto";
import * as vscode from "vscode";
import { type LlmGrant, type LlmServer, LlmServerRequest } from "../../server/lsp/messages.ts";
import type { Server } from "../connection/server.ts";
import { notify } from "../ui/notifications.ts";
import { chooseProject } from "./choose-project.ts";
import { runJob } from "./jobs.ts";

const CONFIRMED = "lflens.confirmedLlmOrigins";
const KEYS = "lflens.llmKeys";
/** RSA encrypts only a short text, so a key goes in parts. */
const PART = /.{1,40}/gsu;

/** Asks whether rows may go to the project's server, unless that is known. Gives nothing if they may not. */
export async function grantLlm(server: Server, project: string): Promise<LlmGrant | undefined> {
  const llm = await llmServerOf(server, project);
  if (!llm) return undefined;
  const { origin, publicKey } = llm;
  const { globalState } = server.context;
  const key = (await storedKeys(server))[origin];
  if (!llm.isLoopback && !confirmedOrigins(server).includes(origin)) {
    if (!(await confirm(llm, key))) return undefined;
    await globalState.update(CONFIRMED, [...confirmedOrigins(server), origin]);
  }
  const encrypt = (part: string): string => publicEncrypt(publicKey, Buffer.from(part)).toString("base64");
  return { origin, encryptedKey: key?.match(PART)?.map(encrypt) };
}

async function confirm({ origin, hasKey }: LlmServer, storedKey: string | undefined): Promise<boolean> {
  const key = storedKey ? "the key that you stored for it" : hasKey && "the key in LFLENS_LLM_KEY";
  const detail = [
    `This project's lflens.json names that server. It would get the rows that you ask about${key ? `, and ${key}` : ""}.`,
    origin.startsWith("http:") && "The connection is not encrypted, so others on the network could read them.",
    'Your answer holds for every project, until you run "LF Lens: Clear LLM Key…".',
  ];
  const options = { modal: true, detail: detail.filter(Boolean).join(" ") };
  return (await vscode.window.showWarningMessage(`Send rows to ${origin}?`, options, "Send Rows")) !== undefined;
}

/** A key is stored for one server, so a project that names another never gets it. */
export async function setLlmKey(server: Server): Promise<void> {
  const project = await chooseProject(server);
  const llm = project && (await llmServerOf(server, project));
  if (!llm) return;
  const key = await vscode.window.showInputBox({
    title: `Key for ${llm.origin}`,
    prompt: "It is kept in VS Code's secret store, and sent to that server alone.",
    password: true,
    ignoreFocusOut: true,
    validateInput: (typed) => (/^\s*[!-~]*\s*$/.test(typed) ? undefined : "Paste the key by itself, without spaces."),
  });
  if (!key?.trim()) return;
  await storeKeys(server, { ...(await storedKeys(server)), [llm.origin]: key.trim() });
  void notify("info", `The key for ${llm.origin} is stored.`);
}

/** Forgets a server: its key, and that the user has confirmed it. */
export async function clearLlmKey(server: Server): Promise<void> {
  const [keys, confirmed] = [await storedKeys(server), confirmedOrigins(server)];
  const items = [...new Set([...Object.keys(keys), ...confirmed])].map((label) => ({
    label,
    description: [label in keys && "has a key", confirmed.includes(label) && "confirmed"].filter(Boolean).join(", "),
  }));
  if (items.length === 0) return notify("info", "No key is stored, and no server is confirmed.");
  const origin = (await vscode.window.showQuickPick(items, { title: "Forget which server?" }))?.label;
  if (!origin) return;
  const { [origin]: _, ...otherKeys } = keys;
  const otherOrigins = confirmed.filter((each) => each !== origin);
  await Promise.all([storeKeys(server, otherKeys), server.context.globalState.update(CONFIRMED, otherOrigins)]);
  void notify("info", `LF Lens has forgotten ${origin}.`);
}

async function llmServerOf(server: Server, project: string): Promise<LlmServer | undefined> {
  const llm = await runJob(server, "Reading lflens.json", LlmServerRequest, { project });
  if (llm === null) void notify("info", 'Name the server first: add "llm": { "url": …, "model": … } to lflens.json.');
  return llm ?? undefined;
}

function confirmedOrigins({ context }: Server): string[] {
  return context.globalState.get(CONFIRMED, []);
}

async function storedKeys({ context }: Server): Promise<Record<string, string | undefined>> {
  return JSON.parse((await context.secrets.get(KEYS)) ?? "{}");
}

async function storeKeys({ context }: Server, keys: Record<string, string | undefined>): Promise<void> {
  await context.secrets.store(KEYS, JSON.stringify(keys));
}
