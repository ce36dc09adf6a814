import fs from "node:fs";
import path from "node:path";
import sharp from "sharp";
import { expect, test } from "vitest";
import { exampleData } from "../../scripts/example-data.ts";
import { EXAMPLE, ROOT } from "../../scripts/paths.ts";
import { openEditor } from "../editor/session.ts";
import { makeFolder } from "../support/folders.ts";

test("the sidebar explains a conflict", async () => {
  const copyOf = (file) => fs.readFileSync(path.join(EXAMPLE, file));
  const data = await exampleData();
  const folder = makeFolder({
    "mail/lflens.json": copyOf("lflens.json"),
    "mail/lfs/mail.ts": copyOf("lfs/mail.ts"),
    "mail/data/corpus.csv": data.corpus,
    "mail/data/test.csv": data.test,
  });
  const editor = await openEditor(path.join(folder, "mail"), { viewport: { width: 1500, height: 860 } });
  await editor.open("mail.ts");
  await editor.openSidebar();
  const conflicts = editor.tree("Conflicts");
  await conflicts.click("reply ↔ shouts");
  await conflicts.click("bind + lex");
  await (await editor.panel(".parts")).locator("mark").first().waitFor();
  await expect.poll(editor.lenses).toContainEqual(expect.stringContaining("accuracy"));
  await editor.page.waitForTimeout(3000);
  const picture = sharp(await editor.page.screenshot()).png({ palette: true });
  await picture.toFile(path.join(ROOT, "docs/images/explorer.png"));
});
