import fs from "node:fs";
import path from "node:path";
import Papa from "papaparse";
import { beforeAll, expect, inject, test, vi } from "vitest";
import { classPathOf } from "../../scripts/spark-env.ts";
import { lflens } from "../support/cli.ts";
import { comments, ROWS } from "../support/comments.ts";
import { makeFolder, readJsonLines, readText, toJsonLines, writeFiles } from "../support/folders.ts";
import { tinyEncoder, under } from "../support/models/encoders.ts";
import { mixedProject } from "./project.ts";
import { descendantsOf, flagsOf, readLabels, sparkFlags, startOnSpark } from "./running.ts";
import { bucketAt, SECRET, startHdfs } from "./stores.ts";

const EARLIER = { "_lflens.json": "{}", "part-00000-earlier.parquet": "earlier" };

const ACCESS = {
  "spark.hadoop.fs.s3a.access.key": "tests",
  "spark.hadoop.fs.s3a.secret.key": SECRET,
  "spark.driver.extraClassPath": classPathOf("s3"),
  "spark.executor.extraClassPath": classPathOf("s3"),
};

const s3 = bucketAt(inject("s3").filer);
beforeAll(() => s3.write("small", { "rows.csv": ROWS, "mine/notes.txt": "mine" }));

const onSpark = (root, master, args, changed = {}) =>
  startOnSpark(root, master, [...args, ...flagsOf({ ...ACCESS, ...changed })]);

const dataOf = (files) =>
  Object.fromEntries(Object.entries(files).filter(([name]) => /^(?:data|dev|test)\b/.test(name)));
const rounded = (lines) =>
  lines.map((line) => ({ ...line, probabilities: line.probabilities.map((p) => expect.closeTo(p, 6)) }));

test("an executor labels a corpus in a bucket as a local run does, and no process shows the secret", async () => {
  const gate = path.join(makeFolder(), "gate");
  const files = mixedProject(gate);
  const data = dataOf(files);
  await s3.write("my mail", { ...data, "data/_SUCCESS": "", "data/.hidden.csv": "a", "data/old.csv": "a" });
  await s3.write("my mail/out", EARLIER);
  const at = "s3a://bucket/my mail";
  const urls = { corpus: [`${at}/data/`, `!${at}/data/old.csv`], dev: `${at}/d*.CSV`, test: `${at}/test.jsonl` };
  const root = makeFolder(Object.fromEntries(Object.entries(mixedProject(gate, urls)).filter(([name]) => !data[name])));

  const run = onSpark(root, "local-cluster[1,2,1024]", ["label", "--out", `${at}/out`, "--with-columns"]);
  const commands = [...(await run.heldChain()), ...descendantsOf(run.child.pid)].map(({ command }) => command);
  expect(commands.join("\n")).toContain("SparkSubmit");
  expect(commands.join("\n")).not.toContain(SECRET);
  fs.writeFileSync(gate, "");
  const { status, stderr } = await run.ended;
  expect(status, stderr).toBe(0);
  expect(stderr).toContain(`${at}/data/c.parquet: Column "id" gives`);

  const local = makeFolder(files);
  await lflens(local, "label", "--out", "local.jsonl", "--with-columns");
  const written = await s3.read("my mail/out");
  expect(await readLabels(written)).toEqual(readJsonLines(local, "local.jsonl"));
  expect(Object.keys(written).filter((name) => !name.startsWith("part-"))).toEqual(["_SUCCESS", "_lflens.json"]);
  expect(Object.keys(await s3.read("my mail")).filter((name) => name.startsWith("."))).toEqual([]);
});

test("a run's model classifies a bucket into HDFS, and an exported encoder reads that again", async ({
  onTestFinished,
}) => {
  const hdfs = await startHdfs();
  onTestFinished(hdfs.stop);
  const words = ["buy pills", "song", "tablets", "tune café 🎵 歌", "unheard"];
  const rows = Array.from({ length: 1200 }, (_, row) => ({ text: `${words[row % 5]} ${row}`, stars: row % 7 }));
  const known = rows.slice(0, 60).map((row, at) => ({ ...row, vote: ["SPAM", "HAM", "", "", ""][at % 5] }));
  // Only the last partition of b.jsonl has the column "stars".
  const late = rows.map(({ text, stars }, row) => (row < 1190 ? { id: `b${row}`, text } : { text, stars, seen: true }));
  const input = { "a.csv": Papa.unparse(rows), "deep/b.jsonl": toJsonLines(late) };
  const config = { corpus: "rows.csv", classes: ["HAM", "SPAM"], voteColumns: ["vote"] };
  const root = makeFolder({
    "rows.csv": Papa.unparse(known),
    ...under("new", input),
    ...under("encoder", tinyEncoder()),
  });
  for (const endModel of [{ inputs: ["text", "stars"] }, { model: "embedding", encoder: "encoder" }]) {
    writeFiles(root, { "lflens.json": { ...config, endModel } });
    expect(await lflens(root, "train")).toMatchObject({ status: 0 });
  }
  const elsewhere = makeFolder();
  await lflens(root, "export", "--out", path.join(elsewhere, "model"));
  await s3.write("new", input);

  const flags = ["--run", "1", "--with-columns"];
  const first = await onSpark(root, "local[2]", [
    "predict",
    "--input",
    "s3a://bucket/new",
    "--out",
    `${hdfs.url}/labels`,
    ...flags,
  ]).ended;
  expect(first.status, first.stderr).toBe(0);
  const local = await lflens(root, "predict", "--input", "new", "--out", "first.jsonl", ...flags);
  expect(first.stderr).toBe(local.stderr.replace(path.join(root, "first.jsonl"), `${hdfs.url}/labels`));

  const again = ["predict", "--from", "model", "--with-columns", "--input"];
  const second = await onSpark(elsewhere, "local[2]", [...again, `${hdfs.url}/labels/*.parquet`, "--out", "out"]).ended;
  expect(second.status, second.stderr).toBe(0);
  await lflens(elsewhere, ...again, path.join(root, "first.jsonl"), "--out", "second.jsonl");
  // The first run's answers have come through HDFS as the second's own columns. A list there is written as JSON.
  const lines = (await readLabels(path.join(elsewhere, "out"))).map((line) => ({
    ...line,
    input_probabilities: JSON.parse(line.input_probabilities),
  }));
  expect(lines).toEqual(rounded(readJsonLines(elsewhere, "second.jsonl")));
  expect(lines.slice(2, 4).map(({ label }) => label)).toEqual(["SPAM", "HAM"]);
});

test.each([
  ["no jars", "bucket/out", { "spark.driver.extraClassPath": undefined }, "hadoop-aws:3.5.0"],
  ["a wrong secret", "bucket/out", { "spark.hadoop.fs.s3a.secret.key": "wrong-secret" }, "access is denied"],
  ["no secret", "bucket/out", { "spark.hadoop.fs.s3a.secret.key": undefined }, "has no credentials for S3"],
  ["a missing bucket", "nowhere/out", {}, "there is no such bucket"],
  ["a folder that isn't ours", "bucket/small/mine", {}, "It holds other files"],
])("with %s, one line says what is wrong, and nothing is written", async (_, out, changed, advice) => {
  const root = makeFolder(comments({}, { corpus: "s3a://bucket/small/rows.csv" }));
  const before = await s3.read("");
  const { status, stderr } = await onSpark(root, "local[1]", ["label", "--out", `s3a://${out}`], changed).ended;
  expect([status, stderr.trimEnd().split("\n")]).toEqual([2, [expect.stringContaining(advice)]]);
  expect(await s3.read("")).toEqual(before);
});

test("secrets that Spark repeats are hidden in the message and in the log", async () => {
  const root = makeFolder(comments());
  const defaults = makeFolder({ "spark-defaults.conf": "spark.my.password  from-the-defaults\n" });
  const flags = flagsOf({ ...ACCESS, "spark.executor.heartbeatInterval": `${SECRET}/from-the-defaults` });
  const { stderr } = await startOnSpark(root, "local[1]", ["stats", ...flags], { SPARK_CONF_DIR: defaults }).ended;
  for (const text of [stderr, readText(root, ".lflens/spark.log")]) {
    expect(text).toContain("[hidden]/[hidden]");
    expect(text).not.toContain(SECRET);
  }
});

// Without Java, a run that did start Spark would end with another message.
test.each([
  [{ corpus: "s3a://bucket/rows.csv" }, "stats", '"corpus" has an address that starts with s3a://, which only Spark'],
  [{ test: "hdfs:///test.csv" }, "train", '"test" has an address that starts with hdfs://'],
  [{}, "label --out s3a://bucket/out.jsonl", "--out has an address that starts with s3a://"],
  [{}, "predict --input s3a://bucket/rows.csv --out out.jsonl", "--input has an address"],
  [{}, "predict --spark --from s3a://bucket/model --input rows.csv --out out", "a folder on this machine"],
  [{}, "predict --spark --input - --out out", "--input can't be a pipe"],
  [{ corpus: `s3a://me:${SECRET}@bucket/rows.csv` }, "stats --spark", "with a password in it"],
  [{}, `label --spark --out s3a://me:${SECRET}@bucket/out.csv`, "with a password in it"],
  [{}, `stats --spark --spark-conf ${SECRET}`, "takes a key and a value"],
  [{}, "label --spark --out s3a://bucket/", "Name a folder inside it"],
  [{ corpus: "s3a://bucket/mail" }, "label --spark --out s3a://bucket/mail/out", "read as an input next time"],
])("%j with %j is refused before Spark starts", async (config, command, message) => {
  vi.stubEnv("JAVA_HOME", "/nowhere");
  const root = makeFolder(comments({}, config));
  const args = command.split(" ").flatMap((word) => (word === "--spark" ? sparkFlags("local") : word));
  const { status, stderr } = await lflens(root, ...args).finally(vi.unstubAllEnvs);
  expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
  expect(stderr).not.toContain(SECRET);
  expect(fs.readdirSync(root).filter((name) => /s3a|out/.test(name))).toEqual([]);
});
