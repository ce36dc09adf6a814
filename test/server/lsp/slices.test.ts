import { expect, test } from "vitest";
import { SLICED } from "../../support/lfs/slices.ts";
import { RULES, startExploring } from "../../support/lsp-client.ts";

const CODE = `import { lf, slice } from "lflens";
export const buy = lf((row) => (row.text.includes("buy") ? "SPAM" : null));
export const liked = slice((row) => row.likes > 4);
export const byWord = ["buy", "hello"].map((word) => slice(word, (row) => row.text.includes(word)));
`;

test("a slice has a lens, which lists its rows and follows edits", async () => {
  const client = await startExploring({ ...SLICED, [RULES]: CODE });
  const ofSlices = async () => (await client.lensTitles(RULES)).slice(1);
  expect(await ofSlices()).toEqual([
    expect.stringMatching(
      /^3: slice · 4 rows \(66\.7%\) · LF coverage 25\.0% · F1 66\.7% \(\d+–\d+\) on 3 gold rows, 2 unlabelled$/,
    ),
    "4: 2 slices · 1 to 2 rows",
  ]);
  expect(await client.ids({ kind: "slice", slice: "liked" })).toEqual(["a", "c", "d", "e"]);
  expect((await client.ask("lfs", { order: { by: "name" }, limit: 10 })).total).toBe(1);

  const { command, arguments: given } = (await client.lenses(RULES))[1].command;
  await client.request("workspace/executeCommand", { command, arguments: given });
  expect(client.messages[0]).toMatch(/^liked: 4 rows.*\n {2}buy now\n {2}nice song/);

  await client.type(RULES, CODE.replace("row.likes > 4", 'row.id === "c"'));
  await expect
    .poll(async () => (await ofSlices())[0])
    .toMatch(/^3: slice · 1 row .* · accuracy 0\.0% .* on 1 gold row/);
  await client.type(RULES, CODE.replace("row.likes > 4", "row.likes > 99"));
  await expect.poll(async () => (await ofSlices())[0]).toBe("3: slice · no rows");
  await client.type(RULES, CODE.replace("row.likes > 4", "row.likes >"));
  await expect
    .poll(async () => (await client.lensTitles(RULES)).find((title) => title.startsWith("3:")))
    .toBe("3: slice · no rows · stale");
});

test("a slice among rules is outlined, formatted, completed and renamed", async () => {
  const [file, text] = ["lfs/a.lfr", 'rule liked: SPAM if likes > 4\nSLICE  liked :likes>4\nslice other: id = "a"\n'];
  const client = await startExploring({ ...SLICED, [file]: text });
  await client.open(file, text);
  const ask = (method, more) =>
    client.request(`textDocument/${method}`, { textDocument: { uri: client.uri(file) }, ...more });
  const rename = (newName) => ask("rename", { position: { line: 1, character: 8 }, newName });

  expect((await ask("documentSymbol")).map(({ name, detail }) => `${name} ${detail}`)).toEqual([
    "liked SPAM",
    "liked slice",
    "other slice",
  ]);
  expect((await ask("formatting", { options: {} }))[0].newText).toContain("slice liked: likes > 4\n");
  expect((await ask("completion", { position: { line: 2, character: 13 } })).map(({ label }) => label)).toContain(
    "likes",
  );
  expect(Object.values((await rename("well liked")).changes)).toMatchObject([
    [{ newText: "`well liked`", range: { start: { line: 1 } } }],
  ]);
  await expect(rename("other")).rejects.toThrow('There is a slice named "other" already.');
});
