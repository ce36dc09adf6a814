import { expect, test } from "vitest";
import { CancellationTokenSource } from "vscode-languageserver-protocol/node";
import { IMPORT } from "../../support/comments.ts";
import { llmProject, startChatServer } from "../../support/lfs/chat-server.ts";
import { startExploring } from "../../support/lsp-client.ts";

const CONFIG = { corpus: "rows.csv", classes: ["HAM", "SPAM"] };
const ROWS = "id,text\na,buy\nb,buy it\nc,buy now\nd,buy more\ne,buy less\n";
const RULE = 'rule buy: SPAM if text has "buy"\n';

test("a row that leaves its list is followed by the one that stood below it", async () => {
  const client = await startExploring({ "lflens.json": CONFIG, "rows.csv": ROWS, "lfs/rules.lfr": RULE });
  const [set, name] = [{ kind: "uncertain" }, { row: 2, id: "c" }];
  const position = await client.ask("position", { set, name });
  expect(position).toBe(2);
  await client.ask("label", { name, label: { label: "SPAM" } });
  await expect.poll(() => client.ask("position", { set, name })).toBe(null);
  const next = async (params) =>
    (await client.ask("nextRow", { source: set, after: 2, seen: ["c"], ...params })).row.id;
  expect(await next({ position })).toBe("d");
  expect(await next({ position: 4 })).toBe("a");
});

/** Starts an Ask on a service that never answers, and cancels it once its call has arrived. */
async function cancelHangingAsk(files) {
  const chat = await startChatServer(undefined, { delay: 3_600_000 });
  const client = await startExploring(files(chat));
  const cancellation = new CancellationTokenSource();
  const asked = client.request("lflens/ask", { project: client.uri() }, cancellation.token);
  await expect.poll(() => chat.calls.length).toBeGreaterThan(0);
  cancellation.cancel();
  return { client, asked };
}

const onDemandProject = ({ url }) => ({
  "lflens.json": { ...CONFIG, onDemand: "lfs/slow.ts", timeout: 3600, concurrency: 1 },
  "rows.csv": ROWS,
  "lfs/slow.ts": `${IMPORT}export const slow = lf(async () => {
    await fetch("${url}", { method: "POST", body: '{"messages":[{"content":""}]}' });
    return "SPAM";
  });`,
});

test.each([
  ["an LLM", (chat) => llmProject(chat, 4, {}, { timeout: 3600 })],
  ["an LF's service", onDemandProject],
])("the calls to %s that hang after Cancel can be given up", async (_, files) => {
  const { client, asked } = await cancelHangingAsk(files);
  await client.ask("giveUpCalls");
  expect((await asked).summary).toContain("Got 0 new answers.");
});

test("the next Ask takes over from a cancelled one that hangs", async () => {
  const { client, asked } = await cancelHangingAsk(onDemandProject);
  await expect(client.ask("ask", { sample: 0 })).resolves.toMatchObject({ warnings: [] });
  expect((await asked).summary).toBe("Got 0 new answers.");
});
