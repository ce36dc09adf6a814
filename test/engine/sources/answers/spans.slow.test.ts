// The three languages find the same spans.
import path from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { openProject, snapshotOf } from "../../../support/engine.ts";
import { writeFiles } from "../../../support/folders.ts";
import { answersOf, answersProject, faultsOf, SPANS } from "../../../support/lfs/answers.ts";

const listed = (names) => names.map((name) => JSON.stringify(name)).join(", ");
const ruleText = (names) =>
  names.map((name) => `"${[...name].map((each) => `\\u{${each.codePointAt(0).toString(16)}}`).join("")}"`).join(", ");

/** Each helper as TypeScript, Python and a rule. */
const names = (list, ignoresCase = false) => [
  `dictionarySpans([${listed(list)}], "Drug", { ignoreCase: ${ignoresCase} })`,
  `dictionary_spans([${listed(list)}], "Drug", ignore_case=${ignoresCase ? "True" : "False"})`,
  `Drug for each name in ${ruleText(list)}${ignoresCase ? "" : " with exact case"}`,
];
const file = (name, label?) => [
  `dictionarySpans("${name}", ${label ? `"${label}", ` : ""}{ ignoreCase: true })`,
  `dictionary_spans("${name}", ${label ? `"${label}", ` : ""}ignore_case=True)`,
  `${label ?? "its type"} for each name in file "${name}"`,
];
const pattern = (source, [code, rule] = ['"Drug"', "Drug"]) => [
  `patternSpans(/${source}/, ${code})`,
  `pattern_spans(r"${source.replace("?<span", "?P<span")}", ${code})`,
  `${rule} for each match of /${source}/`,
];
const after = (cues, words) => [
  `spansAfter([${listed(cues)}], "Drug", { words: ${words} })`,
  `spans_after([${listed(cues)}], "Drug", words=${words})`,
  `Drug for each ${words} words after ${ruleText(cues)}`,
];

function sourcesOf(helpers) {
  const lines = (language, write) =>
    Object.entries(helpers)
      .map(([name, code]) => write(name, code[language]))
      .join("\n");
  return {
    ts: lines(0, (name, code) => `export const ts_${name} = ${code};`),
    py: lines(1, (name, code) => `py_${name} = ${code}`),
    lfr: lines(2, (name, code) => `rule lfr_${name}: ${code}`),
  };
}

/** Checks that the languages agree to the offset, and gives each helper's spans in each text. */
async function spansOf(texts, helpers, files?) {
  const snapshot = await snapshotOf(answersProject(SPANS, texts, sourcesOf(helpers), files));
  expect(faultsOf(snapshot)).toEqual([]);
  const answers = answersOf(snapshot);
  const columnOf = (wanted) => snapshot.lfs.find(({ name }) => name === wanted).column;
  for (const name of Object.keys(helpers))
    for (const other of [`py_${name}`, `lfr_${name}`]) {
      expect(answers[other], other).toEqual(answers[`ts_${name}`]);
      expect(columnOf(other), other).toEqual(columnOf(`ts_${name}`));
    }
  return Object.fromEntries(Object.keys(helpers).map((name) => [name, answers[`ts_${name}`]]));
}

test("offsets are right after emoji, combining accents and CRLF, and in Chinese", async () => {
  const texts = [
    "😀👩‍🔬 Cafe\u0301ine 5 mg",
    "took\r\nfolic\r\nacid, 10 mg",
    "服用阿司匹林片和aspirin后",
    "x\u0323\u0301 aspirins",
    "",
  ];
  expect(
    await spansOf(texts, {
      exact: names(["caféine", "folic", "folic acid", "acid", "阿司匹林", "阿司匹林片", "aspirin", "x"]),
      anyCase: names(["CAFE\u0301INE"], true),
      doses: pattern("[0-9]+ mg"),
      numbers: pattern("(?<span>[0-9]+) mg|z*"),
      first: pattern("^."),
      one: after(["TOOK", "服用"], 1),
      four: after(["took", "服用"], 4),
    }),
  ).toEqual({
    exact: ["", "Drug:folic\r\nacid", "Drug:阿司匹林片|Drug:aspirin", "", ""],
    anyCase: ["Drug:Caféine", "", "", "", ""],
    doses: ["Drug:5 mg", "Drug:10 mg", "", "", ""],
    numbers: ["Drug:5", "Drug:10", "", "", ""],
    first: ["Drug:😀", "Drug:t", "Drug:服", "Drug:x", ""],
    one: ["", "Drug:folic", "Drug:阿", "", ""],
    four: ["", "Drug:folic\r\nacid", "Drug:阿司匹林", "", ""],
  });
});

test("a label may be a group, a vote against a class, or no entity", async () => {
  expect(
    await spansOf(["a b"], {
      group: pattern("a", ['"Term"', "Term"]),
      not: pattern("a", ['against("Drug")', "not Drug"]),
      none: pattern("b", ["NO_ENTITY", "no entity"]),
    }),
  ).toEqual({ group: ["Term:a"], not: ["not Drug:a"], none: ["no entity:b"] });
});

test("a file has names alone, or with a type on either side, or with an id", async () => {
  const files = {
    "plain.txt": "\ufeffaspirin\r\n\r\n5 - HT\r\n",
    "before.tsv": "type\tname\nDrug\taspirin\nillness\tflu\nGene\t5-HT\n",
    "after.tsv": "aspirin\tDrug\nflu\tIllness\n",
    "ids.tsv": "flu\tD007251\n",
  };
  const helpers = {
    plain: file("plain.txt", "Drug"),
    before: file("before.tsv"),
    after: file("after.tsv"),
    some: file("before.tsv", "Illness"),
    group: file("after.tsv", "Term"),
    ids: file("ids.tsv", "Illness"),
  };
  expect(await spansOf(["Aspirin, 5-HT and flu by name"], helpers, files)).toEqual({
    plain: ["Drug:Aspirin|Drug:5-HT"],
    before: ["Drug:Aspirin|Illness:flu"],
    after: ["Drug:Aspirin|Illness:flu"],
    some: ["Illness:flu"],
    group: ["Term:Aspirin|Term:flu"],
    ids: ["Illness:flu"],
  });
});

test("they agree on random texts and names", async () => {
  const pieces = [
    ..."abAB1_ -.,'’İıςΣσßéก北京のー😀한",
    " ",
    " ",
    "\u0301",
    "\u0e34",
    "\r\n",
    "\u00a0",
    "\ufe0f",
    "\u001c",
    "𠀀",
    "²",
  ];
  const text = (maxLength) => fc.string({ unit: fc.constantFrom(...pieces), minLength: 1, maxLength, size: "max" });
  const [texts, list] = [fc.sample(text(30), { seed: 1, numRuns: 400 }), fc.sample(text(2), { seed: 2, numRuns: 60 })];
  const found = await spansOf(texts, {
    exact: names(list),
    anyCase: names(list, true),
    after: after(list.slice(0, 12), 2),
  });
  for (const spans of Object.values(found)) expect(spans.filter(Boolean).length).toBeGreaterThan(50);
});

test("a changed dictionary is read again, an edit reruns one LF, and spans are what an LF matched", async () => {
  const sources = sourcesOf({ known: file("names.txt", "Drug"), other: pattern("zzz") });
  const { root, project } = openProject(answersProject(SPANS, ["😀 one two"], sources, { "names.txt": "one" }));
  await project.refresh();
  writeFiles(root, { "names.txt": "two" });
  expect(project.checkDisk()).toBe(true);
  const matched = await project.matches(await project.refresh(), 0);
  expect(matched.map(({ start, end }) => [start, end])).toEqual(new Array(3).fill([7, 10]));

  const ran = new Set();
  for (const extension of ["ts", "py", "lfr"]) {
    const edited = answersProject(SPANS, [], { [extension]: sources[extension].replace("zzz", "one") });
    project.setUnsavedText(path.join(root, `lfs/a.${extension}`), edited[`lfs/a.${extension}`]);
  }
  await project.refresh({ report: ({ message }) => message.startsWith("Running ") && ran.add(message.slice(8)) });
  expect([...ran].sort()).toEqual(["lfr_other", "py_other", "ts_other"]);
});

test("LFs return spans by their own language's indexes, and may call a helper's LF", async () => {
  const snapshot = await snapshotOf(
    answersProject(SPANS, ["😀 e\u0301 flu a"], {
      ts: `export const own = lf(({ text }) => [{ start: text.indexOf("flu"), end: text.indexOf(" a"), label: "Illness" }, [0, 2, 0]]);
const words = patternSpans(/[a-z]+/, "Drug");
export const long = lf((row) => words(row).filter(({ start, end }) => end - start > 1));`,
      py: `@labeling_function()
def yields(x):
    yield {"start": x.text.index("flu"), "end": x.text.index(" a"), "label": "Illness"}
    yield 0, 1, 0
`,
    }),
  );
  expect(faultsOf(snapshot)).toEqual([]);
  expect(answersOf(snapshot)).toEqual({
    own: ["Drug:😀|Illness:flu"],
    long: ["Drug:flu"],
    yields: ["Drug:😀|Illness:flu"],
  });
});

test("a span that doesn't fit is a bad vote", async () => {
  const bad = [
    ['[[2, 2, "Drug"]]', "holds no text"],
    ['[[2, 99, "Drug"]]', "lies outside"],
    ['[[-1, 2, "Drug"]]', "lies outside"],
    ['[[2, 3.5, "Drug"]]', "whole numbers"],
    ['[2, 3, "Drug"]', "a span is"],
    ['[[2, 3, "Drugs"]]', "a label is a class"],
    ['"Drug"', "a list of spans"],
  ];
  const { problems } = await snapshotOf(
    answersProject(SPANS, ["😀 flu"], {
      ts: `${bad.map(([answer], at) => `export const ts${at} = lf(() => ${answer});\n`).join("")}export const cut = lf(() => [[0, 1, 0]]);`,
      py: bad.map(([answer], at) => `@labeling_function()\ndef py${at}(x):\n    return ${answer}\n`).join(""),
    }),
  );
  const messageOf = (name) => problems.find(({ code, lfs }) => code === "bad-vote" && lfs.includes(name))?.message;
  for (const [at, [, message]] of bad.entries())
    for (const name of [`ts${at}`, `py${at}`]) expect(messageOf(name), name).toContain(message);
  expect(messageOf("cut")).toContain("cuts a character in two");
});

test("a file that can't be used is an error in every language", async () => {
  for (const [name, message] of [
    ["none.txt", "can't be read"],
    ["plain.txt", "no type"],
    ["names.csv", "with tabs"],
  ]) {
    const files = { "plain.txt": "flu", "names.csv": "flu,Illness" };
    const snapshot = await snapshotOf(answersProject(SPANS, ["flu"], sourcesOf({ a: file(name) }), files));
    expect(faultsOf(snapshot)).toEqual(new Array(3).fill(expect.stringContaining(message)));
  }
});
