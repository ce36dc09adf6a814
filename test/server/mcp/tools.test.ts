import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { CLI } from "../../../scripts/paths.ts";
import { lflensJson } from "../../support/cli.ts";
import { exists, readJsonLines, readText, writeFiles } from "../../support/folders.ts";
import { startChatServer } from "../../support/lfs/chat-server.ts";
import { connectAgent } from "../../support/mcp-client.ts";
import { CONFIG, idsOf, makeProject, python, RULES, typeScript } from "./project.ts";

const FREE = 'rule free: SPAM if text has "free"';
const withoutTest = (files) => makeProject({ "lflens.json": { ...CONFIG, test: undefined }, ...files });

test("only the tools that run new code or write ask for approval, and the manual is within reach", async () => {
  const { client, tools, call } = await connectAgent(makeProject());
  const needApproval = tools.filter(({ annotations }) => !annotations.readOnlyHint).map(({ name }) => name);
  expect(needApproval.sort()).toEqual(["label_rows", "train", "try_code"]);
  expect(tools.filter(({ outputSchema, description }) => !outputSchema || !description)).toEqual([]);
  const named = client.getInstructions().match(/\b[a-z]+(?:_[a-z]+)+/g);
  expect(tools.map(({ name }) => name)).toEqual(expect.arrayContaining(named));
  expect((await call("read_manual", { page: "rules" })).markdown).toContain("## Grammar");
});

test("the figures are those of the command line, and rows can be listed, searched and explained", async () => {
  const root = makeProject();
  const { call } = await connectAgent(root);
  const [stats, figures, project, conflicts] = await Promise.all([
    lflensJson(root, "stats"),
    ...["get_figures", "describe_project", "get_conflicts"].map((name) => call(name)),
  ]);
  const counted = ({ rows, coverage, lfs }) => [rows, coverage, lfs.map((lf) => [lf.name, lf.votes, lf.conflict])];
  expect(counted(figures)).toEqual(counted(stats));
  expect(project).toMatchObject({ rows: 8, withheldRows: 1, columns: ["id", "text"], lfFiles: ["lfs/rules.lfr"] });
  expect(conflicts.pairs).toMatchObject([{ a: "buy", b: "song", rows: 2 }]);

  const first = await call("list_rows", { limit: 4 });
  const second = await call("list_rows", { limit: 4, offset: first.nextOffset });
  expect([first.total, second.nextOffset]).toEqual([7, undefined]);
  expect(idsOf({ rows: [...first.rows, ...second.rows] })).toEqual(["r1", "r2", "r3", "r4", "r5", "r6", "r7"]);
  expect(idsOf(await call("list_rows", { set: "uncovered" }))).toEqual(["r4", "r5", "r6"]);
  expect((await call("list_rows", { lf: "buy", otherLf: "song" })).rows).toMatchObject([
    { id: "r2", content: "buy this song", gold: "SPAM", votes: { buy: "SPAM", song: "HAM" } },
  ]);
  const found = await call("search_rows", { query: "/^FREE/i" });
  expect([idsOf(found), found.gold]).toEqual([["r4", "r5"], [{ className: "SPAM", rows: 1 }]]);
  expect(await call("explain_row", { id: "r3" })).toMatchObject({
    cells: [{ column: "text", content: "what a nice song" }],
    votes: [{ lf: "song", vote: "HAM", file: "lfs/rules.lfr", line: 2 }],
  });

  await expect(call("list_rows", { lf: "sonng" })).rejects.toThrow('Did you mean "song"?');
  await expect(call("list_rows", { set: "conflict", lf: "buy" })).rejects.toThrow('takes "lf" and "otherLf"');
  await expect(call("search_rows", { query: "a", column: "label" })).rejects.toThrow('These can: "text"');
  await expect(call("get_figures", { sort: "name" })).rejects.toThrow("sort");
});

test("an LF in any language is tried without being saved, and has the effect that saving it has", async () => {
  const root = withoutTest({ "lfs/words.txt": "free\n" });
  writeFiles(root, { "lflens.json": { ...CONFIG, test: undefined, lfs: "lfs/*.lfr" } });
  const { call } = await connectAgent(root);
  const trials = await Promise.all([
    call("try_rule", { rule: 'rule free: SPAM if text has any of file "lfs/words.txt"' }),
    call(
      "try_code",
      typeScript(`import words from "./words.txt";
        console.log("loaded");
        export const free = lf((row) => (row.text.includes(words.trim()) ? "SPAM" : null));`),
    ),
    call("try_code", python('@labeling_function()\ndef free(x):\n    return 1 if "free" in x.text else -1\n')),
  ]);
  expect(trials[1].printed).toContain("loaded");
  expect(fs.readdirSync(path.join(root, "lfs"))).toEqual(["rules.lfr", "words.txt"]);
  expect((await call("get_figures")).total).toBe(2);

  writeFiles(root, { "lfs/rules.lfr": RULES + FREE });
  const { coverage, conflict, goldScore, lfs } = await call("get_figures");
  const { file: _file, line: _line, ...saved } = lfs[2];
  for (const trial of trials) {
    expect(trial).toMatchObject({ before: { coverage: 5 / 8 }, after: { coverage, conflict, goldScore } });
    expect(trial).toMatchObject({ effect: { added: 2, removed: 0 }, lfs: [{ ...saved, mistakes: [{ id: "r7" }] }] });
  }
});

test("a tried LF stands in for its namesake, and a mistake says where it is", async () => {
  const { call } = await connectAgent(makeProject());
  const same = await call("try_rule", { rule: RULES });
  expect(same.before).toMatchObject({ rows: 7, coverage: 0.5714 });
  expect([same.effect, same.after]).toEqual([undefined, same.before]);
  const narrower = await call("try_rule", { rule: 'rule buy: SPAM if text has "buy this"' });
  expect(narrower).toMatchObject({ lfs: [{ replaces: true }], effect: { added: 0, removed: 1 } });
  expect((await call("try_rule", { rule: "", without: ["song"] })).effect.removed).toBe(2);

  const broken = await call("try_rule", { rule: `${FREE}\nrule x: SPAN if text has "a"` });
  expect(broken.problems[0]).toMatchObject({ severity: "error", line: 2, message: expect.stringContaining("SPAM") });
  expect(broken.after).toBeUndefined();
});

test("a slice can be tried, and a saved one has figures and rows", async () => {
  const { call } = await connectAgent(makeProject({ "lfs/slices.lfr": 'slice nice: text has "nice"' }));
  expect((await call("get_figures")).slices).toMatchObject([{ name: "nice", rows: 2, coverage: 1 }]);
  expect(idsOf(await call("list_rows", { slice: "nice" }))).toEqual(["r3"]);
  expect(await call("try_rule", { rule: 'slice offers: text has "free"' })).toMatchObject({
    problems: [],
    slices: [{ name: "offers", rows: 3, coverage: 0.3333, gold: { rows: 2, labelled: 1 } }],
  });
});

test("a tried rule asks no LLM and reads nothing outside, and tried code has the editor's guards", async () => {
  const chat = await startChatServer();
  const outside = makeProject({ "words.txt": "free\n" });
  const root = makeProject({ "lflens.json": { ...CONFIG, llm: { url: chat.url, model: "tiny" } }, ".env": "free\n" });
  fs.symlinkSync(path.join(outside, "words.txt"), path.join(root, "link.txt"));
  const { call, send } = await connectAgent(root);
  const asking = await call("try_rule", { rule: 'rule ad: SPAM if llm says yes to "Is it an advert?"' });
  expect([asking.lfs[0].votes, chat.calls]).toEqual([0, []]);
  for (const file of [path.join(outside, "words.txt"), `../${path.basename(outside)}/words.txt`, "link.txt", ".env"]) {
    const { content } = await send("try_rule", { rule: `rule a: SPAM if text has any of file "${file}"` });
    expect(content[0].text).toMatch(/only files inside the project|may not read hidden files/);
  }
  const writing = await call("try_code", typeScript('export const a = lf(() => fs.writeFileSync("made.txt", ""));'));
  expect([writing.problems[0].message, exists(root, "made.txt")]).toEqual([expect.stringContaining("may not"), false]);
});

test("without trust, rules run and code doesn't", async () => {
  const { code } = typeScript('export const all = lf(() => "SPAM");');
  const root = makeProject({ "lfs/code.ts": code });
  const { call } = await connectAgent(root, "--untrusted");
  const { lfs, problems } = await call("get_figures");
  expect([lfs.map(({ name }) => name), problems[0].code]).toEqual([["buy", "song"], "untrusted"]);
  expect((await call("try_rule", { rule: FREE })).lfs[0].votes).toBe(3);
  await expect(call("try_code", { language: "typescript", code })).rejects.toThrow("only in a trusted workspace");
  await expect(call("train")).rejects.toThrow("not trusted");
  expect(exists(root, ".lflens")).toBe(false);
});

test("an agent's labels are votes, in the figures and in training, and never gold", async () => {
  const root = makeProject();
  const rows = readText(root, "rows.csv");
  const { call } = await connectAgent(root);
  expect(idsOf(await call("get_rows_to_label"))).toEqual(["r3", "r5", "r6"]);
  const label = (...pairs) => call("label_rows", { labels: pairs.map(([id, label]) => ({ id, label })) });
  await expect(label(["r5", "SPAM"], ["r6", "EGGS"])).rejects.toThrow("Nothing was saved");
  const [first] = await Promise.all([label(["r5", "spam"], ["r1", "SPAM"], ["nobody", "HAM"]), label(["r6", "HAM"])]);
  expect(first).toMatchObject({ saved: 1, skipped: [{ indexes: [1] }, { indexes: [2] }] });
  expect(readJsonLines(root, "agent-labels.jsonl")).toContainEqual({ version: 1, id: "r5", label: "SPAM" });
  expect(idsOf(await call("get_rows_to_label"))).toEqual(["r3"]);
  expect(await call("explain_row", { id: "r5" })).toMatchObject({ gold: null, votes: [{ lf: "agent_labels" }] });
  expect((await lflensJson(root, "stats")).lfs[2]).toMatchObject({ name: "agent_labels", votes: 2 });

  const progress = [];
  const run = await call("train", {}, { onprogress: (each) => progress.push(each) });
  expect([run.trainedOn, run.test.rows, progress.length > 0]).toEqual([7, 3, true]);
  expect((await call("get_run", { run: run.run })).lfs).toContain("agent_labels");
  expect((await call("list_runs")).runs).toMatchObject([{ run: 1, test: run.test }]);
  await label(["r5", null]);
  expect(idsOf(await call("list_rows", { lf: "agent_labels" }))).toEqual(["r6"]);
  expect([exists(root, "gold.jsonl"), readText(root, "rows.csv")]).toEqual([false, rows]);
});

test("checks and drift are offered, but not on a file outside the project", async () => {
  const rowsOf = (text) => `text\n${Array.from({ length: 200 }, (_, at) => `${text} ${at}`).join("\n")}`;
  const root = makeProject({
    "lflens.json": { ...CONFIG, checks: { coverage: 0.5, testScore: 0.1 } },
    "rows.csv": rowsOf("buy a nice song"),
    "new.csv": rowsOf("where is my parcel"),
  });
  const { call } = await connectAgent(root);
  expect(await call("run_checks")).toMatchObject({ passed: false, checks: [{ value: 1 }, { value: null }] });
  const { drifted, moved } = await call("find_drift", { file: "new.csv" });
  expect([drifted, moved]).toEqual([true, expect.arrayContaining([expect.objectContaining({ corpus: 1, input: 0 })])]);
  await expect(call("find_drift", { file: path.join(makeProject(), "rows.csv") })).rejects.toThrow(
    "inside the project",
  );
});

test("the server outlives a broken config and a cancelled call", async () => {
  const root = makeProject({ "lflens.json": '{"corpus": ' });
  const { call } = await connectAgent(root);
  await expect(call("get_figures")).rejects.toThrow("lflens.json:1");
  writeFiles(root, { "lflens.json": { ...CONFIG, timeout: 600 } });
  const cancel = new AbortController();
  const endless = typeScript("export const endless = lf(() => { for (;;); });");
  await expect(
    call("try_code", endless, { signal: cancel.signal, onprogress: () => cancel.abort() }),
  ).rejects.toThrow();
  expect((await call("try_rule", { rule: FREE })).effect.added).toBe(2);
});

test("the server ends by itself when its client leaves in the middle of a call", async () => {
  const root = makeProject({
    "lflens.json": { ...CONFIG, timeout: 600 },
    "lfs/code.ts": typeScript("export const endless = lf(() => { for (;;); });").code,
  });
  const server = spawn(process.execPath, [CLI, "mcp", root], { stdio: ["pipe", "pipe", "inherit"] });
  const params = { name: "get_figures", arguments: {}, _meta: { progressToken: 1 } };
  server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params })}\n`);
  await once(server.stdout, "data");
  server.stdin.end();
  expect(await once(server, "exit")).toEqual([0, null]);
});
