import { expect, test } from "vitest";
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
