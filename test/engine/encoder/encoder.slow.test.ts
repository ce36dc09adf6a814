import fs from "node:fs";
import path from "node:path";
import { globSync } from "tinyglobby";
import { expect, onTestFinished, test } from "vitest";
import { readEncoderFiles } from "../../../engine/encoder/files.ts";
import { loadNetwork } from "../../../engine/encoder/network.ts";
import { openEncoder } from "../../../engine/encoder/open.ts";
import { basicSettings } from "../../../engine/encoder/settings.ts";
import { DEFAULT_ENCODER, locateEncoder } from "../../../engine/encoder/source.ts";
import { makeFolder, writeFiles } from "../../support/folders.ts";
import { miniLm, tinyEncoder, under, WORDS } from "../../support/models/encoders.ts";

async function started(opening) {
  const encoder = await opening;
  onTestFinished(encoder.close);
  return encoder;
}

const open = (root) => started(openEncoder(locateEncoder(root, "encoder"), path.join(root, "cache"), {}));
const project = (files = {}) => makeFolder(under("encoder", { ...tinyEncoder(), ...files }));
const dot = (a, b) => a.reduce((total, value, index) => total + value * b[index], 0);

const RECORD_BYTES = 32;
const cachedRecords = (root) =>
  globSync("cache/*", { cwd: root, absolute: true }).reduce(
    (total, file) => total + Math.ceil(fs.statSync(file).size / RECORD_BYTES),
    0,
  );

/** With a newly opened encoder, as in a new run. `computed` counts the texts that weren't in the cache. */
async function embed(root, texts) {
  const [encoder, before] = [await open(root), cachedRecords(root)];
  const vectors = await encoder.embed(texts, {});
  encoder.close();
  const computed = cachedRecords(root) - before;
  return { computed, vectors: vectors.map((vector) => Array.from(vector, (value) => Number(value.toFixed(4)))) };
}

test("a text's vector is the mean of its tokens', at length 1", async () => {
  expect((await embed(project(), ["Buy song", "tune", "", "song buy"])).vectors).toEqual([
    [0.6, 0.8],
    [0, 1],
    [0, 0],
    [0.6, 0.8],
  ]);
});

const pooling = (config) => ({ "1_Pooling/config.json": config });
const prompts = (config) => ({ "config_sentence_transformers.json": { prompts: { query: "tune " }, ...config } });
const modules = (...types) => ({
  "modules.json": JSON.stringify(types.map((type) => ({ type: `sentence_transformers.models.${type}` }))),
});

// The tokens of "buy pills song" are (3, 0), (3, 0) and (0, 4), and that of the prompt is (0, 4).
test.each([
  ["no more than the mean", { ...prompts({}), ...modules("Transformer", "Pooling", "Normalize") }, [6, 4]],
  ["the first token, by a flag", pooling({ pooling_mode_cls_token: true }), [1, 0]],
  ["the first token, by name", pooling({ pooling_mode: "cls" }), [1, 0]],
  ["the last token", pooling({ pooling_mode_lasttoken: true }), [0, 1]],
  ["the maximum", pooling({ pooling_mode: "max" }), [3, 4]],
  ["later tokens to weigh more", pooling({ pooling_mode: "weightedmean" }), [9, 12]],
  ["two modes", pooling({ pooling_mode: ["cls", "mean"] }), [9, 0, 6, 4]],
  ["two tokens at most", { "sentence_bert_config.json": { max_seq_length: 2 } }, [3, 4]],
  ["a prompt", prompts({ default_prompt_name: "query" }), [6, 8]],
  [
    "an unpooled prompt",
    { ...prompts({ default_prompt_name: "query" }), ...pooling({ include_prompt: false }) },
    [6, 4],
  ],
  ["fewer numbers", prompts({ truncate_dim: 1 }), [1]],
])("an encoder may ask for %s", async (_, files, direction) => {
  const expected = direction.map((value) => Number((value / Math.hypot(...direction)).toFixed(4)));
  expect((await embed(project(files), ["buy pills song"])).vectors).toEqual([expected]);
});

test.each([
  [modules("Transformer", "Pooling", "Dense"), /"Dense" module, which LF Lens can't run/],
  [pooling({ pooling_mode: "attention" }), /pools its tokens by "attention"/],
  [prompts({ default_prompt_name: "document" }), /default prompt "document" is not among/],
  [{ "sentence_bert_config.json": { max_seq_length: "long" } }, /unusable "max_seq_length"/],
])("what can't be done as the files ask is refused: %#", async (files, message) => {
  await expect(open(project(files))).rejects.toThrow(message);
});

test("the user's prefix takes the place of the encoder's prompt", async () => {
  const source = locateEncoder(project(prompts({ default_prompt_name: "query" })), "encoder");
  const encoder = await started(openEncoder({ ...source, prefix: "buy " }, undefined, {}));
  expect(await encoder.embed(["pills", " "], {})).toEqual([Float32Array.of(1, 0), Float32Array.of(0, 0)]);
});

test("a long text is cut at 256 tokens", async () => {
  const after = (tokens) => `${"x ".repeat(tokens)}song ${"x ".repeat(500_000)}`;
  expect((await embed(project(), [after(254), after(256)])).vectors).toEqual([
    [0, 1],
    [0, 0],
  ]);
});

test("each text is computed once for each encoder", async () => {
  const root = project();
  expect((await embed(root, ["buy", "song", "buy"])).computed).toBe(2);
  expect(await embed(root, ["song", "pills"])).toEqual({
    computed: 1,
    vectors: [
      [0, 1],
      [1, 0],
    ],
  });
  writeFiles(root, under("encoder", tinyEncoder({ ...WORDS, song: [-1, 0] })));
  expect(await embed(root, ["song"])).toEqual({ computed: 1, vectors: [[-1, 0]] });
});

test.each([
  ["a changed byte", (bytes) => bytes.with(19, 99)],
  ["a torn end", (bytes) => bytes.subarray(0, -5)],
])("%s in the cache costs one text, once", async (_, damage) => {
  const [root, texts] = [project(), ["buy", "song", "buy song"]];
  const { vectors } = await embed(root, texts);
  const file = path.join(root, "cache", fs.readdirSync(path.join(root, "cache"))[0]);
  fs.writeFileSync(file, damage(new Uint8Array(fs.readFileSync(file))));
  expect(await embed(root, texts)).toEqual({ computed: 1, vectors });
  expect(await embed(root, texts)).toEqual({ computed: 0, vectors });
});

test("a cancelled run keeps what it had", async () => {
  const [root, texts] = [project(), Array.from({ length: 3000 }, (_, index) => `song ${index}`)];
  const stop = new AbortController();
  const job = { signal: stop.signal, report: ({ fraction }) => fraction > 0.5 && stop.abort() };
  await expect((await open(root)).embed(texts, job)).rejects.toThrow(/abort/);
  expect((await embed(root, texts)).computed).toBeLessThan(1500);
});

test("it works where the cache can't be written", async () => {
  const root = project();
  writeFiles(root, { cache: "in the way" });
  expect((await embed(root, ["buy"])).vectors).toEqual([[1, 0]]);
});

test.each([
  [{ "encoder/model.onnx": "" }, /"encoder" holds no encoder.*no tokenizer\.json/],
  [{ "encoder/tokenizer.json": "{}" }, /neither model\.onnx nor onnx\/model\.onnx/],
  [{ "encoder/tokenizer.json": "<html>" }, /tokenizer\.json is not JSON/],
  [under("encoder", { ...tinyEncoder(), "onnx/model.onnx": "version https://git-lfs" }), /holds no encoder/],
  [{}, /"encoder" is neither a folder nor a name on the hub/],
])("a folder without an encoder gets a message: %#", async (files, message) => {
  await expect(async () => open(makeFolder(files))).rejects.toThrow(message);
});

test("a real encoder puts like near like, whatever else is in the batch", async () => {
  const texts = ["a dog barks", "a puppy yelps", "the tax is due", "a cat purrs", "a long sentence about other things"];
  const together = await (await started(miniLm(makeFolder()))).embed(texts, {});
  const separate = await started(miniLm(makeFolder()));
  expect(dot(together[0], together[1])).toBeGreaterThan(dot(together[0], together[2]) + 0.3);
  for (const [index, text] of texts.entries()) expect(await separate.embed([text], {})).toEqual([together[index]]);
});

test("a real encoder gives the same vectors on any number of threads, and is known to be English", async () => {
  expect((await started(miniLm())).knowsOnlyEnglish).toBe(true);
  const files = await readEncoderFiles(locateEncoder(makeFolder(), DEFAULT_ENCODER).folder);
  const texts = Array.from({ length: 9 }, (_, day) => `the parcel was ${day} days late, and nobody told me why`);
  const withThreads = async (threads) => {
    const [batch] = (await loadNetwork(files, basicSettings(files.configs), threads)).batchesOf(texts);
    return batch.run();
  };
  const alone = await withThreads(1);
  expect(alone).toHaveLength(texts.length);
  expect(await withThreads(3)).toEqual(alone);
});
