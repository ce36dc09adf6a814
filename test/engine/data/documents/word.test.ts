import { expect, test } from "vitest";
import { outlineOf, paragraph, readFile, wordFile } from "../../../support/data/document-files.ts";

const cell = (text, properties = "") => `<w:tc><w:tcPr>${properties}</w:tcPr>${paragraph(text)}</w:tc>`;
const COMPOUND_FILE = Buffer.from("d0cf11e0a1b11ae1", "hex");

test("headings, the title and merged cells are kept, also where they reach below the header", async () => {
  const head = cell("Part", '<w:vMerge w:val="restart"/>') + cell("Volts", '<w:gridSpan w:val="2"/>');
  const table = `<w:tbl><w:tr><w:trPr><w:tblHeader/></w:trPr>${head}</w:tr><w:tr>${cell("", "<w:vMerge/>")}${cell("min")}${cell("max")}</w:tr></w:tbl>`;
  const body = paragraph("Ratings", "Heading2") + paragraph("a &lt;b&gt; c") + table;
  const read = await readFile("a.DOCX", await wordFile(body, { title: "Sheet" }));
  expect(outlineOf(read)).toEqual([
    ...["h2 Ratings", "p a <b> c", "th 1:1,1+2x1 Part", "th 1:1,2+1x2 Volts", "td 1:2,2 min", "td 1:2,3 max"],
  ]);
  expect(read.records[0][read.columns.indexOf("title")]).toBe("Sheet");
});

test("tracked changes count as accepted, and a page break parts words", async () => {
  const changes = "<w:del><w:r><w:delText>old</w:delText></w:r></w:del><w:ins><w:r><w:t>new</w:t></w:r></w:ins>";
  const body = `<w:p>${changes}<w:r><w:br w:type="page"/><w:t>next</w:t></w:r></w:p>`;
  expect(outlineOf(await readFile("a.docx", await wordFile(body)))).toEqual(["p new\nnext"]);
});

/** Gives the part a small size in the zip's directory, where the size stands 22 bytes before the name. */
function understated(zip, part) {
  zip.writeUInt32LE(100, zip.lastIndexOf(part) - 22);
  return zip;
}

test.for<[string, string, () => unknown]>([
  ["a.doc", "old format", () => COMPOUND_FILE],
  ["a.docx", "is encrypted", () => Buffer.concat([COMPOUND_FILE, Buffer.from("EncryptedPackage", "utf16le")])],
  ["a.docx", "is damaged", async () => (await wordFile(paragraph("a"))).subarray(0, 300)],
  ["a.docx", "has no text", () => wordFile("<w:p/>")],
  ["a.docx", "unpacks to over 64 MB", () => wordFile("", { others: { "word/a.xml": Buffer.alloc(2 ** 26) } })],
  [
    "a.docx",
    "too many bytes",
    async () => understated(await wordFile(paragraph("a".repeat(9999))), "word/document.xml"),
  ],
])("%s is refused: %s", async ([name, reason, write]) => {
  await expect(readFile(name, (await write()) as Buffer)).rejects.toThrow(new RegExp(`^${name}: .*${reason}`));
});
