import { isAscii, isUtf8 } from "node:buffer";
import iconv from "iconv-lite";
import { InputError } from "../../core/problem.ts";

const BYTE_ORDER_MARKS = [
  ["efbbbf", "utf-8"],
  ["fffe", "utf-16le"],
  ["feff", "utf-16be"],
];

export const LINE_END = /\r\n|\r|\n/;
const ENCODING_ADVICE = 'Save the file as UTF-8, or name its encoding with the "encoding" key of lflens.json';

export function withLineFeeds(text: string): string {
  return text.replace(/\r\n?/g, "\n");
}

/** The encoding that a byte-order mark names, if the bytes start with one. */
export function markedEncoding(bytes: Buffer): string | undefined {
  const start = bytes.toString("hex", 0, 3);
  return BYTE_ORDER_MARKS.find(([mark]) => start.startsWith(mark))?.[1];
}

/** Whether even ASCII characters take several bytes, as in UTF-16. */
export function isWide(encoding: string): boolean {
  return /^(?:utf|ucs)-?(?:16|32|2|4)/i.test(encoding);
}

/** A byte-order mark wins over `encoding`, and so does valid UTF-8, which rarely arises by chance. */
function encodingOf(bytes: Buffer, encoding: string): string {
  // Text in UTF-16 that has a line end also has a zero byte.
  const isPlainlyUtf8 = (): boolean =>
    isWide(encoding) ? bytes.includes("\n") && !bytes.includes(0) && isUtf8(bytes) : !isAscii(bytes) && isUtf8(bytes);
  return markedEncoding(bytes) ?? (encoding !== "utf-8" && isPlainlyUtf8() ? "utf-8" : encoding);
}

export function decode(bytes: Buffer, file: string, encoding = "utf-8"): string {
  if (/^%PDF-\d/.test(bytes.toString("latin1", 0, 6)))
    throw new InputError(
      'This is a PDF. Give it a name that ends in .pdf, or set its "format" to "pdf" in lflens.json.',
      { file },
      "format",
    );
  const name = encodingOf(bytes, encoding);
  if (/^utf-?8$/i.test(name)) requireUtf8(bytes, file);
  const text = iconv.decode(bytes, name);
  // Only a Unicode encoding can hold the replacement character on purpose.
  const lost = /^utf/i.test(name) ? -1 : text.indexOf("\ufffd");
  if (lost < 0) return text;
  const line = text.slice(0, lost).split(LINE_END).length;
  throw new InputError(`This line is not valid ${name}. ${ENCODING_ADVICE}.`, { file, line }, "encoding");
}

function requireUtf8(bytes: Buffer, file: string): void {
  if (bytes.subarray(0, 2).includes(0))
    throw new InputError(
      `This is not UTF-8 text. ${ENCODING_ADVICE}, such as "utf-16le".`,
      { file, line: 1 },
      "encoding",
    );
  if (isUtf8(bytes)) return;
  const lines = bytes.toString("latin1").split(LINE_END);
  const line = lines.findIndex((text) => !isUtf8(Buffer.from(text, "latin1"))) + 1;
  throw new InputError(
    `This line is not valid UTF-8. ${ENCODING_ADVICE}, such as "windows-1252".`,
    { file, line },
    "encoding",
  );
}
