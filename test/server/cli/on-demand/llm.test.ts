import path from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { lflens, lflensJson } from "../../../support/cli.ts";
import { IMPORT } from "../../../support/comments.ts";
import { makeFolder, readText, writeFiles } from "../../../support/folders.ts";
import { llmProject, startChatServer, startProxy } from "../../../support/lfs/chat-server.ts";

const KEY = "sk-secret-0123456789";

function setVariables(variables) {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value as string);
  onTestFinished(() => void vi.unstubAllEnvs());
}

const through = ({ origin }) => ({ HTTP_PROXY: origin, http_proxy: origin, NO_PROXY: "", no_proxy: "" });

test("it says what it will take, stops at the budget, and still writes the labels", async () => {
  const chat = await startChatServer();
  const root = makeFolder(llmProject(chat, 20, { budget: { calls: 5 } }));
  expect((await lflens(root, "stats", "--sample", "0")).stderr).toMatch(/All 20 rows .* about 1,\d00 tokens/);
  expect(chat.calls).toEqual([]);

  const { status, stderr } = await lflens(root, "label", "--ask", "--out", "labels.jsonl");
  expect(status).toBe(0);
  expect(stderr).toMatch(/20 calls to "tiny" .* about 1,\d00 tokens. The budget is 5 calls.*5 calls and 500 tokens/s);
  expect(stderr).toMatch(/warning: .*budget/);
});

test("the key goes to the server, and to no LF or proxy", async () => {
  const chat = await startChatServer();
  const proxy = await startProxy(chat);
  setVariables({ LFLENS_LLM_KEY: KEY, OPENAI_API_KEY: "sk-other", ...through(proxy) });
  const root = makeFolder({
    ...llmProject(chat, 2),
    "lfs/peek.ts": `${IMPORT}export const peek = lf(() => { throw new Error("has " + process.env.LFLENS_LLM_KEY); });`,
    "lfs/peek.py": `import os\nfrom snorkel.labeling import labeling_function\n@labeling_function()\ndef look(x):\n    raise ValueError(f"has {os.environ.get('LFLENS_LLM_KEY')}")\n`,
  });
  expect((await lflens(root, "stats")).stderr).toMatch(/has undefined.*has None/s);

  expect((await lflens(makeFolder(llmProject(chat, 1)), "stats", "--ask")).status).toBe(0);
  expect(chat.calls.map(({ headers }) => headers.authorization)).toEqual([`Bearer ${KEY}`]);
  expect(proxy.hosts).toEqual([]);
});

test("another host gets rows only once a flag names it, and plain http only by its whole address", async () => {
  const chat = await startChatServer();
  const proxy = await startProxy(chat);
  setVariables({ LFLENS_LLM_KEY: KEY, ...through(proxy) });
  const root = makeFolder(llmProject({ url: "http://llm.invalid/v1" }, 2));
  for (const flags of [[], ["--allow-host", "llm.invalid"], ["--allow-host", "http://other.invalid"]])
    expect(await lflens(root, "stats", "--ask", ...flags)).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/2 rows .* and your key .* unencrypted.* add --allow-host http:\/\/llm.invalid\n/),
    });
  expect(proxy.hosts).toEqual([]);

  expect((await lflens(root, "stats", "--ask", "--allow-host", "http://LLM.invalid")).status).toBe(0);
  expect(chat.calls.map(({ headers }) => headers.host)).toEqual(["llm.invalid", "llm.invalid"]);
});

test("Spark refuses it", async () => {
  const root = makeFolder(llmProject({ url: "http://llm.invalid/v1" }, 2));
  expect((await lflens(root, "label", "--out", "out", "--spark", "local")).stderr).toContain("Spark can't take an LLM");
});

test("a question that two rules have in common is counted and paid for once, also when all is asked again", async () => {
  const chat = await startChatServer(() => "yes");
  const root = makeFolder({
    ...llmProject(chat, 3, { vote: false }),
    "lfs/a.lfr": `rule a: SPAM if llm says yes to "One?"
rule b: HAM if llm says yes to "One?" and llm says no to "Two?"`,
  });
  const { stderr } = await lflens(root, "stats", "--ask");
  expect(stderr).toMatch(/"a" about 3 rows\. That is 3 calls.*"b" 3 questions on its rows\. That is 3 calls/s);
  expect(chat.calls).toHaveLength(6);
  const { lfs } = await lflensJson(root, "stats", "--ask-all-again");
  expect(lfs).toMatchObject([{ answered: 3 }, { answered: 3 }]);
  expect(chat.calls).toHaveLength(12);
});

test("a table's answers outlast another order of its columns", async () => {
  const chat = await startChatServer();
  const root = makeFolder({ ...llmProject(chat, 0), "rows.csv": "age,height\n31,170\n" });
  await lflens(root, "stats", "--ask");
  writeFiles(root, { "rows.csv": "height,age\n170,31\n" });
  expect((await lflensJson(root, "stats")).lfs).toMatchObject([{ answered: 1 }]);
});

test("the report gives a partly asked source's shares of the rows asked, and says so", async () => {
  const root = makeFolder(llmProject(await startChatServer(), 8));
  await lflens(root, "stats", "--sample", "2");
  await lflens(root, "report", "--out", path.join(root, "report.html"));
  const page = readText(root, "report.html");
  expect(page).toContain("<td>2</td><td>100.0%</td>");
  expect(page).toContain("has been asked about 2 rows of the corpus, chosen at random");
});
