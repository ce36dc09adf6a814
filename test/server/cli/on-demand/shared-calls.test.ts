import { expect, test } from "vitest";
import { lflensJson } from "../../../support/cli.ts";
import { openProject } from "../../../support/engine.ts";
import { makeFolder, writeFiles } from "../../../support/folders.ts";
import { askingProject, startService } from "../../../support/lfs/service.ts";

const ROWS = 8;
const HEAD = (url) => `from functools import lru_cache
from urllib.request import ProxyHandler, build_opener
from snorkel.labeling import labeling_function
from snorkel.preprocess import preprocessor
def post(text): return build_opener(ProxyHandler({})).open("${url}", text.encode()).read()
`;
const PREPROCESSOR = `@preprocessor(memoize=True)
def replied(x):
    x.reply = post(x.text)
    return x
`;
const lfs = (options, reply) => `@labeling_function(${options})
def spam(x): return 1 if ${reply} == b"yes" else -1
@labeling_function(${options})
def ham(x): return 0 if ${reply} == b"no" else -1
@labeling_function()
def alone(x): return -1
`;

const project = (service, code) =>
  makeFolder(
    askingProject({ file: "paid/a.py", source: (url) => HEAD(url) + code }, service, ROWS, { concurrency: 2 }),
  );

test.each([
  ["a preprocessor", PREPROCESSOR + lfs("pre=[replied]", "x.reply")],
  ["lru_cache", `@lru_cache\ndef reply(text): return post(text)\n${lfs("", "reply(x.text)")}`],
])("LFs that share %s make one call for each row, and their quotes say so", async (_, code) => {
  const service = await startService({ delay: 20 });
  const opened = openProject(project(service, code)).project;
  await opened.refresh();
  expect(opened.quotes().map(({ sharesWith }) => sharesWith)).toEqual([["ham"], ["spam"], undefined]);
  await opened.ask({ sample: 3 }, {});
  await opened.ask({}, {});
  opened.checkDisk();
  expect((await opened.refresh()).lfs.map(({ votes }) => votes)).toEqual([ROWS / 2, ROWS / 2, 0]);
  expect(service.asked).toHaveLength(ROWS);
});

test("an answer depends on the columns and files that a helper read for another LF, and remembered", async () => {
  const service = await startService();
  const root = project(
    service,
    `KNOWN = {}
def reply(x):
    if x.id not in KNOWN:
        KNOWN[x.id] = post(open(".".join(["prompt", "txt"])).read() + x.topic)
    return KNOWN[x.id]
${lfs("", "reply(x)")}`,
  );
  const answered = async (files, ...flags) => {
    writeFiles(root, files);
    return (await lflensJson(root, "stats", ...flags)).lfs.map((lf) => lf.answered);
  };
  expect(await answered({ "rows.csv": "text,topic\na,buy\nb,song\n" }, "--ask")).toEqual([2, 2, 2]);
  expect(service.asked).toHaveLength(2);
  expect(await answered({ "rows.csv": "text,topic,more\na,buy,1\nb,other,1\n" })).toEqual([1, 1, 2]);
  expect(await answered({ "prompt.txt": "Other? " })).toEqual([0, 0, 2]);
});
