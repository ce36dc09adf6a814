import { expect, test } from "vitest";
import { makeFolder } from "../support/folders.ts";
import { emptyHubCache, hub, NAME, serve } from "../support/models/hub.ts";
import { openEditor } from "./session.ts";

test("the editor offers the encoder, fetches it through its proxy, and then shows the figures", async () => {
  emptyHubCache();
  const { host, server, close, requests } = await hub();
  close();
  const proxy = await serve();
  proxy.server.on("connect", ({ url }, socket) => {
    if (url !== host) return socket.destroy();
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    server.emit("connection", socket);
  });
  const root = makeFolder({
    "lflens.json": { corpus: "rows.csv", classes: ["HAM", "SPAM"], endModel: { encoder: NAME } },
    "rows.csv": "text\npills\ntablets\nsong\ntune\n",
    "lfs/spam.lfr": 'rule drugs: SPAM if text is like "buy" at least 0.9\n',
  });
  const { HF_HOME, HF_ENDPOINT } = process.env;
  const settings = { "http.proxy": `http://${proxy.host}` };
  const editor = await openEditor(root, { settings, env: { HF_HOME, HF_ENDPOINT, HF_HUB_CACHE: "" } });
  await editor.open("spam.lfr");
  await expect.poll(editor.notifications).toContain(`needs the sentence encoder ${NAME} from ${host}`);
  expect([await editor.status(), requests]).toEqual(["LF Lens: download the encoder", []]);

  await editor.page.getByRole("button", { name: "Download", exact: true }).click();
  await expect.poll(async () => (await editor.lenses())[0]).toMatch(/^coverage 50\.0%/);
});
