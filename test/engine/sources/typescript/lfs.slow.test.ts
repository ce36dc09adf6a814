import { once } from "node:events";
import net from "node:net";
import { describe, expect, onTestFinished, test } from "vitest";
import { train } from "../../../../engine/project/training/train.ts";
import { comments, IMPORT, LFS, ROWS } from "../../../support/comments.ts";
import { openProject, problemsOf, snapshotOf, votesOf } from "../../../support/engine.ts";
import { exists, readText } from "../../../support/folders.ts";

const OTHERS = { buy: "11---", free: "-1-1-", song: "-00--" };
const withLfs = (source, files = {}, config = {}) => comments({ "lfs/rules.ts": IMPORT + source, ...files }, config);
/** The source goes first in the project, so that the three good LFs run after it. Its first line is line 2. */
const beside = (source, config) => comments({ "lfs/a.ts": IMPORT + source }, config);
const placesOf = ({ lfs }) => lfs.map(({ name, location }) => `${name} ${location.file}:${location.line}`);

describe("finding LFs", () => {
  test("each has its name and its line", async () => {
    const snapshot = await snapshotOf(
      withLfs(`const word = (name: string) => lf(name, () => null);
        export const plain =
          lf(() => null);
        export const renamed = lf("given", () => null);
        export const mapped = ["x", "y"]
          .map(word);
        export const listed = [
          lf(() => null),
          word("z"),
          plain,
        ];
        export default lf(() => null);
        export const helper = () => 1;
        const forgotten = lf(() => null);`),
    );
    const lines = { plain: 3, given: 5, x: 6, y: 6, "listed[0]": 9, z: 10, rules: 13 };
    expect(placesOf(snapshot)).toEqual(Object.entries(lines).map(([name, line]) => `${name} lfs/rules.ts:${line}`));
    expect(problemsOf(snapshot, "not-exported")).toMatchObject([{ location: { line: 15 } }]);
  });

  test("an LF that an index file exports again counts once", async () => {
    const snapshot = await snapshotOf(
      comments({
        "lfs/all.ts": 'import { buy } from "./rules";\nexport const all = [buy];',
        "lfs/index.ts": 'export * from "./rules";',
      }),
    );
    expect([votesOf(snapshot), snapshot.problems]).toEqual([OTHERS, []]);
  });

  test("two LFs of one name are an error that names both places", async () => {
    const { problems } = await snapshotOf(beside('export const buy = lf(() => "HAM");'));
    expect(problems).toContainEqual(
      expect.objectContaining({
        code: "lf-error",
        message: expect.stringContaining("lfs/a.ts:2"),
        location: expect.objectContaining({ file: "lfs/rules.ts", line: 3 }),
      }),
    );
  });

  test("CommonJS works, in a folder with any name", async () => {
    const source = 'const { lf } = require("lflens");\n\nexports.all = lf(() => 0);\nexports.none = lf(() => null);';
    const snapshot = await snapshotOf(comments({ "lfs/rules.ts": "", "lfs/é 中 #1%/old.js": source }));
    expect(placesOf(snapshot)).toEqual(["all lfs/é 中 #1%/old.js:3", "none lfs/é 中 #1%/old.js:4"]);
    expect(votesOf(snapshot).all).toBe("00000");
  });

  test("a file in another language is an error, not a silent gap", async () => {
    const { problems } = await snapshotOf(comments({ "lfs/more.rb": "" }, { lfs: "lfs/*" }));
    expect(problems).toMatchObject([{ code: "lf-error", location: { file: "lfs/more.rb" } }]);
  });
});

describe("what LFs can use", () => {
  test("the user's modules, files and packages", async () => {
    const snapshot = await snapshotOf(
      withLfs(
        `import fs from "node:fs";
        import { readFile } from "fs/promises";
        import { has } from "../lib/has.js";
        import words from "words";
        import modern from "modern";
        import classic, { hidden } from "classic";
        const read = fs.readFileSync("word.txt", "utf8");
        const near = await readFile(new URL("../word.txt", import.meta.url), "utf8");
        export const all = [words[0], read, near, modern, classic.hidden, hidden].map((word) => lf((row) => has(row.text, word) ? 1 : null));`,
        {
          "lib/has.ts": "export const has = (text: string, word: string): boolean => text.includes(word);",
          "node_modules/words/index.json": ["buy"],
          "word.txt": "hugs",
          "node_modules/modern/package.json": { type: "module", exports: "./main.js" },
          "node_modules/modern/main.js": 'export default "nice";',
          "node_modules/classic/index.js": 'module.exports = Object.fromEntries([["hidden", "hello"]]);',
        },
      ),
    );
    expect(Object.values(votesOf(snapshot))).toEqual(["11---", "---1-", "---1-", "--1--", "----1", "----1"]);
  });

  test("columns in any letter case, and never the gold", async () => {
    const snapshot = await snapshotOf(
      withLfs(
        `export const rated = lf((row) => (row.stars > 3 && row.Body === row.text ? "HAM" : null));
        export const peek = lf((row) => (row.label ?? row.LABEL ?? (/HAM|SPAM/.test(JSON.stringify(row)) ? 1 : null)));`,
        { "rows.csv": ROWS.replace("text,stars,label", "Body,STARS,LABEL") },
        { fields: { text: "body" } },
      ),
    );
    expect(votesOf(snapshot)).toEqual({ rated: "--00-", peek: "-----" });
  });

  test("names, indices and promises vote; null, undefined and -1 abstain", async () => {
    const snapshot = await snapshotOf(
      withLfs('export const all = lf(async (row) => ["HAM", 1, null, undefined, -1][row.stars - 1]);'),
    );
    expect(votesOf(snapshot)).toEqual({ all: "01---" });
  });
});

describe("a bad LF is named, and the others keep their votes", () => {
  test.each([
    ["false", /returned false/],
    ["0.7", /returned 0\.7/],
    ["2", /returned 2/],
    ['"spam"', /returned "spam".*Did you mean "SPAM"/],
    ["NaN", /returned NaN/],
  ])("returning %s", async (value, message) => {
    const snapshot = await snapshotOf(beside(`export const bad = lf(() => ${value});`));
    expect(snapshot.problems).toMatchObject([
      { code: "bad-vote", severity: "error", lfs: ["bad"], message: expect.stringMatching(message) },
    ]);
    expect(votesOf(snapshot)).toEqual({ bad: "-----", ...OTHERS });
  });

  test("returning a number that is both a name and another class's index", async () => {
    const files = { "rows.csv": "text\nx\n" };
    const snapshot = await snapshotOf(
      withLfs('export const bad = lf(() => 1);\nexport const good = lf(() => "1");', files, { classes: ["1", "2"] }),
    );
    expect(votesOf(snapshot)).toEqual({ bad: "-", good: "0" });
    expect(snapshot.problems).toMatchObject([
      { code: "bad-vote", message: expect.stringContaining("name or its index") },
    ]);
  });

  test("throwing, marked at the line that threw", async () => {
    const snapshot = await snapshotOf(
      beside(`function third(text) {
          return text.split(" ")[2].length;
        }
        export const bad = lf((row) => (third(row.text) ? "SPAM" : null));`),
    );
    expect(snapshot.problems).toMatchObject([{ code: "lf-error", location: { file: "lfs/a.ts", line: 3 } }]);
    expect(snapshot.problems[0].message).toMatch(/"bad" threw on 4 rows: TypeError: Cannot read.*"buy now"/);
    expect(votesOf(snapshot)).toEqual({ bad: "-1---", ...OTHERS });
    expect(snapshot.lfs[0].errors).toBe(4);
  });

  test.each([
    ["a syntax error", "\nexport const bad = lf((row) => ;", "lf-error", 3, /doesn't compile/],
    [
      "a bad regular expression",
      "\nexport const bad = lf((row) => (/(/.test(row.text) ? 1 : null));",
      "lf-error",
      3,
      /regular expression/,
    ],
    ["a missing import", 'import x from "./gone";\nexport const bad = lf(() => x);', "lf-error", 2, /gone/],
    ["a throw outside the LFs", "\nJSON.parse('{');", "lf-error", 3, /threw before.*SyntaxError/],
    ["lf without a function", 'export const bad = lf("bad");', "lf-error", 2, /lf takes a function/],
    [
      "a rejection",
      'export const bad = lf(async () => {\nthrow new Error("no luck"); });',
      "lf-error",
      3,
      /5 rows: no luck/,
    ],
    [
      "a rejection that nothing awaits",
      'export const bad = lf(() => {\nPromise.reject(new Error("stray")); });',
      "lf-error",
      3,
      /stray/,
    ],
    [
      "changing the row",
      'export const bad = lf((row) => { row.text = "buy"; });',
      "lf-error",
      2,
      /Rows can't be changed/,
    ],
    ["exiting", "export const bad = lf(() => process.exit(0));", "lf-error", 2, /may not end/],
    [
      "ending the process by force",
      "export const bad = lf(() => process.reallyExit(3));",
      "lf-error",
      2,
      /"bad" ended the process/,
    ],
    [
      "an endless loop",
      'export const bad = lf((row) => { while (row.id === "c"); });',
      "lf-timeout",
      2,
      /"bad" was stopped after 1 s on row "c"/,
    ],
    [
      "a runaway expression",
      'export const bad = lf(() => /^(a+)+$/.test("a".repeat(60) + "b"));',
      "lf-timeout",
      2,
      /"bad" was stopped/,
    ],
    [
      "a promise that never settles",
      "export const bad = lf(() => new Promise(() => {}));",
      "lf-timeout",
      2,
      /"bad" was stopped/,
    ],
    ["an endless loop outside the LFs", "for (;;);", "lf-timeout", 2, /This file was stopped/],
    [
      "a shared /g expression",
      "const re = /e/g;\nexport const bad = lf((row) => (re.test(row.text) ? 0 : null));",
      "unstable",
      3,
      /"bad" answered differently/,
    ],
    ["a counter", "let n = 0;\nexport const bad = lf(() => n++ % 2);", "unstable", 3, /"bad" answered differently/],
  ])("%s", async (_, source, code, line, message) => {
    const snapshot = await snapshotOf(beside(source, { timeout: 1 }));
    expect(problemsOf(snapshot, code)).toMatchObject([
      { location: { file: "lfs/a.ts", line }, message: expect.stringMatching(message) },
    ]);
    expect(votesOf(snapshot)).toMatchObject(OTHERS);
  });

  test("an error that comes late is not blamed on the LF that is running by then", async () => {
    const { project, printed } = openProject(
      withLfs(`export const early = lf(() => { setTimeout(() => Promise.reject(new Error("late")), 300); return 0; });
      export const innocent = lf(() => new Promise((done) => setTimeout(done, 100, 1)));`),
    );
    expect(problemsOf(await project.refresh(), "lf-error").filter(({ lfs }) => lfs.includes("innocent"))).toEqual([]);
    await expect.poll(printed).toContain("didn't await threw: late");
  });

  test("one that is slow on a row, but within the timeout, is no error", async () => {
    const snapshot = await snapshotOf(
      beside(
        'export const slow = lf((row) => row.id === "e" ? new Promise((done) => setTimeout(done, 700, 0)) : null);',
      ),
    );
    expect([votesOf(snapshot), snapshot.problems]).toEqual([{ slow: "----0", ...OTHERS }, []]);
  });
});

describe("guards", () => {
  test.each([
    'fs.writeFileSync("new.txt", "x")',
    'fs.rmSync("rows.csv")',
    'fs.promises.appendFile("rows.csv", "x")',
    'fs.openSync("rows.csv", fs.constants.O_WRONLY | fs.constants.O_TRUNC)',
    'execSync("echo x > new.txt")',
  ])("%s changes no file", async (call) => {
    const imports = 'import fs from "node:fs";\nimport { execSync } from "node:child_process";\n';
    const { root, project } = openProject(beside(`${imports}export const bad = lf(async () => { await ${call}; });`));
    expect((await project.refresh()).problems).toMatchObject([
      { code: "lf-error", lfs: ["bad"], location: { line: 4 } },
    ]);
    expect([readText(root, "rows.csv"), exists(root, "new.txt")]).toEqual([ROWS, false]);
  });

  test.each(["await fetch(url)", "fetch(url)", "http.get(url)", 'net.connect(port, "127.0.0.1")'])(
    "%s opens no connection",
    async (call) => {
      let connections = 0;
      const server = net.createServer((socket) => {
        connections++;
        socket.destroy();
      });
      await once(server.listen(0, "127.0.0.1"), "listening");
      onTestFinished(() => server.close());
      const { port } = server.address();
      const head = `import http from "node:http"; import net from "node:net"; const port = ${port}, url = "http://127.0.0.1:${port}/";`;
      const { problems } = await snapshotOf(beside(`${head}\nexport const bad = lf(async () => { ${call}; });`));
      expect(problems).toMatchObject([
        {
          code: "lf-error",
          message: expect.stringMatching(/may not open a network connection.*"onDemand".*when you ask/),
        },
      ]);
      expect(connections).toBe(0);
    },
  );

  test("in an untrusted workspace no code runs, nothing is written, and nothing is trained", async () => {
    const { root, project, printed } = openProject(comments({ "lfs/rules.ts": `${LFS}console.log("ran");` }), {
      trusted: false,
    });
    expect(await project.refresh()).toMatchObject({
      lfs: [],
      problems: [{ code: "untrusted", location: { file: "lfs/rules.ts" } }],
    });
    await expect(train(await project.refresh(), {}, {})).rejects.toThrow(/can't vote/);
    expect([printed(), exists(root, ".lflens")]).toEqual(["", false]);
  });
});
