import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { CancellationTokenSource } from "vscode-languageserver-protocol";
import { TextDocument } from "vscode-languageserver-textdocument";
import { CONFIG, comments, IMPORT, LFS, ROWS, WITH_AN_EXCEPTION } from "../../support/comments.ts";
import { exists, makeFolder, readJsonLines, writeFiles } from "../../support/folders.ts";
import { LspClient, RULES } from "../../support/lsp-client.ts";

async function start(files, params) {
  const client = new LspClient(makeFolder(files));
  onTestFinished(() => client.close());
  await client.initialize(params?.(client));
  if (files[RULES]) await client.open(RULES, files[RULES]);
  return client;
}

const coverages = async (client, name = RULES) =>
  (await client.lensTitles(name)).filter((title) => !title.includes(" changed")).map((title) => title.split(" · ")[0]);
const AT_FIRST = ["3: coverage 40.0%", "4: coverage 40.0%", "5: coverage 40.0%"];

test("each LF has a lens, and a hint with the same text", async () => {
  const client = await start(comments());
  await expect.poll(() => coverages(client)).toEqual(AT_FIRST);
  const [{ command, range }] = await client.lenses(RULES);
  expect(command.title).toMatch(/^coverage 40\.0% · conflict 20\.0% · accuracy 100% \(100–100\) · gold 100% of 2$/);
  expect(client.diagnosed(RULES, "figures")[0]).toMatchObject({ severity: 4, message: command.title, range });
  expect(client.status).toMatchObject([{ totals: { rows: 5, coverage: 0.8 } }]);

  await client.request("workspace/executeCommand", command);
  expect(client.messages).toEqual([expect.stringContaining("buy this song for free")]);
});

test("figures follow unsaved text, in imports too, until the file is closed", async () => {
  const source = `${IMPORT}import { word } from "../word";\nexport const a = lf((row) => (row.text.includes(word) ? 1 : null));`;
  const client = await start(comments({ [RULES]: source, "word.ts": 'export const word = "buy";' }));
  await client.type(RULES, source.replace("(row.text", "(!row.text"));
  await expect.poll(() => coverages(client)).toEqual(["3: coverage 60.0%"]);
  await client.open("word.ts", 'export const word = "hello";');
  await expect.poll(() => coverages(client)).toEqual(["3: coverage 80.0%"]);
  await client.notify("textDocument/didClose", { textDocument: { uri: client.uri("word.ts") } });
  await expect.poll(() => coverages(client)).toEqual(["3: coverage 60.0%"]);
});

test("a dependency is hinted at, and its quick fix declares it in the config as typed", async () => {
  const client = await start(WITH_AN_EXCEPTION);
  await expect
    .poll(() => client.diagnosed(RULES, "dependent"))
    .toMatchObject([{ severity: 4, range: { start: { line: 2 } } }]);
  const diagnostics = client.diagnosed(RULES, "dependent");
  const fixes = () =>
    client.request("textDocument/codeAction", {
      textDocument: { uri: client.uri(RULES) },
      range: diagnostics[0].range,
      context: { diagnostics },
    });

  const typed = WITH_AN_EXCEPTION["lflens.json"].replace("Kept", "Typed\n  // and kept");
  await client.open("lflens.json", typed);
  const [{ title, edit }] = await fixes();
  const fixed = TextDocument.applyEdits(
    TextDocument.create("", "jsonc", 0, typed),
    edit.changes[client.uri("lflens.json")],
  );
  expect(title).toBe('Declare that "free" fixes "buy"');
  expect(fixed).toMatch(/Typed.*"kind": "fixing",\s+"from": "free",\s+"to": "buy"/s);

  await client.type("lflens.json", fixed);
  expect(await fixes()).toEqual([]);
  writeFiles(client.root, { "lflens.json": fixed });
  await expect.poll(() => client.diagnosed(RULES, "dependent")).toEqual([]);
  expect(client.status[0].totals.labelModel).toContain("1 declared pair");
});

test.each([
  [undefined, /wide because one class gets most votes.* Setting "classBalance" would narrow it/s],
  [{ HAM: 0.5, SPAM: 0.5 }, /wide because LFs can be wrong together.* Gold on about \d+ of its rows/s],
])(
  "the hover says why an interval is wide, what would narrow it, and what the label model chose (%j)",
  async (classBalance, why) => {
    const client = await start({
      ...WITH_AN_EXCEPTION,
      "lflens.json": { corpus: "rows.csv", classes: ["HAM", "SPAM"], classBalance },
    });
    await expect.poll(() => coverages(client)).toHaveLength(2);
    const { contents } = await client.request("textDocument/hover", {
      textDocument: { uri: client.uri(RULES) },
      position: { line: 1, character: 14 },
    });
    expect(contents.value).toMatch(why);
    expect(contents.value).toContain("Label model: Chose a weighted vote");
  },
);

test("the hover says when an LF's gold rows were picked", async () => {
  const client = await start(
    comments({
      "gold.jsonl": '{"id":"a","label":"SPAM","picked":"uncertainty"}\n{"id":"b","label":"SPAM","picked":"random"}',
    }),
  );
  await expect.poll(() => coverages(client)).toEqual(AT_FIRST);
  const { contents } = await client.request("textDocument/hover", {
    textDocument: { uri: client.uri(RULES) },
    position: { line: 2, character: 14 },
  });
  expect(contents.value).toMatch(/100% of 2.*The queue or a list picked 1 of them/);
});

test("a burst of edits ends in the figures of the last", async () => {
  const client = await start(comments());
  const added = "export const last = lf((row) => (row.stars > 1 ? 0 : null));";
  for (let length = 1; length <= added.length; length++) {
    await client.type(RULES, LFS + added.slice(0, length));
    if (length % 4 === 0) await new Promise((resolve) => setTimeout(resolve, 15));
  }
  await expect.poll(() => coverages(client)).toEqual([...AT_FIRST, "6: coverage 80.0%"]);
  await expect.poll(() => client.diagnosed(RULES, "lf-error")).toEqual([]);
});

test("a call that makes several LFs has one lens, which opens into each", async () => {
  const source = `${IMPORT}export const all = ["buy", "hello"].map((word) => lf(word, (row) => (row.text.includes(word) ? 1 : null)));`;
  const client = await start(comments({ [RULES]: source }));
  await expect
    .poll(() => client.lensTitles(RULES))
    .toEqual([expect.stringMatching(/^2: 2 LFs · coverage 20\.0% to 40\.0%/)]);
  const [{ lfs }] = (await client.lenses(RULES))[0].command.arguments;
  expect(lfs.map(({ name }) => name)).toEqual(["buy", "hello"]);
  expect(await client.rows({ kind: "votes", lf: "buy" }, { offset: 1 })).toMatchObject({
    total: 2,
    rows: [{ id: "b", content: "buy this song for free", gold: "SPAM" }],
  });
});

test("the hover explains every figure, and shows names and rows as text", async () => {
  const source = `${IMPORT}export const a = lf("[x](command:y)", (row) => (row.stars < 3 ? 1 : null));`;
  const client = await start(comments({ [RULES]: source, "rows.csv": ROWS.replace("buy now", "``` <b>now</b>") }));
  const hover = (character) =>
    client.request("textDocument/hover", {
      textDocument: { uri: client.uri(RULES) },
      position: { line: 1, character },
    });
  await expect.poll(async () => (await hover(13))?.contents.value).toContain("overlap **0.0%**");
  const { value } = (await hover(13)).contents;
  expect(value).toMatch(/coverage.*conflict.*learned accuracy.*gold accuracy/s);
  expect(value).toContain(String.raw`\[x\]\(command\:y\)`);
  expect(value).toContain("````text\nSPAM  ``` <b>now</b>\n");
  expect(await hover(55)).toBeNull();
});

test("while one LF hangs or the file is broken, the others keep their figures", async () => {
  const spin = `${IMPORT}export const spin = lf(() => { for (;;); });`;
  const client = await start(comments({ "lfs/a.ts": spin }, { timeout: 3600 }));
  await expect.poll(() => coverages(client)).toEqual(AT_FIRST);
  await expect.poll(() => client.status[0].progress?.message).toBe("Running spin");

  await client.type(RULES, LFS.replace("/buy/", "/e/"));
  await expect.poll(async () => (await coverages(client))[0]).toBe("3: coverage 80.0%");
  await client.type(RULES, `${LFS.replace("/buy/", "/e/")}export const = ;`);
  await expect
    .poll(() => client.diagnosed(RULES, "lf-error"))
    .toMatchObject([{ severity: 1, range: { start: { line: 5 } } }]);
  expect((await client.lensTitles(RULES))[0]).toMatch(/^3: coverage 80\.0%.* · stale$/);
});

test("changes on disk are seen without the editor's help, and bad data is marked until it is mended", async () => {
  const client = await start(comments());
  await expect.poll(() => coverages(client)).toEqual(AT_FIRST);
  writeFiles(client.root, { "rows.csv": `${ROWS}f,ragged\n` });
  await expect.poll(() => client.diagnosed("rows.csv", "bad-data")).toMatchObject([{ range: { start: { line: 6 } } }]);
  expect((await client.lensTitles(RULES))[0]).toMatch(/stale$/);

  writeFiles(client.root, { "rows.csv": "text\nbuy\n", "lfs/new.js": `${IMPORT}export const all = lf(() => 0);` });
  await expect.poll(() => coverages(client, "lfs/new.js")).toEqual(["2: coverage 100.0%"]);
  await expect.poll(() => client.diagnosed("rows.csv", "bad-data")).toEqual([]);
  fs.rmSync(path.join(client.root, "lfs/new.js"));
  await expect.poll(() => client.diagnosed("lfs/new.js", "figures")).toEqual([]);
});

test("the config is checked as it is typed", async () => {
  const client = await start(comments());
  await client.open("lflens.json", JSON.stringify({ ...CONFIG, useGolf: true }, null, 2));
  await expect
    .poll(() => client.diagnosed("lflens.json", "bad-config"))
    .toMatchObject([{ message: expect.stringContaining('"useGold"'), range: { start: { line: 6 } } }]);
  await client.type("lflens.json", JSON.stringify(CONFIG));
  await expect.poll(() => client.diagnosed("lflens.json", "bad-config")).toEqual([]);
});

test("one server serves the projects of several folders", async () => {
  const inFolder = (folder, files) => Object.entries(files).map(([name, content]) => [`${folder}/${name}`, content]);
  const files = Object.fromEntries([
    ...inFolder("one", comments()),
    ...inFolder("two/deep", comments({ "rows.csv": "text\nbuy\n" })),
  ]);
  const client = await start(files, ({ uri }) => ({
    workspaceFolders: ["one", "two"].map((name) => ({ name, uri: uri(name) })),
  }));
  await expect.poll(() => coverages(client, `one/${RULES}`)).toEqual(AT_FIRST);
  await expect.poll(async () => (await coverages(client, `two/deep/${RULES}`))[0]).toBe("3: coverage 100.0%");
});

test("untrusted, no code runs and each LF file says why", async () => {
  const client = await start(comments({ [RULES]: `${LFS}console.log("it ran");` }), () => ({
    initializationOptions: { trusted: false },
  }));
  await expect
    .poll(() => client.diagnosed(RULES, "untrusted"))
    .toMatchObject([{ message: expect.stringContaining("not trusted") }]);
  await expect(client.request("lflens/train", { project: client.uri() })).rejects.toThrow(/not trusted/);
  expect([await client.lenses(RULES), client.log.join().includes("it ran")]).toEqual([[], false]);
});

test("jobs use the unsaved LFs, and a cancelled one leaves nothing", async () => {
  const client = await start(comments({}, { useGold: false, timeout: 3600 }));
  const project = client.uri();
  await client.type(RULES, `${IMPORT}export const spin = lf(() => { for (;;); });`);
  const cancellation = new CancellationTokenSource();
  await expect.poll(() => client.status[0]?.progress?.message).toBe("Running spin");
  const training = client.request("lflens/train", { project }, cancellation.token);
  await client.lenses(RULES);
  cancellation.cancel();
  await expect(training).rejects.toThrow(/Cancelled/);
  expect(exists(client.root, ".lflens/runs")).toBe(false);

  await client.type(RULES, `${IMPORT}export const all = lf((row) => (row.stars > 2 ? "HAM" : "SPAM"));`);
  expect((await client.request("lflens/train", { project })).summary).toContain("on 5 labelled rows");
  await client.request("lflens/exportLabels", { project, out: client.uri("out.jsonl") });
  expect(readJsonLines(client.root, "out.jsonl").map(({ label }) => label)).toEqual([
    "SPAM",
    "SPAM",
    "HAM",
    "HAM",
    "HAM",
  ]);
});

test("a job sees a change on disk at once, and so do the lenses", async () => {
  const client = await start(comments());
  await expect.poll(() => coverages(client)).toEqual(AT_FIRST);
  writeFiles(client.root, { "rows.csv": "text\nbuy\n" });
  expect((await client.request("lflens/train", { project: client.uri() })).summary).toContain("on 1 labelled row");
  expect((await coverages(client))[0]).toBe("3: coverage 100.0%");
});

test("a change on disk ends a first run that would never end", async () => {
  const client = await start(
    comments({ "lfs/a.ts": `${IMPORT}export const spin = lf(() => { for (;;); });` }, { timeout: 3600 }),
  );
  await expect.poll(() => client.status[0]?.progress?.message).toBe("Running spin");
  writeFiles(client.root, { "lfs/a.ts": `${IMPORT}export const spin = lf(() => 0);` });
  await expect.poll(() => coverages(client, "lfs/a.ts")).toEqual(["2: coverage 100.0%"]);
});

test("a worker in an endless loop dies with its server", async () => {
  const source = `${IMPORT}export const spin = lf(() => { console.log("pid", process.pid); for (;;); });`;
  const client = await start(comments({ [RULES]: source }, { timeout: 3600 }));
  const lastPid = () => Number(/^pid (\d+)/.exec(client.log.at(-1))?.[1]);
  await expect.poll(lastPid).toBeGreaterThan(0);
  const isRunning = () => {
    try {
      // In a container without an init process, the dead may stay listed as zombies.
      return (
        process.kill(lastPid(), 0) &&
        !(process.platform === "linux" && /\) Z /.test(fs.readFileSync(`/proc/${lastPid()}/stat`, "utf8")))
      );
    } catch {
      return false;
    }
  };
  expect(isRunning()).toBe(true);
  client.close();
  await expect.poll(isRunning).toBe(false);
});

test("the server exits cleanly when told to", async () => {
  const client = await start(comments());
  await expect.poll(() => coverages(client)).toEqual(AT_FIRST);
  const exited = once(client.server, "exit");
  await client.request("shutdown");
  await client.notify("exit");
  expect((await exited)[0]).toBe(0);
});
