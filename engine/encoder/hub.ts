// Downloads an encoder from the Hugging Face hub. The package @huggingface/hub won't do: it refuses mirrors that send
// no ETag, and it loses the checksum that the hub states in a redirect.
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { pipeline } from "node:stream/promises";
import { type Dispatcher, fetch, type Response } from "undici";
import type { Job } from "../core/job.ts";
import { InputError } from "../core/problem.ts";
import { quoted } from "../core/wording.ts";
import { httpDispatcher } from "../execution/http-dispatcher.ts";
import { describeFileError } from "../storage/files.ts";
import { renameWhenFree, withDraft } from "../storage/write-atomically.ts";
import { FINGERPRINT_FILE } from "./files.ts";
import { encoderKinds } from "./kinds.ts";
import {
  describeDownload,
  type EncoderSource,
  folderAlternative,
  hubAddress,
  hubHome,
  isOurChoice,
  KINDS,
} from "./source.ts";

const MOST_REDIRECTS = 10;
const USUAL_TIMEOUT_SECONDS = 30;

/** The hub has answered, and trying again won't help. */
class Refusal extends Error {
  constructor(
    readonly file: string,
    readonly status: number,
  ) {
    super(`HTTP ${status}`);
  }
}

function explainRefusal({ file, status }: Refusal, source: EncoderSource): [reason: string, advice: string] {
  const refused = `the download was refused (HTTP ${status}), perhaps by a proxy`;
  if (!isOurChoice(source))
    return [
      status === 403 ? refused : `it offers no ${file} under that name (HTTP ${status})`,
      "Check the name and, for a private model, HF_TOKEN.",
    ];
  const advice = "The encoder is public, so try another network, or name a mirror in HF_ENDPOINT.";
  if (status === 404) return [`it offers no ${file} (HTTP 404), perhaps because a proxy or a mirror lacks it`, advice];
  return [status === 401 && readToken() ? `${refused} or for an expired HF_TOKEN` : refused, advice];
}

/** The encoder's folder appears whole or not at all. The hub is sent only the encoder's name. */
export async function download(source: EncoderSource, job: Job): Promise<void> {
  const { name, folder } = source;
  const hub = hubAddress();
  const failure = (reason: string, advice: string): InputError =>
    new InputError(
      `The encoder ${quoted(name)} can't be downloaded from ${hub.host}: ${reason}. ${advice} ${folderAlternative(source)}`,
    );
  if (isOn("HF_HUB_OFFLINE")) throw failure("HF_HUB_OFFLINE is set", "Unset it.");
  job.announce?.(`Downloading ${describeDownload(source)} to ${folder}. No row is sent.`);
  try {
    await withDraft(path.dirname(folder), async (draft) => {
      await fetchFiles(hub, source, draft, job);
      await renameWhenFree(draft, folder).catch((error: Error) => {
        // Another run may have finished first.
        if (!fs.existsSync(folder)) throw error;
      });
    });
  } catch (error) {
    job.signal?.throwIfAborted();
    if (error instanceof Refusal) throw failure(...explainRefusal(error, source));
    const { cause = error, path: file } = error as NodeJS.ErrnoException;
    if (file) throw failure(`${file} can't be written: ${describeFileError(error)}`, "Set HF_HOME to another place.");
    const { message, code } = cause as NodeJS.ErrnoException;
    throw failure(message.trim().replace(/\.$/, "") || String(code), "Check the connection and try again.");
  }
}

async function fetchFiles(hub: URL, { name, reads }: EncoderSource, draft: string, job: Job): Promise<void> {
  const timeout = 1000 * (Number(process.env.HF_HUB_DOWNLOAD_TIMEOUT) || USUAL_TIMEOUT_SECONDS);
  const dispatcher = httpDispatcher({ headersTimeout: timeout, bodyTimeout: timeout });
  try {
    for (const { file, isRequired } of KINDS[reads].files) {
      const { response, checksum } = await request(new URL(`${name}/resolve/main/${file}`, hub), dispatcher, job);
      const { ok, status } = response;
      if (ok) await save(response, checksum, path.join(draft, file), `Downloading ${name}`, job);
      else if (![401, 403, 404].includes(status)) throw new Error(`it answered with HTTP ${status}`);
      else if (isRequired) throw new Refusal(file, status);
    }
  } finally {
    await dispatcher.destroy();
  }
  const fingerprint = (await encoderKinds[reads](draft)).checksum();
  await fs.promises.writeFile(path.join(draft, FINGERPRINT_FILE), fingerprint, { flush: true });
}

/** Follows redirects itself, since the hub states a large file's SHA-256 only on the way to it. */
async function request(
  start: URL,
  dispatcher: Dispatcher,
  { signal }: Job,
): Promise<{ response: Response; checksum?: string }> {
  const token = readToken();
  let checksum: string | undefined;
  for (let url = start, redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
    const headers = token && url.origin === start.origin ? { authorization: `Bearer ${token}` } : undefined;
    const response = await fetch(url, { dispatcher, signal, headers, redirect: "manual" });
    checksum ??= /\b[\da-f]{64}\b/.exec(response.headers.get("x-linked-etag") ?? "")?.[0];
    if (!response.ok) await response.body?.cancel();
    const location = response.headers.get("location");
    if (response.ok || !location) return { response, checksum };
    url = new URL(location, url);
  }
  throw new Error("it redirects without end");
}

async function save(
  { headers, body }: Response,
  checksum: string | undefined,
  file: string,
  activity: string,
  job: Job,
): Promise<void> {
  const size = headers.has("content-encoding") ? 0 : Number(headers.get("content-length"));
  const message = `${activity}: ${path.basename(file)}${size ? `, ${Math.ceil(size / 1e6)} MB` : ""}`;
  const hash = createHash("sha256");
  async function* chunks(): AsyncGenerator<Uint8Array> {
    let received = 0;
    for await (const chunk of body ?? []) {
      hash.update(chunk);
      received += chunk.length;
      job.report?.({ message, fraction: size ? received / size : undefined });
      yield chunk;
    }
  }
  await fs.promises.mkdir(path.dirname(file), { recursive: true });
  await pipeline(chunks, fs.createWriteStream(file, { flush: true }));
  if (checksum && hash.digest("hex") !== checksum) throw new Error(`${path.basename(file)} arrived damaged`);
}

function readToken(): string | undefined {
  if (isOn("HF_HUB_DISABLE_IMPLICIT_TOKEN")) return undefined;
  const file = process.env.HF_TOKEN_PATH || path.join(hubHome(), "token");
  const token = process.env.HF_TOKEN || (fs.existsSync(file) ? fs.readFileSync(file, "utf8") : "");
  // Only one word is taken, since the error for an invalid header would quote the token.
  return /[!-~]+/.exec(token)?.[0];
}

function isOn(variable: string): boolean {
  return /^(1|on|yes|true)$/i.test(process.env[variable] ?? "");
}
