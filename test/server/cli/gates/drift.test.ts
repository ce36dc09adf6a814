import { expect, test } from "vitest";
import { lflens, lflensJson } from "../../../support/cli.ts";
import { comments } from "../../../support/comments.ts";
import { makeFolder } from "../../../support/folders.ts";
import { startExploring } from "../../../support/lsp-client.ts";

const csv = (texts) => `text\n${Array.from({ length: 200 }, (_, at) => texts[at % texts.length]).join("\n")}\n`;
const FILES = comments({
  "rows.csv": csv(["buy now", "nice song", "a song I like", "this song again"]),
  "new.csv": csv(["buy now", "buy \x1b[31mthis", "buy now", "nice song"]),
  "empty.csv": "text\n",
  "other.csv": "body,stars\nhello,1\n",
});

test("drift names what moved and shows rows, and fails only when asked to", async () => {
  const root = makeFolder(FILES);
  const { status, stdout } = await lflens(root, "drift", "--input", "new.csv");
  expect([status, stdout]).toEqual([0, expect.stringMatching(/^Drift found between 200 new rows and 200 corpus rows/)]);
  expect(stdout).toMatch(/25\.0% → {2}75\.0% {2}with a vote from "buy"\n +such as row \w+: buy now/);
  expect(stdout).not.toContain("\x1b");

  const failed = await lflens(root, "drift", "--input", "new.csv", "--json", "--fail-on-drift");
  expect([failed.status, JSON.parse(failed.stdout).drifted]).toEqual([1, true]);
  expect((await lflensJson(root, "drift", "--input", "rows.csv", "--fail-on-drift")).drifted).toBe(false);
  expect((await lflensJson(root, "drift", "--input", "new.csv", "--least-effect", "3")).drifted).toBe(false);
});

test.each([
  [["empty.csv"], /empty/],
  [["other.csv"], /no column "text"/],
  [["new.csv", "--from", "nowhere"], /no exported model/],
  [["new.csv", "--false-alarm-rate", "5%"], /false-alarm rate/],
])("drift refuses --input %j", async (flags, message) => {
  const { status, stdout } = await lflens(makeFolder(FILES), "drift", "--json", "--input", ...flags);
  expect([status, JSON.parse(stdout).problems[0].message]).toEqual([2, expect.stringMatching(message)]);
});

test("the editor gets the text that the command prints", async () => {
  const client = await startExploring(FILES);
  const { summary, text } = await client.ask("drift", { input: client.uri("new.csv") });
  expect(summary).toMatch(/^Drift found/);
  expect(`${text}\n`).toBe((await lflens(client.root, "drift", "--input", "new.csv")).stdout);
});
