// What must work on every system: a little of each part that starts a process, loads a binary or uses the network.
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { exampleData } from "../../scripts/example-data.ts";
import { EXAMPLE } from "../../scripts/paths.ts";
import { lflensJson } from "../support/cli.ts";
import { CONFIG, comments, IMPORT, LFS, ROWS } from "../support/comments.ts";
import { FORMAT_SAMPLES } from "../support/data/format-samples.ts";
import { exists, readJsonLines, readText } from "../support/folders.ts";
import { llmProject, startChatServer } from "../support/lfs/chat-server.ts";
import { LANGUAGES } from "../support/lfs/languages.ts";
import { LspClient } from "../support/lsp-client.ts";
import { tinyEncoder, under } from "../support/models/encoders.ts";
import { emptyHubCache, hub, NAME } from "../support/models/hub.ts";
import { CLI, lflens, makeFolder, native, runNode, startNode, uriOf } from "./system.ts";

const json = async (root, ...args) => JSON.parse(await lflens(root, [...args, "--json"]));
const votesOf = ({ lfs }) => Object.fromEntries(lfs.map(({ name, votes }) => [name, votes]));
const withCrlf = (text) => text.replaceAll("\n", "\r\n");

test.for(["mail", "mail-python", "mail-rules"])("the example %s has the figures that it has here", async (name) => {
  const { corpus, test } = await exampleData(400);
  const parent = makeFolder({ "mail/data/corpus.csv": corpus, "mail/data/test.csv": test });
  const root = path.join(parent, name);
  for (const each of ["lflens.json", "lfs"])
    fs.cpSync(path.join(EXAMPLE, "..", name, each), path.join(root, each), { recursive: true });
  const there = await json(root, "stats");
  expect(there.coverage).toBeGreaterThan(0.5);
  expect(there.problems).toEqual([]);
  expect(votesOf(there)).toEqual(votesOf(await lflensJson(root, "stats")));
});

test("a project goes from init to a model, its labels and a report", async () => {
  const root = makeFolder({ "rows.csv": withCrlf(ROWS), "new.csv": "text\r\nbuy now\r\nnice song\r\n" });
  await lflens(root, ["init", "--data", "rows.csv", "--classes", "HAM,SPAM"]);
  fs.rmSync(path.join(root, "lfs"), { recursive: true });
  fs.mkdirSync(path.join(root, "lfs"));
  fs.writeFileSync(path.join(root, "lfs/rules.ts"), withCrlf(LFS));
  // The second run of each replaces what the first has written.
  for (const _ of [1, 2]) {
    await lflens(root, ["train"]);
    await lflens(root, ["label", "--out", "out/labels.jsonl"]);
  }
  expect(readJsonLines(root, "out/labels.jsonl").map(({ label }) => label)).toEqual([
    "SPAM",
    "SPAM",
    "HAM",
    "HAM",
    null,
  ]);
  await lflens(root, ["predict", "--input", "new.csv", "--out", "out/new.jsonl"]);
  expect(readJsonLines(root, "out/new.jsonl").map(({ label }) => label)).toEqual(["SPAM", "HAM"]);
  await lflens(root, ["report", "--out", "out/report.html"]);
  expect(readText(root, "out/report.html")).toContain("song");
  expect((await json(root, "explain", "--id", "b")).label).toBe("SPAM");
});

test.for(["parquet", "workbook", "sqlite"])("a corpus in the format %s is read", async (format) => {
  const { name, write } = FORMAT_SAMPLES[format];
  const root = makeFolder(comments({ [name]: await write(["buy it now", "buy it for free"]) }, { corpus: name }));
  expect(votesOf(await json(root, "stats"))).toEqual({ buy: 2, free: 1, song: 0 });
});

test("a corpus that is too large for memory is read in threads, and again from the cache", async () => {
  const rows = Array.from(
    { length: 400_000 },
    (_, row) => `${row % 4 ? "song" : "buy"} ${row} ${"and so on ".repeat(15)}`,
  );
  const root = makeFolder(comments({ "rows.csv": `text\r\n${rows.join("\r\n")}` }));
  for (const _ of [1, 2]) expect(votesOf(await json(root, "stats"))).toEqual({ buy: 100_000, free: 0, song: 300_000 });
});

test("the rows of a Python script's variable are loaded", async () => {
  const script = 'rows = [{"text": "buy café"}, {"text": "song 歌"}]\r\n';
  const root = makeFolder(comments({ "make.py": script }, { corpus: "make.py#rows" }));
  await lflens(root, ["label", "--with-columns", "--out", "labels.jsonl"]);
  expect(readJsonLines(root, "labels.jsonl").map(({ text }) => text)).toEqual(["buy café", "song 歌"]);
});

test("an encoder is downloaded, and ONNX Runtime runs it", async () => {
  emptyHubCache();
  const { host } = await hub();
  const root = makeFolder(comments({}, { endModel: { encoder: NAME } }));
  const env = { HF_ENDPOINT: `http://${host}`, HF_HOME: native(path.join(root, ".hub")) };
  await lflens(root, ["download"], { env });
  expect(await lflens(root, ["train", "--model", "embedding"], { env })).toContain("embedding");
});

test.for(LANGUAGES)("$name: an LF by meaning votes", async ({ file, head, likeImport, lf, like }) => {
  const files = { [file]: withCrlf(head + likeImport + lf("pills", "SPAM", like("pills"))), "rows.csv": ROWS };
  const config = { ...CONFIG, endModel: { encoder: "tiny" } };
  const root = makeFolder({ ...files, ...under("tiny", tinyEncoder()), "lflens.json": config });
  expect(votesOf(await json(root, "stats"))).toEqual(votesOf(await lflensJson(root, "stats")));
});

test("an LLM is asked once about each row", async () => {
  const chat = await startChatServer();
  const root = makeFolder(llmProject(chat, 4));
  await lflens(root, ["stats", "--ask"]);
  expect(votesOf(await json(root, "stats", "--ask"))).toEqual({ llm: 4 });
  expect(chat.calls).toHaveLength(4);
});

test("paid answers that were stored here count there, also after git has changed the line ends", async () => {
  const files = {
    "paid/a.ts": `${IMPORT}const word = \`buy\n\`.trim();\nexport const inTs = lf((row) => {\n  return row.text.includes(word) ? "SPAM" : null;\n});\n`,
    "paid/b.py": `${LANGUAGES[1].head}${LANGUAGES[1].lf("in_py", "SPAM", '"buy" in x.text')}`,
  };
  const root = makeFolder(comments(files, { onDemand: "paid/*" }));
  const here = votesOf(await lflensJson(root, "stats", "--ask"));
  expect(here).toMatchObject({ inTs: 2, in_py: 2 });
  const stored = fs.readdirSync(root, { recursive: true }).filter((name) => /\.(jsonl?|ts|py|csv)$/.test(name));
  for (const name of stored) fs.writeFileSync(path.join(root, name), withCrlf(readText(root, name)));
  expect(votesOf(await json(root, "stats"))).toEqual(here);
});

test("LFs can't write, an endless one is stopped, and errors name their lines", async () => {
  const root = makeFolder(
    comments(
      {
        "lfs/bad.ts": withCrlf(`${IMPORT}import fs from "node:fs";
export const tsWrites = lf(() => void fs.writeFileSync("written", ""));
export const tsLoops = lf(() => { for (;;); });\n`),
        "lfs/bad.py": withCrlf(`${LANGUAGES[1].head}@labeling_function()
def py_writes(x):
    open("written", "w")
@labeling_function()
def py_loops(x):
    while True: pass\n`),
      },
      { timeout: 3 },
    ),
  );
  const { stdout, status } = await runNode(root, [CLI, "stats", "--json"]);
  expect(status).toBe(1);
  const problems = JSON.parse(stdout).problems.map(({ code, file, line }) => `${file}:${line} ${code}`);
  expect(problems.sort()).toEqual([
    "lfs/bad.py:5 lf-error",
    "lfs/bad.py:6 lf-timeout",
    "lfs/bad.ts:3 lf-error",
    "lfs/bad.ts:4 lf-timeout",
  ]);
  expect(exists(root, "written")).toBe(false);
});

test.for(LANGUAGES)("$name: the language server follows edits and changes on disk", async (language) => {
  const { file, head, lf, matches, broken } = language;
  const code = (word) => withCrlf(head + lf("first", "SPAM", matches(word)));
  const root = makeFolder({ "lflens.json": CONFIG, "rows.csv": ROWS, [file]: code("buy") });
  const server = await startNode(root, [CLI, "lsp"]);
  server.stderr.pipe(process.stderr);
  const client = new LspClient(root, server);
  client.uri = (name = "") => uriOf(path.join(root, name));
  const lens = async () => (await client.lensTitles(file)).join();
  await client.initialize();
  await client.open(file, code("buy"));
  await expect.poll(lens).toContain("coverage 40");
  await client.type(file, code("hello"));
  await expect.poll(lens).toContain("coverage 20");
  fs.appendFileSync(path.join(root, "rows.csv"), "f,hello,1,\ng,hello you,1,\nh,hello all,1,\n");
  await expect.poll(lens).toContain("coverage 50");
  await client.type(file, code("hello") + broken);
  await expect.poll(() => client.diagnostics.get(client.uri(file))?.some(({ severity }) => severity === 1)).toBe(true);
  await client.request("shutdown");
  await client.notify("exit");
  expect(await server.status).toBe(0);
});
