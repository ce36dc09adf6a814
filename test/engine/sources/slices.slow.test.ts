import path from "node:path";
import { describe, expect, test } from "vitest";
import { sliceFigures } from "../../../engine/project/slices/figures.ts";
import { slicesOnTest } from "../../../engine/project/slices/test-scores.ts";
import { describeSlice } from "../../../engine/project/slices/words.ts";
import { PYTHON } from "../../../scripts/python-env.ts";
import { confirmed, errorsOf, openProject, problemsOf, snapshotOf, votesOf } from "../../support/engine.ts";
import { fixtureProject, writeFiles } from "../../support/folders.ts";
import { LANGUAGES } from "../../support/lfs/languages.ts";
import { dedent } from "../../support/lfs/python.ts";
import { ASKERS, askingProject, startService } from "../../support/lfs/service.ts";
import { SLICED, SLICING } from "../../support/lfs/slices.ts";

/** Each slice's rows, by their ids. */
const membersOf = ({ slices, dataset }) =>
  Object.fromEntries(
    slices.map(({ name, items }) => [name, [...items].map((item) => dataset.rows.at(item).id).join("")]),
  );

describe.each(LANGUAGES.map((language) => ({ ...language, ...SLICING[language.name] })))(
  "slices in $name",
  (language) => {
    const { file, head, sliceImport, lf, slice, matches, above, faulty } = language;
    const lfs = lf("buy", "SPAM", matches("buy")) + lf("song", "HAM", matches("song"));
    const projectWith = (code, more = {}) => ({ ...SLICED, [file]: head + sliceImport + lfs + code, ...more });

    test("have figures, and are no LFs, also under an LF's name", async () => {
      const snapshot = await snapshotOf(projectWith(slice("liked", above("likes", 4)) + slice("buy", matches("now"))));
      expect(membersOf(snapshot)).toEqual({ liked: "acde", buy: "ab" });
      expect(votesOf(snapshot)).toEqual({ buy: "11----", song: "--00--" });
      expect(snapshot.problems.filter(({ severity }) => severity !== "hint")).toEqual([]);
      // Of its four rows, "e" has no vote. Of the three with gold, "a" is rightly SPAM and "d" wrongly HAM.
      expect(describeSlice(sliceFigures(snapshot)[0])).toMatch(
        /^4 rows \(66\.7%\) · LF coverage 75\.0% · F1 66\.7% \(\d+–\d+\) on 3 gold rows$/,
      );
      const onTest = await slicesOnTest(snapshot, {});
      expect(onTest.map(({ items }) => [...items])).toEqual([[0, 2], [0]]);
    });

    test("follow edits, and the last one may go", async () => {
      const { project, root } = openProject(projectWith(""));
      const withCode = async (code) => {
        project.setUnsavedText(path.join(root, file), projectWith(code)[file]);
        return membersOf(await confirmed(project));
      };
      expect(await withCode("")).toEqual({});
      expect(await withCode(slice("some", matches("buy")))).toEqual({ some: "ab" });
      expect(await withCode(slice("some", matches("song")))).toEqual({ some: "cd" });
      expect(await withCode("")).toEqual({});
    });

    test("a broken one gets a warning, stops no label, and has no test rows", async () => {
      const snapshot = await snapshotOf(projectWith(slice("bad", faulty) + slice("good", matches("buy"))));
      expect(errorsOf(snapshot)).toEqual([]);
      expect(problemsOf(snapshot, "broken-slice")).toMatchObject([
        { severity: "warning", lfs: [], location: { file } },
      ]);
      expect(await slicesOnTest(snapshot, {})).toEqual([
        { name: "bad", failure: expect.stringMatching(/broken|fails on 3 test rows/) },
        { name: "good", items: new Set([0, 1]) },
      ]);
    });

    test("one that reads a column which the test set lacks has no test rows", async () => {
      const code = slice("liked", above("likes", 4)) + slice("buying", matches("buy"));
      const snapshot = await snapshotOf(projectWith(code, { "test.csv": "text,label\nbuy it,SPAM\nnice,HAM\n" }));
      expect(await slicesOnTest(snapshot, {})).toEqual([
        { name: "liked", failure: 'it reads a column that the test set lacks ("likes")' },
        { name: "buying", items: new Set([0]) },
      ]);
    });
  },
);

test("of two slices with one name, the second gets a warning", async () => {
  const snapshot = await snapshotOf({
    ...SLICED,
    "lfs/a.lfr": 'slice s: id = "a"\n',
    "lfs/b.lfr": 'slice s: id = "b"\n',
  });
  expect(membersOf(snapshot)).toEqual({ s: "a" });
  expect(problemsOf(snapshot, "broken-slice")[0].message).toBe(
    'Two slices are named "s": this one and lfs/a.lfr:1. Rename one.',
  );
});

test.for(ASKERS)("slices beside a paid LF in $name run live, and leave its answers valid", async (asker) => {
  const service = await startService();
  const [withList, slices] = {
    TypeScript: [
      (source) => `${source.replace('=== "yes"', "=== WORDS[0]")}const WORDS = ["yes", "buy"];\n`,
      `import { slice } from "lflens";\nexport const buying = slice((row) => WORDS.some((word) => row.text.includes(word)));\n`,
    ],
    Python: [
      (source) => `WORDS = ["yes", "buy"]\n${source.replace('b"yes"', "WORDS[0].encode()")}`,
      dedent(`
        from snorkel.slicing import PandasSFApplier, slicing_function
        @slicing_function()
        def buying(x):
            return any(word in x.text for word in WORDS)
        sfs = [buying]
        applier = PandasSFApplier(sfs)
      `),
    ],
  }[asker.name];
  const source = withList(asker.source(service.url));
  const { project, root } = openProject({ ...askingProject(asker, service, 4, {}), [asker.file]: source });
  await project.refresh();
  await project.ask({}, {});

  writeFiles(root, { [asker.file]: source + slices });
  const snapshot = await snapshotOf(root);
  expect(problemsOf(snapshot, "unanswered")).toEqual([]);
  expect(votesOf(snapshot)).toEqual({ model: "1-1-" });
  expect([...snapshot.slices[0].items]).toEqual([0, 2]);
  expect(service.asked).toHaveLength(4);
});

// The fixture's Python file has a slicing function, and its TypeScript file a function of its own named `slice`.
test("answers that were stored before there were slices still count", async () => {
  const snapshot = await snapshotOf(fixtureProject("answers-beside-slices"));
  expect(problemsOf(snapshot, "unanswered")).toEqual([]);
  expect(votesOf(snapshot)).toEqual({ asked: "1-1", ownSlice: "1-1" });
});

describe("TypeScript", () => {
  const file = "lfs/a.ts";
  const head = 'import { lf, slice } from "lflens";\n';

  test("any truthy answer counts but a negative number, and only exported slices do", async () => {
    const snapshot = await snapshotOf({
      ...SLICED,
      "lflens.json": { ...SLICED["lflens.json"], classes: ["HAM", "SPAM", "0"] },
      [file]: `${head}export const all = ["buy", "song"].map((word) => slice(word, (row) => row.text.match(word)));
        export const later = slice(async (row) => (row.id === "f" ? 1 : -1));
        const forgotten = slice(() => true);`,
    });
    expect(membersOf(snapshot)).toEqual({ buy: "ab", song: "cd", later: "f" });
    expect(problemsOf(snapshot, "not-exported")).toMatchObject([{ message: /^This slice/, location: { line: 4 } }]);
  });

  test("an edit runs one slice, and no LF", async () => {
    const source = (word) => `${head}const say = (row, name) => row.id === "a" && console.log(name);
      export const votes = lf((row) => { say(row, "votes"); return null; });
      export const kept = slice((row) => { say(row, "kept"); return true; });
      export const edited = slice((row) => { say(row, "edited"); return row.text.includes("${word}"); });`;
    const { project, root, printed } = openProject({ ...SLICED, [file]: source("buy") });
    await project.refresh();
    await expect.poll(printed).toContain("edited");
    const before = printed().length;
    project.setUnsavedText(path.join(root, file), source("song"));
    expect(membersOf(await project.refresh()).edited).toBe("cd");
    await expect.poll(() => printed().slice(before)).toContain("edited");
    expect(printed().slice(before)).not.toMatch(/votes|kept/);
  });

  test("a slice that changes a variable changes no vote", async () => {
    const source = `${head}let isTouched = false;
      export const touches = slice(() => (isTouched = true));
      export const reads = lf(() => (isTouched ? "SPAM" : "HAM"));`;
    expect(votesOf(await snapshotOf({ ...SLICED, [file]: source }))).toEqual({ reads: "000000" });
  });
});

describe("Python", () => {
  test("a script in the manner of Snorkel's slicing tutorial gives all its slices", async () => {
    const script = dedent(`
      import re
      import numpy as np
      import pandas as pd
      from snorkel.labeling import PandasLFApplier, labeling_function
      from snorkel.preprocess import preprocessor
      from snorkel.slicing import PandasSFApplier, SlicingFunction, slice_dataframe, slicing_function

      df = pd.read_csv("rows.csv")

      @labeling_function()
      def buy(x):
          return 1 if "buy" in x.text else -1

      L = PandasLFApplier([buy]).apply(df)

      @slicing_function()
      def matched(x):
          return re.search(r"so\\w+", x.text)

      applier = PandasSFApplier([matched])
      S = applier.apply(df)
      print(slice_dataframe(df, matched)[["text", "label"]])

      def has_any(x, words):
          return any(word in x.text for word in words)

      def keyword_slice(words):
          return SlicingFunction(name=f"keyword_{words[0]}", f=has_any, resources=dict(words=words))

      @preprocessor(memoize=True)
      def count(x):
          x.words = len(x.text.split())
          return x

      @slicing_function(name="short", pre=[count])
      def few_words(x):
          return np.int64(x.words) < 2

      @slicing_function(resources=dict(least=7))
      def abstaining(x, least):
          return 1 if x.likes >= least else -1

      sfs = [keyword_slice(["buy", "hello"]), few_words]
      S = PandasSFApplier(sfs).apply(df)
      print(S["short"].mean())
    `);
    const config = { ...SLICED["lflens.json"], python: PYTHON };
    const snapshot = await snapshotOf({ ...SLICED, "lflens.json": config, "lfs/script.py": script });
    expect(snapshot.problems.filter(({ code }) => code !== "one-class")).toEqual([]);
    expect(votesOf(snapshot)).toEqual({ buy: "11----" });
    expect(membersOf(snapshot)).toEqual({ matched: "cd", keyword_buy: "abe", short: "ef", abstaining: "ae" });
  });

  test("a slice that can't be made leaves the LFs of its file alone", async () => {
    const script = `${LANGUAGES[1].head}${SLICING.Python.sliceImport}${LANGUAGES[1].lf("buy", "SPAM", '"buy" in x.text')}
import not_installed
@slicing_function()
def needs(x):
    return not_installed.test(x.text)
@slicing_function
def unbracketed(x):
    return True
`;
    const snapshot = await snapshotOf({ ...SLICED, "lfs/script.py": script });
    expect(errorsOf(snapshot)).toEqual([]);
    expect(votesOf(snapshot)).toEqual({ buy: "11----" });
    expect(problemsOf(snapshot, "broken-slice").map(({ message }) => message)).toEqual([
      expect.stringContaining("not_installed"),
      expect.stringMatching(/^Some slices can't be made.*Write @slicing_function\(\)/),
    ]);
  });
});

describe("rules", () => {
  test('"slice" still names a column, a list and a rule', async () => {
    const snapshot = await snapshotOf({
      "lflens.json": { corpus: "rows.csv", classes: ["HAM", "SPAM"] },
      "rows.csv": "id,text,slice\na,pie,1\nb,cake,2\n",
      "lfs/a.lfr": [
        'list slice = "pie"',
        "rule slice: SPAM if",
        "slice = 2",
        "rule other: HAM if text has any of",
        "slice and",
        "slice is not empty",
        "slice excludes other",
        "slice slice: slice > 1 or text has any of slice",
      ].join("\n"),
    });
    expect(snapshot.run.problems).toEqual([]);
    expect(votesOf(snapshot)).toEqual({ slice: "-1", other: "0-" });
    expect(membersOf(snapshot)).toEqual({ slice: "ab" });
  });

  test.for([
    ["slice s", 'After "s", write ":".'],
    ["slice s if likes > 1", "A slice reads slice NAME: CONDITION"],
    ["slice s: SPAM if likes > 1", 'with no class and no "if"'],
    ['slice s: llm says yes to "Is it?"', "A slice can't ask an LLM"],
  ])("%s gets a warning", async ([line, message]) => {
    const snapshot = await snapshotOf({ ...SLICED, "lfs/a.lfr": `rule r: SPAM if likes > 4\n${line}\n` });
    expect(errorsOf(snapshot)).toEqual([]);
    expect(problemsOf(snapshot, "broken-slice")[0].message).toContain(message);
    expect(describeSlice(sliceFigures(snapshot)[0])).toBe("broken, so it has no figures");
  });
});
