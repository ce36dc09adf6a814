// What on-demand LFs' answers are held to. These LFs call nothing, and print a line for each row that they are asked.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { lflens, lflensJson } from "../../../support/cli.ts";
import { CONFIG, IMPORT } from "../../../support/comments.ts";
import { confirmed, openProject } from "../../../support/engine.ts";
import { fixtureProject, makeFolder, readText, writeFiles } from "../../../support/folders.ts";

const BASE = { "lflens.json": { ...CONFIG, onDemand: "paid/*", concurrency: 1 }, "rows.csv": "text\nbuy\nsong\n" };

const LANGUAGES = [
  {
    name: "TypeScript",
    file: "paid/model.ts",
    source: `${IMPORT}import fs from "node:fs";
import client from "client";
function h() {}
const o = Object.assign(h, { w: "old" });
const read = (name) => fs.readFileSync(name, "utf8");
const prompt = () => [h.w, client, process.env.MODEL, process.env.API_KEY, read("prompt.txt"), read(".style"), read(".env"),
  read("../shared.txt"), read("../token"), fs.readdirSync("shots", { recursive: true })];
export const model = lf((row) => (console.log("ASKED", prompt().length), row.text === "buy" ? 1 : null));
`,
    harmless: (source) => `// A comment.\n${source.replaceAll('"', "'").replace("{ w:", "{\n  w:")}
const WORDS = ["song"];
export const other = lf((row) => (WORDS.includes(row.text) && row.file === "other.txt" ? 0 : null));`,
    install: () => ({ "node_modules/client/index.js": 'module.exports = require("./inner.js");' }),
    inner: () => ({ file: "node_modules/client/inner.js", text: (version) => `module.exports = ${version};` }),
  },
  {
    name: "Python",
    file: "paid/model.py",
    source: `import argparse, os, pathlib, client
from snorkel.labeling import labeling_function, PandasLFApplier
h = argparse.Namespace()
o = h
o.w = "old"
def read(name): return open(name).read()
def prompt(): return [h.w, client, os.getenv("MODEL"), os.getenv("API_KEY"), read("prompt.txt"), read(".style"),
    read(".env"), read("../shared.txt"), read("../token"), list(pathlib.Path("shots").rglob("*"))]
@labeling_function()
def model(x):
    print("ASKED", len(prompt()))
    return 1 if x.text == "buy" else -1
PandasLFApplier([model])
`,
    harmless: (source) =>
      `# A comment.\n${source.replaceAll('"', "'")}`.replace(
        "PandasLFApplier([model])",
        `WORDS = ["song"]
@labeling_function()
def other(x): return read("other.txt") if x.text in WORDS else -1
PandasLFApplier([model, other])`,
      ),
    install(root) {
      execFileSync("python3", ["-m", "venv", "--without-pip", path.join(root, ".venv")]);
      return { [`${packagesOf(root)}/client/__init__.py`]: "from . import inner" };
    },
    inner: (root) => ({ file: `${packagesOf(root)}/client/inner.py`, text: (version) => `VERSION = ${version}` }),
  },
];

const packagesOf = (root) => `.venv/lib/${fs.readdirSync(path.join(root, ".venv/lib"))[0]}/site-packages`;

describe.each(LANGUAGES)("in $name", ({ file, source, harmless, install, inner }) => {
  test("under a linked root, answers count until something has changed that may matter, and again once that is undone", async () => {
    onTestFinished(() => vi.unstubAllEnvs());
    vi.stubEnv("MODEL", "small");
    const [real, root] = [path.join(makeFolder(), "project"), path.join(makeFolder(), "link")];
    fs.mkdirSync(real);
    fs.symlinkSync(real, root, "junction");
    const installed = install(real);
    const { file: inPackage, text } = inner(real);
    const files = {
      ...{ ...BASE, ...installed, [file]: source, [inPackage]: text(1), "shots/a/1.txt": "", "other.txt": "" },
      ...{ "prompt.txt": "a", ".style": "a", "../shared.txt": "a", "../token": "a", ".env": "API_KEY=a\nSIZE=1" },
    };
    writeFiles(real, files);
    const stats = (...flags) => lflensJson(path.dirname(root), "stats", root, ...flags);
    const answered = async (...flags) => (await stats(...flags)).lfs.find(({ name }) => name === "model").answered;
    expect(await answered("--ask")).toBe(2);

    for (const [change, named] of [
      [{ [file]: source.replace('"old"', '"new"') }, "code"],
      [{ "prompt.txt": "b" }, '"prompt.txt"'],
      [{ ".style": "b" }, '".style"'],
      [{ "../shared.txt": "b" }, '"../shared.txt"'],
      [{ ".env": "API_KEY=a\nSIZE=2" }, '".env"'],
      [{ ".env": "API_KEY=a\nSIZE=1\nKEY_WORD=b" }, '".env"'],
      [{ ".env": "API_KEY=a\nSIZE=1\nURL=https://example.invalid/models/b" }, '".env"'],
      [{ [inPackage]: text(22) }, 'the package "client"'],
      [{ "shots/a/2.txt": "" }, '"shots/a"'],
    ]) {
      writeFiles(real, { ...files, ...change });
      expect((await stats()).problems.find(({ code }) => code === "unanswered")?.message).toMatch(
        new RegExp(`answered 0 of 2.*Changed since: [^";]*${named}[^;]*To choose.*--keep-answers`),
      );
    }
    fs.rmSync(path.join(real, "shots/a/2.txt"));
    vi.stubEnv("MODEL", "large");
    expect(await answered()).toBe(0);

    vi.stubEnv("MODEL", "small");
    vi.stubEnv("API_KEY", "b");
    writeFiles(real, { [file]: harmless(source), "other.txt": "b", "../token": "b", ".env": "API_KEY=b\nSIZE=1" });
    expect(await answered()).toBe(2);
  });
});

test("answers count through a link to the project and in a copy of it, though the code asks where it is", async () => {
  const real = makeFolder({
    ...BASE,
    "word.txt": "buy",
    "paid/a.ts": `${IMPORT}import fs from "node:fs";
export const a = lf((row) => (row.text === fs.readFileSync(new URL("../word.txt", import.meta.url), "utf8") ? 1 : null));`,
    "paid/b.py": `from pathlib import Path
from snorkel.labeling import labeling_function
WORD = Path(__file__).resolve().parent.parent / "word.txt"
@labeling_function()
def b(x): return 1 if x.text == WORD.read_text() else -1`,
  });
  const [link, copy] = [path.join(makeFolder(), "link"), makeFolder()];
  fs.symlinkSync(real, link, "junction");
  const answered = async (...args) => (await lflensJson(copy, "stats", ...args)).lfs.map((lf) => lf.answered);
  expect(await answered(link, "--ask")).toEqual([2, 2]);
  fs.cpSync(real, copy, { recursive: true });
  expect([...(await answered(real)), ...(await answered(copy))]).toEqual([2, 2, 2, 2]);
});

const asking = (word, name = "model") =>
  `export const ${name} = lf((row) => (console.log("ASKED"), row.text === "${word}" ? 1 : null));\n`;

test("keeping can be undone, for one LF or all, and every row can be asked again", async () => {
  const root = makeFolder({ ...BASE, "paid/a.ts": IMPORT + asking("buy") + asking("buy", "other") });
  /** Each LF's answered rows and votes, and the calls that were made. */
  const stats = async (...flags) => {
    const { stdout, stderr } = await lflens(root, "stats", "--json", ...flags);
    return [...JSON.parse(stdout).lfs.map((lf) => `${lf.answered}/${lf.votes}`), stderr.split("ASKED").length - 1];
  };
  expect(await stats("--ask")).toEqual(["2/1", "2/1", 4]);
  writeFiles(root, { "paid/a.ts": IMPORT + asking("none") + asking("none", "other") });
  expect(await stats("--keep-answers", "--lf", "other")).toEqual(["0/0", "2/1", 0]);
  expect(await stats("--undo-keep")).toEqual(["0/0", "0/0", 0]);
  expect((await lflens(root, "stats", "--ask", "--lf", "other")).stderr).toContain("Changed since: its code");
  expect(await stats("--keep-answers")).toEqual(["2/1", "2/1", 0]);
  expect(await stats("--ask")).toEqual(["2/1", "2/1", 0]);
  expect(await stats("--ask-again", "--lf", "model")).toEqual(["2/0", "2/1", 2]);
  expect(await stats("--ask-again")).toEqual(["2/0", "2/0", 2]);
  expect(await stats("--ask-all-again", "--sample", "1")).toEqual(["1/0", "1/0", 2]);
  expect(await stats("--ask-again")).toEqual(["2/0", "2/0", 2]);
  expect((await lflens(root, "stats", "--ask", "--lf", "modle")).stderr).toContain('Did you mean "model"?');
});

// The first two are what release 0.2.0 wrote. The others were asked, set aside, and partly kept.
test.each(["stored-v2/answers-typescript", "stored-v2/answers-python", "answers-v2/typescript", "answers-v2/python"])(
  "the answers of %s count as they are",
  async (name) => {
    const root = fixtureProject(name);
    for (const _ of ["before they are migrated", "after"])
      expect((await lflensJson(root, "stats")).lfs).toMatchObject([{ answered: 3, votes: 2, polarity: ["SPAM"] }]);
  },
);

// Release 0.2.0 was asked twice, and each time it filed the answers under another fingerprint of the same code.
test.each([0, 1])("answers of version 1 count though their LF imports its client: run %i", async (run) => {
  const root = fixtureProject("stored-v2/answers-imported");
  const folder = path.join(root, ".lflens/answers");
  fs.rmSync(path.join(folder, fs.readdirSync(folder)[1 - run]));
  expect((await lflensJson(root, "stats")).lfs).toMatchObject([{ answered: 2 }]);
});

test("answers of version 1 are held to the saved code that they are first seen with", async () => {
  const root = fixtureProject("stored-v2/answers-typescript");
  const edited = readText(root, "paid/ask.ts").replace('vote: "SPAM"', 'vote: "HAM"');
  const { project } = openProject(root);
  const answeredWith = async (text) => {
    project.setUnsavedText(path.join(root, "paid/ask.ts"), text);
    return (await confirmed(project)).lfs[0].answered.rows;
  };
  await answeredWith(edited);
  expect([await answeredWith(undefined), await answeredWith(edited), await answeredWith(undefined)]).toEqual([3, 0, 3]);
});
