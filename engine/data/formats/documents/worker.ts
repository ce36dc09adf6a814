// The entry of the threads that read documents. Each format's library is loaded when its first file comes.
import { Console } from "node:console";
import { Writable } from "node:stream";
import { InputError, messageOf } from "../../../core/problem.ts";
import { serve } from "../../../execution/thread-entry.ts";
import type { DocumentFormat, DocumentReader, Reading } from "./document.ts";

// What the libraries print must not reach a command's output.
globalThis.console = new Console(new Writable({ write: (_chunk, _encoding, done) => done() }));

// On a damaged file, a library may leave promises behind that fail. The reader's own result says what is wrong.
process.on("unhandledRejection", () => {});

const READERS: Record<DocumentFormat, () => Promise<DocumentReader>> = {
  html: async () => (await import("./html/read.ts")).readHtml,
  eml: async () => (await import("./mail.ts")).readMail,
  docx: async () => (await import("./word.ts")).readWord,
  async pdf() {
    const { readPdf } = await import("./pdf/read.ts");
    return async (bytes) => {
      const { title = "", ...document } = await readPdf(new Uint8Array(bytes));
      return { ...document, cells: { title } };
    };
  },
};

async function readOne(reader: DocumentReader, bytes: Uint8Array, encoding?: string): Promise<Reading> {
  if (bytes.length === 0) return { refusal: "The file is empty." };
  try {
    return await reader(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length), encoding);
  } catch (error) {
    if (error instanceof InputError) return { refusal: error.reason };
    return { refusal: `The file is damaged: ${messageOf(error).replace(/\.$/, "")}.` };
  }
}

const operations = {
  async read(format: DocumentFormat, all: Uint8Array[], encoding?: string): Promise<Reading[]> {
    const [reader, readings] = [await READERS[format](), [] as Reading[]];
    for (const bytes of all) readings.push(await readOne(reader, bytes, encoding));
    return readings;
  },
};

export type Operations = typeof operations;
export default serve(operations);
