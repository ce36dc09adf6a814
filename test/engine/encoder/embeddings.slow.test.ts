import { subscribe, unsubscribe } from "node:diagnostics_channel";
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { globSync } from "tinyglobby";
import { expect, onTestFinished, test, vi } from "vitest";
import { Vectors } from "../../../engine/analysis/meaning/vectors.ts";
import { RowsInMemory } from "../../../engine/data/store/row-store.ts";
import { Embeddings, EncoderMissing } from "../../../engine/model-runner/embeddings.ts";
import { makeFolder, writeFiles } from "../../support/folders.ts";
import { tinyEncoder, under } from "../../support/models/encoders.ts";

function open(options = {}) {
  const root = options.root ?? makeFolder(under("tiny", tinyEncoder()));
  const embeddings = new Embeddings({ root, encoder: "tiny", trusted: true, mayDownload: false, ...options });
  onTestFinished(() => embeddings.close());
  return embeddings;
}

const rowsOf = (texts) => new RowsInMemory(texts.map((text) => ({ text })));
const manyRows = (length = 30_000) => rowsOf(Array.from({ length }, (_, row) => `${row % 2 ? "buy" : "song"} ${row}`));
const rounded = (numbers) => Array.from(numbers, (value) => Number(value.toFixed(2)));
const cachedBytes = ({ options: { root } }) =>
  globSync(".lflens/embeddings/*", { cwd: root, absolute: true, dot: true }).reduce(
    (total, file) => total + fs.statSync(file).size,
    0,
  );

/** Starts to encode the rows, and gives up the wait once some are done. */
async function abandon(embeddings, rows) {
  const stop = new AbortController();
  const job = { signal: stop.signal, report: ({ fraction }) => fraction > 0.05 && stop.abort() };
  await expect(embeddings.ofRows(rows, job)).rejects.toThrow(/abort/);
}

test("rows are compared with a phrase, and a recent phrase is not compared again", async () => {
  const [embeddings, rows] = [open(), rowsOf(["pills", "buy song", "tune", " "])];
  expect(embeddings.known(rows)).toBeUndefined();
  const cosines = await embeddings.similarities(rows, "tablets", {});
  expect(rounded(cosines)).toEqual([1, 0.6, 0, 0]);
  expect(await embeddings.similarities(rows, "tablets", {})).toBe(cosines);
  expect(embeddings.known(rows)).toBe(await embeddings.ofRows(rows, {}));
});

test("rounding to bytes keeps a vector's length, and nearly its direction", () => {
  const raw = Float32Array.from({ length: 384 }, (_, at) => Math.sin(at * at) ** 5);
  const vector = raw.map((value) => value / Math.hypot(...raw));
  const vectors = Vectors.of([vector]);
  expect(Math.hypot(...vectors.at(0))).toBeCloseTo(1, 6);
  expect(vectors.similarity(0, vector)).toBeCloseTo(1, 3);
});

test("a phrase and a sample overtake the corpus, whose encoding outlives a cancelled wait", async () => {
  const [embeddings, corpus] = [open(), manyRows()];
  await abandon(embeddings, corpus);
  expect(rounded(await embeddings.similarities(rowsOf(["tune"]), "melody", {}))).toEqual([1]);
  expect(embeddings.known(corpus)).toBeUndefined();
  await vi.waitFor(() => expect(embeddings.known(corpus)).toBeDefined(), { timeout: 60_000 });
});

test("rows that nobody waits for any more are paused, and resumed where they were", async () => {
  const [embeddings, corpus] = [open(), manyRows()];
  vi.useFakeTimers({ toFake: ["setTimeout"] });
  await abandon(embeddings, corpus);
  vi.runAllTimers().useRealTimers();
  await embeddings.ofTexts(["a phrase whose answer comes after the last batch"], {});
  const atPause = cachedBytes(embeddings);
  await sleep(300);
  expect(cachedBytes(embeddings)).toBe(atPause);

  const fractions = [];
  const vectors = await embeddings.ofRows(corpus, { report: ({ fraction }) => fractions.push(fraction) });
  expect(fractions[0]).toBeGreaterThan(0.03);
  expect(fractions).toEqual(fractions.toSorted((a, b) => a - b));
  expect([...vectors.similarities(Float32Array.of(1, 0))]).toEqual([...corpus].map((_, row) => row % 2));
});

test("closing ends the encoding, time after time, and a later call starts the encoder again", async () => {
  const [embeddings, corpus] = [open(), manyRows(6000)];
  for (const closeAt of [0.1, 0.4, 0.7]) {
    const report = ({ fraction }) => fraction > closeAt && embeddings.close();
    await expect(embeddings.ofRows(corpus, { report })).rejects.toThrow(/closed/);
  }
  expect(rounded((await embeddings.ofRows(corpus, {})).at(5999))).toEqual([1, 0]);
});

test("a failure is not remembered", async () => {
  const root = makeFolder({ "tiny/tokenizer.json": "{}" });
  const [embeddings, rows] = [open({ root }), rowsOf(["buy"])];
  await expect(embeddings.ofRows(rows, {})).rejects.toThrow(/holds no encoder/);
  writeFiles(root, under("tiny", tinyEncoder()));
  expect((await embeddings.ofRows(rows, {})).length).toBe(1);
});

test("phrases reach the disk only where they are not being typed", async () => {
  const [live, command] = [open({ isLive: true }), open()];
  for (const embeddings of [live, command]) await embeddings.ofTexts(["buy so"], {});
  expect([cachedBytes(live), cachedBytes(command)]).toEqual([0, 32]);
});

test("an untrusted workspace loads no folder, downloads nothing and writes nothing", async () => {
  const home = makeFolder();
  vi.stubEnv("HF_HUB_CACHE", home);
  vi.stubEnv("HF_HUB_OFFLINE", "1");
  onTestFinished(() => vi.unstubAllEnvs());
  const fromHub = open({ root: makeFolder(), encoder: "someone/tiny", trusted: false, mayDownload: true });
  for (const embeddings of [open({ trusted: false }), fromHub]) {
    const error = await embeddings.ofTexts(["buy"], {}).catch((failure) => failure);
    expect([error instanceof EncoderMissing, error.message]).toEqual([true, expect.stringMatching(/once you trust/)]);
  }

  const fingerprint = await open().fingerprint({});
  writeFiles(path.join(home, "lflens/someone/tiny"), { ...tinyEncoder(), fingerprint });
  expect(rounded(await fromHub.similarities(rowsOf(["pills"]), "buy", {}))).toEqual([1]);
  expect(fs.readdirSync(fromHub.options.root)).toEqual([]);
});

test("a crash of the encoder's process gets a message, and the next call goes on", async () => {
  const [embeddings, corpus] = [open(), manyRows(3000)];
  const started = new Promise((resolve) => {
    const onSpawn = ({ process: child }) => resolve(child);
    subscribe("child_process", onSpawn);
    onTestFinished(() => unsubscribe("child_process", onSpawn));
  });
  const report = async ({ fraction }) => fraction > 0.1 && (await started).kill("SIGKILL");
  await expect(embeddings.ofRows(corpus, { report })).rejects.toThrow(/"tiny" has stopped \(SIGKILL\)/);
  expect(rounded((await embeddings.ofRows(corpus, {})).at(2999))).toEqual([1, 0]);
});
