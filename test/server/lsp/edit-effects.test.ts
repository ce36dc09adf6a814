import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { comments, IMPORT, LFS } from "../../support/comments.ts";
import { makeFolder, writeFiles } from "../../support/folders.ts";
import { RULES, startExploring } from "../../support/lsp-client.ts";

const project = (files) => comments(files, { labelModel: "majority" });
const effects = async (client, file = RULES) =>
  (await client.lensTitles(file)).filter((title) => / changed/.test(title));
const overall = (client) => client.ask("lfs", { order: { by: "source" }, limit: 0 });

/** `song` takes d from `free` to a tie, and covers e. */
const WIDER = LFS.replace("/song/", "/song|hugs|hello/");
const WIDER_EFFECT = ["5: +2 rows · 2 labels changed"];

test("an edit's lens counts rows, labels and gold until the file is saved, and lists those rows", async () => {
  const client = await startExploring(project());
  await client.type(RULES, WIDER);
  await expect.poll(() => effects(client)).toEqual(WIDER_EFFECT);
  await client.type(RULES, LFS.replace('/free/.test(row.text) ? "SPAM"', '/free/.test(row.text) ? "HAM"'));
  await expect.poll(() => effects(client)).toEqual(["4: 2 votes changed · 2 labels changed · gold 1 fixed, 1 broken"]);
  expect((await client.rows({ kind: "edited", lfs: ["free"] })).rows).toMatchObject([
    { id: "b", labelBefore: "SPAM", label: "HAM", gold: "SPAM" },
    { id: "d", labelBefore: "SPAM", label: "HAM", gold: "HAM" },
  ]);
  await client.request("workspace/executeCommand", (await client.lenses(RULES))[2].command);
  expect(client.messages).toEqual([expect.stringContaining("SPAM → HAM: free hugs")]);

  await client.type(RULES, WIDER);
  writeFiles(client.root, { [RULES]: WIDER });
  await expect
    .poll(async () => [(await client.lensTitles(RULES))[2], await effects(client)])
    .toEqual([expect.stringContaining("coverage 80.0%"), []]);
  await client.type(RULES, LFS);
  await expect.poll(() => effects(client)).toEqual(["5: −2 rows · 2 labels changed"]);
});

test("each of several edits has its own effect; a new name has none, and a deleted LF counts in the whole", async () => {
  const client = await startExploring(project());
  const added = 'export const hello = lf((row) => (/hello/.test(row.text) ? "HAM" : null));';
  await client.type(RULES, LFS.replace("/buy/", "/buy this/").replace("const song", "const tune") + added);
  await expect
    .poll(() => effects(client))
    .toEqual(["3: −1 row · 1 label changed · gold 0 fixed, 1 broken", "6: +1 row · 1 label changed"]);
  await client.type(RULES, LFS.replace(/export const song.*/, ""));
  await expect
    .poll(async () => (await overall(client)).edits?.brief)
    .toBe("accuracy 75.0% → 50.0% on all gold rows · −1 covered row · 1 label changed · gold 0 fixed, 1 broken");
});

const rule = (name, word, vote) =>
  `export const ${name} = lf((row) => (/${word}/.test(row.text) ? "${vote}" : null));\n`;

test("of two new LFs on the same row, each lens and list has what undoing that one would take back", async () => {
  const saved = IMPORT + rule("song", "nice", "HAM");
  const client = await startExploring(project({ [RULES]: saved }));
  // Row a is SPAM. Two right votes outweigh the wrong one, but either alone would only tie with it.
  await client.type(
    RULES,
    saved + rule("right", "now", "SPAM") + rule("also", "y n", "SPAM") + rule("wrong", "now", "HAM"),
  );
  const fixes = "+1 row · 1 label changed · gold 1 fixed, 0 broken";
  await expect.poll(() => effects(client)).toEqual([`3: ${fixes}`, `4: ${fixes}`, "5: +1 row · no label changed"]);
  expect((await client.rows({ kind: "edited", lfs: ["wrong"] })).rows).toMatchObject([
    { id: "a", labelBefore: "SPAM", label: "SPAM" },
  ]);
  expect((await client.rows({ kind: "edited" })).rows).toMatchObject([{ id: "a", labelBefore: null, label: "SPAM" }]);
});

test("among many edits a lens counts only votes, and its list has the labels too", async () => {
  const client = await startExploring(project());
  const names = ["one", "two", "three", "four", "five", "six"];
  await client.type(RULES, LFS + names.map((name, at) => rule(name, at === 0 ? "hello" : "now", "SPAM")).join(""));
  await expect
    .poll(async () => (await client.lensTitles(RULES)).filter((title) => title.includes("+")))
    .toEqual(names.map((_, at) => `${6 + at}: +1 row`));
  expect((await client.rows({ kind: "edited", lfs: ["one"] })).about).toBe("+1 row · 1 label changed");
});

test("with an LF muted, the labels before and after an edit are both without it", async () => {
  const client = await startExploring(project());
  await client.ask("mute", { lfs: ["free"], isMuted: true });
  await client.type(RULES, LFS.replace("/song/", "/song|hugs/"));
  await expect.poll(() => effects(client)).toEqual(["5: +1 row · 1 label changed · gold 1 fixed, 0 broken"]);
  for (const lfs of [["song"], undefined])
    expect((await client.rows({ kind: "edited", lfs })).rows).toMatchObject([
      { id: "d", labelBefore: null, label: "HAM" },
    ]);
});

test("changing a word of a list counts the LF that it replaced", async () => {
  const list = (words) =>
    `${IMPORT}export const all = ${JSON.stringify(words)}.map((word) => lf(word, (row) => (row.text.includes(word) ? 0 : null)));`;
  const client = await startExploring(project({ [RULES]: list(["song", "hugs"]) }));
  await client.type(RULES, list(["song", "hello"]));
  await expect.poll(() => effects(client)).toEqual(["2: +1 −1 rows · 2 labels changed · gold 0 fixed, 1 broken"]);
});

test("the saved version is run again when the rows change under unsaved edits", async () => {
  const client = await startExploring(project());
  await client.type(RULES, WIDER);
  writeFiles(client.root, { "rows.csv": "id,text\na,hello\n" });
  await expect.poll(() => effects(client)).toEqual(["5: +1 row · 1 label changed"]);
});

test("against HEAD, saved edits and new and deleted files count, until they are committed", async () => {
  const top = makeFolder();
  const root = path.join(top, "a project");
  const other = `${IMPORT}export const hi = lf((row) => (row.id === "e" ? 1 : null));`;
  const git = (...args) =>
    execFileSync(
      "git",
      ["-c", "user.name=t", "-c", "user.email=t@example.com", "-c", "commit.gpgsign=false", ...args],
      { cwd: top, stdio: "pipe" },
    );
  const commit = () => [git("add", "-A"), git("commit", "-m", "LFs")];
  writeFiles(root, project());
  git("init");
  const client = await startExploring(root, { compareWith: "HEAD" });
  await expect.poll(async () => (await overall(client)).noBaseline).toBe("The project has no git commit yet.");

  commit();
  writeFiles(root, { [RULES]: WIDER });
  await expect.poll(() => effects(client)).toEqual(WIDER_EFFECT);
  writeFiles(root, { [RULES]: LFS, "lfs/other.ts": other });
  await expect.poll(() => effects(client, "lfs/other.ts")).toEqual(["2: +1 row · 1 label changed"]);
  commit();
  await expect.poll(() => effects(client, "lfs/other.ts")).toEqual([]);
  fs.rmSync(path.join(root, "lfs/other.ts"));
  await expect.poll(async () => (await overall(client)).edits?.brief).toContain("−1 covered row · 1 label changed");

  await client.notify("lflens/compareWith", { compareWith: "saved" });
  await expect.poll(async () => (await overall(client)).edits).toBeUndefined();
});

test("while a version has an error, the total says that it can't be compared", async () => {
  const client = await startExploring(project({ [RULES]: `${LFS}(` }));
  await client.type(RULES, LFS);
  await expect.poll(async () => (await overall(client)).noBaseline).toBe("can't compare: that version has an error");
  expect(await effects(client)).toEqual([]);
});
