import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { beforeEach, expect, test, vi } from "vitest";
import { missingEncoder } from "../../../../engine/project/training/download.ts";
import { train } from "../../../../engine/project/training/train.ts";
import { ROOT } from "../../../../scripts/paths.ts";
import { lflens } from "../../../support/cli.ts";
import { snapshotOf } from "../../../support/engine.ts";
import { makeFolder, readJsonLines, writeFiles } from "../../../support/folders.ts";
import { tinyEncoder, under, WORDS } from "../../../support/models/encoders.ts";
import { emptyHubCache, FILES, hub, hubBehindProxy, MODEL, NAME, serve } from "../../../support/models/hub.ts";

const configWith = (endModel) => ({ corpus: "rows.csv", classes: ["HAM", "SPAM"], voteColumns: ["vote"], endModel });

// Only the encoder knows that tablets are pills, and a tune a melody.
const project = (endModel = { encoder: NAME }, files = {}) =>
  makeFolder({
    "lflens.json": configWith(endModel),
    "rows.csv": "text,vote\nbuy,SPAM\npills,SPAM\nsong,HAM\nmelody,HAM\ntablets,\n",
    "new.jsonl": '{"text":"tablets"}\n{"text":"tune"}\n{"text":" "}\n',
    ...files,
  });
const predict = (root) => lflens(root, "predict", "--input", "new.jsonl", "--out", "out.jsonl");
const labelsIn = (root, file = "out.jsonl") => readJsonLines(root, file).map(({ label }) => label);
const trainHere = async (root, job = {}, mayDownload = true) =>
  train(await snapshotOf(root), { model: "embedding", mayDownload }, job);
const downloads = () => fs.readdirSync(path.join(process.env.HF_HOME, "lflens/someone"));

const sendHalf = (response, then) =>
  response.writeHead(200, { "content-length": FILES[MODEL].length }).write(FILES[MODEL].subarray(0, 50), then);

beforeEach(emptyHubCache);

test("naming the model fetches its encoder, once for all projects, and sends no row", async () => {
  const { host, requests } = await hub();
  const root = project();
  expect((await lflens(root, "train", "--model", "embedding")).stderr).toContain(`encoder ${NAME} from ${host}`);
  await predict(root);
  expect(labelsIn(root)).toEqual(["SPAM", "HAM", null]);
  await lflens(root, "label", "--fill", "--out", "labels.jsonl");
  expect(labelsIn(root, "labels.jsonl").at(-1)).toBe("SPAM");
  expect((await trainHere(project(), {}, false)).model).toBe("embedding");
  expect(requests.map(({ method, url }) => `${method} ${url}`)).toEqual(
    [
      "tokenizer.json",
      "tokenizer_config.json",
      "1_Pooling/config.json",
      "modules.json",
      "sentence_bert_config.json",
      "config_sentence_transformers.json",
      MODEL,
    ].map((file) => `GET /${NAME}/resolve/main/${file}`),
  );
});

test("nothing is fetched without agreement", async () => {
  const { host, requests } = await hub();
  const root = project();
  const description = `the sentence encoder ${NAME} from ${host}`;
  expect(await missingEncoder(root)).toEqual({ name: NAME, description });
  expect(await missingEncoder(root, { onlyIfUsed: true })).toBeUndefined();
  await expect(trainHere(root, {}, false)).rejects.toThrow(/not on this machine/);
  expect(requests).toEqual([]);
  await trainHere(root);
  expect(await missingEncoder(root)).toBeUndefined();

  vi.stubEnv("HF_HOME", makeFolder());
  expect(await predict(root)).toMatchObject({ status: 2, stderr: expect.stringMatching(/not on this machine/) });
  writeFiles(root, { "lflens.json": configWith({ model: "embedding", encoder: NAME }) });
  expect((await predict(root)).status).toBe(0);
});

test("a saved model takes a copy of its encoder, and refuses another", async () => {
  const other = tinyEncoder({ ...WORDS, tune: [1, 1] });
  const root = project(
    { encoder: "first" },
    { ...under("first", FILES), ...under("copy", FILES), ...under("other", other) },
  );
  await trainHere(root, {}, false);
  writeFiles(root, { "lflens.json": configWith({ encoder: "copy" }) });
  expect((await predict(root)).status).toBe(0);
  writeFiles(root, { "lflens.json": configWith({ encoder: "other" }) });
  expect((await predict(root)).stderr).toMatch(/trained with the encoder "first", and "other" is not the same/);
});

test.each([
  ["a refusal", (response) => response.writeHead(403).end(), /refused \(HTTP 403\).*proxy.*HF_TOKEN/],
  ["a missing file", (response) => response.writeHead(404).end(), /offers no onnx\/model\.onnx .*404.*Check the name/],
  ["a server's error", (response) => response.writeHead(503).end(), /HTTP 503.*try again/],
  ["a broken connection", (response) => sendHalf(response, () => response.destroy()), /try again/],
  ["a stall", sendHalf, /Timeout/],
  ["endless redirects", (response) => response.writeHead(302, { location: "model.onnx" }).end(), /redirects/],
  [
    "a wrong checksum",
    (response) => response.writeHead(200, { "x-linked-etag": `"${"0".repeat(64)}"` }).end(FILES[MODEL]),
    /model\.onnx arrived damaged/,
  ],
  ["a page in place of the model", (response) => response.end("<html>Log in</html>"), /damaged.*has been removed/],
])("%s gets a message and leaves nothing", async (what, sendModel, message) => {
  await hub(sendModel);
  if (what === "a stall") vi.stubEnv("HF_HUB_DOWNLOAD_TIMEOUT", "2");
  const { message: told } = await trainHere(project()).catch((error) => error);
  expect(told).toMatch(message);
  expect(told).toMatch(/"endModel\.encoder" in lflens\.json to a folder/);
  expect(downloads()).toEqual([]);
});

test.each([401, 403, 404])("HTTP %i for the default encoder is not blamed on its name", async (status) => {
  const { host } = await serve((_, response) => response.writeHead(status).end());
  vi.stubEnv("HF_ENDPOINT", `http://${host}`);
  const { message } = await trainHere(project({})).catch((error) => error);
  expect(message).toMatch(/perhaps .*a proxy.*HF_ENDPOINT.*to a folder/);
  expect(message).not.toMatch(/Check the name|HF_TOKEN/);
});

test("without a network, or told not to use it, the message offers a folder", async () => {
  const { host, close } = await hub();
  vi.stubEnv("HF_HUB_OFFLINE", "1");
  await expect(trainHere(project())).rejects.toThrow(/HF_HUB_OFFLINE.*a folder/);
  vi.stubEnv("HF_HUB_OFFLINE", "0");
  close();
  await expect(trainHere(project())).rejects.toThrow(new RegExp(`from ${host}: .*ECONNREFUSED.*a folder`));
});

test("a download shows progress, and Cancel leaves nothing", async () => {
  await hub(sendHalf);
  const stop = new AbortController();
  const report = ({ message, fraction }) => /model\.onnx/.test(message) && fraction < 1 && stop.abort();
  await expect(trainHere(project(), { signal: stop.signal, report })).rejects.toThrow(/abort/);
  expect(downloads()).toEqual([]);
});

test("a download that has been damaged since is removed, and fetched again", async () => {
  await hub();
  const root = project();
  await trainHere(root);
  writeFiles(path.join(process.env.HF_HOME, "lflens", NAME), tinyEncoder({ ...WORDS, tune: [9, 9] }));
  await expect(trainHere(root)).rejects.toThrow(/changed since they arrived/);
  expect((await trainHere(root)).model).toBe("embedding");
});

test("the token goes to the hub, and not to where it redirects", async () => {
  const tokens = [];
  const store = await serve(({ headers }, response) => {
    tokens.push(headers.authorization);
    response.end(FILES[MODEL]);
  });
  const checksum = createHash("sha256").update(FILES[MODEL]).digest("hex");
  const { requests } = await hub((response) =>
    response.writeHead(302, { location: `http://${store.host}/file`, "x-linked-etag": `"${checksum}"` }).end(),
  );
  vi.stubEnv("HF_TOKEN", "made-up");
  await trainHere(project());
  expect([requests.at(-1).token, ...tokens]).toEqual(["Bearer made-up", undefined]);
});

test("a download goes through the user's proxy", async () => {
  const { host, proxy, asked } = await hubBehindProxy();
  vi.stubEnv("HTTP_PROXY", `http://${proxy.host}`);
  await trainHere(project());
  expect([...asked]).toEqual([host]);
});

test.each(["embedding", "lstm"])("%s refuses rows without text, unless columns are named", async (model) => {
  const { requests } = await hub();
  const files = { "rows.csv": "kind,size,vote\nbuy,1,SPAM\nsong,2,HAM\n", ...under("tiny", FILES) };
  expect(await lflens(project({ model, encoder: NAME }, files), "train")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(`The ${model} model learns from text, and these rows have none`),
  });
  expect(requests).toEqual([]);
  const root = project({ model, encoder: "tiny", inputs: ["kind"] }, { ...files, "new.jsonl": '{"kind":"song"}\n' });
  await lflens(root, "train");
  await predict(root);
  expect(labelsIn(root)).toEqual(["HAM"]);
});

test("a model of 0.2 gets the vectors that it was trained on, although its encoder's files ask for others", async () => {
  const root = makeFolder(under("tiny", { ...FILES, "1_Pooling/config.json": { pooling_mode: "lasttoken" } }));
  const stored = path.join(ROOT, "test/fixtures/stored-embedding");
  fs.cpSync(stored, root, { recursive: true });
  fs.renameSync(path.join(root, "state"), path.join(root, ".lflens"));
  await predict(root);
  expect(readJsonLines(root, "out.jsonl")).toEqual(readJsonLines(stored, "predicted.jsonl"));
});

test("a prefix is part of the encoder that a model needs", async () => {
  const root = project({ encoder: "tiny", encoderPrefix: "query: " }, under("tiny", FILES));
  await trainHere(root);
  expect((await predict(root)).status).toBe(0);
  writeFiles(root, { "lflens.json": configWith({ encoder: "tiny" }) });
  expect((await predict(root)).stderr).toMatch(/has changed since the model was trained/);
});
