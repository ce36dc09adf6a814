import { buffer } from "node:stream/consumers";
import { CFB, read, type WorkBook } from "@e965/xlsx";
import yauzl from "yauzl";
import { limits } from "../../../limits.ts";
import { InputError } from "../../../problem.ts";

const SIGNATURES = { zip: "504b0304", compoundFile: "d0cf11e0" };
/** The entries of a workbook's zip file that aren't pictures or other attachments. */
const NEEDED = /(?:\.(?:xml|rels|bin)|^mimetype)$/i;

/** With `sheet`, other sheets may be left unread. */
export async function openWorkbook(bytes: Buffer, file: string, sheet: string | undefined): Promise<WorkBook> {
  const signature = bytes.toString("hex", 0, 4);
  const isZip = signature === SIGNATURES.zip;
  // The library would take any other file for CSV, and guess at its cells.
  if (!isZip && signature !== SIGNATURES.compoundFile && !/^\s*</.test(bytes.toString("utf8", 0, 100)))
    throw new InputError(
      'The file is no workbook. If it is a table in text, rename it to .csv, or give it a "format" under "files" in lflens.json.',
      { file },
    );
  const entries = isZip ? await unpack(bytes, file) : undefined;
  const options = { dense: true, cellNF: true, cellText: false, cellHTML: false, sheetStubs: true, raw: true };
  const book = read(entries ? packPlainly(entries) : bytes, { ...options, type: "buffer", sheets: sheet });
  const content = entries?.get("content.xml");
  if (content) book.Workbook = { ...book.Workbook, Sheets: hiddenSheetsIn(content.toString("latin1")) };
  return book;
}

/** The library would unpack a file of any size. An entry fails here as soon as it is larger than it says. */
async function unpack(bytes: Buffer, file: string): Promise<Map<string, Buffer>> {
  const zip = await yauzl.fromBufferPromise(bytes);
  const entries = new Map<string, Buffer>();
  let total = 0;
  for await (const entry of zip.eachEntry()) {
    if (!NEEDED.test(entry.fileName)) continue;
    total += entry.uncompressedSize;
    if (total > limits.fileBytes)
      throw new InputError(`The workbook unpacks to over ${limits.fileBytes / 2 ** 20} MB. Save the sheet as CSV.`, {
        file,
      });
    entries.set(entry.fileName, await buffer(await zip.openReadStreamPromise(entry)));
  }
  return entries;
}

function packPlainly(entries: Map<string, Buffer>): Buffer {
  const zip = CFB.utils.cfb_new();
  for (const [name, content] of entries)
    CFB.utils.cfb_add(zip, name, name.endsWith(".xml") ? withoutReferences(content) : content, { unsafe: true });
  return CFB.write(zip, { fileType: "zip", type: "buffer" });
}

/** openpyxl writes an emoji as `&#128512;`, which the library would cut to 16 bits. */
function withoutReferences(xml: Buffer): Buffer {
  if (!xml.includes("&#")) return xml;
  const spelled = xml.toString("latin1").replace(/&#(\d+|x[\da-f]+);/gi, (reference, digits: string) => {
    const code = Number(`0${digits}`);
    return code < 0x80 || code > 0x10ffff ? reference : Buffer.from(String.fromCodePoint(code)).toString("latin1");
  });
  return Buffer.from(spelled, "latin1");
}

/** OpenDocument hides a sheet by its style, which the library doesn't read. */
function hiddenSheetsIn(xml: string): { Hidden: 0 | 1 }[] {
  const styles = xml.matchAll(/style:name="([^"]*)"[^<>]*>\s*<style:table-properties[^<>]*table:display="false"/g);
  const hidden = new Set(Array.from(styles, ([, name]) => name));
  return Array.from(xml.matchAll(/<table:table\s[^<>]*/g), ([tag]) => ({
    Hidden: hidden.has(/table:style-name="([^"]*)"/.exec(tag)?.[1] ?? "") ? 1 : 0,
  }));
}
