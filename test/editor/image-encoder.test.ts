import { expect, test } from "vitest";
import { makeFolder } from "../support/folders.ts";
import { tinyImageEncoder } from "../support/models/encoders.ts";
import { emptyHubCache, hub, NAME } from "../support/models/hub.ts";
import { pictureProject } from "../support/models/picture-projects.ts";
import { openEditor } from "./session.ts";
import { click } from "./workbench.ts";

test("the editor asks for the image encoder, makes an LF of the pictures like one, and trains", async () => {
  emptyHubCache();
  const { host, requests } = await hub(undefined, tinyImageEncoder());
  const rules = 'rule says_red: red if text has "rust"\nrule says_green: green if text has "moss"\n';
  const root = makeFolder(
    await pictureProject(36, (at) => ({ text: ["rust", "moss", "sky"][at % 3] }), {
      config: { endModel: { encoder: NAME } },
      files: { "lfs/captions.lfr": rules },
    }),
  );
  const { HF_HOME, HF_ENDPOINT } = process.env;
  const editor = await openEditor(root, {
    env: { HF_HOME, HF_ENDPOINT, HF_HUB_CACHE: "" },
    viewport: { width: 1600, height: 1200 },
  });
  await editor.open("captions.lfr");
  await expect.poll(editor.notifications).toContain(`needs the image encoder ${NAME} from ${host}`);
  await expect.poll(async () => (await editor.lenses())[0]).toMatch(/^coverage 33\.3%/);
  expect(requests).toEqual([]);
  await editor.page.getByRole("button", { name: "Download", exact: true }).click();
  await expect.poll(editor.status).toBe("36 rows · coverage 66.7%");

  await editor.openSidebar();
  const rows = editor.tree("Rows");
  await expect.poll(rows.texts).toContainEqual(expect.stringMatching(/Overruled by the picture.*0 rows/));
  await editor.run("LF Lens: Search Rows");
  await editor.answer("Search where?", "photo");
  await editor.waitForQuestion("Search Rows");
  await editor.quickInputBox.fill("~ pictures/2.png");
  await expect.poll(() => editor.textOf(".quick-input-message")).toContain("12 rows with a similarity of at least 0.5");
  await editor.keyboard.press("Enter");
  await rows.row("1.00").hover();
  await click(rows.row("1.00").locator('[aria-label="More Like This"]'));
  await expect.poll(rows.texts).toContainEqual(expect.stringContaining('photo is like "pictures/2.png"'));
  await rows.click("New LF that votes blue");
  await expect.poll(editor.status).toBe("36 rows · coverage 100.0%");

  await editor.run("LF Lens: Train");
  await expect.poll(editor.notifications).toContain("embedding end model on 36 labelled rows");
});
