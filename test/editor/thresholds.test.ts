import { expect, test } from "vitest";
import { makeFolder, toJsonLines } from "../support/folders.ts";
import { tinyEncoder, under } from "../support/models/encoders.ts";
import { openEditor } from "./session.ts";

const WORDS = { card: [1, 0], post: [805, 593], wallet: [605, 796], song: [0, 1] };
const LINK = "[run](command:workbench.action.closeActiveEditor)";

test("a link in the hover sets a better threshold, and links in rows stay text", async () => {
  const rows = Object.keys(WORDS).flatMap((word, at) =>
    [1, 2, 3, 4, 5].map((copy) => ({ text: `${word} ${copy} ${LINK}`, label: at < 2 ? "B" : "A" })),
  );
  const root = makeFolder({
    "lflens.json": { corpus: "rows.jsonl", classes: ["A", "B"], endModel: { encoder: "encoder" } },
    "rows.jsonl": toJsonLines(rows),
    "lfs/a.lfr": 'rule late: B if text is like "card"\n',
    ...under("encoder", tinyEncoder(WORDS)),
  });
  const editor = await openEditor(root);
  await editor.open("a.lfr");
  const firstLens = async () => (await editor.lenses())[0];
  await expect.poll(firstLens).toMatch(/^coverage 75\.0%/);
  await editor.goTo(1, 7);
  expect(await editor.showHover(() => editor.run("Show or Focus Hover"), "Use 0.61")).toContain(LINK);
  await editor.page.locator(".monaco-hover:visible a", { hasText: "Use 0.61" }).click();
  await expect.poll(firstLens).toMatch(/^coverage 50\.0%/);
});
