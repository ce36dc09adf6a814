import { expect, test } from "vitest";
import { lflens, lflensJson } from "../../../support/cli.ts";
import { errorsOf, openProject, votesOf } from "../../../support/engine.ts";
import { makeFolder, writeFiles } from "../../../support/folders.ts";
import { startChatServer } from "../../../support/lfs/chat-server.ts";
import { startExploring } from "../../../support/lsp-client.ts";

const FILE = "lfs/a.lfr";
const TEXTS = ["angry card", "calm card", "angry song", "calm song", "vague card"];

/** It says yes where the row has the question's last word, and rambles about the vague row. */
const startModel = () =>
  startChatServer(({ row, body }) => {
    const [, word] = /Is it (\w+)\?/.exec(JSON.stringify(body.messages));
    return row.includes("vague") ? "Hard to tell." : row.includes(word) ? "Yes." : "no";
  });

const filesOf = ({ url }, rules, llm = {}) => ({
  "lflens.json": { corpus: "rows.csv", classes: ["A", "B"], llm: { url, model: "tiny", vote: false, ...llm } },
  "rows.csv": `text\n${TEXTS.join("\n")}\n`,
  [FILE]: rules,
});

const askedRows = (chat) =>
  chat.calls
    .splice(0)
    .map(({ row }) => row)
    .sort();
const votesIn = async (root) => votesOf(await openProject(root).project.refresh());

test("it asks on command, about the rows left open, and its answers outlive edits", async () => {
  const chat = await startModel();
  const root = makeFolder(filesOf(chat, 'rule a: B if llm says yes to "Is it angry?" and text has "card"'));
  expect(await lflensJson(root, "stats")).toMatchObject({
    lfs: [{ name: "a", answered: 0, votes: 0 }],
    problems: [{ code: "unanswered" }],
  });
  expect(chat.calls).toEqual([]);

  const { stderr } = await lflens(root, "stats", "--sample", "1");
  expect(stderr).toMatch(/Asking "a" about 1 row\. That is 1 call to "tiny".*All 3 rows/s);
  const { problems } = await lflensJson(root, "stats", "--ask");
  expect(askedRows(chat)).toEqual(["angry card", "calm card", "vague card"]);
  expect(problems.map(({ code }) => code)).toContain("unreadable-reply");
  expect(await votesIn(root)).toEqual({ a: "1----" });

  writeFiles(root, { [FILE]: 'rule renamed: A if not llm says yes to "Is it angry?"' });
  expect(await votesIn(root)).toEqual({ renamed: "-0---" });
  await lflensJson(root, "stats", "--ask");
  expect(askedRows(chat)).toEqual(["angry song", "calm song"]);
  expect(await votesIn(root)).toEqual({ renamed: "-0-0-" });
});

test.for([
  ['text has "song" or the LLM answers "yes" to "Is it angry?"', "--11-", "1-11-", 3],
  ['not (text has "song" and llm says no to "Is it angry?")', "11--1", "111-1", 2],
  [
    'text has "song" and llm says yes "Is it angry?" or text has "card" and llm says yes to "Is it calm?"',
    "-----",
    "-11--",
    5,
  ],
])("%s", async ([condition, before, after, calls]) => {
  const chat = await startModel();
  const root = makeFolder(filesOf(chat, `rule a: B if ${condition}`));
  expect(await votesIn(root)).toEqual({ a: before });
  const { problems } = await lflensJson(root, "stats", "--ask");
  expect([await votesIn(root), chat.calls.length]).toEqual([{ a: after }, calls]);
  expect(problems.map(({ code }) => code)).not.toContain("unanswered");
});

test("rules share one budget, and pay once for a question that they share", async () => {
  const chat = await startModel();
  const rules = ['yes to "Is it angry?"', 'no to "Is it angry?"', 'yes to "Is it calm?"']
    .map((question, at) => `rule r${at}: B if llm says ${question}\n`)
    .join("");
  const root = makeFolder(filesOf(chat, rules, { budget: { calls: 7 } }));
  await lflens(root, "stats", "--ask");
  expect(chat.calls).toHaveLength(7);
  await lflens(root, "stats", "--ask");
  expect(chat.calls).toHaveLength(10);
  expect(await votesIn(root)).toEqual({ r0: "1-1--", r1: "-1-1-", r2: "-1-1-" });
});

test("in the editor, typing calls nothing, and Ask does", async () => {
  const chat = await startModel();
  const client = await startExploring(filesOf(chat, ""));
  await client.open(FILE, 'rule a: B if text has "song" and llm says yes to "Is it angry?"');
  await expect
    .poll(() => client.lensTitles(FILE))
    .toEqual(expect.arrayContaining(["1: answered 0 of 2 rows", "1: Ask…"]));
  expect(chat.calls).toEqual([]);
  await client.ask("ask", { lfs: ["a"] });
  await expect.poll(async () => (await client.lensTitles(FILE))[0]).toMatch(/^1: coverage 20\.0%/);
  expect(await client.lensTitles(FILE)).not.toContain("1: Ask…");
});

test("nothing is asked in an untrusted workspace", async () => {
  const chat = await startModel();
  const client = await startExploring(filesOf(chat, 'rule a: B if llm says yes to "Is it angry?"'), { trusted: false });
  expect(client.diagnosed(FILE, "untrusted")).toHaveLength(1);
  await client.ask("ask", { lfs: ["a"] }).catch(() => {});
  expect(chat.calls).toEqual([]);
});

test.for([
  ['llm says yes to "Why?"', /lflens\.json names none/],
  ['llm says "Why?"', /which answer counts/, 'llm says yes to "Why?"'],
  ['ask llm "Why?"', /A question reads/, 'llm says yes to "Why?"'],
  ['llm say yes to "Why?"', /Did you mean "says"/, 'llm says yes to "Why?"'],
  ['llm says yes to ""', /a question in quotes/],
  ['llm has "x"', /no column "llm"/],
])("the mistake in %s", async ([condition, message, mended]) => {
  const text = `rule a: B if ${condition}`;
  const files = { ...filesOf({}, text), "lflens.json": { corpus: "rows.csv", classes: ["A", "B"] } };
  const [error] = errorsOf(await openProject(files).project.refresh());
  expect(error.message).toMatch(message);
  const fixed = error.quickFixes.map(({ change }) => {
    const [{ offset, length, content }] = change.fix.edits;
    return text.slice(0, offset) + content + text.slice(offset + length);
  });
  expect(fixed).toEqual(mended ? [`rule a: B if ${mended}`] : []);
});
