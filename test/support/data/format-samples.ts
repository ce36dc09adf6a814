import { parquetWriteBuffer } from "hyparquet-writer";
import Papa from "papaparse";
import { toJsonLines } from "../folders.ts";
import { database } from "./databases.ts";
import { mail, mailbox, oneLinePdf, paragraph, wordFile } from "./document-files.ts";
import { workbook } from "./workbooks.ts";

const rowsOf = (texts) => texts.map((text, row) => ({ id: `r${row}`, text }));
const passage = (text) => `<passage><offset>0</offset><text>${text}</text></passage>`;

/** For each format, a file name and a function that writes rows with these texts. Each must start with "buy it". */
export const FORMAT_SAMPLES = {
  csv: { name: "a.csv", write: (texts) => Papa.unparse(rowsOf(texts)) },
  tsv: { name: "a.tsv", write: (texts) => Papa.unparse(rowsOf(texts), { delimiter: "\t" }) },
  json: { name: "a.json", write: (texts) => JSON.stringify(rowsOf(texts)) },
  jsonl: { name: "a.jsonl", write: (texts) => toJsonLines(rowsOf(texts)) },
  parquet: {
    name: "a.parquet",
    write: (texts) => Buffer.from(parquetWriteBuffer({ columnData: [{ name: "text", data: texts }] })),
  },
  workbook: { name: "a.xlsx", write: (texts) => workbook({ rows: [["text"], ...texts.map((text) => [text])] }) },
  sqlite: {
    name: "a.sqlite",
    write: (texts) => database(`CREATE TABLE rows (text); INSERT INTO rows VALUES ('${texts.join("'), ('")}')`),
  },
  fasttext: { name: "a.txt", write: (texts) => texts.map((text) => `__label__SPAM ${text}\n`).join("") },
  pubtator: {
    name: "a.pubtator",
    write: (texts) =>
      texts.map((text, id) => `${id}|t|${text}\n${id}\t0\t3\tbuy\tVerb\tV\n${id}\t4\t6\tit\tThing\tT\n`).join("\n"),
  },
  bioc: {
    name: "a.xml",
    write: (texts) =>
      `<collection>${texts.map((text, id) => `<document><id>${id}</id>${passage(text)}</document>`).join("")}</collection>`,
  },
  conll: {
    name: "a.conll",
    write: (texts) => texts.map((text) => `${text.replace(/(\S+) ?/g, "$1 O\n")}\n`).join(""),
    options: { task: "spans" },
  },
  html: { name: "a.html", write: ([text]) => `<p>${text}</p>`, holdsOneRow: true },
  pdf: { name: "a.pdf", write: ([text]) => oneLinePdf(text), holdsOneRow: true },
  docx: { name: "a.docx", write: ([text]) => wordFile(paragraph(text)), holdsOneRow: true },
  eml: { name: "a.eml", write: ([text]) => mail({}, text), holdsOneRow: true },
  mbox: { name: "a.mbox", write: (texts) => mailbox(texts.map((text) => mail({}, text))) },
  text: { name: "a.txt", write: ([text]) => text, holdsOneRow: true },
};
