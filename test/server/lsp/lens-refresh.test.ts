import { expect, onTestFinished, test } from "vitest";
import { makeFolder } from "../../support/folders.ts";
import { LspClient } from "../../support/lsp-client.ts";

test("an editor that doesn't fetch the new lenses is asked again, though the figures stay the same", async () => {
  const client = new LspClient(
    makeFolder({
      "lflens.json": { corpus: "rows.csv", classes: ["HAM", "SPAM"] },
      "rows.csv": "text\nbuy now\na song\n",
      "lfs/a.lfr": 'rule buy: SPAM if text has "buy"',
    }),
  );
  onTestFinished(() => client.close());
  // New figures come with a status, and a reminder comes alone.
  const events = [];
  client.connection.onNotification("lflens/status", () => events.push("status"));
  client.connection.onRequest("workspace/codeLens/refresh", () => void events.push("refresh"));
  await client.initialize({ capabilities: { workspace: { codeLens: { refreshSupport: true } } } });
  await expect.poll(() => events.slice(-2)).toEqual(["refresh", "refresh"]);
});
