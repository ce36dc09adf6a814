import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { expect, test, vi } from "vitest";
import { openModel } from "../../../../engine/index.ts";
import { lflens, lflensJson } from "../../../support/cli.ts";
import { comments, LFS } from "../../../support/comments.ts";
import { exists, fixtureProject, makeFolder, readText, toJsonLines, writeFiles } from "../../../support/folders.ts";
import { tinyEncoder, under } from "../../../support/models/encoders.ts";
import { exportOf, PILLS, startCommand } from "../../../support/models/shipped.ts";

const parseLines = (text) => text.trimEnd().split("\n").map(JSON.parse);
const failure = (message) => ({ status: 2, stderr: expect.stringMatching(message) });
const filesIn = (folder) => fs.readdirSync(folder, { recursive: true }).sort();

/** The lines that a project's model and its export give, by file, by pipe and in memory. They must be the same. */
async function answersOf({ root, folder }, rows) {
  const elsewhere = makeFolder({ "new.jsonl": toJsonLines(rows) });
  const files = ["--input", path.join(elsewhere, "new.jsonl"), "--out", "-"];
  const atHome = await lflens(root, "predict", ...files);
  expect(atHome).toMatchObject({ status: 0, stderr: "" });
  fs.rmSync(root, { recursive: true });

  const before = filesIn(folder);
  expect(await lflens(elsewhere, "predict", "--from", folder, ...files)).toEqual(atHome);
  const pipe = startCommand(["predict", "--from", folder, "--input", "-", "--out", "-"]);
  pipe.child.stdin.end(toJsonLines(rows).trimEnd());
  expect(await pipe.ended).toEqual(atHome);
  const lines = await (await openModel({ folder }, {}, {})).closingAfter((model) => model.predict(rows));
  expect(lines).toEqual(parseLines(atHome.stdout));
  expect(filesIn(folder)).toEqual(before);
  return lines;
}

test("an export needs nothing of its project, and takes the project's column names or the plain ones", async () => {
  const rows = [
    { key: "a", body: "pills" },
    { id: 7, text: "melody" },
    { body: "pills" },
    { text: "pills" },
    { id: "e" },
  ];
  const lines = await answersOf(await exportOf(), rows);
  expect(lines.map(({ label }) => label)).toEqual(["SPAM", "HAM", "SPAM", "SPAM", null]);
  expect(lines.map(({ id }) => id)).toEqual(["a", "7", expect.stringMatching(/^\w{16}$/), lines[2].id, "e"]);
});

test("an export's advice on a file that it can't read doesn't end in lflens.json", async () => {
  const { folder } = await exportOf();
  const root = makeFolder({ "other.csv": "foo,bar\na,b\n", "twice.csv": "body,body\na,b\n" });
  const predict = (input) => lflens(root, "predict", "--from", folder, "--input", input, "--out", "-");
  expect(await predict("other.csv")).toMatchObject(
    failure(/no column "body".*Name a column "body" in the file's header\.\n$/),
  );
  expect(await predict("twice.csv")).toMatchObject(failure(/An exported model has no lflens\.json.*change the file/));
});

test("an embedding model takes its encoder along but not its path, and refuses another", async () => {
  const encoder = path.join(makeFolder(under("private/tiny", tinyEncoder())), "private/tiny");
  const endModel = { model: "embedding", encoder };
  const exported = await exportOf({ ...PILLS, "lflens.json": { ...PILLS["lflens.json"], endModel } });
  expect(exported.card.encoder).toBe("tiny");
  for (const name of ["model.json", "README.md"]) expect(readText(exported.folder, name)).not.toContain("private");
  const lines = await answersOf(exported, [{ text: "tablets" }, { text: "tune" }]);
  expect(lines.map(({ label }) => label)).toEqual(["SPAM", "HAM"]);

  writeFiles(exported.folder, under("encoder", tinyEncoder({ buy: [0, 1], song: [1, 0] })));
  await expect(openModel({ folder: exported.folder }, {}, {})).rejects.toThrow("The exported model is damaged");
});

test("a model of pairs takes its dictionaries along", async () => {
  const entities = { Drug: { dictionary: "lists/drugs.txt" }, Ill: { names: ["pain"] } };
  const exported = await exportOf({
    "lflens.json": { corpus: "docs.csv", classes: ["NONE", "TREATS"], candidates: { pair: ["Drug", "Ill"], entities } },
    "lists/drugs.txt": "aspirin\nopium\n",
    "docs.csv": "id,text\n1,aspirin treats pain\n2,opium treats pain\n3,aspirin and pain\n4,opium and pain\n",
    "lfs/all.ts": `import { lf } from "lflens";\nexport const all = lf((row) => (/treats/.test(row.text) ? 1 : 0));`,
  });
  const lines = await answersOf(exported, [
    { id: "d", text: "opium treats pain" },
    { id: "e", text: "no pair" },
  ]);
  expect(lines).toMatchObject([{ id: expect.stringMatching(/^d\b/), label: "TREATS" }]);
});

test("a program's cells are read as the model's own were, whatever rows come with them", async () => {
  const line = (row) =>
    `${row},"${(1000 + 37 * row).toLocaleString("en")} kg",2025-01-${10 + (row % 3)},${row % 5},${Number(row > 20)}`;
  const exported = await exportOf({
    "lflens.json": { corpus: "rows.csv", classes: ["LOW", "HIGH"], voteColumns: ["vote"], endModel: { landmarks: 9 } },
    "rows.csv": `id,weight,day,size,vote\n${Array.from({ length: 40 }, (_, row) => line(row)).join("\n")}\n`,
  });
  expect(exported.card.holds).toMatchObject({ landmarks: 9, statistics: 2 });
  expect(readText(exported.folder, "README.md")).toContain("The numbers of 9 training rows");

  const model = await openModel({ folder: exported.folder }, {}, {});
  const row = { id: "a", weight: "2,400 kg", day: "2025-01-11", size: null };
  const [alone] = await model.predict([row]);
  expect(alone.label).toBe("HIGH");
  expect((await model.predict([row, { weight: "1,5 kg" }]))[0]).toEqual(alone);
  expect(await model.predict([{ ...row, weight: 2400, day: new Date("2025-01-11"), size: NaN }])).toEqual([alone]);
  for (const [change, message] of [
    [{ weight: "2,400 g" }, /Row 2: Column "weight" has "2,400 g".* in kg/],
    [{ size: "large" }, /Row 2: Column "size" has "large"/],
    [{ day: "01/11/2025" }, /day and month can't be told apart/],
  ])
    await expect(model.predict([row, { ...row, ...change }])).rejects.toThrow(message);
  await expect(model.predict([{ weight: 1, day: null }])).rejects.toThrow(/no column "size".*null/);
  await answersOf(exported, [row, { weight: "1,100 kg", day: "2025-01-10", size: 2 }]);
});

test("a row with a few of very many columns gets the same answer alone as among others", async () => {
  const rows = Array.from({ length: 600 }, (_, row) => ({ [`key${row % 300}`]: "on", side: row % 2 ? "l" : "r" }));
  const { folder } = await exportOf({
    "lflens.json": { corpus: "rows.jsonl", classes: ["A", "B"], voteColumns: ["vote"] },
    "rows.jsonl": toJsonLines(rows.map((row, at) => ({ id: at, ...row, vote: at % 2 }))),
  });
  const model = await openModel({ folder }, {}, {});
  expect(await model.predict([rows[1]])).toEqual([(await model.predict(rows))[1]]);
});

test("a pipe answers each line as it arrives, and names a bad one", async () => {
  const flags = ["--input", "-", "--out", "-", "--with-columns"];
  const { child, output, ended } = startCommand(["predict", "--from", (await exportOf()).folder, ...flags]);
  const bytes = Buffer.from('\ufeff{"id": 1, "text": "pills"}\r\n\r\n{"id": 2, "text": "melody é"}\r\n');
  child.stdin.write(bytes.subarray(0, -5));
  await vi.waitFor(() => expect(output.stdout).toContain('"SPAM"'), 60_000);
  child.stdin.write(bytes.subarray(-5));
  await vi.waitFor(() => expect(parseLines(output.stdout)[1]).toMatchObject({ id: "2", text: "melody é" }), 60_000);
  child.stdin.end("id,text\n");
  expect(await ended).toMatchObject(failure(/standard input:4: This line is not valid JSON/));
});

test("the card has the scores and the LFs' commit of any run, and no file has a test row", async () => {
  const testRows = "id,text,label\nsecret1,buy zebras,HAM\nsecret2,nice walrus,HAM\n";
  const corpus = "id,text\na,buy now\nb,nice song\nc,buy zebras\n";
  const root = makeFolder(comments({ "rows.csv": corpus, "test.csv": testRows }, { test: "test.csv" }));
  const git = (...args) =>
    String(execFileSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.com", ...args], { cwd: root }));
  await lflensJson(root, "train");
  for (const args of [
    ["init", "-q"],
    ["add", "."],
    ["commit", "-qm", "Start"],
  ])
    git(...args);
  await lflensJson(root, "train");
  writeFiles(root, { "lfs/rules.ts": LFS.replace("/song/", "/nice/") });
  await lflensJson(root, "train");

  const cardOf = async (...flags) => (await lflensJson(root, "export", "--out", "model", ...flags)).card;
  const id = git("rev-parse", "HEAD").trim();
  expect(await cardOf("--run", "1")).not.toHaveProperty("commit");
  expect(await cardOf()).toMatchObject({ run: 3, commit: { id, hasChanges: true } });
  expect(await cardOf("--run", "2")).toMatchObject({
    commit: { id, hasChanges: false },
    classes: ["HAM", "SPAM"],
    inputs: [{ name: "text", kind: "text" }],
    test: { rows: 2, accuracy: 0.5 },
    holds: { vocabulary: expect.any(Number) },
  });
  expect(readText(root, "model/README.md")).toContain(`The LFs were at commit ${id}.`);
  expect(readText(root, ".lflens/runs/0002/report.json")).toContain("zebras");
  for (const name of filesIn(path.join(root, "model")))
    expect(readText(root, `model/${name}`)).not.toMatch(
      new RegExp(`secret|zebra|walrus|(?:rows|test)\\.csv|${path.basename(root)}`),
    );
});

test("an export replaces only an earlier export, and a damaged or newer one is refused", async () => {
  const { root, folder } = await exportOf({ ...PILLS, "notes/README.md": "mine" });
  expect(await lflens(root, "export", "--out", "notes")).toMatchObject(failure(/holds other files/));
  expect(await lflens(root, "export", "--out", "rows.csv")).toMatchObject(failure(/It is a file/));
  expect(await lflens(root, "export", "--out", ".lflens/runs/0002")).toMatchObject(failure(/holds the trained runs/));
  expect(readText(root, "notes/README.md")).toBe("mine");
  writeFiles(folder, { Dockerfile: "mine" });
  await lflensJson(root, "export", "--out", folder);
  expect(filesIn(folder)).toEqual(["Dockerfile", "README.md", "card.json", "model.json"]);

  const predict = (from) => lflens(root, "predict", "--from", from, "--input", "rows.csv", "--out", "out.csv");
  const model = JSON.parse(readText(folder, "model.json"));
  expect(await predict(".lflens/runs/0001")).toMatchObject(failure(/no exported model in/));
  writeFiles(folder, { "model.json": { ...model, version: 2 } });
  expect(await predict(folder)).toMatchObject(failure(/A newer LF Lens/));
  writeFiles(folder, { "model.json": { ...model, classes: ["A", "B", "C"] } });
  expect(await predict(folder)).toMatchObject(failure(/damaged/));
  expect(exists(root, "out.csv")).toBe(false);
});

test("a run of the first stored version can be exported", async () => {
  const [root, folder] = [fixtureProject("stored-v1"), makeFolder()];
  await lflensJson(root, "export", "--out", folder);
  expect(await answersOf({ root, folder }, [{ text: "buy now" }])).toMatchObject([{ source: "model" }]);
});
