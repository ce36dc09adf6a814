// Writes tiny documents, and shows how they are read.
import path from "node:path";
import { buffer } from "node:stream/consumers";
import { ZipFile } from "yazl";
import { readTable } from "../../../engine/data/files/read-table.ts";
import type { Table } from "../../../engine/data/table.ts";
import { makeFolder } from "../folders.ts";

const SCHEMAS = "http://schemas.openxmlformats.org";
const WORD = `xmlns:w="${SCHEMAS}/wordprocessingml/2006/main"`;

export const paragraph = (text, style?: string) =>
  `<w:p>${style ? `<w:pPr><w:pStyle w:val="${style}"/></w:pPr>` : ""}<w:r><w:t>${text}</w:t></w:r></w:p>`;

/** `body` is the XML of the document's body, and `others` has further parts by their names. */
export function wordFile(body, { title = "", others = {} } = {}): Promise<Buffer> {
  const parts = {
    "_rels/.rels": `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">
      <Relationship Id="r1" Type="${SCHEMAS}/officeDocument/2006/relationships/officeDocument" Target="word/document.xml"/>
      <Relationship Id="r2" Type="${SCHEMAS}/package/2006/relationships/metadata/core-properties" Target="docProps/core.xml"/>
    </Relationships>`,
    "docProps/core.xml": `<coreProperties><title>${title}</title></coreProperties>`,
    "word/document.xml": `<w:document ${WORD}><w:body>${body}</w:body></w:document>`,
    ...others,
  };
  const zip = new ZipFile();
  for (const [name, content] of Object.entries(parts)) zip.addBuffer(Buffer.from(content), name);
  zip.end();
  return buffer(zip.outputStream);
}

export function mail(headers, body): string {
  const lines = Object.entries({ From: "ann@example.org", ...headers }).map(([name, value]) => `${name}: ${value}\r\n`);
  return `${lines.join("")}\r\n${body}\r\n`;
}

/** Each part is its headers and its body. */
export function multipartMail(kind, parts: string[], headers = {}): string {
  const body = `${parts.map((part) => `--cut\r\n${part}\r\n`).join("")}--cut--`;
  return mail({ ...headers, "Content-Type": `multipart/${kind}; boundary="cut"` }, body);
}

export function mailbox(messages: string[]): string {
  const escaped = messages.map((message) => message.replace(/^>*From /gm, ">$&"));
  return escaped.map((message) => `From ann@example.org Mon Jan  1 00:00:00 2024\n${message}\n`).join("");
}

/** A PDF of one page with one line of Latin-1 text. Readers rebuild the table of offsets that it lacks. */
export function oneLinePdf(text: string): Buffer {
  const content = `BT /F 12 Tf 72 700 Td (${text}) Tj ET`;
  const objects = [
    "<< /Type /Catalog /Pages 2 0 R >>",
    "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
    "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents 4 0 R /Resources << /Font << /F 5 0 R >> >> >>",
    `<< /Length ${content.length} >>\nstream\n${content}\nendstream`,
    "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>",
  ];
  const body = objects.map((object, at) => `${at + 1} 0 obj\n${object}\nendobj\n`).join("");
  return Buffer.from(`%PDF-1.4\n${body}trailer\n<< /Root 1 0 R >>\n%%EOF\n`, "latin1");
}

/** Each block as a line, such as "h1 Title", "p Text" or "th 1:2,3+1x2 Text": table, row, column, and rows by columns. */
export function outlineOf({ columns, records, structures }: Table, record = 0): string[] {
  const text = records[record][columns.indexOf("text")] as string;
  return structures[record].blocks.map((block) => {
    const content = text.slice(block.start, block.end);
    if (block.kind !== "cell") return `${block.kind === "heading" ? `h${block.level}` : "p"} ${content}`;
    const size = block.rows * block.columns > 1 ? `+${block.rows}x${block.columns}` : "";
    return `${block.isHeader ? "th" : "td"} ${block.table}:${block.row},${block.column}${size} ${content}`;
  });
}

export function readFile(name: string, content: string | Buffer, options = {}): Promise<Table> {
  const root = makeFolder({ [name]: content });
  return readTable(root, path.join(root, name), options);
}
