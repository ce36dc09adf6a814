import { execFileSync } from "node:child_process";
import { expect, inject, test } from "vitest";
import { ROOT } from "../../scripts/paths.ts";
import { lflens } from "../support/cli.ts";
import { comments } from "../support/comments.ts";
import { makeFolder, readJsonLines, readText } from "../support/folders.ts";

/** Their labels take more than the 10 MB from which `datasets` would take the columns' types. */
const FIRST_ROWS = 200_000;

test.for([
  ["no label", ""],
  ["gold", "HAM"],
])("the manual's Python loads labels whose first rows all have %s", async ([, gold]) => {
  const first = Array.from({ length: FIRST_ROWS }, (_, row) => `00${row},hello,${gold}\n`);
  const root = makeFolder(comments({ "rows.csv": `id,text,label\n${first.join("")}last,buy now,\n` }));
  await lflens(root, "label", "--out", "labels.jsonl");
  const [, code] = /```python\n([^`]*"labels\.jsonl"[^`]*)```/.exec(readText(ROOT, "docs/command-line.md"));
  const script = `import datasets, json, pandas\n${code}print(json.dumps([dataset[0], dataset[-1]]))`;
  const env = { ...process.env, HF_HUB_OFFLINE: "1" };
  const loaded = JSON.parse(execFileSync(inject("python"), ["-c", script], { cwd: root, env }));
  const written = readJsonLines(root, "labels.jsonl");
  expect(loaded).toEqual([written[0], written[FIRST_ROWS]]);
});
