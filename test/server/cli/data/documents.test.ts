import path from "node:path";
import { expect, test } from "vitest";
import { lflens, lflensJson } from "../../../support/cli.ts";
import { mail, mailbox, oneLinePdf, paragraph, wordFile } from "../../../support/data/document-files.ts";
import { makeFolder, readJsonLines, readText } from "../../../support/folders.ts";
import { library } from "../../../support/library.ts";
import { exportOf, startServer } from "../../../support/models/shipped.ts";

const labelsOf = (lines) => lines.map(({ id, label }) => `${id}: ${label}`);
const page = (text) => `<title>Shop</title><p>${text}`;

test("an exported model takes documents as files, and from programs as bytes alone", async () => {
  const { folder } = await exportOf();
  const files = {
    "in/a.html": page("pills"),
    "in/b.pdf": oneLinePdf("melody"),
    "in/c.docx": await wordFile(paragraph("pills")),
    "in/d.eml": mail({}, "a\r\nmelody"),
  };
  const expected = ["in/a.html: SPAM", "in/b.pdf: HAM", "in/c.docx: SPAM", "in/d.eml: HAM"];
  const root = makeFolder({ ...files, "in/bad.pdf": "%PDF-1.4", "in/look.css": "p {}" });
  const predict = (input) => lflens(root, "predict", "--from", folder, "--input", input, "--out", "out.jsonl");

  expect(await predict("in")).toMatchObject({ status: 0, stderr: expect.stringMatching(/look\.css.*in\/bad\.pdf: /s) });
  expect(labelsOf(readJsonLines(root, "out.jsonl"))).toEqual(expected);
  await predict("*/*.{html,docx}");
  expect(labelsOf(readJsonLines(root, "out.jsonl"))).toEqual([expected[0], expected[2]]);
  for (const [input, reason] of [
    ["in/ba*", "The PDF is damaged"],
    ["in/*.htm", "No file matches"],
    ["*.jsonl", "It is an input"],
  ])
    expect(await predict(input)).toMatchObject({ status: 2, stderr: expect.stringContaining(reason) });

  const { post } = await startServer(folder);
  const encoded = (bytes, rest = {}) => ({ document: { base64: Buffer.from(bytes).toString("base64"), ...rest } });
  const rows = Object.entries(files).map(([name, bytes]) => encoded(bytes, { name }));
  const answer = await post({ rows: [rows[0], { id: "x", text: "melody" }, ...rows.slice(1)] });
  expect(labelsOf(answer.rows)).toEqual(expected.toSpliced(1, 0, "x: HAM"));
  for (const [row, reason] of [
    [{ document: path.join(root, "in/a.html") }, /^Row 2: .*never as a path/],
    [{ document: { path: path.join(root, "in/a.html") } }, /never as a path/],
    [{ document: { base64: "a.pdf" } }, /not valid base64/],
    [encoded("<p>pills"), /Give the document a "name"/],
    [encoded("%PDF-1.4"), /^Row 2: The PDF is damaged/],
    [{ ...rows[0], text: "pills" }, /not both/],
  ])
    expect(await post({ rows: [rows[0], row] })).toMatchObject({
      status: 400,
      problems: [{ message: expect.stringMatching(reason as RegExp) }],
    });

  const model = await library.loadModel(folder);
  const given = [
    { id: "pdf", document: new Uint8Array(files["in/b.pdf"]) },
    { document: { name: "a.html", bytes: Buffer.from(files["in/a.html"]) } },
  ];
  expect(labelsOf(await model.predict(given).finally(model.close))).toEqual(["pdf: HAM", "a.html: SPAM"]);
});

test.for([
  {
    files: { "mail/ham/1.eml": mail({}, "a tune"), "mail/spam/2.eml": mail({}, "pills"), "mail/spam/3.eml": "" },
    expected: { corpus: "mail", classes: ["ham", "spam"], label: "label" },
    note: "mail/spam/3.eml: The file is empty",
  },
  {
    files: Object.fromEntries([
      ...["a", "b", "c", "d"].map((name) => [`web/${name}.html`, page(name)]),
      ...["frame.html", "look.css", "1.png", "2.png"].map((name) => [`web/a_files/${name}`, "x"]),
    ]),
    expected: { corpus: "web/*.html", text: "text", label: null },
  },
  { files: { "a.pdf": oneLinePdf("one"), "b.html": page("two") }, expected: { corpus: "*.{html,pdf}" } },
  {
    files: { "Inbox.mbox": mailbox([mail({}, "one"), mail({}, "two")]) },
    expected: { corpus: "Inbox.mbox", label: null },
  },
  { files: { "rows.csv": "text\nbuy it now\n", "a.pdf": "", "b.pdf": "" }, expected: { corpus: "rows.csv" } },
])("init finds the corpus $expected.corpus", async ({ files, expected, note = "" }) => {
  const root = makeFolder(files);
  const result = await lflensJson(root, "init");
  expect(result).toMatchObject(expected);
  expect(result.notes[0]).toContain(note);
  expect(JSON.parse(readText(root, "lflens.json")).corpus).toBe(expected.corpus);
});
