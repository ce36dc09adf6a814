// The requests that run on-demand LFs, which are slow or cost money.

import { generateKeyPairSync, type KeyPairKeyObjectResult, privateDecrypt } from "node:crypto";
import {
  type Asking,
  counted,
  describeProblem,
  isLoopback,
  LlmSession,
  readConfig,
  requireAskable,
} from "../../../engine/index.ts";
import { KEY_FROM_ENVIRONMENT } from "../../llm-key.ts";
import { AskRequest, GiveUpCallsRequest, type LlmGrant, LlmServerRequest, QuoteRequest } from "../messages.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { OnJob } from "./handlers.ts";

let keyPair: KeyPairKeyObjectResult | undefined;

/** An editor can log every message, so the extension encrypts the LLM's key with this pair's public half. */
function ownKeyPair(): KeyPairKeyObjectResult {
  keyPair ??= generateKeyPairSync("rsa", { modulusLength: 2048 });
  return keyPair;
}

export function serveAsking(onJob: OnJob, workspace: Workspace): void {
  onJob(QuoteRequest, async (root, { lfs }, job) => {
    const project = workspace.projectAt(root);
    await project.loadRows(job, false);
    await project.settled(job);
    return project.engine.quotes(lfs, { listsChoices: true });
  });
  onJob(LlmServerRequest, async (root) => {
    const { llm } = (await readConfig(root)).config;
    if (!llm) return null;
    const { origin } = new URL(llm.url);
    const publicKey = ownKeyPair().publicKey.export({ type: "spki", format: "pem" }).toString();
    return { origin, publicKey, isLoopback: isLoopback(origin), hasKey: KEY_FROM_ENVIRONMENT !== undefined };
  });
  onJob(GiveUpCallsRequest, (root) => workspace.projectAt(root).engine.giveUpCancelledCalls());
  onJob(AskRequest, async (root, { grant, ...asking }, job) => {
    const project = workspace.projectAt(root);
    requireAskable(await project.settled(job));
    const llm = sessionFor(grant);
    const { answered, problems } = await project.engine.ask({ ...asking, llm }, job);
    project.checkDisk();
    const summary = [describeAsking(asking, answered), llm.describeSpending()].filter(Boolean).join(" ");
    return { summary, warnings: problems.map(describeProblem) };
  });
}

/** The grant holds for its own origin alone, even if lflens.json has named another since the user gave it. */
function sessionFor(grant: LlmGrant | undefined): LlmSession {
  const stored = grant?.encryptedKey
    ?.map((part) => privateDecrypt(ownKeyPair().privateKey, Buffer.from(part, "base64")).toString())
    .join("");
  return new LlmSession({
    confirmed: grant ? [grant.origin] : [],
    keyFor: (origin) => (stored && origin === grant?.origin ? stored : KEY_FROM_ENVIRONMENT),
  });
}

function describeAsking({ sample, keepsEarlier }: Asking, answered: number): string {
  if (sample !== 0) return `Got ${counted(answered, "new answer")}.`;
  return keepsEarlier
    ? 'The earlier answers count again. To undo that, click "Ask" above the LF.'
    : "The answers that were kept no longer count. None is deleted.";
}
