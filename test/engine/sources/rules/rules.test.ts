import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { limits } from "../../../../engine/core/limits.ts";
import { errorsOf, openProject, problemsOf, votesOf } from "../../../support/engine.ts";
import { makeFolder, toJsonLines, writeFiles } from "../../../support/folders.ts";

const FILE = "lfs/a.lfr";
const ROWS = [
  { body: "Please CHECK it out", author: "Ann", age: 50, code: "007", "home town": "Köln", label: "SPAM" },
  { body: "pleased to help\n me", author: " bob ", age: 17, code: "7", "home town": "", label: "HAM" },
  { body: "", author: "", age: null, code: "", "home town": null, label: "HAM" },
  { body: "有wifi吗 don't 😀", author: "Σοφός", age: -1.5, code: "x", "home town": "Bonn", label: "HAM" },
];

function open(rules, { files, config, rows = ROWS, trusted = false } = {}) {
  const classes = ["HAM", "SPAM", "very good", ">50K", "5 stars"];
  const opened = openProject(
    {
      "lflens.json": { corpus: "rows.jsonl", classes, fields: { text: "body" }, ...config },
      "rows.jsonl": toJsonLines(rows),
      [FILE]: rules,
      ...files,
    },
    { trusted },
  );
  const type = (text, job) => {
    opened.project.setUnsavedText(path.join(opened.root, FILE), text);
    return opened.project.refresh(job);
  };
  return { ...opened, type };
}

const run = (...args) => open(...args).project.refresh();

const statesOf = ({ lfs }) => Object.fromEntries(lfs.map(({ name, state }) => [name, state]));

describe("conditions", () => {
  test.for([
    ['text contains "PLEASE"', "11--"],
    ['text has "please"', "1---"],
    ['text has "help me"', "-1--"],
    ['text contains "help me"', "----"],
    ['text has "WIFI"', "---1"],
    ['text has "don’t"', "---1"],
    ["age in (50,170)", "1---"],
    ["text has any of pleas", "11--"],
    ["text has pleas", "11--"],
    ['text has all of "out", "check"', "1---"],
    ['text has all of ("out", "help",)', "----"],
    ['text contains all of ["ease", "elp"]', "-1--"],
    ['text has any of file "names.txt"', "---1"],
    ["author in names", "11--"],
    ['author in file "names.txt"', "11--"],
    ["author not in names", "---1"],
    ["not author in names", "--11"],
    ['author = "ΣΟΦΌΣ"', "---1"],
    ["author == 'ann'", "1---"],
    ["author is “Bob”", "-1--"],
    ['author != "ann"', "-1-1"],
    ['author is not "ann"', "-1-1"],
    ["text has ‘don't’", "---1"],
    ['author starts with "B"', "-1--"],
    ['text ends with any of "OUT", "😀", "help"', "1--1"],
    ["`Home Town` is empty", "-11-"],
    ["`home town` is not empty", "1--1"],
    ['`home town` = "Ko\u0308ln"', "1---"],
    ["age < 18", "-1-1"],
    ["not age < 18", "1-1-"],
    ["age != 50", "-1-1"],
    ["age ≤ -1.5", "---1"],
    ["18 > age", "-1-1"],
    ['age in (17, "50")', "11--"],
    ["code = 7", "-1--"],
    ["code = 007", "1---"],
    ["code >= 0", "11--"],
    ["code < age", "11--"],
    ['author < "B"', "1---"],
    ["words(text) = 4", "11--"],
    ["Words(BODY) < 1", "--1-"],
    ["length(text) = 14", "---1"],
    ["text matches /check.*out/", "----"],
    ["text matches /[/#]|e/g # a comment", "11--"],
    ["text matches /^$/", "--1-"],
    ['age > 40 or age < 18 and author = "bob"', "11--"],
    ['(age > 40 or age < 18) and author = "bob"', "-1--"],
    ['NOT age > 40 # why\n  AND\n\n  # more\n  Text Contains "e"\nor age < 0', "-1-1"],
  ])("%s", async ([condition, votes]) => {
    const lists = 'LIST Pleas = "please", # polite\n  "help me",\nlist names = file "names.txt"';
    const snapshot = await run(`\ufeff${lists}\nRule 规则-1: spam IF ${condition}`.replaceAll("\n", "\r\n"), {
      files: { "names.txt": "\ufeffann\r\n\r\n  BOB \r\nwifi" },
    });
    expect(errorsOf(snapshot)).toEqual([]);
    expect(votesOf(snapshot)).toEqual({ "规则-1": votes });
  });

  test("classes may have spaces, digits and signs", async () => {
    const votes = ["Very  Good", ">50k", "5 stars", '"very good"'];
    const snapshot = await run(votes.map((vote, at) => `rule r${at}: ${vote} if age > 20`).join("\n"));
    expect(votesOf(snapshot)).toEqual({ r0: "2---", r1: "3---", r2: "4---", r3: "2---" });
  });

  test("columns may be named as keywords are", async () => {
    const rows = [{ list: "a", file: "b", length: 3, constructor: true }];
    const snapshot = await run(
      'rule rule: HAM if\nlist = "a" and file has "b" and length > 2 and constructor is TRUE',
      {
        rows,
        config: { fields: {} },
      },
    );
    expect(votesOf(snapshot)).toEqual({ rule: "0" });
  });
});

describe("mistakes", () => {
  test.for([
    ["rule a: «SAPM» if age > 1", 'Did you mean "SPAM"?'],
    ["rule a: «very god» if age > 1", 'Did you mean "very good"?'],
    ['rule a: HAM if text has "😀" and «autor» = "x"', 'Did you mean "author"?'],
    ['rule a: HAM if «label» = "HAM"', `"label" is the gold column, which LFs can't see`],
    ["rule a: HAM if «toString» is empty", "no column"],
    ["rule a: HAM if author = «Zoe»", "put it in quotes"],
    ['list pleas = "x"\nrule a: HAM if text has any of «plees»', 'Did you mean "pleas"?'],
    ['rule a: HAM if text «contians» "x"', 'Did you mean "contains"?'],
    ['rule a: HAM if text not «like» "x"', '"is like"'],
    ["rule a: HAM if age > 1\n  «adn» age < 9", 'Did you mean "and"?'],
    ["«rul» a: HAM if age > 1", 'Did you mean "rule"?'],
    ["rule a: HAM «iff» age > 1", 'Did you mean "if"?'],
    ["rule a: HAM if «wrods»(text) > 1", 'Did you mean "words"?'],
    ["rule a: HAM if «words»(text, author) > 1", "takes 1 column"],
    ["a «fixs» b", 'Did you mean "fixes"?'],
    ["a fixes «a»", "two LFs"],
    ["rule a «HAM» if age > 1", "rule NAME: CLASS if"],
    ['rule a: HAM if home «town» = "x"', "backticks"],
    ['rule a: HAM if text has «"x»', "never closed"],
    ["rule a: HAM if «(»age > 1", "never closed"],
    ["rule a: HAM if age > 1 «and»", "write a condition"],
    ["rule a: HAM if age > 1«,»000", "1234.5"],
    ["rule a: HAM if text matches «/(a/»", "unterminated group"],
    ["rule a: HAM if text matches «/a/q»", "flags"],
    ['rule a: HAM if text in file «"none.txt"»', "no such file"],
    ['list x = "a" «"b"»', "comma"],
    ['list x = "a"\nlist «X» = "b"', "Line 2 has a list"],
    [`rule a: HAM if ${"(".repeat(limits.ruleNesting)}«(»${"(".repeat(50_000)}`, "nested more than"],
  ])("%#: %s", async ([marked, message]) => {
    const text = `rule before: HAM if age > 20\n${marked}\nrule after: SPAM if age < 20`;
    const lines = text.split("«")[0].split("\n");
    const column = lines.at(-1).length;
    const snapshot = await run(text.replace(/[«»]/g, ""));
    expect(errorsOf(snapshot)).toMatchObject([
      {
        code: "lf-error",
        message: expect.stringContaining(message),
        location: { file: FILE, line: lines.length, column, endColumn: column + /«(.*)»/.exec(text)[1].length },
      },
    ]);
    expect(votesOf(snapshot)).toEqual({ before: "0---", after: "-1-1" });
  });

  test("a broken rule or list keeps its last votes, marked stale, while the others go on", async () => {
    const { project, type } = open('list l = "please"\nrule a: SPAM if text has l\nrule b: HAM if age < 20');
    await project.refresh();
    const brokenList = await type('list l = "plea\nrule a: SPAM if text has l\nrule b: HAM if age < 0');
    expect(statesOf(brokenList)).toEqual({ a: "stale", b: "fresh" });
    expect(errorsOf(brokenList)).toMatchObject([{ lfs: ["a"] }]);
    const brokenRules = await type("\n\n  rule a: SPAM if\nrule b HAM");
    expect(statesOf(brokenRules)).toEqual({ a: "stale", b: "stale" });
    expect(votesOf(brokenRules)).toEqual({ a: "1---", b: "---0" });
    expect(brokenRules.lfs[0].location).toEqual({ file: FILE, line: 3, column: 2, endColumn: 8 });
  });
});

test("an edit reruns only the rules that it affects, also through lists and files", async () => {
  const rules = (item, vote = "HAM") =>
    `list l = "${item}"\nrule a: HAM if text has l\nrule b: ${vote} if age < 20\nrule c: HAM if author in file "n.txt"`;
  const { root, project, type } = open(rules("please"), { files: { "n.txt": "ann" } });
  const rerun = async (text) => {
    const names = new Set();
    const snapshot = await type(text, { report: ({ message }) => names.add(/^Running (.*)/.exec(message)?.[1]) });
    return [[...names].filter(Boolean).join(), Object.values(votesOf(snapshot)).join(" ")];
  };
  expect(await rerun(undefined)).toEqual(["a,b,c", "0--- -0-0 0---"]);
  expect(await rerun(rules("help"))).toEqual(["a", "-0-- -0-0 0---"]);
  expect(await rerun(`# note\n${rules("please", "SPAM")}`)).toEqual(["", "0--- -1-1 0---"]);
  expect(project.checkDisk()).toBe(false);
  writeFiles(root, { "n.txt": "bob\n" });
  expect(project.checkDisk()).toBe(true);
  expect(await rerun(undefined)).toEqual(["c", "0--- -0-0 -0--"]);
  expect(project.setUnsavedText(path.join(root, "n.txt"), "ann\nbob")).toBe(true);
  expect(await rerun(undefined)).toEqual(["c", "0--- -0-0 00--"]);
});

describe("files", () => {
  test("one that is missing is noticed when it comes", async () => {
    const { root, project } = open('rule a: HAM if author in file "lists\\new.txt"');
    expect(errorsOf(await project.refresh())).toHaveLength(1);
    writeFiles(root, { "lists/new.txt": "ann" });
    expect(project.checkDisk()).toBe(true);
    expect(votesOf(await project.refresh())).toEqual({ a: "0---" });
  });

  test.skipIf(process.platform === "win32")("only plain files inside the project are read", async () => {
    const outside = makeFolder({ "n.txt": "ann", "b.lfr": "rule far: HAM if age > 1" });
    const { root, type } = open("", { files: { "n.txt": "ann", "old.txt": Buffer.from("K\xf6ln", "latin1") } });
    fs.symlinkSync(outside, path.join(root, "folder"));
    fs.symlinkSync(path.join(outside, "n.txt"), path.join(root, "out.txt"));
    fs.symlinkSync(path.join(outside, "b.lfr"), path.join(root, "lfs/b.lfr"));
    fs.symlinkSync("n.txt", path.join(root, "in.txt"));
    execFileSync("mkfifo", [path.join(root, "pipe")]);
    writeFiles(root, { "huge.txt": Buffer.alloc(limits.ruleFileBytes + 1, "a") });
    const refused = {
      [`../${path.basename(outside)}/n.txt`]: "inside the project",
      [path.join(outside, "n.txt")]: "inside the project",
      "folder/n.txt": "inside the project",
      "out.txt": "inside the project",
      pipe: "not a plain file",
      lfs: "a folder",
      "old.txt": "UTF-8",
      "huge.txt": "larger than",
    };
    const paths = ["in.txt", "lfs/../n.txt", ...Object.keys(refused)];
    const snapshot = await type(paths.map((name, at) => `rule r${at}: HAM if author in file "${name}"`).join("\n"));
    expect(votesOf(snapshot)).toEqual({ r0: "0---", r1: "0---" });
    expect(errorsOf(snapshot).map(({ message }) => message)).toEqual(
      [...Object.values(refused), "inside the project"].map((reason) => expect.stringContaining(reason)),
    );
  });
});

describe("slow expressions", () => {
  const RULES = 'rule runaway: SPAM if text matches /(a+)+$/\nrule fine: HAM if text has "b"';
  const rows = [{ body: "b" }, { body: `${"a".repeat(60)}!` }];

  test("a runaway one is stopped, and is not tried again", async () => {
    const { project, type } = open(RULES, { rows, config: { timeout: 0.2 } });
    const snapshot = await project.refresh();
    expect(statesOf(snapshot)).toEqual({ runaway: "stopped", fine: "fresh" });
    expect(errorsOf(snapshot)).toMatchObject([{ code: "lf-timeout", lfs: ["runaway"] }]);
    const reports = [];
    expect(problemsOf(await type(`\n${RULES}`, { report: (each) => reports.push(each) }), "lf-timeout")).toHaveLength(
      1,
    );
    expect(reports).toEqual([]);
  });

  test("it holds up neither the process nor other rules, and an edit cancels it", async () => {
    const { project, type } = open(RULES, { rows, config: { timeout: 3600 } });
    const edit = new AbortController();
    const cancelled = project.refresh({ signal: edit.signal }).catch((error) => error.name);
    const partialFigures = () => statesOf(project.partialFigures(true)?.snapshot ?? { lfs: [] });
    await expect.poll(partialFigures).toEqual({ runaway: "running", fine: "fresh" });
    edit.abort();
    expect(await cancelled).toBe("AbortError");
    expect(votesOf(await type(RULES.replace("(a+)+$", "a+!")))).toEqual({ runaway: "-1", fine: "0-" });
  });

  test("one that never finishes compiling is stopped too", async () => {
    const rules = `rule endless: SPAM if text matches /${"(?:a*|b*)".repeat(1000)}x/\nrule fine: HAM if text matches /(b|c){1,2}/`;
    const snapshot = await run(rules, { rows, config: { timeout: 0.2 } });
    expect(errorsOf(snapshot)).toMatchObject([{ code: "lf-timeout", lfs: ["endless"] }]);
    expect(votesOf(snapshot).fine).toBe("0-");
  });

  test("one that is only slow gets its votes", async () => {
    const slow = `${"a".repeat(24)}!`;
    const snapshot = await run("rule slow: SPAM if text matches /(a+)+$|b/", {
      rows: ["b", `${slow}b`, slow, "b"].map((body) => ({ body })),
      config: { timeout: 100 },
    });
    expect(votesOf(snapshot)).toEqual({ slow: "11-1" });
  });
});

test.for([
  ['text has any of "help me", "me", "please"', ["text 11 help \n ME", "text 25 please"]],
  ['text contains "i" or author = "nobody" or text matches /p.e/', ["text 3 ple", "text 25 ple"]],
  ['author in ("ann") and not text has "none" and words(text) > 1', ["author 0 Ann"]],
  ['(text has "help" and age > 60) or age >= 50', ["age 0 50"]],
  ['not (not text ends with "EASE")', ["text 27 ease"]],
])("matches() gives what made %s true", async ([condition, expected]) => {
  const row = { body: "İ😀pleased help \n ME now please", author: "Ann", age: 50 };
  const { project } = open(`rule a: SPAM if ${condition}`, { rows: [row] });
  const snapshot = await project.refresh();
  const cells = snapshot.dataset.rows.at(0);
  const spans = await project.matches(snapshot, 0);
  expect(
    spans.map(({ column, start, end }) => `${column} ${start} ${String(cells[column]).slice(start, end)}`),
  ).toEqual(expected);
});

test("rules say what they use, and declare dependencies on LFs of any language", async () => {
  const rules = [
    'list l = "x"',
    'rule a: SPAM if text has l or text matches /y/ or text in file "n.txt"',
    "rule `b c`: HAM if text contains l",
    'a fixes `b c`\n"b c" REINFORCES `votes[0]`\na resembles code\na excludes nobody',
  ];
  const files = { "n.txt": "z", "lfs/b.ts": 'import { lf } from "lflens";\nexport const code = lf(() => 0);' };
  const rows = [{ body: "x", votes: [0] }];
  const snapshot = await run(rules.join("\n"), { files, rows, config: { voteColumns: ["votes"] }, trusted: true });
  expect(snapshot.lfs[0].uses.map(({ kind, name }) => `${kind} ${name}`)).toEqual([
    "list l",
    "pattern /y/",
    "file n.txt",
  ]);
  expect(snapshot.shared.map(({ resource }) => resource.name)).toEqual(["l"]);
  expect(snapshot.run.dependencies.map(({ dependency }) => Object.values(dependency).join())).toEqual([
    "fixing,a,b c",
    "reinforcing,b c,votes[0]",
    "similar,a,code",
    "exclusive,a,nobody",
  ]);
  expect(problemsOf(snapshot, "unknown-lf")).toMatchObject([{ location: { line: 7, column: 11, endColumn: 17 } }]);
});

test.for(["has", "contains"])("%s takes a curled apostrophe for a straight one", async (finding) => {
  const rows = ["I don’t", "I don't", "I dont"].map((body) => ({ body }));
  expect(votesOf(await run(`rule a: SPAM if text ${finding} "don't"`, { rows }))).toEqual({ a: "11-" });
});

test.for([
  ["age in (1,000, 45)", "without commas, as in 1000"],
  ['author in "regulars.txt"', 'write file "regulars.txt"'],
  ['text has any of "pleas"', "without quotes: pleas"],
  ['text has "please, plz"', '"please", "plz"'],
  ['age > 1 and text has "subscrib*"', 'contains "subscrib"'],
  ["text < 5", "words(text) < 5"],
  ['age > "old"', "Compare with a number"],
])("%s is told its likely fix", async ([condition, fix]) => {
  const { problems } = await run(`list pleas = "please"\nrule a: SPAM if ${condition}`);
  expect(problems.map(({ message }) => message)).toContainEqual(expect.stringContaining(fix));
});
