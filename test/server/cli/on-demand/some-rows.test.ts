import { expect, test } from "vitest";
import { lflens } from "../../../support/cli.ts";
import { CONFIG, IMPORT } from "../../../support/comments.ts";
import { makeFolder } from "../../../support/folders.ts";
import { startExploring } from "../../../support/lsp-client.ts";

test("the table of stats, the lens and the hover say that an LF's figures are of the uncovered rows", async () => {
  const root = makeFolder({
    "lflens.json": { ...CONFIG, onDemand: "paid/*", concurrency: 1 },
    "rows.csv": "text\nbuy now\nbuy a song\nbuy more\nnice song\nhello\n",
    "lfs/a.lfr": 'rule buy: SPAM if text contains "buy"',
    "paid/a.ts": `${IMPORT}export const song = lf((row) => (row.text.includes("song") ? "HAM" : null));`,
  });
  const { stdout, stderr } = await lflens(root, "stats", "--only", "uncovered");
  const note = "has been asked about 2 rows of the corpus, chosen as uncovered. Its figures are for those alone";
  expect(stderr).toContain('Asking "song" about 2 uncovered rows.');
  expect(stdout).toMatch(/song \* .* 1 .* 50\.0%/);
  expect(stdout).toContain(`* "song" ${note}`);

  const client = await startExploring(root);
  await client.open("paid/a.ts");
  await expect
    .poll(async () => (await client.lenses("paid/a.ts"))[0]?.command.title)
    .toMatch(/^answered 2 of 5 rows, chosen as uncovered · coverage 50.0% of those/);
  const [{ range }] = await client.lenses("paid/a.ts");
  const { contents } = await client.request("textDocument/hover", {
    textDocument: { uri: client.uri("paid/a.ts") },
    position: { line: range.start.line, character: "export const s".length },
  });
  expect(contents.value).toContain(note);
  expect(contents.value).toContain("coverage **50.0%**: the share of the rows asked");
});
