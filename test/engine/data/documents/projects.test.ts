// What holds for the documents of a project, whatever their format.
import fs from "node:fs";
import http from "node:http";
import type { AddressInfo } from "node:net";
import path from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { limits } from "../../../../engine/core/limits.ts";
import { readDocuments } from "../../../../engine/data/formats/documents/reading.ts";
import { Threads } from "../../../../engine/execution/threads.ts";
import { mail, mailbox, oneLinePdf, paragraph, wordFile } from "../../../support/data/document-files.ts";
import { labelled, read, readProject } from "../../../support/data/reading.ts";
import { openProject } from "../../../support/engine.ts";
import { exists, makeFolder, readText, writeFiles } from "../../../support/folders.ts";

test("formats can be mixed, and a class's folder is the gold without showing in the row", async () => {
  const files = {
    "in/ham/a.html": "<p>one",
    "in/ham/b.PDF": oneLinePdf("two"),
    "in/spam/c.docx": await wordFile(paragraph("three")),
    "in/spam/d.eml": mail({}, "four"),
    "in/spam/e.mbox": mailbox([mail({}, "five")]),
    "in/spam/scan-0001": oneLinePdf("six"),
  };
  const project = await readProject(files, { corpus: "in" });
  expect(labelled(project)).toEqual(["one: 0", "two: 0", "three: 1", "four: 1", "five: 1", "six: 1"]);
  expect(JSON.stringify(project.rows)).not.toMatch(/ham|spam/);
});

test("each document that can't be read is named, and the others are rows", async () => {
  const bad = { "d/a.pdf": "%PDF-1.4", "d/c.html": "<script>1</script>", "d/d.docx": "", "d/e.eml": "\0\0" };
  const { rows, problems } = await readProject({ ...bad, "d/b.html": "<p>fine" }, { corpus: "d/*" });
  expect(rows).toMatchObject([{ id: "d/b.html" }]);
  expect(problems.map(({ code, location }) => [code, location.file])).toEqual(
    Object.keys(bad).map((file) => ["unread-document", file]),
  );
  await expect(readProject(bad, { corpus: "d/*" })).rejects.toThrow(/^d\/a.pdf: The PDF is damaged.*3 others/);
});

test('with "format": "text", pages and mail keep their markup, and a PDF is called one', async () => {
  const files = { "d/a.eml": mail({}, "hi"), "d/b.html": "<p>hi", "d/c.pdf": oneLinePdf("hi") };
  const { rows } = await readProject(files, { corpus: "d/*", format: "text" });
  expect(rows.map(({ text }) => text)).toEqual([files["d/a.eml"], "<p>hi", "hi"]);
  await expect(read("a.csv", oneLinePdf("café"))).rejects.toThrow("This is a PDF");
});

test("reading fetches nothing and runs no script", async () => {
  const requests = [];
  const server = http.createServer(({ url }, response) => response.end(String(requests.push(url))));
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void server.close());
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const page = `<link rel=stylesheet href=${url}/css><img src=${url}/img><iframe src=${url}/frame></iframe>a<script>fetch("${url}/js"); document.write("b")</script>`;
  const files = { "d/a.html": page, "d/b.eml": mail({ "Content-Type": "text/html" }, page) };
  expect((await readProject(files, { corpus: "d/*" })).rows.map(({ text }) => text)).toEqual(["a", "a"]);
  await fetch(`${url}/last`);
  expect(requests).toEqual(["/last"]);
});

test("a document is read once, under any name, and again when its bytes change", async () => {
  const run = vi.spyOn(Threads.prototype, "run");
  onTestFinished(() => run.mockRestore());
  const config = { "lflens.json": { corpus: "*.html", classes: ["A", "B"] } };
  const root = makeFolder({ ...config, "a.html": "<p>one", "empty.html": "<p>" });
  const load = async (folder = root, trusted = true) => {
    run.mockClear();
    const { dataset } = await openProject(folder, { trusted }).project.refresh();
    const reads = run.mock.calls.filter(([name]) => name === "read").length;
    return [...Array.from(dataset.rows, ({ id, text }) => `${id}: ${text}`), dataset.problems.length, reads];
  };
  expect(await load()).toEqual(["a.html: one", 1, 2]);
  expect(readText(root, ".lflens/.gitignore")).toBe("*\n");
  fs.renameSync(path.join(root, "a.html"), path.join(root, "b.html"));
  expect(await load()).toEqual(["b.html: one", 1, 0]);
  writeFiles(root, { "b.html": "<p>two" });
  expect(await load()).toEqual(["b.html: two", 1, 1]);

  const untrusted = makeFolder({ ...config, "a.html": "<p>one" });
  await load(untrusted, false);
  expect(exists(untrusted, ".lflens/cache")).toBe(false);
});

test("a document that takes too long is refused, and the next one is read", async () => {
  const { documentSeconds } = limits;
  onTestFinished(() => void Object.assign(limits, { documentSeconds }));
  Object.assign(limits, { documentSeconds: 0.001 });
  const slow = Buffer.from("<p>word".repeat(500_000));
  expect(await readDocuments("html", [slow])).toEqual([{ refusal: expect.stringContaining("takes over") }]);
  Object.assign(limits, { documentSeconds });
  expect(await readDocuments("html", [Buffer.from("a")])).toMatchObject([{ text: "a" }]);
});
