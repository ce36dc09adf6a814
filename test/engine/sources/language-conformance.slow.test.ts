import path from "node:path";
import fc from "fast-check";
import { applyEdits } from "jsonc-parser";
import { describe, expect, test } from "vitest";
import { draftLf } from "../../../engine/project/editing/new-lf.ts";
import { describeFigures } from "../../../engine/project/explorer/words/figure-words.ts";
import { languageOf, languages } from "../../../engine/sources/languages.ts";
import { CONFIG, ROWS } from "../../support/comments.ts";
import { errorsOf, openProject, problemsOf, snapshotOf, votesOf } from "../../support/engine.ts";
import { writeFiles } from "../../support/folders.ts";
import { LANGUAGES } from "../../support/lfs/languages.ts";

const BASE = { "lflens.json": CONFIG, "rows.csv": ROWS };

const lineOf = (text, part) => text.slice(0, text.indexOf(part)).split("\n").length;

test("every language is tested here", () => {
  expect(LANGUAGES.map(({ file }) => languageOf(file))).toEqual(expect.arrayContaining(languages));
});

describe.each(LANGUAGES)("$name", ({ file, head, lf, matches, above, list, anyOf, inFile, both, broken }) => {
  const [buy, song] = [lf("buy", "SPAM", matches("buy")), lf("song", "HAM", matches("song"))];
  const USUAL = { buy: "11---", song: "-00--" };

  function open(source, files) {
    const { root, project } = openProject({ ...BASE, [file]: head + source, ...files });
    const ran = new Set();
    const report = ({ message }) => message.startsWith("Running ") && ran.add(message.slice("Running ".length));
    const type = (text, signal) => {
      ran.clear();
      project.setUnsavedText(path.join(root, file), head + text);
      return project.refresh({ report, signal });
    };
    return { root, project, type, ran: () => [...ran].sort() };
  }

  test("LFs have their names, lines and votes, on text and on numbers in any letter case", async () => {
    const rated = lf("rated", "HAM", above("STARS", 3));
    const snapshot = await open(buy + song + rated).project.refresh();
    expect(votesOf(snapshot)).toEqual({ ...USUAL, rated: "--00-" });
    expect(snapshot.lfs.map(({ location }) => [location.file, location.line])).toEqual(
      [buy, song, rated].map((code) => [file, lineOf(head + buy + song + rated, code)]),
    );
  });

  test("an empty cell is above nothing, and the gold column can't be read", async () => {
    const source = lf("rated", "HAM", above("stars", 0)) + lf("peek", "SPAM", above("label", 0));
    const snapshot = await open(source, { "rows.csv": "text,stars,label\na,,1\nb,2,1\n" }).project.refresh();
    expect(votesOf(snapshot).rated).toBe("-0");
    expect(votesOf(snapshot).peek ?? "--").toBe("--");
  });

  test("an edit reruns only the LFs that it affects", async () => {
    const source = list("wanted", ["free"]) + buy + song + lf("listed", "SPAM", anyOf("wanted"));
    const editor = open(source);
    await editor.project.refresh();
    expect(votesOf(await editor.type(source.replace('"free"', '"hello"'))).listed).toBe("----1");
    expect(editor.ran()).toEqual(["listed"]);
    await editor.type(`\n\n${source.replace('"free"', '"hello"').replace(matches("song"), matches("nice"))}`);
    expect(editor.ran()).toEqual(["song"]);
  });

  test("a file that an LF reads is followed", async () => {
    const { root, project } = open(lf("known", "HAM", inFile("ids.txt")), { "ids.txt": "a\nb" });
    expect(votesOf(await project.refresh()).known).toBe("00---");
    writeFiles(root, { "ids.txt": "e" });
    expect(project.checkDisk()).toBe(true);
    expect(votesOf(await project.refresh()).known).toBe("----0");
  });

  test("broken code is an error at its line, and the figures stay until it is mended", async () => {
    const editor = open(buy + song);
    await editor.project.refresh();
    const snapshot = await editor.type(buy + broken + song);
    expect(errorsOf(snapshot)[0]).toMatchObject({
      code: "lf-error",
      location: { file, line: lineOf(head + buy + broken, broken) },
    });
    expect(votesOf(snapshot)).toEqual(USUAL);
    expect(snapshot.lfs[1].location.line).toBe(lineOf(head + buy + broken + song, song));
    expect(errorsOf(await editor.type(buy + song))).toEqual([]);
  });

  const RUNAWAY = { "rows.csv": `${ROWS}f,${"a".repeat(60)}!,1,\n` };
  const runaway = lf("runaway", "HAM", matches("(a+)+$"));

  test("a runaway expression is stopped, and the others keep their votes", async () => {
    const snapshot = await open(runaway + buy, {
      ...RUNAWAY,
      "lflens.json": { ...CONFIG, timeout: 1 },
    }).project.refresh();
    expect(errorsOf(snapshot)).toMatchObject([{ code: "lf-timeout", lfs: ["runaway"] }]);
    expect(votesOf(snapshot).buy).toBe("11----");
  });

  test("a newer edit doesn't wait for one", async () => {
    const editor = open(buy, { ...RUNAWAY, "lflens.json": { ...CONFIG, timeout: 3600 } });
    await editor.project.refresh();
    await expect(editor.type(runaway + buy, AbortSignal.timeout(1500))).rejects.toThrow();
    expect(votesOf(await editor.type(song))).toEqual({ song: "-00---" });
  });

  test("what an LF matched is known, after an emoji too", async () => {
    const { project } = open(song, { "rows.csv": "text\n😀 a song\n" });
    expect(await project.matches(await project.refresh(), 0)).toEqual([
      { lf: "song", column: "text", start: 5, end: 9 },
    ]);
  });

  test("LFs that share a list are known to", async () => {
    const source =
      list("wanted", ["buy", "free"]) +
      lf("one", "SPAM", anyOf("wanted")) +
      song +
      lf("two", "SPAM", both(anyOf("wanted"), above("stars", 1)));
    const { shared, canonicalLfs } = await open(source).project.refresh();
    expect(
      shared.map(({ resource, lfs }) => [resource.kind, resource.name, lfs.map((at) => canonicalLfs[at].name).sort()]),
    ).toEqual([["list", "wanted", ["one", "two"]]]);
  });

  test("a new LF is written in the language, and votes", async () => {
    const editor = open(buy);
    const draft = { clue: { kind: "words", column: "text", words: "free hugs" }, className: "HAM" };
    const { name, changes } = draftLf(await editor.project.refresh(), draft, [], () => undefined);
    editor.project.setUnsavedText(path.join(editor.root, file), applyEdits(changes[0].text, changes[0].edits));
    expect(votesOf(await editor.project.refresh())).toEqual({ buy: USUAL.buy, [name]: "---0-" });
  });

  test("any series of edits gives the figures of a cold run", async () => {
    const slots = [
      [list("wanted", ["buy"]), list("wanted", ["song", "hello"])],
      [lf("listed", "SPAM", anyOf("wanted")), lf("listed", "HAM", both(anyOf("wanted"), above("stars", 2))), ""],
      [buy, lf("buy", "SPAM", matches("free")), lf("renamed", "SPAM", matches("buy"))],
      ["", "", "\n\n", broken],
      [song, ""],
    ];
    const editor = open(buy);
    const figuresOf = (snapshot) =>
      snapshot.lfs.map((each) => [each.name, each.location, describeFigures(each, snapshot.task)]);
    for (const choices of fc.sample(fc.array(fc.nat(), { minLength: slots.length, maxLength: slots.length }), {
      seed: 5,
      numRuns: 12,
    })) {
      const source = slots.map((versions, slot) => versions[choices[slot] % versions.length]).join("");
      const warm = await editor.type(source);
      if (!source.includes(broken))
        expect(figuresOf(warm), source).toEqual(figuresOf(await snapshotOf({ ...BASE, [file]: head + source })));
    }
  });

  test("in an untrusted workspace it runs only if it is no code", async () => {
    const snapshot = await openProject({ ...BASE, [file]: head + buy + song }, { trusted: false }).project.refresh();
    const isCode = !file.endsWith(".lfr");
    expect([votesOf(snapshot), problemsOf(snapshot, "untrusted").length]).toEqual(isCode ? [{}, 1] : [USUAL, 0]);
  });
});

test("one project mixes the three, which share patterns and declare dependencies across files", async () => {
  const files = Object.fromEntries(
    LANGUAGES.map(({ file, head, lf, matches }, at) => [
      file,
      head + lf(`lf${at}`, at ? "SPAM" : "HAM", matches("buy|free")),
    ]),
  );
  files["lfs/rules.lfr"] += "lf0 fixes lf1\nlf2 resembles nobody\n";
  const snapshot = await snapshotOf({ ...BASE, ...files });
  expect(votesOf(snapshot)).toEqual({ lf0: "00-0-", lf1: "11-1-", lf2: "11-1-" });
  expect(snapshot.shared).toMatchObject([{ resource: { kind: "pattern" }, lfs: [0, 1, 2] }]);
  expect(problemsOf(snapshot, "unknown-lf")).toMatchObject([
    { location: { file: "lfs/rules.lfr", line: 4, column: 14 } },
  ]);
  expect(snapshot.labelModel.summary).toContain("1 declared");
});
