import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { lflens, lflensJson } from "../../../support/cli.ts";
import { IMPORT } from "../../../support/comments.ts";
import { fixtureProject, makeFolder, readText, writeFiles } from "../../../support/folders.ts";
import { llmProject, startChatServer } from "../../../support/lfs/chat-server.ts";
import { ASKERS, askingProject, startService } from "../../../support/lfs/service.ts";

const git = (cwd, ...args) =>
  execFileSync("git", ["-c", "user.name=a", "-c", "user.email=a@example.invalid", ...args], {
    cwd,
    encoding: "utf8",
    stdio: "pipe",
  });

function commit(root) {
  git(root, "init", "--initial-branch=main");
  git(root, "add", "--all");
  git(root, "commit", "--message=Save");
}

/** A clone as on Windows, deeper in the file system. */
function clone(root) {
  const folder = path.join(makeFolder(), "some/where");
  git(root, "clone", "--config=core.autocrlf=true", root, folder);
  return folder;
}

const lfsOf = async (root, ...flags) => (await lflensJson(root, "stats", ...flags)).lfs;

test.each(ASKERS)(
  "in $name, two branches' answers merge, and count in a clone with its rows reversed",
  async (asker) => {
    const service = await startService();
    const files = askingProject(asker, service, 4, { concurrency: 1 });
    const root = makeFolder({ ...files, "prompt.txt": "Read this.\nIs it spam? " });
    commit(root);
    git(root, "checkout", "-b", "other");
    await lfsOf(root, "--ask");
    commit(root);
    git(root, "checkout", "main");
    const rows = ["buy 8", "song 9", "song 1"];
    writeFiles(root, { "rows.csv": ["text", ...rows].join("\n") });
    await lfsOf(root, "--ask");
    commit(root);
    git(root, "merge", "other", "--no-edit");

    const copy = clone(root);
    expect(readText(copy, "prompt.txt")).toContain("\r\n");
    writeFiles(copy, { "rows.csv": ["text", ...rows, "song 3", "buy 2", "buy 0"].join("\r\n") });
    expect(await lfsOf(copy, "--ask")).toMatchObject([{ answered: 6, votes: 3 }]);
    expect(service.asked).toHaveLength(7);
  },
);

test("git gets no text of a row, and no way to a file outside the repository", async () => {
  const prompt = path.join(makeFolder({ "private-place/prompt.txt": "a" }), "private-place/prompt.txt");
  const root = makeFolder({
    "lflens.json": { corpus: "rows.csv", classes: ["A", "B"], onDemand: "paid/*" },
    "rows.csv": "id,text\nsecret-id,secret words\nb,b\n",
    "paid/a.ts": `${IMPORT}import fs from "node:fs";
export const a = lf((row) => fs.readFileSync(${JSON.stringify(prompt)}) && (row.id === "b" ? "B" : row.text));`,
  });
  expect((await lflens(root, "stats", "--ask")).stderr).toContain('it returned "secret words"');
  commit(root);
  const stored = git(root, "show", "--", ".lflens");
  expect(stored).toContain('"vote":"B"');
  expect(stored).not.toMatch(/secret|private-place|lflens-/);
  const { stdout } = await lflens(clone(root), "stats", "--json");
  expect(JSON.parse(stdout).lfs).toMatchObject([{ answered: 2, votes: 1, errors: 1 }]);
});

test.each(["stored-v2/answers-typescript", "answers-v2/python"])(
  "the answers of %s reach git once opened",
  async (name) => {
    const root = fixtureProject(name);
    writeFiles(root, { ".lflens/.gitignore": "*\n" });
    await lfsOf(root);
    const files = fs.readdirSync(path.join(root, ".lflens/answers"));
    await lfsOf(root);
    expect(fs.readdirSync(path.join(root, ".lflens/answers"))).toEqual(files);
    commit(root);
    expect(await lfsOf(clone(root))).toMatchObject([{ answered: 3, votes: 2 }]);
  },
);

const answersInGit = (root) => git(root, "ls-files", ".lflens").split("\n").filter(Boolean);

test("the answers about rows that git ignores stay out of it, until they are added by force", async () => {
  const chat = await startChatServer();
  const files = llmProject(chat, 2, {}, { concurrency: 1 });
  const root = makeFolder({ ...files, ".gitignore": "rows.csv" });
  commit(root);
  await lfsOf(root, "--ask");
  git(root, "add", "--all");
  expect(answersInGit(root)).toEqual([]);

  git(root, "add", "--force", ".lflens/answers/*.local.jsonl");
  commit(root);
  const copy = clone(root);
  writeFiles(copy, { "rows.csv": files["rows.csv"] });
  expect(await lfsOf(copy, "--ask")).toMatchObject([{ answered: 2, votes: 2 }]);
  expect(chat.calls).toHaveLength(2);
});

test("nor does git get the answers about rows outside the project", async () => {
  const chat = await startChatServer();
  const corpus = path.join(makeFolder({ "rows.csv": "text\nbuy\n" }), "rows.csv");
  const root = makeFolder(llmProject(chat, 0, {}, { corpus }));
  expect(await lfsOf(root, "--ask")).toMatchObject([{ answered: 1 }]);
  commit(root);
  expect(answersInGit(root)).toEqual([]);
});

test("git gets no name of an ignored file that an LF reads midway", async () => {
  const root = makeFolder({
    "lflens.json": { corpus: "rows.csv", classes: ["A", "B"], onDemand: "paid/*", concurrency: 1 },
    "rows.csv": "text\na\nb\nc\n",
    ".gitignore": "notes",
    "notes/patient-2": "a",
    "paid/a.ts": `${IMPORT}import fs from "node:fs";
let calls = 0;
export const a = lf(() => (++calls === 2 && fs.readFileSync("notes/patient-" + calls) ? "A" : "B"));`,
  });
  commit(root);
  expect(await lfsOf(root, "--ask")).toMatchObject([{ answered: 3 }]);
  commit(root);
  expect(answersInGit(root)).toHaveLength(1);
  expect(git(root, "show")).not.toContain("patient");
});

test("no password goes into a hash, though a setting does", async () => {
  const env = (password, model) => `DB_PASS=${password}\nDB=postgres://me:${password}@db/x\nMODEL=${model}\n`;
  const root = makeFolder({
    "lflens.json": { corpus: "rows.csv", classes: ["A", "B"], onDemand: "paid/*" },
    "rows.csv": "text\na\n",
    ".env": env("one", "small"),
    "paid/a.ts": `${IMPORT}import fs from "node:fs";
export const a = lf(() => (fs.readFileSync(".env") && process.env.PGPASSWORD ? "A" : "B"));`,
  });
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv("PGPASSWORD", "one");
  expect(await lfsOf(root, "--ask")).toMatchObject([{ polarity: ["A"] }]);
  vi.stubEnv("PGPASSWORD", "two");
  writeFiles(root, { ".env": env("two", "small") });
  expect(await lfsOf(root)).toMatchObject([{ answered: 1 }]);
  writeFiles(root, { ".env": env("two", "large") });
  expect(await lfsOf(root)).toMatchObject([{ answered: 0 }]);
});
