// The unit tests read files with the source. These use the bundle, in which a package may load differently.
import { expect, test } from "vitest";
import { formats } from "../../../../engine/data/formats/index.ts";
import { lflens, lflensJson } from "../../../support/cli.ts";
import { database } from "../../../support/data/databases.ts";
import { FORMAT_SAMPLES } from "../../../support/data/format-samples.ts";
import { makeFolder } from "../../../support/folders.ts";

const TEXT = "buy it";

// A picture has no text. test/server/cli/init/init-pictures.test.ts has the built command read those.
test.each(formats.filter((format) => format !== "image"))("the built command reads a %s file", async (format) => {
  const { name: corpus, write, options } = FORMAT_SAMPLES[format];
  const candidates = format === "pubtator" ? { pair: ["Verb", "Thing"] } : undefined;
  const root = makeFolder({
    "lflens.json": { corpus, classes: ["HAM", "SPAM"], candidates, ...options },
    "lfs/a.lfr": `rule buy: SPAM ${options?.task ? "for each name in" : "if text starts with"} "${TEXT}"\n`,
    [corpus]: await write([TEXT]),
  });
  expect(await lflensJson(root, "stats")).toMatchObject({ rows: 1, lfs: [{ votes: 1 }] });
});

const CLASS_FOLDERS = (top) => ({ [`${top}/ham/1.txt`]: `hello from ${top}`, [`${top}/spam/2.txt`]: `buy ${top}` });
const STARTS = {
  SQLite: () => ({
    "a.db": database("CREATE TABLE mails (body, label); INSERT INTO mails VALUES ('hello', 'ham'), ('buy', 'spam')"),
  }),
  WRENCH: () => ({
    "train.json": { 0: { data: { text: "hello" }, label: 0 }, 1: { data: { text: "buy" }, label: 1 } },
    "label.json": { 0: "ham", 1: "spam" },
  }),
  "a folder for each class": () => CLASS_FOLDERS("mail"),
  "such folders beside those of a test set": () => ({ ...CLASS_FOLDERS("train"), ...CLASS_FOLDERS("test") }),
};

test.each(Object.keys(STARTS))("init finds the rows and gold of %s", async (kind) => {
  const root = makeFolder(STARTS[kind]());
  expect(await lflens(root, "init")).toMatchObject({ status: 0, stdout: expect.stringContaining('"ham", "spam"') });
  expect(await lflensJson(root, "stats")).toMatchObject({ rows: 2, labelModel: { gold: { rows: 2 } } });
});
