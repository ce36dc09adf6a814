import { expect, test } from "vitest";
import { objectOfRecord } from "../../../../engine/data/formats/objects.ts";
import { readConfig } from "../../../../engine/project/config/config.ts";
import { loadDataset } from "../../../../engine/project/dataset/load.ts";
import { mail, mailbox, multipartMail, outlineOf, readFile } from "../../../support/data/document-files.ts";
import { read } from "../../../support/data/reading.ts";
import { makeFolder } from "../../../support/folders.ts";

const rowOf = async (content, options?) => {
  const { columns, records, problems } = await readFile("a.eml", content, options);
  return { ...objectOfRecord(columns, records[0]), problems: problems.map(({ message }) => message) };
};
const PGP = multipartMail("encrypted", ["Content-Type: application/pgp-encrypted\r\n\r\nVersion: 1"], {
  Subject: "Keys",
});

test("headers are decoded into columns, and the body is the text", async () => {
  const headers = {
    From: "=?iso-8859-1?Q?Ren=E9?= <rene@example.org>",
    To: 'ann@example.org, "Bo, Jr." <bo@example.org>',
    Subject: "=?utf-8?B?UHJpeDog4oKs?=\r\n today",
    Date: "Mon, 1 Jan 2024 10:00:00 +0100",
    Label: "SPAM",
    "Content-Type": "text/plain; charset=windows-1252",
    "Content-Transfer-Encoding": "quoted-printable",
  };
  const row = await rowOf(`From ann Mon Jan 1 2024\n${mail(headers, "It is 5 =80, to=\r\nday.\r\n\r\nBye")}`);
  expect(row).toMatchObject({
    id: "a.eml",
    text: "It is 5 €, today.\n\nBye",
    subject: "Prix: € today",
    from: "René <rene@example.org>",
    to: "ann@example.org, Bo, Jr. <bo@example.org>",
    date: "2024-01-01T09:00:00.000Z",
    headers: { label: "SPAM" },
    problems: [],
  });
  expect(row).not.toHaveProperty("label");
});

test.for([
  ["1 Jan 2024 10:00:00", "2024-01-01T10:00:00.000Z"],
  ["Mon, 1 Jan 2024 10:00:00 EST", "2024-01-01T15:00:00.000Z"],
  ["soon", null],
  ["", null],
])("the date %s", async ([header, date]) => expect(await rowOf(mail({ Date: header }, "a"))).toMatchObject({ date }));

test("HTML keeps its structure, and attachments are named but not read", async () => {
  const parts = [
    "Content-Type: text/html\r\n\r\n<h1>Bill</h1><table><td>Total<td>5</table>",
    'Content-Type: text/plain\r\nContent-Disposition: attachment; filename="notes.txt"\r\n\r\nsecret',
  ];
  const table = await readFile("a.eml", multipartMail("mixed", parts));
  expect(outlineOf(table)).toEqual(["h1 Bill", "td 1:1,1 Total", "td 1:1,2 5"]);
  expect(objectOfRecord(table.columns, table.records[0]).attachments).toEqual(["notes.txt"]);
});

test("of two forms of a body, the HTML is read if it has text", async () => {
  const both = (html) => multipartMail("alternative", ["\r\nplain", `Content-Type: text/html\r\n\r\n${html}`]);
  expect([(await rowOf(both("<b>rich</b>"))).text, (await rowOf(both("<img>"))).text]).toEqual(["rich", "plain"]);
});

test("what may be missing from a row is said", async () => {
  const cut = multipartMail("mixed", ["\r\nbegun"]).replace("--cut--", "");
  expect(await rowOf(cut)).toMatchObject({ text: "begun", problems: [expect.stringContaining("cut off")] });
  expect(await rowOf(mail({}, ""))).toMatchObject({ text: "", problems: [expect.stringContaining("no text")] });
  const bytes = Buffer.from(mail({}, "\xec\xe8\xf0"), "latin1");
  expect(await rowOf(bytes)).toMatchObject({ text: "ìèð", problems: [expect.stringContaining("no encoding")] });
  expect(await rowOf(bytes, { encoding: "windows-1251" })).toMatchObject({ text: "мир", problems: [] });
});

test.for([
  [PGP, '"Keys" is encrypted with PGP'],
  [mail({}, "-----BEGIN PGP MESSAGE-----\n\nabcd\n-----END PGP MESSAGE-----"), "encrypted with PGP"],
  [mail({ "Content-Type": "application/pkcs7-mime; smime-type=enveloped-data" }, "abcd"), "encrypted with S/MIME"],
  ["Dear Ann,\nhello", "is not mail"],
])("mail that can't be read is refused: %#", async ([content, reason]) => {
  await expect(rowOf(content)).rejects.toThrow(reason);
});

test("a mailbox has a row for each message, whose id outlasts the others", async () => {
  const [one, two] = [mail({ Subject: "One" }, "From here\r\n>From there"), mail({ Subject: "Two" }, "b")];
  const { rows, problems } = await read("Inbox.mbox", mailbox([one, PGP, two]));
  expect(rows).toMatchObject([
    { subject: "One", text: "From here\n>From there" },
    { subject: "Two", text: "b" },
  ]);
  expect(problems).toMatchObject([{ code: "unread-document", message: expect.stringMatching(/^Message 2: .*"Keys"/) }]);
  expect((await read("Inbox.mbox", mailbox([`Status: RO\r\n${two}`]))).rows[0].id).toBe(rows[1].id);
});

test("no message is lost before a mailbox's first separator", async () => {
  const [one, two] = [mail({}, "a"), mail({}, "b")];
  expect((await read("a.mbox", `\ufeff\n${mailbox([one, two])}`)).rows).toHaveLength(2);
  await expect(read("a.mbox", one + mailbox([two]))).rejects.toThrow("is not an mbox");
});

test("a large mailbox is read in parts, and loses neither rows nor problems", async () => {
  const long = (subject) => mail({ Subject: subject }, "word\r\n".repeat(250_000));
  const messages = [PGP, long("a"), mail({}, ""), long("b"), mail({}, ""), long("c"), PGP];
  const root = makeFolder({ "lflens.json": { corpus: "a.mbox", classes: ["A", "B"] }, "a.mbox": mailbox(messages) });
  for (const largeBytes of [0, 2 ** 30]) {
    const { rows, problems } = await loadDataset(root, await readConfig(root), {}, { largeBytes });
    expect(Array.from(rows, ({ subject }) => subject)).toEqual(["a", "", "b", "", "c"]);
    expect(problems.map(({ message }) => message.split(":")[0])).toEqual(["Message 1", "Message 7", "Messages 3, 5"]);
  }
});
