import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { Project } from "../../../../engine/project/project.ts";
import { CLI } from "../../../../scripts/paths.ts";
import { LFS } from "../../../support/comments.ts";
import { openProject, snapshotOf, votesOf } from "../../../support/engine.ts";
import { makeFolder, readText, toJsonLines, writeFiles } from "../../../support/folders.ts";
import { dedent, faultsOf, HEAD, python } from "../../../support/lfs/python.ts";

const lf = (name, ...lines) =>
  `@labeling_function()\ndef ${name}(x):\n${lines.map((line) => `    ${line}\n`).join("")}`;
const BUY = lf("buy", 'return 1 if "buy" in x.text else -1');
const withRows = (rows, source, config = {}) =>
  python(source, { "rows.jsonl": toJsonLines(rows) }, { corpus: "rows.jsonl", ...config });
/** Writes an LF for each condition, under that condition's name. */
const testing = (conditions) =>
  `import math, re\n${conditions.map((each) => `LabelingFunction(${JSON.stringify(each)}, lambda x: 1 if ${each} else -1)`).join("\n")}`;

describe("rows", () => {
  test("answer as those of pandas do", async () => {
    const conditions = [
      'x.text == x["text"] == x.Body == x["BODY"] == x.get("body") == ""',
      'x.get("nothing", 3) == 3 and "author" in x and "Author" in x.index and "Author" in x.keys()',
      'x.Author == "" and math.isnan(x["stars"])',
      'isinstance(x.tags, list) and x.to_dict()["tags"] == ["a"]',
      'not hasattr(x, "label") and "label" not in x',
    ];
    const rows = [{ Body: "", Author: "", stars: null, tags: ["a"], label: "HAM" }];
    const snapshot = await snapshotOf(withRows(rows, testing(conditions), { fields: { text: "Body" } }));
    expect(votesOf(snapshot)).toEqual(Object.fromEntries(conditions.map((each) => [each, "1"])));
  });

  test("a column with a gap holds floats, and one of True and False holds bools", async () => {
    const source = testing(['str(x.n) == "2.0"', "x.flag", "x.flag == False", "x.flag is True"]);
    const snapshot = await snapshotOf(python(source, { "rows.csv": "text,n,flag\na,2,True\nb,,False\n" }));
    expect(Object.values(votesOf(snapshot))).toEqual(["1-", "1-", "-1", "1-"]);
  });

  test("an LF sees its own changes, and no other does", async () => {
    const vote = 'return int(x.text == "new" and x.tags == ["a", "b"])';
    const source =
      lf("changes", 'x.text = "new"', 'x.tags.append("b")', vote) +
      lf("looks", 'return int(x.text == "new" or len(x.tags) > 1)');
    const snapshot = await snapshotOf(withRows([{ text: "old", tags: ["a"] }], source));
    expect([votesOf(snapshot), faultsOf(snapshot)]).toEqual([{ changes: "1", looks: "0" }, []]);
  });
});

test("a vote is a class index or -1, and the message for anything else says the fix", async () => {
  const answers = {
    whole: "1.0",
    member: "Vote.SPAM",
    indexable: "Index()",
    none: "None",
    truth: "False",
    share: "0.7",
    named: '"spam"',
    high: "2",
  };
  const head = "import enum\nclass Vote(enum.IntEnum): SPAM = 1\nclass Index:\n    def __index__(self): return 1\n";
  const snapshot = await snapshotOf(
    python(
      head +
        Object.entries(answers)
          .map(([name, answer]) => lf(name, `return ${answer}`))
          .join(""),
    ),
  );
  expect(snapshot.lfs.filter(({ votes }) => votes === 5).map(({ name }) => name)).toEqual([
    "whole",
    "member",
    "indexable",
  ]);
  expect(faultsOf(snapshot)).toEqual(
    [/"none".*return ABSTAIN/, /"truth".*1 for "SPAM"/, /"share".*0\.7/, /"named".*Return 1/, /"high".*returned 2/].map(
      (each) => expect.stringMatching(each),
    ),
  );
});

test("a preprocessor runs once a row, and not again after an edit elsewhere", async () => {
  const source = dedent(`
    from snorkel.preprocess import Preprocessor, preprocessor
    @preprocessor()
    def split(x):
        print(end="s", flush=True)
        x.words = x.text.split()
        return x
    class Count(Preprocessor):
        def run(self, words):
            return {"count": len(words)}
    @labeling_function(pre=[split])
    def takes(x):
        return 1 if x.words.pop(0) == "buy" else -1
    @labeling_function(pre=[Count("count", pre=[split])])
    def short(x):
        return 0 if x.count < 2 else -1
    @labeling_function()
    def plain(x):
        return 1 if hasattr(x, "words") else -1`);
  const { root, project, printed } = openProject(python(source));
  expect(votesOf(await project.refresh())).toEqual({ takes: "11---", short: "----0", plain: "-----" });
  project.setUnsavedText(path.join(root, "lfs/rules.py"), HEAD + source.replace("< 2", "< 3"));
  expect(votesOf(await project.refresh()).short).toBe("0-000");
  await vi.waitFor(() => expect(printed()).toBe("sssss"));
});

describe("guards", () => {
  test.each([
    ['open("new.txt", "w")', /may not write/],
    ['pathlib.Path("rows.csv").unlink()', /may not write/],
    ['os.rename("rows.csv", "new.txt")', /may not write/],
    ['shutil.rmtree("lfs")', /may not write/],
    ['subprocess.run([sys.executable, "-V"])', /may not start a program/],
    ["sys.exit(0)", /may not end its process/],
    ["input()", /can't ask for input/],
    ["snorkel.labeling.LFAnalysis(x)", /snorkel.labeling.LFAnalysis isn't available/],
  ])("%s is an error at its line, and the others go on", async (statement, message) => {
    const { root, project } = openProject(
      python(`import os, pathlib, shutil, snorkel, subprocess, sys\n${lf("bad", statement)}${BUY}`),
    );
    const snapshot = await project.refresh();
    expect(faultsOf(snapshot)).toEqual([
      expect.stringMatching(new RegExp(`rules.py:5 "bad" threw on 5 rows.*${message.source}`)),
    ]);
    expect([votesOf(snapshot).buy, fs.readdirSync(root).sort()]).toEqual([
      "11---",
      [".lflens", "lflens.json", "lfs", "rows.csv"],
    ]);
  });

  test("prints go to the log, whatever they hold", async () => {
    const noisy = lf("noisy", "print('é\\udc80')", `os.write(1, b'\\n\\x1e{"type": "cancelled"}\\n\\xff')`, "return 0");
    const { project, printed } = openProject(python(`import os\n${noisy}`));
    expect(votesOf(await project.refresh())).toEqual({ noisy: "00000" });
    await vi.waitFor(() => expect(printed()).toContain("é\\udc80"));
  });

  test("a runaway expression is stopped on its row", async () => {
    const slow = lf("slow", 'return 1 if x.id == "c" and re.match("(a+)+b", "a" * 99) else -1');
    const snapshot = await snapshotOf(python(`import re\n${slow}${BUY}`, {}, { timeout: 0.5 }));
    expect([faultsOf(snapshot), votesOf(snapshot).buy]).toEqual([
      [expect.stringMatching(/lf-timeout.*on row "c"/)],
      "11---",
    ]);
  });

  test("a worker in an endless loop ends with its parent", async () => {
    const root = makeFolder(
      python(
        `import os\n${lf("endless", 'print(f"pid {os.getpid()}.")', "return sum(range(10**15))")}`,
        {},
        { timeout: 3600 },
      ),
    );
    const parent = spawn(process.execPath, [CLI, "stats", root]);
    let printed = "";
    parent.stderr.on("data", (chunk) => (printed += chunk));
    await vi.waitFor(() => expect(printed).toMatch(/pid \d+\./), 20_000);
    parent.kill("SIGKILL");
    const state = () => execFileSync("ps", ["-A", "-o", "pid=,stat="], { encoding: "utf8" });
    await vi.waitFor(
      () => expect(state()).not.toMatch(new RegExp(`^ *${/pid (\d+)/.exec(printed)[1]} +[^Z ]`, "m")),
      20_000,
    );
  });

  test("an LF that draws lots is unstable, but the same in every run", async () => {
    const files = python(
      `import random\n${lf("lots", 'return random.choice([0, 1]) ^ (next(iter({"a", "b", "c"})) == "a")')}`,
    );
    const [first, second] = [await snapshotOf(files), await snapshotOf(files)];
    expect([faultsOf(first), votesOf(first)]).toEqual([[expect.stringContaining("unstable")], votesOf(second)]);
  });
});

test("what an LF matched is found", async () => {
  const row = { text: "  İyi 😀 Check it OUT! free carefree", author: "Ann Lee" };
  const cases = {
    're.search("check.*out", x.text, flags=re.I)': ["Check it OUT"],
    're.compile("!").findall(x.text.lower())': ["!"],
    '"it out" in str(x.text).lower().strip()': ["it OUT"],
    'x.author.startswith(("Bo", "Ann")) and x.text.endswith("efree")': ["Ann", "efree"],
    'x["text"].find("😀") > 0': ["😀"],
    '"free" in x.text.split()': ["free"],
    'not re.search("song", re.sub(" +", " ", x.text))': [],
  };
  const { project } = openProject(withRows([row], testing(Object.keys(cases))));
  const matched = await project.matches(await project.refresh(), 0);
  const found = (name) =>
    matched.filter(({ lf }) => lf === name).map(({ column, start, end }) => row[column].slice(start, end));
  expect(Object.fromEntries(Object.keys(cases).map((name) => [name, found(name)]))).toEqual(cases);
});

test("each LF names the lists, patterns, helpers, preprocessors and files that it uses", async () => {
  const source = `
    import re
    from snorkel.preprocess import preprocessor
    SPAM, WORDS, LINK = 1, ["buy"], re.compile("http")
    read = open("words.txt").read().split()
    def has(x, words): return any(word in x.text for word in words)
    @preprocessor()
    def tidy(x): return x
    @labeling_function(pre=[tidy])
    def plain(x): return SPAM if has(x, WORDS) or LINK.search(x.text) or re.search("a+", x.text) else -1
    def lookup(x, words): return SPAM if x.text in words else -1
    def make(words): return LabelingFunction("made", lookup, dict(words=words))
    make(read)`;
  const { lfs } = await snapshotOf(python(source, { "words.txt": "free" }));
  expect(lfs.map(({ uses }) => uses.map(({ kind, name }) => `${kind} ${name}`).sort())).toEqual([
    ["helper has", "list WORDS", "pattern /a+/", "pattern LINK", "preprocessor tidy"],
    ["file words.txt", "list read"],
  ]);
});

test("only an LF on demand reaches a service, waits when told to, and keeps its answers through a move", async () => {
  let requests = 0;
  const server = http.createServer((_, response) =>
    (requests++ === 0 ? response.writeHead(429, { "retry-after": "0.01" }) : response).end("1"),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close());
  const opener = "urllib.request.build_opener(urllib.request.ProxyHandler({}))";
  const source = `import urllib.request\n${lf("asks", `return int(${opener}.open("http://127.0.0.1:${server.address().port}").read())`)}`;
  expect([faultsOf(await snapshotOf(python(source))), requests]).toEqual([
    [expect.stringMatching(/may not open a network.*"onDemand".*when you ask/)],
    0,
  ]);

  const { root, project } = openProject(python(source, {}, { onDemand: "lfs/*.py" }));
  await project.refresh();
  expect([await project.ask({}, {}), requests]).toEqual([{ answered: 5, problems: [] }, 6]);
  const moved = makeFolder();
  fs.cpSync(root, moved, { recursive: true });
  writeFiles(moved, {
    "lfs/rules.py": `# A comment.\nimport os\n${readText(root, "lfs/rules.py").replace("return", '"""Asks."""\n    return ')}`,
  });
  expect(votesOf(await snapshotOf(moved))).toEqual({ asks: "11111" });
});

describe("the interpreter", () => {
  const makeEnvironment = (root) => execFileSync("python3", ["-m", "venv", "--without-pip", path.join(root, ".venv")]);

  test("is the editor's, or else the project's, and the log says which once", async () => {
    const root = makeFolder(python(BUY, { "slow/more.py": "" }, { onDemand: "slow/*.py" }));
    makeEnvironment(root);
    for (const [chosen, reason] of [
      ["python3", /the Python extension/],
      [undefined, /\.venv.*virtual environment/],
    ]) {
      const lines = [];
      const project = new Project(root, {
        trusted: true,
        log() {},
        explain: (line) => lines.push(line),
        askForPython: async () => chosen,
      });
      onTestFinished(() => project.close());
      await project.refresh();
      expect(lines).toEqual([expect.stringMatching(reason)]);
    }
  });

  test("a missing one, or a missing package, is one message, and mends itself", async () => {
    const source = `import extra\n${lf("a", "return extra.VOTE")}${lf("b", "return extra.VOTE")}`;
    const { root, project } = openProject(
      python(source, { "lfs/empty.py": "", "lfs/rules.ts": LFS }, { python: ".venv/bin/python" }),
    );
    const without = await project.refresh();
    expect([faultsOf(without), without.lfs.length]).toEqual([
      [expect.stringMatching(/^error lf-error lflens.json.*no interpreter/)],
      3,
    ]);

    makeEnvironment(root);
    expect(project.checkDisk()).toBe(true);
    expect(faultsOf(await project.refresh())).toEqual([
      expect.stringMatching(/"a", "b".*\.venv\/bin\/python -m pip install extra$/),
    ]);

    const [version] = fs.readdirSync(path.join(root, ".venv/lib"));
    // Packages write caches and ask other programs while they are imported.
    const extra = `import subprocess, sys\nopen(${JSON.stringify(path.join(makeFolder(), "cache"))}, "w").close()\nVOTE = subprocess.run([sys.executable, "-c", ""]).returncode`;
    writeFiles(root, { [`.venv/lib/${version}/site-packages/extra.py`]: extra });
    expect(project.checkDisk()).toBe(true);
    expect(votesOf(await project.refresh())).toMatchObject({ a: "00000", b: "00000" });
  });
});
