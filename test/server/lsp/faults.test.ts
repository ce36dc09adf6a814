import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { setTimeout } from "node:timers/promises";
import seedrandom from "seedrandom";
import { expect, onTestFinished, test } from "vitest";
import { comments, IMPORT, LFS } from "../../support/comments.ts";
import { draftsIn, manyRows, processesOf, startLflens } from "../../support/faults.ts";
import { makeFolder, readJsonLines, readText, toJsonLines, writeFiles } from "../../support/folders.ts";
import { LANGUAGES } from "../../support/lfs/languages.ts";
import { LspClient, RULES } from "../../support/lsp-client.ts";

async function start(root, options) {
  const client = new LspClient(root, startLflens(["lsp"], { stdio: ["pipe", "pipe", "inherit"], ...options }));
  onTestFinished(() => client.close());
  return client.initialize();
}

const settledRows = ({ status: [status] }) => (status?.progress || status?.failure ? undefined : status?.totals?.rows);
const label = (client, row) => client.ask("label", { name: { row, id: `r${row}` }, label: { label: "HAM" } });

async function kill(client) {
  const exited = once(client.server, "exit");
  client.close();
  await exited;
  await expect.poll(() => processesOf(client.server)).toEqual([]);
}

test("a server that is killed while it starts, runs LFs or trains leaves no process, and the next one works", async () => {
  const lfs = LANGUAGES.map(({ file, head, lf, matches }, at) => [file, head + lf(`lf${at}`, "SPAM", matches("buy"))]);
  const root = makeFolder(comments({ ...Object.fromEntries(lfs), "rows.csv": manyRows(400) }));
  const work = (client) => client.ask("train").then(({ summary }) => summary);
  const first = await start(root);
  const started = performance.now();
  await work(first);
  const [duration, random] = [performance.now() - started, seedrandom("server")];
  expect(processesOf(first.server).length).toBeGreaterThan(1);
  await kill(first);
  for (let round = 0; round < 3; round++) {
    const client = await start(root);
    work(client).catch(() => {});
    await setTimeout((duration * (round + random())) / 3);
    await kill(client);
  }
  expect(await work(await start(root))).toContain("on 200 labelled rows");
  expect(draftsIn(root)).toEqual([]);
});

test("a server that is killed in the middle of hand labelling has saved every label that it confirmed", async () => {
  const root = makeFolder(comments({ "rows.csv": manyRows(400) }));
  const random = seedrandom("labelling");
  const confirmed = [];
  for (let round = 0, row = 0; round < 3; round++) {
    const client = await start(root);
    await expect.poll(() => settledRows(client)).toBe(400);
    const labelNext = (own = row++) => label(client, own).then(() => confirmed.push(`r${own}`));
    await labelNext();
    const labelling = (async () => {
      while (row < 100 * (round + 1)) await labelNext();
    })().catch(() => {});
    await setTimeout(200 * random());
    await kill(client);
    await labelling;
  }
  expect(readJsonLines(root, "gold.jsonl").map(({ id }) => id)).toEqual(expect.arrayContaining(confirmed));
});

test("workers that are killed are replaced at the next edit", async () => {
  const client = await start(makeFolder(comments()));
  await client.open(RULES, LFS);
  await expect.poll(() => settledRows(client)).toBe(5);
  for (const pid of processesOf(client.server)) if (pid !== client.server.pid) process.kill(pid, "SIGKILL");
  await expect.poll(() => processesOf(client.server)).toEqual([client.server.pid]);
  await client.type(RULES, LFS.replace("/buy/", "/e/"));
  await expect.poll(async () => (await client.lensTitles(RULES))[0]).toMatch(/^3: coverage 80\.0%.* of \d$/);
});

test("on a full disk a label is refused, gold.jsonl stays whole, and labelling goes on once there is room", async () => {
  const line = toJsonLines([{ id: "r0", label: "SPAM" }]);
  const gold = line.padStart(8192 - 10);
  const root = makeFolder(comments({ "rows.csv": manyRows(400), "gold.jsonl": gold }));
  const client = await start(root, { fileBytes: 8192 });
  await expect.poll(() => settledRows(client)).toBe(400);
  await expect(label(client, 1)).rejects.toThrow("The label was not saved: the file would be larger");
  await expect(client.ask("exportLabels", { out: client.uri("out.jsonl") })).rejects.toThrow("Writing failed");
  expect([readText(root, "gold.jsonl"), draftsIn(root)]).toEqual([gold, []]);

  writeFiles(root, { "gold.jsonl": line });
  await label(client, 1);
  expect(readJsonLines(root, "gold.jsonl").map(({ id }) => id)).toEqual(["r0", "r1"]);
});

test("a corpus that changes while it is read says so, and gets its figures once it is replaced by a whole one", async () => {
  const root = makeFolder(comments({ "rows.csv": manyRows(50_000) }));
  const writer = setInterval(() => fs.appendFileSync(path.join(root, "rows.csv"), "more,buy\n"), 1);
  onTestFinished(() => clearInterval(writer));
  const client = await start(root);
  await expect.poll(() => client.status[0]?.failure).toContain("rows.csv: The file changed while it was read");
  clearInterval(writer);
  writeFiles(root, { "next.csv": manyRows(10) });
  fs.renameSync(path.join(root, "next.csv"), path.join(root, "rows.csv"));
  await expect.poll(() => settledRows(client)).toBe(10);
  expect(client.diagnosed("rows.csv", "bad-data")).toEqual([]);
});

test("a thousand edits leave the server's memory flat", async () => {
  const probe = `process.on("message", () => { gc(); gc(); const { heapUsed, arrayBuffers } = process.memoryUsage(); process.send(heapUsed + arrayBuffers); });`;
  const root = makeFolder(comments({ "rows.csv": manyRows(5000), "probe.cjs": probe }));
  const client = await start(root, {
    nodeArgs: ["--expose-gc", "--require", path.join(root, "probe.cjs")],
    stdio: ["pipe", "pipe", "inherit", "ipc"],
  });
  const source = (edit) =>
    `${IMPORT}export const lf${edit} = lf((row) => (row.id === "r${edit}" || /buy/.test(row.text) ? 1 : null));`;
  await client.open(RULES, source(0));
  const memoryAfter = async (from, to) => {
    for (let edit = from + 1; edit <= to; edit++) {
      const shown = new Promise((resolve) => {
        client.onDiagnostics = () => client.diagnosed(RULES, "figures")[0]?.data.lfs[0] === `lf${edit}` && resolve();
      });
      await client.type(RULES, source(edit));
      if (edit % 5 === 0) await shown.then(() => client.lenses(RULES));
    }
    client.server.send("measure");
    return (await once(client.server, "message"))[0];
  };
  // Keeping the LF's votes, or the snapshot, of each run would add more than this.
  const warm = await memoryAfter(0, 250);
  expect((await memoryAfter(250, 1000)) - warm).toBeLessThan(1.5 * 2 ** 20);
});
