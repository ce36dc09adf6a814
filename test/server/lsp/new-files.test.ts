import { expect, onTestFinished, test } from "vitest";
import { TextDocument } from "vscode-languageserver-textdocument";
import { IMPORT } from "../../support/comments.ts";
import { makeFolder, readText, writeFiles } from "../../support/folders.ts";
import { LspClient, startExploring } from "../../support/lsp-client.ts";

const CONFIG = { corpus: "rows.csv", classes: ["HAM", "SPAM"] };
const ROWS = "text\nbuy now\nnice song\n";
const RULE = '# Shops\nrule buy: SPAM if text has "buy"\n';
const PYTHON = `from snorkel.labeling import labeling_function
@labeling_function()
def buy(x):
    return 1 if "buy" in x.text else -1
`;
const TYPESCRIPT = `${IMPORT}export const buy = lf((row) => (/buy/.test(row.text) ? "SPAM" : null));\n`;

test.each([
  ["my [1].lfr", RULE, undefined],
  ["src/mine.py", PYTHON, "lfs/*.py"],
  ["mine.ts", TYPESCRIPT, ["lfs/*.ts"]],
])("%s is outside lfs, and a quick fix adds it", async (name, text, lfs) => {
  const client = await startExploring({ "lflens.json": { ...CONFIG, lfs }, "rows.csv": ROWS, [name]: text });
  await client.open(name, text);
  await expect.poll(() => client.diagnosed(name, "unlisted-file")).toHaveLength(1);
  expect(await client.lensTitles(name)).toEqual(["2: These LFs don't run yet. Add this file to the project"]);

  const diagnostics = client.diagnosed(name, "unlisted-file");
  const where = { textDocument: { uri: client.uri(name) }, range: diagnostics[0].range, context: { diagnostics } };
  const [{ edit }] = await client.request("textDocument/codeAction", where);
  const before = TextDocument.create("", "", 0, readText(client.root, "lflens.json"));
  const config = TextDocument.applyEdits(before, edit.changes[client.uri("lflens.json")]);
  expect(JSON.parse(config).lfs).toEqual([[lfs ?? "lfs/**/*.{ts,js,py,ipynb,lfr}"].flat()[0], name]);
  writeFiles(client.root, { "lflens.json": config });
  await expect.poll(() => client.lensTitles(name)).toEqual([expect.stringMatching(/^2: coverage 50\.0%/)]);
  expect(client.diagnosed(name, "unlisted-file")).toEqual([]);
});

test("there is no offer for a file without LFs, or for one that is left out on purpose", async () => {
  const client = await startExploring({ "lflens.json": { ...CONFIG, lfs: ["lfs/*", "!old/**"] }, "rows.csv": ROWS });
  const files = {
    "old/a.lfr": RULE,
    "plain.py": "# @labeling_function()\n",
    "slices.lfr": "slice all: if words > 0\n",
  };
  for (const [name, text] of Object.entries(files)) {
    await client.open(name, text);
    expect(await client.lenses(name)).toEqual([]);
  }
  await client.type("plain.py", PYTHON);
  await expect.poll(() => client.diagnosed("plain.py", "unlisted-file")).toHaveLength(1);
  await client.type("plain.py", "");
  await expect.poll(() => client.diagnosed("plain.py", "unlisted-file")).toEqual([]);
});

test.each(["single-label", "multi-label", "spans"])("a new rules file has examples that run, for %s", async (task) => {
  const client = await startExploring({ "lflens.json": { ...CONFIG, task }, "rows.csv": ROWS });
  const name = "lfs/more.lfr";
  expect(await client.ask("newRulesFile", { file: name })).toEqual({ file: client.uri(name), isListed: true });
  expect((await client.ask("newRulesFile", { file: "top.lfr" })).isListed).toBe(false);
  await expect(client.ask("newRulesFile", { file: name })).rejects.toThrow("can't be written");
  const text = readText(client.root, name);
  expect(text).not.toMatch(/^[^#\n]/m);
  await client.open(name, text.slice(text.indexOf("# rule ")).replaceAll("# ", ""));
  await expect.poll(async () => (await client.lensTitles(name))[0]).toContain("coverage 0.0%");
});

test("New Project doesn't ask which column of a CoNLL file is the text, and makes a project in a new subfolder", async () => {
  const client = new LspClient(makeFolder({ "a.conll": "Ann B-PER\nsings O\n\nBob B-PER\nruns O\n" }));
  onTestFinished(() => client.close());
  await client.initialize();
  const ask = (name, params) => client.ask(name, { project: client.uri("second"), ...params });
  const proposal = await ask("propose", { data: client.uri("a.conll"), reading: {} });
  const [answers, asked] = [{}, []];
  let step = await ask("plan", { proposal, answers });
  for (; step.question; step = await ask("plan", { proposal, answers })) {
    asked.push(step.question.key);
    Object.assign(answers, step.question.choices[0].answer);
  }
  expect(asked).toEqual(["task", "label", "classes"]);
  await expect(ask("offerMeaning", { plan: { ...step.plan, classes: ["A", "A"] } })).rejects.toThrow("classes");
  await ask("createProject", { plan: { ...step.plan, language: "rules" } });
  expect(JSON.parse(readText(client.root, "second/lflens.json"))).toMatchObject({ corpus: "../a.conll" });
  await expect.poll(() => client.status[0]?.totals).toMatchObject({ rows: 2, errors: 0 });
});
