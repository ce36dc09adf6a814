// Web pages, PDFs, mail and Word files. Each file is one row, and the folder that it is in may be its class.
import { limits } from "../../../core/limits.ts";
import { InputError } from "../../../core/problem.ts";
import { readBytes } from "../../files/bytes.ts";
import type { Table } from "../../table.ts";
import type { DataFile, FileFormat } from "../format.ts";
import { tableOfFile } from "../text.ts";
import type { DocumentFormat } from "./document.ts";
import { readMailbox } from "./mailbox.ts";
import { readDocuments } from "./reading.ts";

const HTML_NAME = /\.(?:html?|xhtml)$/;

export const html: FileFormat = { ...documentFormat("html"), extension: HTML_NAME, textExtension: HTML_NAME };

export const pdf: FileFormat = { ...documentFormat("pdf"), extension: /\.pdf$/, signature: /^%PDF-\d/ };

export const eml: FileFormat = { ...documentFormat("eml"), extension: /\.eml$/, textExtension: /\.eml$/ };

/** An old `.doc` is taken too, so that it is named as such. */
export const docx: FileFormat = { ...documentFormat("docx"), extension: /\.doc[xm]?$/, textExtension: /\.doc$/ };

/** Apple Mail exports a folder, with the messages in a file called `mbox`. */
const MBOX_NAME = /(?:^|[./\\])mbox$|\.mbx$/;

export const mbox: FileFormat = {
  extension: MBOX_NAME,
  textExtension: MBOX_NAME,
  isCached: true,
  readBatches: readMailbox,
  async read(source) {
    const tables: Table[] = [];
    let length = 0;
    for await (const { table } of readMailbox(source)) {
      tables.push(table);
      length += table.structures?.reduce((total, { blocks }) => total + (blocks.at(-1)?.end ?? 0), 0) ?? 0;
      if (length > limits.fileBytes)
        throw new InputError(
          `The mailbox holds more than ${limits.fileBytes / 2 ** 20} MB of text, which is too much to read whole.`,
          { file: source.file },
        );
    }
    return {
      ...tables[0],
      records: tables.flatMap(({ records }) => records),
      structures: tables.flatMap(({ structures = [] }) => structures),
      problems: tables.flatMap(({ problems }) => problems),
    };
  },
};

function documentFormat(format: DocumentFormat): FileFormat {
  return { isDocument: true, isCached: true, read: (source) => readDocument(format, source) };
}

async function readDocument(format: DocumentFormat, source: DataFile): Promise<Table> {
  const { path, file, options, cache } = source;
  const [reading] = await readDocuments(format, [await readBytes(path, file)], { encoding: options.encoding, cache });
  if ("refusal" in reading) throw new InputError(reading.refusal, { file });
  const { text, cells, problems, ...structure } = reading;
  return {
    ...tableOfFile(source, text, cells),
    structures: [structure],
    problems: problems.map((each) => ({ ...each, location: { file } })),
  };
}
