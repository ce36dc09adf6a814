// An mbox file gives a row for each message. It is streamed, so it may be of any size.
import { Readable } from "node:stream";
import { groupBy } from "../../../core/grouping.ts";
import { InputError, type Problem, problem } from "../../../core/problem.ts";
import { formatCount } from "../../../core/wording.ts";
import { cellText } from "../../cells.ts";
import { streamBlocks } from "../../files/bytes.ts";
import { idOfText } from "../../rows.ts";
import type { Table } from "../../table.ts";
import type { Batch, DataFile } from "../format.ts";
import { tableOfFile } from "../text.ts";
import type { Document, Reading } from "./document.ts";
import { readAhead, readDocuments } from "./reading.ts";

const BATCH_BYTES = 2 ** 20;
const MOST_NAMED = 10;

/** A problem of a message that was read all the same. Messages count from 1. */
type Flaw = Problem & { number: number };

/** Every batch has rows, unless the whole file has none. The last one has the problems of all. */
export async function* readMailbox(source: DataFile): AsyncGenerator<Batch> {
  const { file, options, cache } = source;
  const read = async ({ messages, fraction }: Messages): Promise<{ readings: Reading[]; fraction: number }> => ({
    readings: await readDocuments("eml", messages, { encoding: options.encoding, cache }),
    fraction,
  });
  let table: Table = { file, columns: [], records: [], structures: [], problems: [] };
  let [number, rows] = [0, 0];
  const [unread, flaws] = [[] as Problem[], [] as Flaw[]];
  for await (const { readings, fraction } of readAhead(messagesOf(source), read)) {
    if (table.records.length > 0 && readings.some((reading) => "text" in reading)) {
      yield { table, fraction: Math.min(fraction, 0.99) };
      table = { ...table, records: [], structures: [], recordsBefore: rows };
    }
    for (const reading of readings) {
      number++;
      if ("refusal" in reading) {
        unread.push(problem("unread-document", `Message ${number}: ${reading.refusal} It is left out.`, { file }));
        continue;
      }
      for (const each of reading.problems) flaws.push({ ...each, number });
      const { columns, hidden, records } = tableOfFile(source, reading.text, reading.cells);
      Object.assign(table, { columns, hidden });
      table.records.push([idOf(reading), ...records[0].slice(1)]);
      table.structures?.push({ blocks: reading.blocks });
      rows++;
    }
  }
  yield { table: { ...table, problems: [...unread, ...summaryOf(flaws, file)] }, fraction: 1 };
}

interface Messages {
  messages: Buffer[];
  fraction: number;
}

async function* messagesOf(source: DataFile): AsyncGenerator<Messages> {
  let [messages, bytes, fraction] = [[] as Buffer[], 0, 0];
  async function* chunks(): AsyncGenerator<Buffer> {
    // Small chunks suit the library, whose time grows with the square of a chunk's lines.
    for await (const block of streamBlocks(source, 2 ** 16, () => 1)) {
      const chunk = Buffer.concat(block.chunks);
      yield fraction === 0 ? fromFirstMessage(chunk, source.file) : chunk;
      fraction = block.fraction;
    }
  }
  const { mboxReader } = (await import("mbox-reader")).default;
  const stream = Readable.from(chunks());
  try {
    for await (const { content } of mboxReader(stream)) {
      messages.push(content);
      bytes += content.length;
      if (bytes < BATCH_BYTES) continue;
      yield { messages, fraction };
      [messages, bytes] = [[], 0];
    }
    if (messages.length > 0) yield { messages, fraction };
  } finally {
    stream.destroy();
  }
}

/** The library would silently drop all that stands before the first line that starts with "From ". */
function fromFirstMessage(start: Buffer, file: string): Buffer {
  const before = /^(?:\xef\xbb\xbf)?\s*(?=From [^\r\n]*\r?\n|$)/.exec(start.toString("latin1"));
  if (before) return start.subarray(before[0].length);
  throw new InputError('The file is damaged, or is not an mbox: it doesn\'t start with a line "From …".', { file });
}

/** A large mailbox has thousands of messages with the same flaw, so each flaw is one problem. */
function summaryOf(flaws: Flaw[], file: string): Problem[] {
  return Array.from(groupBy(flaws, ({ message }) => message).values(), (alike) => {
    const [{ code, message }] = alike;
    const numbers = alike.slice(0, MOST_NAMED).map(({ number }) => number);
    const rest = alike.length > MOST_NAMED ? ` and ${formatCount(alike.length - MOST_NAMED)} more` : "";
    return problem(code, `Message${alike.length > 1 ? "s" : ""} ${numbers.join(", ")}${rest}: ${message}`, { file });
  });
}

/** Gold is stored by id, so the id must outlast the deletion of other messages, and the flags that mail programs add. */
function idOf({ text, cells }: Document): string {
  return idOfText(cellText([cells.message_id, cells.from, cells.to, cells.date, cells.subject, text]));
}
