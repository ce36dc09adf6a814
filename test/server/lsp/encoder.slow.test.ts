import { beforeEach, expect, test } from "vitest";
import { DEFAULT_ENCODER, MULTILINGUAL_ENCODER } from "../../../engine/encoder/source.ts";
import { lflens, lflensJson } from "../../support/cli.ts";
import { makeFolder, writeFiles } from "../../support/folders.ts";
import { startExploring } from "../../support/lsp-client.ts";
import { emptyHubCache, hub, hubBehindProxy, NAME } from "../../support/models/hub.ts";

const RULES = "lfs/spam.lfr";
const project = (config = {}) =>
  makeFolder({
    "lflens.json": { corpus: "rows.csv", classes: ["HAM", "SPAM"], endModel: { encoder: NAME }, ...config },
    "rows.csv": "text\npills\ntablets\nsong\ntune\n",
    [RULES]: 'rule drugs: SPAM if text is like "buy" at least 0.9\n',
  });

async function fixesFor(client, file, code) {
  const diagnostics = client.diagnosed(file, code);
  const [{ range }] = diagnostics;
  return client.request("textDocument/codeAction", {
    textDocument: { uri: client.uri(file) },
    range,
    context: { diagnostics },
  });
}

const coverage = (client) => client.status[0].totals.coverage;

beforeEach(emptyHubCache);

test("the editor fetches nothing until the quick fix is chosen, and then the figures come", async () => {
  const { host, requests } = await hub();
  const client = await startExploring(project({ endModel: { encoder: NAME, model: "embedding" } }));
  const description = `the sentence encoder ${NAME} from ${host}`;
  expect(client.status[0].missingEncoder).toEqual({ name: NAME, description });
  expect(client.diagnosed(RULES, "no-encoder")[0].message).toMatch(/"LF Lens: Download Encoder".*"lflens download"/);
  const [{ title, command }] = await fixesFor(client, RULES, "no-encoder");
  expect([title, requests]).toEqual([`Download ${description}`, []]);

  await client.request("workspace/executeCommand", command);
  await expect.poll(() => coverage(client)).toBe(0.5);
  expect([client.status[0].missingEncoder, client.diagnosed(RULES, "no-encoder")]).toEqual([undefined, []]);
});

test("a command fetches only when told to, and an open editor sees the encoder arrive", async () => {
  const { requests } = await hub();
  const root = project();
  const client = await startExploring(root);
  expect([(await lflens(root, "stats")).status, requests]).toEqual([1, []]);
  expect((await lflens(root, "download")).stderr).toContain(`Downloading the sentence encoder ${NAME}`);
  await expect.poll(() => coverage(client)).toBe(0.5);
});

test("an untrusted workspace is offered no download, and refuses one", async () => {
  const { requests } = await hub();
  const client = await startExploring(project(), { trusted: false });
  expect(client.status[0].missingEncoder).toBeUndefined();
  await expect(client.ask("downloadEncoder", { encoder: NAME })).rejects.toThrow("once you trust");
  expect(requests).toEqual([]);
});

test("the editor's download goes through the proxy in its settings", async () => {
  const { host, proxy, asked } = await hubBehindProxy();
  const client = await startExploring(project());
  await client.notify("workspace/didChangeConfiguration", { settings: { http: { proxy: `http://${proxy.host}` } } });
  await client.ask("downloadEncoder", { encoder: NAME });
  expect([...asked]).toEqual([host]);
});

test("on the command line, meaning is consent, and makes embedding the end model", async () => {
  const { host } = await hub();
  const root = project({ meaning: true, classes: ["song", "pills"] });
  writeFiles(root, { [RULES]: 'rule drugs: pills if text is like "buy"\nrule music: song if text is like "melody"\n' });
  const announcement = `Downloading the sentence encoder ${NAME} from ${host}`;
  expect((await lflens(root, "stats")).stderr).toContain(announcement);
  expect((await lflensJson(root, "train")).model).toBe("embedding");
  emptyHubCache();
  await hub();
  expect(await lflens(root, "predict", "--input", "rows.csv", "--out", "out.csv")).toMatchObject({
    status: 0,
    stderr: expect.stringContaining("Downloading the sentence encoder"),
  });
});

test("text that isn't English gets a quick fix to a multilingual encoder, before anything is downloaded", async () => {
  const { requests } = await hub();
  const root = project({ meaning: true, endModel: {} });
  writeFiles(root, { "rows.csv": "text\n我的卡还没有到\n我要退款\n" });
  const client = await startExploring(root);
  expect(client.diagnosed("lflens.json", "other-language")[0].message).toContain(DEFAULT_ENCODER);
  const [{ edit }] = (await fixesFor(client, "lflens.json", "other-language")).filter(({ edit }) => edit);
  expect(edit.changes[client.uri("lflens.json")][0].newText).toContain(MULTILINGUAL_ENCODER);
  expect(requests).toEqual([]);
});
