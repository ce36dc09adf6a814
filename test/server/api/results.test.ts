// Each call of the library gives what its command does.
import path from "node:path";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { checkedProject, WORSE_RULES } from "../../support/checked-project.ts";
import { lflens, lflensJson } from "../../support/cli.ts";
import { comments, IMPORT, LFS, ROWS } from "../../support/comments.ts";
import { pubTator } from "../../support/data/documents.ts";
import { makeFolder, readJsonLines, readText, writeFiles } from "../../support/folders.ts";
import { failureOf, library, open } from "../../support/library.ts";

test("figures are those that the commands print with --json", async () => {
  const root = makeFolder(
    comments({ "lfs/slices.lfr": 'slice songs: text has "song"' }, { checks: { coverage: 0.9 } }),
  );
  const project = await open(root);
  const calls = [
    [project.stats(), ["stats"]],
    [project.conflicts(), ["conflicts"]],
    [project.explain("b"), ["explain", "--id", "b"]],
    [project.next({ count: 1, by: "random" }), ["next", "--count", "1", "--by", "random"]],
    [project.suggest(), ["suggest"]],
    [project.groups(), ["suggest", "--groups"]],
    [project.check(), ["check"]],
    [
      project.drift({ input: path.join(root, "rows.csv"), leastEffect: 0.3 }),
      ["drift", "--input", "rows.csv", "--least-effect", "0.3"],
    ],
    [project.load(), ["load"]],
    [project.report({ out: path.join(root, "report.html") }), ["report", "--out", "report.html"]],
  ];
  for (const [result, args] of calls)
    expect(await result).toStrictEqual(JSON.parse((await lflens(root, ...args, "--json")).stdout));
  expect((await project.stats()).slices).toMatchObject([{ name: "songs", rows: 2 }]);
});

test("check measures a fall from a run or from an export, and a run scores its slices", async () => {
  const root = makeFolder(checkedProject({}));
  const project = await open(root);
  expect((await project.train()).report.test.slices).toMatchObject([{ name: "prizes", rows: 4 }, { name: "music" }]);
  const { folder } = await project.export({ out: path.join(root, "model") });
  writeFiles(root, { "lfs/rules.lfr": WORSE_RULES });
  await project.train();
  for (const baseline of [1, path.relative(".", folder)])
    expect(await project.check({ baseline })).toMatchObject({
      passed: false,
      checks: [{ name: "fall", value: expect.closeTo(0.2) }],
    });
});

test("a model serves its predictions on loopback until it is closed", async () => {
  const project = await open(makeFolder(comments()));
  await project.train();
  const model = await project.loadModel();
  onTestFinished(model.close);
  const { url } = await model.serve({ port: 0, maxRows: 1 });
  expect(url).toMatch(/^http:\/\/127.0.0.1:/);
  const post = (...rows) => fetch(`${url}/predict`, { method: "POST", body: JSON.stringify({ rows }) });
  const row = { id: "n", text: "buy it" };
  expect(await (await post(row)).json()).toEqual({ rows: await model.predict([row]) });
  expect((await post(row, row)).status).toBe(413);
  expect((await failureOf(model.serve({ port: Number(new URL(url).port) }))).message).toContain("uses that port");
  await model.close();
  await expect(post(row)).rejects.toThrow("fetch failed");
});

test("labels and votes come in memory as they do in files", async () => {
  const root = makeFolder(comments());
  const project = await open(root);
  await lflens(root, "label", "--with-columns", "--out", "labels.jsonl");
  expect(await project.label({ withColumns: true })).toEqual({
    classes: ["HAM", "SPAM"],
    rows: readJsonLines(root, "labels.jsonl"),
    warnings: [],
  });
  const { lfs, rows } = await project.votes();
  expect([lfs, rows[1]]).toEqual([["buy", "free", "song"], { id: "b", votes: [1, 1, 0] }]);

  const written = await lflensJson(root, "votes", "--out", "votes.csv");
  const text = readText(root, "votes.csv");
  writeFiles(root, { "votes.csv": "" });
  expect(await project.votes({ out: path.join(root, "votes.csv") })).toEqual(written);
  expect(readText(root, "votes.csv")).toBe(text);
});

test("facts come in memory as they do in files", async () => {
  const root = makeFolder({
    "lflens.json": { corpus: "a.pubtator", classes: ["NONE", "CAUSES"], candidates: { pair: ["Chemical", "Disease"] } },
    "a.pubtator": pubTator("1", "[Zorbin|Chemical|C1] causes [rashes|Disease|D1].", "So it does."),
    "lfs/all.ts": `${IMPORT}export const all = lf(() => "CAUSES");`,
  });
  expect((await lflensJson(root, "facts", "--out", "facts.jsonl")).facts).toBe(1);
  expect((await (await open(root)).facts()).rows).toEqual(readJsonLines(root, "facts.jsonl"));
});

test("any run can be listed, predicted from and exported", async () => {
  const root = makeFolder(comments({ "new.csv": "id,text\nn,buy it\n" }));
  const project = await open(root);
  const first = await project.train();
  expect({ ...first, run: ".lflens/runs/0002" }).toStrictEqual(await lflensJson(root, "train"));
  writeFiles(root, { "rows.csv": `${ROWS}f,buy it,1,HAM\n` });
  await project.train();
  expect((await project.runs()).map(({ number, trainedOn }) => [number, trainedOn])).toEqual([
    [3, 5],
    [2, 4],
    [1, 4],
  ]);
  expect((await project.run(1)).report).toEqual(first.report);

  await lflens(root, "predict", "--run", "1", "--input", "new.csv", "--out", "old.jsonl");
  const [lines, rows, out] = [
    readJsonLines(root, "old.jsonl"),
    [{ id: "n", text: "buy it" }],
    path.join(root, "model"),
  ];
  expect(await project.export({ out, run: 1 })).toEqual(
    await lflensJson(root, "export", "--run", "1", "--out", "model"),
  );
  expect(await project.predict(rows, { run: 1 })).toEqual(lines);
  expect(await project.predict(rows)).not.toEqual(lines);
  expect((await project.predict({ input: path.join(root, "new.csv"), from: out })).rows).toEqual(lines);
  expect(await (await project.loadModel({ run: 1 })).predict(rows)).toEqual(lines);
  expect(await (await library.loadModel(pathToFileURL(out))).predict(rows)).toEqual(lines);
});

test("initProject writes what init does, and words its questions as options", async () => {
  const files = { "rows.csv": "text,label\nthis is a bad one,1\nthis is a fine one,2\n" };
  const [root, other] = [makeFolder(files), makeFolder(files)];
  const classes = ["LOW", "MID", "HIGH"];
  expect((await failureOf(library.initProject(root, { classes }))).message).toContain('{ classValues: ["1","2","3"] }');
  expect(await library.initProject(root, { classes, classValues: [1, 2, 3] })).toMatchObject({
    root,
    classes,
    text: "text",
  });
  await lflens(other, "init", "--classes", "LOW,MID,HIGH", "--class-values", "1,2,3");
  expect(readText(root, "lflens.json")).toBe(readText(other, "lflens.json"));
});

test("an open project sees edits to its LFs, data, gold and config", async () => {
  const root = makeFolder(comments());
  const project = await open(root);
  const votes = async () => (await project.stats()).lfs.map((lf) => lf.votes);
  expect(await votes()).toEqual([2, 2, 2]);
  writeFiles(root, { "lfs/rules.ts": LFS.replace("/buy/", "/now/") });
  expect(await votes()).toEqual([1, 2, 2]);
  writeFiles(root, { "rows.csv": `${ROWS}f,a song,1,\n`, "lfs/more.lfr": 'rule hello: HAM if text has "hello"\n' });
  expect(await votes()).toEqual([1, 1, 2, 3]);
  writeFiles(root, { "gold.jsonl": '{"id": "e", "label": "SPAM"}\n' });
  expect((await project.explain("e")).gold).toBe("SPAM");
  writeFiles(root, { "lflens.json": "{" });
  expect((await failureOf(project.stats())).code).toBe("bad-config");
  writeFiles(root, comments());
  expect(await project.stats()).toEqual(await lflensJson(root, "stats"));
});
