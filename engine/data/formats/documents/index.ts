// Web pages, PDFs, mail and Word files. Each file is one row, and the folder that it is in may be its class.
import { InputError } from "../../../core/problem.ts";
import { readBytes } from "../../files/bytes.ts";
import type { Table } from "../../table.ts";
import type { DataFile, FileFormat } from "../format.ts";
import { tableOfFile } from "../text.ts";
import type { DocumentFormat } from "./document.ts";
import { readDocuments } from "./reading.ts";

const HTML_NAME = /\.(?:html?|xhtml)$/;

export const html: FileFormat = { ...documentFormat("html"), extension: HTML_NAME, textExtension: HTML_NAME };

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
