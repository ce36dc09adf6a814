// Which changes to the data a paid answer outlasts. These LFs call nothing.
import { expect, test } from "vitest";
import { lflensJson } from "../../../support/cli.ts";
import { IMPORT } from "../../../support/comments.ts";
import { fixtureProject, makeFolder, readText, writeFiles } from "../../../support/folders.ts";

const CONFIG = { corpus: "rows.csv", classes: ["A", "B"], onDemand: "paid/*", concurrency: 1 };

const inTypeScript = (bodies) => ({
  "paid/a.ts": `${IMPORT}import { format } from "node:util";
${Object.entries(bodies)
  .map(([name, body]) => `export const ${name} = lf(async (row) => ((${body}) ? 1 : 0));`)
  .join("\n")}`,
});
const inPython = (bodies) => ({
  "paid/a.py": `import copy
from snorkel.labeling import labeling_function
${Object.entries(bodies)
  .map(([name, body]) => `@labeling_function()\ndef ${name}(x): return 1 if ${body} else 0`)
  .join("\n")}`,
});

async function answered(root, ...flags) {
  const { lfs } = await lflensJson(root, "stats", ...flags);
  return Object.fromEntries(lfs.map(({ name, answered }) => [name, answered]));
}

// An LF's name says what it depends on.
test.each([
  [
    "TypeScript",
    inTypeScript({
      text: "row.text",
      topic: 'row["TOP" + "IC"]',
      extra: '"extra" in row',
      all1: "Object.keys(row).length",
      all2: "JSON.stringify(row)",
      all3: "format(row)",
      all4: "structuredClone({ row }).row.text",
    }),
  ],
  [
    "Python",
    inPython({
      text: "copy.deepcopy(x).text",
      topic: 'getattr(x, "TOP" + "IC".strip())',
      extra: 'x.get("extra")',
      all1: "x.keys()",
      all2: "vars(x)",
      all3: 'f"{x}"',
      all4: "x.values",
    }),
  ],
])("in %s, an answer holds until a column changes that the LF has read", async (_, files) => {
  const root = makeFolder({ "lflens.json": CONFIG, "rows.csv": "text,topic,note\na,x,p\nb,y,q\n", ...files });
  const expected = (text, topic, extra, all) => ({ text, topic, extra, all1: all, all2: all, all3: all, all4: all });
  expect(await answered(root, "--ask")).toEqual(expected(2, 2, 2, 2));
  for (const [rows, counts] of [
    ["text,topic,note,extra\na,x,p,e\nb,y,q,e\n", expected(2, 2, 0, 0)],
    ["text,topic\na,x\nb,z\n", expected(2, 1, 2, 0)],
  ]) {
    writeFiles(root, { "rows.csv": rows });
    expect(await answered(root)).toEqual(counts);
  }
});

test("in a table without ids, answers outlast a new column, and a sample doesn't spread to rows like it", async () => {
  const rows = (more) => Array.from({ length: 12 }, (_, row) => `${row % 2},${row}${more}\n`).join("");
  const files = inTypeScript({ odd: "row.kind" });
  const root = makeFolder({ "lflens.json": CONFIG, "rows.csv": `kind,size\n${rows("")}`, ...files });
  const [before] = (await lflensJson(root, "stats", "--sample", "5")).lfs;
  writeFiles(root, { "rows.csv": `kind,size,more\n${rows(",1")}` });
  expect((await lflensJson(root, "stats")).lfs).toMatchObject([{ answered: 5, polarity: before.polarity }]);
  expect(await answered(root, "--sample", "3")).toEqual({ odd: 8 });
});

const withColumn = (root, name) => ({
  "rows.csv": readText(root, "rows.csv").replace(/^.+$/gm, (line, at) => `${at === 0 ? name : "x"},${line}`),
});

test.each(["stored-v2/answers-typescript", "stored-v2/answers-python", "answers-v2/typescript", "answers-v2/python"])(
  "the answers of %s outlast a column that was added before they were first opened",
  async (name) => {
    const root = fixtureProject(name);
    writeFiles(root, withColumn(root, "more"));
    expect((await lflensJson(root, "stats")).lfs).toMatchObject([{ answered: 3, votes: 2 }]);
  },
);

test.each(["answers-v2/columns", "answers-v3"])(
  "%s: only LFs that can't read a new column keep their answers",
  async (name) => {
    const root = fixtureProject(name);
    writeFiles(root, withColumn(root, "extra"));
    expect(await answered(root)).toEqual({ py_topic: 3, py_extra: 0, py_all: 0, tsTopic: 3, tsExtra: 0, tsAll: 0 });
  },
);
