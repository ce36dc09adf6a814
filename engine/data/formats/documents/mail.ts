// One message: its body is the text, and its headers are the columns.
import { isUtf8 } from "node:buffer";
import iconv from "iconv-lite";
import PostalMime, { type Address, decodeWords, type Email } from "postal-mime";
import { composeDocument } from "../../../core/documents/compose.ts";
import type { StructuredText } from "../../../core/documents/structure.ts";
import { InputError, type Problem, problem } from "../../../core/problem.ts";
import { quoted } from "../../../core/wording.ts";
import { markedEncoding, withLineFeeds } from "../../files/decode.ts";
import type { JsonObject } from "../../table.ts";
import type { Document } from "./document.ts";
import { assumedEncoding, lostCharacters } from "./encodings.ts";
import { structureOfHtml } from "./html/read.ts";
import { paragraphsOf } from "./paragraphs.ts";

const USUAL_HEADERS = ["from", "to", "subject", "date", "message-id", "received", "content-type"];
/** Empty lines, and the line that begins a message in an mbox, which mail programs leave in single files too. */
const ENVELOPE = /^\s*(?:From [^\r\n]*\r?\n)?/;
const HAS_DAY_AND_TIME = /\d\d.*\d:\d\d|\d:\d\d.* \d{4}/;
const HAS_TIME_ZONE = /:\d\d\s*(?:[ap]m)?\s*(?:[+-]\d|(?![ap]m)[a-z])/i;

export async function readMail(given: Buffer, encoding?: string): Promise<Document> {
  const marked = markedEncoding(given);
  const namesNone = !marked && !isUtf8(given) && !/charset\s*=/i.test(given.toString("latin1"));
  const known = marked ?? (namesNone ? encoding : undefined);
  const decoded = known ? Buffer.from(iconv.decode(given, known)) : given;
  const whole = decoded.includes("\n") ? decoded : Buffer.from(withLineFeeds(decoded.toString("latin1")), "latin1");
  const bytes = whole.subarray(ENVELOPE.exec(whole.toString("latin1", 0, 1024))?.[0].length);
  const mail = await PostalMime.parse(bytes);
  if (!mail.headers.some(({ key }) => USUAL_HEADERS.includes(key)))
    throw new InputError("This is damaged, or is not mail: it has no header such as From or Subject.");
  requireUnencrypted(mail);

  const body = bodyOf(mail);
  const problems: Problem[] = namesNone && !encoding ? [assumedEncoding()] : [];
  if (body.text.includes("\ufffd") && !bytes.includes("\ufffd")) problems.push(lostCharacters());
  if (isCutOff(mail, bytes)) problems.push(problem("lost-text", "The message is cut off: its last part has no end."));
  else if (body.text === "")
    problems.push(problem("lost-text", "The message has no text, so its row has only the headers."));
  return { ...body, cells: cellsOf(mail), problems };
}

function requireUnencrypted({ attachments, subject, text = "" }: Email): void {
  const message = subject ? `The message ${quoted(subject)}` : "The message";
  const has = (type: RegExp): boolean => attachments.some(({ mimeType }) => type.test(mimeType));
  const advice = "Save a decrypted copy from your mail program.";
  if (has(/^application\/pgp-encrypted$/) || /^\s*-----BEGIN PGP MESSAGE-----/.test(text))
    throw new InputError(`${message} is encrypted with PGP. ${advice}`);
  if (has(/^application\/(?:x-)?pkcs7-mime$/) && text.trim() === "")
    throw new InputError(`${message} is encrypted with S/MIME, or wrapped in its signature. ${advice}`);
}

/** Where a message has both forms, the HTML is what its reader saw, and has the tables. */
function bodyOf({ html, text = "" }: Email): StructuredText {
  const { title: _, ...page } = structureOfHtml(repaired(html ?? ""));
  if (page.text !== "") return page;
  return composeDocument(paragraphsOf(repaired(text)).map((content) => ({ kind: "paragraph", content })));
}

function isCutOff({ headers }: Email, bytes: Buffer): boolean {
  const type = headers.find(({ key }) => key === "content-type")?.value ?? "";
  const [, inQuotes, bare] = /^multipart\/.*\bboundary\s*=\s*(?:"([^"]+)"|([^\s;]+))/is.exec(type) ?? [];
  const boundary = inQuotes ?? bare;
  return boundary !== undefined && !bytes.includes(`--${boundary}--`);
}

/** The columns are the same for all mail, or a sender could write the gold by adding a header called Label. */
function cellsOf(mail: Email): JsonObject {
  const headers = new Map<string, string>();
  for (const { key, value } of mail.headers)
    headers.set(key, (headers.has(key) ? `${headers.get(key)}\n` : "") + repaired(decodeWords(value)));
  return {
    subject: repaired(mail.subject ?? ""),
    from: addressesIn(mail.from && [mail.from]),
    to: addressesIn(mail.to),
    cc: addressesIn(mail.cc),
    bcc: addressesIn(mail.bcc),
    reply_to: addressesIn(mail.replyTo),
    date: timeOf(headers.get("date")?.split("\n")[0].slice(0, 100) ?? ""),
    message_id: mail.messageId ?? "",
    in_reply_to: mail.inReplyTo ?? "",
    list_id: headers.get("list-id") ?? "",
    attachments: mail.attachments.map(({ filename, mimeType }) => repaired(filename ?? mimeType)),
    headers: Object.fromEntries(headers),
  };
}

function addressesIn(all: Address[] = []): string {
  const mailboxes = all.flatMap((each) => each.group ?? each);
  return repaired(
    mailboxes.map(({ name, address }) => (name && address ? `${name} <${address}>` : name || address)).join(", "),
  );
}

/** A time without a zone counts as UTC, so that every machine reads it alike. */
function timeOf(header: string): string | null {
  // Date would make a day of almost anything.
  if (!HAS_DAY_AND_TIME.test(header)) return null;
  return new Date(HAS_TIME_ZONE.test(header) ? header : `${header} +0000`).toJSON();
}

/** Some versions of Node decode windows-1252 as Latin-1, which turns "€" and curly quotes into control characters. */
function repaired(text: string): string {
  return text.replace(/[\x80-\x9f]/g, (control) => iconv.decode(Buffer.from(control, "latin1"), "windows-1252"));
}
