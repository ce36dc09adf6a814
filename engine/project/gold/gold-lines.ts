// gold.jsonl as a file. It only ever grows, so that no writer can undo another's work.

import { isUtf8 } from "node:buffer";
import fs from "node:fs";
import path from "node:path";
import iconv from "iconv-lite";
import * as z from "zod";
import { attempt } from "../../core/attempt.ts";
import { InputError, type Problem, problem } from "../../core/problem.ts";
import { counted, quoted } from "../../core/wording.ts";
import { readBytes } from "../../data/files/bytes.ts";
import { LINE_END, markedEncoding } from "../../data/files/decode.ts";
import { parseJsonLine } from "../../data/formats/json/parse.ts";
import { describeFileError } from "../../storage/files.ts";
import { StoredFormat } from "../../storage/stored-format.ts";

export const GOLD_FILE = "gold.jsonl";
const GOLD_FORMAT = new StoredFormat(1, "A newer LF Lens wrote this line. Update LF Lens to read it.");
const MOST_NAMED = 20;
const MERGE_MARKER = /^([<|=>])\1{6}(?:\s|$)/;

const lineSchema = z.object({
  id: z.union([z.string(), z.number(), z.bigint()]).transform((id) => goldId(String(id))),
  label: z.union([z.string(), z.number(), z.boolean(), z.null()]).optional(),
  labels: z.union([z.array(z.unknown()), z.string(), z.null()]).optional(),
  spans: z.array(z.unknown()).nullable().optional(),
  picked: z.unknown().optional(),
  /** `true` cancels the earlier lines of its id, so that the row has its label from the gold column again. */
  undone: z.unknown().optional(),
});

export type GoldLine = z.infer<typeof lineSchema> & { line: number };

/** The form in which ids are compared. Some systems store accents apart from their letters. */
export function goldId(id: string): string {
  return id.trim().normalize("NFC");
}

/** A broken line is named and passed over: a crash or a merge can leave one, and the other labels still hold. */
export async function readGoldLines(root: string): Promise<{ lines: GoldLine[]; problems: Problem[] }> {
  const file = path.join(root, GOLD_FILE);
  const bytes = fs.existsSync(file) ? await readBytes(file, GOLD_FILE) : Buffer.alloc(0);
  const sources = iconv.decode(bytes, markedEncoding(bytes) ?? "utf-8").split(LINE_END);
  const isGarbled = (source: string): boolean => source.includes("\ufffd") && !isUtf8(bytes);
  const debris = new Set(mergeMarkerLines(sources));
  const lines: GoldLine[] = [];
  const broken: number[] = [];
  for (const [index, source] of sources.entries()) {
    if (source.trim() === "" || debris.has(index)) continue;
    const line = isGarbled(source) ? undefined : readLine(source, index + 1);
    if (line) lines.push(line);
    else broken.push(index);
  }

  const problems = broken.slice(0, MOST_NAMED).map((index, at) => {
    const cause = isGarbled(sources[index])
      ? "It is not valid UTF-8."
      : 'Each line must be like {"id": "z12", "label": "SPAM"}.';
    const rest = broken.length - MOST_NAMED;
    const more = at === MOST_NAMED - 1 && rest > 0 ? ` The same goes for ${counted(rest, "later line")}.` : "";
    const message = `This line is broken, so it is kept but not used: ${quoted(sources[index])}. ${cause}${more}`;
    return problem("broken-gold", message, { file: GOLD_FILE, line: index + 1 });
  });
  const [marker] = debris;
  const message =
    "A git merge left its markers here. The labels of both sides are used, and where both label a row, the lower line wins. Remove the markers, and keep both sides.";
  if (marker !== undefined)
    problems.push(
      problem("unmerged-gold", message, { file: GOLD_FILE, line: marker + 1 }, [], [{ kind: "finish-merge" }]),
    );
  return { lines, problems };
}

function readLine(source: string, line: number): GoldLine | undefined {
  const location = { file: GOLD_FILE, line };
  const value = attempt(InputError, () => parseJsonLine(source.replace(/,\s*$/, ""), location));
  if (value instanceof InputError) return undefined;
  GOLD_FORMAT.requireReadable(value, location);
  const { data } = lineSchema.safeParse(value);
  const hasLabel = [data?.label, data?.labels, data?.spans].some((each) => each !== undefined);
  return data && hasLabel ? { ...data, line } : undefined;
}

/** The indexes of git's conflict markers, and of the lines that it shows as what both sides replaced. */
export function mergeMarkerLines(lines: string[]): number[] {
  const markers = lines.flatMap((line, index) => (MERGE_MARKER.test(line) ? index : []));
  return markers.flatMap((index, at) => {
    const next = markers[at + 1];
    const isBase = lines[index][0] === "|" && lines[next]?.[0] === "=";
    return Array.from({ length: isBase ? next - index : 1 }, (_, offset) => index + offset);
  });
}

/** Appends a line in one write, which is on the disk when this returns. */
export async function appendGoldLine(root: string, line: Omit<GoldLine, "line">): Promise<void> {
  const file = path.join(root, GOLD_FILE);
  try {
    const bytes = fs.existsSync(file) ? await fs.promises.readFile(file) : Buffer.alloc(0);
    const encoding = markedEncoding(bytes) ?? "utf-8";
    const text = iconv.decode(bytes, encoding);
    const end = LINE_END.exec(text)?.[0] ?? "\n";
    // What a crash cut short must not swallow this line.
    const halfCharacter = Buffer.alloc(encoding === "utf-8" ? 0 : bytes.length % 2);
    const start = halfCharacter.length > 0 || !/^$|[\r\n]$/.test(text.slice(-1)) ? end : "";
    const added = iconv.encode(start + JSON.stringify(line) + end, encoding);
    await appendWhole(file, bytes.length, Buffer.concat([halfCharacter, added]));
  } catch (error) {
    throw new InputError(`The label was not saved: ${describeFileError(error)}.`, { file: GOLD_FILE });
  }
}

/** Takes back the part that fitted on a full disk, unless another writer has added something. */
async function appendWhole(file: string, sizeBefore: number, bytes: Buffer): Promise<void> {
  try {
    await fs.promises.appendFile(file, bytes, { flush: true });
  } catch (error) {
    const written = fs.existsSync(file) ? fs.readFileSync(file).subarray(sizeBefore) : Buffer.alloc(0);
    if (written.length > 0 && written.equals(bytes.subarray(0, written.length))) fs.truncateSync(file, sizeBefore);
    throw error;
  }
}
