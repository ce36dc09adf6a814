// Calls every tool on projects of several kinds, whose test rows all have the word "zebra" and are repeated in the corpus.
import { expect, test } from "vitest";
import { pubTator } from "../../support/data/documents.ts";
import { makeFolder } from "../../support/folders.ts";
import { connectAgent } from "../../support/mcp-client.ts";
import { python } from "./project.ts";

const times = (count, make) => Array.from({ length: count }, (_, at) => make(at)).join("");
const classOf = (at) => (at % 2 ? "SPAM" : "HAM");
const CONFIG = {
  classes: ["HAM", "SPAM"],
  checks: { score: 0.99, testScore: 0.99, slices: 0.99, baseline: 1 },
  lfs: "lfs/*",
};

const texts = (word, count) =>
  times(count, (at) => `${word}${at},${at % 2 ? "buy" : "song"} ${word} ${at},${classOf(at % 7)}\n`);
const cells = (word, count) => times(count, (at) => `${word}${at},${word},${at},${classOf(at % 7)}\n`);
const documents = (word, count) =>
  times(count, (at) =>
    pubTator(
      `${word}${at}`,
      `[${word}|Drug|${word}] ${at % 2 ? "buy" : "song"} [ills|Ill|I].`,
      `No. ${at}.`,
      at % 3 ? [] : [[word, "I"]],
    ),
  );
const rulesOn = (first, second) => `rule a: SPAM if ${first}\nrule b: HAM if ${second}\nslice part: ${first}\n`;
const TEXT_RULES = rulesOn('text has "buy"', 'text has "song", "1"');

const PROJECTS = {
  "texts, with code that fails on test rows alone": {
    "lflens.json": { ...CONFIG, corpus: "rows.csv", dev: "dev.csv", test: "test.csv" },
    "rows.csv": `id,text,label\n${texts("horse", 60)}${texts("zebra", 60)}`,
    "dev.csv": `id,text,label\n${texts("zebra", 9)}`,
    "test.csv": `id,text,label\n${texts("zebra", 60)}zebra,a lone zebra,SPAM\n`,
    "new.csv": `id,text,label\n${texts("mule", 99)}`,
    "lfs/rules.lfr": TEXT_RULES,
    "lfs/code.ts": `import { lf, slice } from "lflens";
      const fail = ({ text }) => { console.error(text); if (text.includes("lone")) throw new Error(text); };
      export const fails = lf(fail);
      export const failing = slice((row) => Boolean(fail(row)));`,
  },
  "a table without text": {
    "lflens.json": { ...CONFIG, corpus: "rows.csv", test: "test.csv" },
    "rows.csv": `id,kind,size,label\n${cells("horse", 60)}${cells("zebra", 60)}`,
    "test.csv": `id,kind,size,label\n${cells("zebra", 70)}`,
    "new.csv": `id,kind,size,label\n${cells("mule", 99)}`,
    "lfs/rules.lfr": rulesOn("size > 20", "size < 30"),
  },
  "pairs of entities": {
    "lflens.json": {
      ...CONFIG,
      corpus: "rows.pubtator",
      test: "test.pubtator",
      positive: "SPAM",
      candidates: { pair: ["Drug", "Ill"] },
    },
    "rows.pubtator": documents("horse", 60) + documents("zebra", 60),
    "test.pubtator": documents("zebra", 70),
    "new.pubtator": documents("mule", 99),
    "lfs/rules.lfr": TEXT_RULES,
  },
};

test.each(Object.entries(PROJECTS))("no tool tells of a test row in %s", async (_, files) => {
  const root = makeFolder(files);
  const { tools, call, heard } = await connectAgent(root);
  const failing = python("@labeling_function()\ndef c(x):\n    print(x)\n    raise ValueError(x)\n");
  const calls = [
    // The second run is checked against the first.
    ["train"],
    ["train"],
    ...["describe_project", "get_figures", "get_conflicts", "suggest_lfs", "list_runs", "run_checks"].map((name) => [
      name,
    ]),
    ["get_run", { run: 1 }],
    ["get_rows_to_label", { count: 100 }],
    ...["all", "uncovered", "uncertain", "wrong", "doubted"].map((set) => ["list_rows", { set, limit: 100 }]),
    ...[{ lf: "a" }, { lf: "a", otherLf: "b" }, { slice: "part" }].map((set) => ["list_rows", { ...set, limit: 100 }]),
    ["search_rows", { query: "/./", limit: 100 }],
    ["try_rule", { rule: files["lfs/rules.lfr"].replace("SPAM", "HAM"), examples: 20 }],
    ["try_code", failing],
    ["find_drift", { file: Object.keys(files).find((name) => name.startsWith("new.")) }],
    ["label_rows", { labels: [{ id: "zebra1", label: "HAM" }] }],
    ["read_manual", { page: "rules" }],
  ];
  for (const request of calls) await call(...request);
  await call("explain_row", { id: (await call("list_rows")).rows[0].id });
  expect(new Set([...calls.map(([name]) => name), "explain_row"])).toEqual(new Set(tools.map(({ name }) => name)));
  expect(heard()).toMatch(/horse/);
  expect(heard().match(/.{0,200}zebra.{0,80}/gi)).toBeNull();
});
