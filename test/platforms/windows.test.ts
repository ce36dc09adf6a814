// What only Windows has: drives, shares, its limit on the length of a path, and files that a program holds.
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { comments, LFS, ROWS } from "../support/comments.ts";
import { exists, readText } from "../support/folders.ts";
import { LANGUAGES } from "../support/lfs/languages.ts";
import { CLI, lflens, makeFolder, native, runNode, startNode, system } from "./system.ts";

const [, PYTHON] = LANGUAGES;
const IN_PYTHON = PYTHON.head + PYTHON.lf("hello", "HAM", PYTHON.matches("hello"));
const stats = async (cwd, ...args) => JSON.parse(await lflens(cwd, ["stats", ...args, "--json"]));

test("globs lead to data and LFs on another drive, and labels are written there", async () => {
  const other = makeFolder(
    { "in/a.csv": ROWS, "in/old.csv": "text\nold\n", "in/~$a.csv": "lock", "code/a.ts": LFS, "code/b.py": IN_PYTHON },
    system.drives["D:"],
  );
  const at = (name) => native(path.join(other, name));
  const config = { corpus: [at("in/*.csv"), `!${at("in/old*")}`], lfs: at("code/*"), classes: ["HAM", "SPAM"] };
  const root = makeFolder({ "lflens.json": config });
  const { lfs, ...totals } = await stats(root);
  expect(totals).toMatchObject({ rows: 5, coverage: 1, problems: [] });
  expect(lfs.find(({ name }) => name === "free")).toMatchObject({
    file: expect.stringMatching(/^D:.*a\.ts$/),
    line: 4,
  });
  await lflens(root, ["train"]);
  await lflens(root, ["predict", "--input", at("in/a.csv"), "--out", at("labels.csv")]);
  expect(readText(other, "labels.csv")).toContain("a,SPAM");
  const { stderr } = await runNode(root, [CLI, "label", "--out", at("in/labels.csv")]);
  expect(stderr).toContain("would be read as an input");
});

test("a wide glob doesn't take a file on another drive for the project's own", async () => {
  const [root, other] = [makeFolder(comments({}, { corpus: "**/*.csv" })), makeFolder({}, system.drives["D:"])];
  await lflens(root, ["label", "--out", native(path.join(other, "labels.csv"))]);
  expect(exists(other, "labels.csv")).toBe(true);
});

test("init takes data from another drive", async () => {
  const [root, other] = [makeFolder({}), makeFolder({ "rows.csv": ROWS }, system.drives["D:"])];
  await lflens(root, ["init", "--data", native(path.join(other, "rows.csv"))]);
  expect((await stats(root)).rows).toBe(5);
});

test("a project on a network share works", async () => {
  const files = comments({ "data/a.csv": ROWS, "lfs/more.py": IN_PYTHON }, { corpus: "data/*.csv" });
  const share = path.win32.join("\\\\server\\share", path.basename(makeFolder(files, system.share)));
  const { lfs, ...totals } = await stats(system.folder, share);
  expect(totals).toMatchObject({ rows: 5, coverage: 1, problems: [] });
  expect(lfs.find(({ name }) => name === "free")).toMatchObject({ file: "lfs/rules.ts", line: 4 });
  await lflens(system.folder, ["train", share]);
});

test("a project may be named in another letter case", async () => {
  const root = makeFolder(comments({ "lfs/more.py": IN_PYTHON, "lfs/bad.ts": "throw new Error();" }));
  const { stdout } = await runNode(system.folder, [CLI, "stats", native(root).toLowerCase(), "--json"]);
  expect(JSON.parse(stdout)).toMatchObject({ coverage: 1, problems: [{ file: "lfs/bad.ts", line: 1 }] });
});

test("data and labels may have paths of over 260 characters", async () => {
  const deep = Array(6).fill("a long name ".repeat(4).trim()).join("/");
  const root = makeFolder(comments({ [`${deep}/a.csv`]: ROWS }, { corpus: `${deep}/*.csv` }));
  await lflens(root, ["label", "--out", `${deep}/labels.jsonl`]);
  expect(exists(root, `${deep}/labels.jsonl`)).toBe(true);
});

test("Python runs from a virtual environment", async () => {
  const root = makeFolder(comments({ "lfs/more.py": `import only_here\n${IN_PYTHON}` }));
  await runNode(root, ["-e", 'child_process.execFileSync("python", ["-m", "venv", "--without-pip", ".venv"])']);
  fs.writeFileSync(path.join(root, ".venv/Lib/site-packages/only_here.py"), "");
  expect(await stats(root)).toMatchObject({ coverage: 1, problems: [] });
});

test("labels aren't written over a file that is open as Excel has it, and the message says so", async () => {
  const root = makeFolder(comments({ "labels.csv": "earlier" }));
  // Python, like Excel, lets others read a file that it has open, but not replace it.
  const hold = 'file = open("labels.csv", "r+"); print(flush=True); input()';
  const holder = await startNode(root, [
    "-e",
    `child_process.spawn("python", ["-c", '${hold}'], { stdio: "inherit" })`,
  ]);
  await once(holder.stdout, "data");
  const { stderr, status } = await runNode(root, [CLI, "label", "--out", "labels.csv"]);
  expect([status, readText(root, "labels.csv")]).toEqual([2, "earlier"]);
  expect(stderr).toContain("another program has it open");
  expect(fs.readdirSync(root).filter((name) => name.endsWith(".part"))).toEqual([]);
  holder.stdin.end("\n");
  await holder.status;
  await lflens(root, ["label", "--out", "labels.csv"]);
});
