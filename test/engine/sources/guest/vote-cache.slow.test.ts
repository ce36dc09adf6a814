import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { exists, makeFolder, writeFiles } from "../../../support/folders.ts";
import { openRunner, PYTHON, runOnce, TYPESCRIPT } from "../../../support/lfs/guests.ts";

const ROWS = { count: 4, digest: "rows" };
const entriesOf = (root) => fs.readdirSync(path.join(root, ".lflens/cache")).map((name) => `.lflens/cache/${name}`);

/** Keeps the files' times, and the contents here keep their sizes. */
function rewrite(root, files) {
  writeFiles(root, files);
  for (const name of Object.keys(files)) fs.utimesSync(path.join(root, name), 1000, 1000);
}

describe.each([
  {
    ...TYPESCRIPT,
    helper: (vote) => ({ "helper.ts": `export const VOTE = ${vote};` }),
    importing: 'import { VOTE } from "../helper";\n',
    listed: 'Number(fs.readFileSync("ids.txt", "utf8") === x.id)',
    isThere: 'Number(fs.existsSync("flag"))',
    inTree: 'Number(fs.readdirSync("lists", { recursive: true }).some((name) => name.endsWith(x.id)))',
    aliased: (vote) => `function h() {}\nconst o = Object.assign(h, { w: ${vote} });\n`,
    throughAlias: "h.w",
    varying: [
      "Number(Date.now() > 0)",
      "Number(new Date().getFullYear() > 0)",
      "Number(Math.random() < 1)",
      'Number(fs.statSync(".").mtimeMs > 0)',
      'Number(fs.realpathSync(".") > "")',
      'Number(new Intl.DateTimeFormat().format() > "")',
    ],
  },
  {
    ...PYTHON,
    helper: (vote) => ({ "lfs/helper.py": `VOTE = ${vote}` }),
    importing: "import datetime\nfrom helper import VOTE\n",
    listed: 'int(open("ids" + chr(46) + "txt").read() == x.id)',
    isThere: 'int(os.path.exists("flag"))',
    inTree: 'int(any(x.id in names for _, _, names in os.walk("li" + "sts")))',
    aliased: (vote) => `import argparse\nh = argparse.Namespace()\no = h\no.w = ${vote}\n`,
    throughAlias: "h.w",
    varying: ["int(datetime.date.today().year > 0)", 'int(os.environ.get("NO_SUCH") is None)'],
  },
])("$name", (language) => {
  const { file, head, lf, helper, importing, listed, isThere, inTree, aliased, throughAlias, varying } = language;
  const project = (source, files = {}) => {
    const root = makeFolder();
    rewrite(root, { [file]: head + importing + source, ...helper(0), ...files });
    return root;
  };

  test("reopening sends no row and runs no LF, until something that one depends on has changed", async () => {
    const root = project(lf("helped", "VOTE") + lf("listed", listed) + lf("flagged", isThere), { "ids.txt": "r0" });
    const reopen = () => runOnce(language, root, ROWS);
    const cold = await reopen();
    expect(cold.votes).toEqual({ helped: "0000", listed: "1000", flagged: "0000" });
    rewrite(root, { "ids.txt": "r0" });
    expect(await reopen()).toEqual({ ...cold, sent: [], ran: [] });

    rewrite(root, helper(1));
    expect(await reopen()).toMatchObject({ votes: { helped: "1111" }, ran: ["flagged", "helped", "listed"] });
    rewrite(root, { "ids.txt": "r3" });
    expect((await reopen()).votes.listed).toBe("0001");
    rewrite(root, { flag: "" });
    expect((await reopen()).votes.flagged).toBe("1111");
    fs.rmSync(path.join(root, "flag"));
    expect((await reopen()).votes.flagged).toBe("0000");

    const { run, runner } = openRunner(language, root, { ...ROWS, isLive: true });
    expect((await run()).ran).toEqual([]);
    rewrite(root, { "ids.txt": "r1" });
    expect([runner.changedOnDisk(), (await run()).votes.listed]).toEqual([true, "0100"]);
  });

  test("an edit under another name is seen, and one to another file costs this one nothing", async () => {
    const root = project(aliased(0) + lf("reader", throughAlias));
    const [other, options] = [file.replace("rules", "other"), { ...ROWS, others: [file.replace("rules", "other")] }];
    rewrite(root, { [other]: head + lf("apart", "0") });
    expect((await runOnce(language, root, options)).votes.reader).toBe("0000");
    rewrite(root, { [file]: head + aliased(1) + lf("reader", throughAlias) });
    expect((await runOnce(language, root, options)).votes.reader).toBe("1111");
    rewrite(root, { [other]: head + lf("apart", "1") });
    expect(await runOnce(language, root, options)).toMatchObject({ votes: { apart: "1111" }, ran: ["apart"] });
  });

  test("a file that appears deep in a folder is seen, through a link to the project too", async () => {
    const real = project(lf("deep", inTree), { "lists/a/b/r0": "" });
    const root = path.join(makeFolder(), "link");
    fs.symlinkSync(real, root, "junction");
    expect((await runOnce(language, root, ROWS)).votes.deep).toBe("1000");
    const { run, runner } = openRunner(language, root, { ...ROWS, isLive: true });
    expect((await run()).ran).toEqual([]);
    rewrite(real, { "lists/a/b/r2": "" });
    expect((await runOnce(language, root, ROWS)).votes.deep).toBe("1010");
    expect([runner.changedOnDisk(), (await run()).votes.deep]).toEqual([true, "1010"]);
  });

  test("LFs that fail, or look at the clock or the like, run every time", async () => {
    const root = project("");
    for (const vote of ["7", ...varying]) {
      rewrite(root, { [file]: head + importing + lf("doubtful", vote) });
      expect((await runOnce(language, root, ROWS)).ran).toEqual(["doubtful"]);
    }
    expect(exists(root, ".lflens/cache")).toBe(false);
  });
});

test.each([
  ['let found = 1;\ntry { await fs.openAsBlob("a/b/flag"); } catch { found = 0; }', TYPESCRIPT],
  ['found = int(os.access("a/b/" + "flag", os.F_OK))', PYTHON],
  ['found = int(any(names for _, _, names, _ in os.fwalk("a")))', PYTHON],
])("a file is followed also through %j", async (source, language) => {
  const root = makeFolder({ [language.file]: `${language.head}${source}\n${language.lf("finder", "found")}` });
  fs.mkdirSync(path.join(root, "a/b"), { recursive: true });
  expect((await runOnce(language, root, ROWS)).votes.finder).toBe("0000");
  writeFiles(root, { "a/b/flag": "" });
  expect((await runOnce(language, root, ROWS)).votes.finder).toBe("1111");
});

const { file, head, lf } = TYPESCRIPT;
const ranIn = async (root, options?) => (await runOnce(TYPESCRIPT, root, { ...ROWS, ...options })).ran;

test("other rows, classes or aliases have votes of their own", async () => {
  const root = makeFolder({ [file]: head + lf("all", "0") });
  for (const options of [
    {},
    { digest: "other" },
    { answers: { shape: "one", classes: ["A", "B"], groups: [] } },
    { aliases: { body: "text" } },
  ])
    expect(await ranIn(root, options)).toEqual(["all"]);
  expect(await ranIn(root)).toEqual([]);
});

test("a damaged entry is worked out again", async () => {
  const root = makeFolder({ [file]: head + lf("parity", "x.n % 2") });
  await ranIn(root);
  for (const damage of [(bytes) => bytes.subarray(0, -9), (bytes) => bytes.with(-3, bytes.at(-3) ^ 1)]) {
    for (const entry of entriesOf(root).map((name) => path.join(root, name))) {
      fs.writeFileSync(entry, damage(fs.readFileSync(entry)));
      expect(await runOnce(TYPESCRIPT, root, ROWS)).toMatchObject({ votes: { parity: "0101" }, ran: ["parity"] });
    }
  }
});

test("a variable of the environment counts by its value", async () => {
  onTestFinished(() => vi.unstubAllEnvs());
  const root = makeFolder({ [file]: head + lf("set", "Number(process.env.LF_VOTE ?? 0)") });
  expect([await ranIn(root), await ranIn(root)]).toEqual([["set"], []]);
  vi.stubEnv("LF_VOTE", "1");
  expect((await runOnce(TYPESCRIPT, root, ROWS)).votes.set).toBe("1111");
});

test("a change to what a package depends on is seen", async () => {
  const root = makeFolder({
    [file]: `${head}import vote from "outer";\n${lf("lent", "vote")}`,
    "node_modules/outer/package.json": { dependencies: { inner: "*" } },
    "node_modules/outer/index.js": 'module.exports = require("inner/vote");',
  });
  rewrite(root, { "node_modules/inner/vote.js": "module.exports = 0;" });
  expect([await ranIn(root), await ranIn(root)]).toEqual([["lent"], []]);
  rewrite(root, { "node_modules/inner/vote.js": "module.exports = 1;" });
  expect((await runOnce(TYPESCRIPT, root, ROWS)).votes.lent).toBe("1111");

  const { run, runner } = openRunner(TYPESCRIPT, root, { isLive: true });
  await run();
  rewrite(root, { "node_modules/inner/vote.js": "module.exports = 0;" });
  expect([runner.changedOnDisk(), (await run()).votes.lent[0], runner.changedOnDisk()]).toEqual([true, "0", false]);
});

test("a package that looks at the clock as it loads runs every time", async () => {
  const root = makeFolder({
    [file]: `${head}import started from "timed";\n${lf("lent", "Number(started > 0)")}`,
    "node_modules/timed/index.js": "module.exports = Date.now();",
  });
  expect([await ranIn(root), await ranIn(root)]).toEqual([["lent"], ["lent"]]);
});

test("what another file does to a global under another name is seen", async () => {
  const setting = (vote) => ({ "lfs/a.ts": `const alias = Math;\nalias.vote = ${vote};` });
  const root = makeFolder({ [file]: head + lf("reader", "Math.vote"), ...setting(0) });
  const votes = async () => (await runOnce(TYPESCRIPT, root, { ...ROWS, others: ["lfs/a.ts"] })).votes.reader;
  expect(await votes()).toBe("0000");
  rewrite(root, setting(1));
  expect(await votes()).toBe("1111");
});

/** Gives its folder of packages. */
function makeEnvironment(root) {
  execFileSync("python3", ["-m", "venv", "--without-pip", path.join(root, ".venv")]);
  return path.join(root, ".venv/lib", fs.readdirSync(path.join(root, ".venv/lib"))[0], "site-packages");
}

test("so is one to a Python package, installed or editable", async () => {
  const source = `${PYTHON.head}import installed, editable\n${PYTHON.lf("lent", "installed.vote() - editable.vote()")}`;
  const [root, elsewhere] = [makeFolder({ [PYTHON.file]: source }), makeFolder()];
  const packages = makeEnvironment(root);
  const voting = (vote) => `def vote(): return ${vote}`;
  const reopen = () => runOnce(PYTHON, root, ROWS);
  writeFiles(packages, { "installed/__init__.py": voting(0), "installed-1.dist-info/RECORD": "", "e.pth": elsewhere });
  writeFiles(elsewhere, { "editable.py": voting(0) });
  expect([(await reopen()).votes.lent, (await reopen()).ran]).toEqual(["0000", []]);
  writeFiles(packages, { "installed/__init__.py": voting("0 + 1"), "installed-2.dist-info/RECORD": "" });
  expect((await reopen()).votes.lent).toBe("1111");
  writeFiles(elsewhere, { "editable.py": voting(1) });
  expect((await reopen()).votes.lent).toBe("0000");
});

test("an edit deep in a Python package is seen, and so is a file that compiled code reads by a computed path", async () => {
  const voting = PYTHON.lf("lent", 'native.first(f"{FOLDER}/{1 + 1}.bin") - native.OFFSET');
  const root = makeFolder({
    [PYTHON.file]: `${PYTHON.head}import native\nFOLDER = "weights"\n${voting}`,
    "weights/2.bin": "0",
  });
  const packages = makeEnvironment(root);
  writeFiles(packages, {
    "native/inner/offset.py": "OFFSET = 48",
    "native/__init__.py": `import ctypes
from .inner.offset import OFFSET
def first(file):
    byte, libc = ctypes.create_string_buffer(1), ctypes.CDLL(None)
    libc.read(libc.open(file.encode(), 0), byte, 1)
    return byte.raw[0]`,
  });
  const reopen = () => runOnce(PYTHON, root, ROWS);
  expect([(await reopen()).votes.lent, (await reopen()).ran]).toEqual(["0000", []]);
  rewrite(root, { "weights/2.bin": "1" });
  expect((await reopen()).votes.lent).toBe("1111");

  const { run, runner } = openRunner(PYTHON, root, { ...ROWS, isLive: true });
  expect((await run()).ran).toEqual([]);
  writeFiles(packages, { "native/inner/offset.py": "OFFSET = 48 + 1" });
  expect((await reopen()).votes.lent).toBe("0000");
  expect([runner.changedOnDisk(), (await run()).votes.lent]).toEqual([true, "0000"]);

  writeFiles(packages, { "native/inner/offset.py": "OFFSET = 48", "native/timed.py": "import time\nAT = time.time()" });
  fs.appendFileSync(path.join(packages, "native/__init__.py"), "\nfrom . import timed");
  expect([(await reopen()).ran, (await reopen()).ran]).toEqual([["lent"], ["lent"]]);
});

test("of what is typed, only a version that a cold run has confirmed is written", async () => {
  const root = makeFolder({ [file]: head + lf("typed", "x.n % 2") });
  const { run, runner } = openRunner(TYPESCRIPT, root, { ...ROWS, isLive: true });
  for (const vote of ["1", "x.n % 2"]) await run(lf("typed", vote));
  await runner.confirm({});
  await run(lf("typed", "0"));
  expect(exists(root, ".lflens/cache")).toBe(false);
  runner.close();
  expect(await ranIn(root)).toEqual([]);
  writeFiles(root, { [file]: head + lf("typed", "0") });
  expect(await ranIn(root)).toEqual(["typed"]);
});
