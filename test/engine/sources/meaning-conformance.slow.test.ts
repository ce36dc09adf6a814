// LFs by meaning give the same votes, problems and advice in every language.
import path from "node:path";
import { applyEdits } from "jsonc-parser";
import { describe, expect, test } from "vitest";
import { draftLf } from "../../../engine/project/editing/new-lf.ts";
import { errorsOf, openProject, votesOf } from "../../support/engine.ts";
import { LANGUAGES } from "../../support/lfs/languages.ts";
import { MEANING_PROJECT, WITHOUT_ENCODER } from "../../support/lfs/meaning.ts";

describe.each(LANGUAGES)("$name", ({ file, head, likeImport, lf, like, matches, both }) => {
  function open(source, files = {}) {
    const { root, project } = openProject({ ...MEANING_PROJECT, [file]: head + likeImport + source, ...files });
    const ran = new Set();
    const report = ({ message }) => message.startsWith("Running ") && ran.add(message.slice("Running ".length));
    const type = (text) => {
      ran.clear();
      project.setUnsavedText(path.join(root, file), text);
      return project.refresh({ report });
    };
    return { project, type, ran, text: head + likeImport + source };
  }

  test("a text is like a phrase if their cosine reaches the threshold", async () => {
    const source = [
      lf("usual", "SPAM", like("tablets")),
      lf("just_within", "SPAM", like("tablets", 0.59)),
      lf("just_beyond", "SPAM", like("tablets", 0.61)),
      lf("equal", "SPAM", like("pills melody", 1)),
      lf("several", "HAM", like(["tablets", "tune"], 0.9)),
      lf("titled", "HAM", like("tune", 0.9, "title")),
    ];
    const snapshot = await open(source.join("")).project.refresh();
    expect(errorsOf(snapshot)).toEqual([]);
    expect(votesOf(snapshot)).toEqual({
      usual: "11---1",
      just_within: "11---1",
      just_beyond: "1----1",
      equal: "-1----",
      several: "0-0--0",
      titled: "0--0--",
    });
  });

  test("an LF says what it compares, and an edit at its place changes the threshold of that LF alone", async () => {
    const editor = open(lf("written", "SPAM", like("tablets", 0.9)) + lf("usual", "HAM", like("😀 tune")));
    const { lfs } = await editor.project.refresh();
    expect(lfs.map(({ likenesses }) => likenesses)).toMatchObject([
      [{ column: "text", phrases: ["tablets"], threshold: 0.9 }],
      [{ column: "text", phrases: ["😀 tune"], threshold: expect.any(Number) }],
    ]);
    const lines = editor.text.split("\n");
    const setThreshold = (at, threshold) => {
      const { location, prefix } = lfs[at].likenesses[0].place;
      const old = lines[location.line - 1];
      lines[location.line - 1] = old.slice(0, location.column) + prefix + threshold + old.slice(location.endColumn);
      return editor.type(lines.join("\n"));
    };
    expect(votesOf(await setThreshold(0, 0.55))).toEqual({ written: "11---1", usual: "-00---" });
    expect([...editor.ran]).toEqual(["written"]);
    expect(votesOf(await setThreshold(1, 0.85))).toEqual({ written: "11---1", usual: "--0---" });
    expect([...editor.ran]).toEqual(["usual"]);
  });

  test("without the encoder that LF has a problem, and the others vote", async () => {
    const source = lf("near", "SPAM", like("tablets")) + lf("song", "HAM", matches("song"));
    const snapshot = await open(source, WITHOUT_ENCODER).project.refresh();
    expect(errorsOf(snapshot)).toMatchObject([{ code: "no-encoder", lfs: ["near"], location: { file } }]);
    expect(votesOf(snapshot).song).toBe("-00---");
  });

  test("what else the LF matched is highlighted", async () => {
    const { project } = open(lf("near", "HAM", both(like("tune", 0.9), matches("song"))));
    expect(await project.matches(await project.refresh(), 2)).toEqual([
      { lf: "near", column: "text", start: 5, end: 9 },
    ]);
  });

  test("a new LF is written with its import, and votes", async () => {
    const editor = open("", { [file]: head + lf("song", "HAM", matches("song")) });
    const draft = { clue: { kind: "like", column: "title", phrase: 'a "tune"', threshold: 0.9 }, className: "HAM" };
    const { name, changes } = draftLf(await editor.project.refresh(), draft, [], () => undefined);
    expect(name.replaceAll("_", "").toLowerCase()).toBe("likeatune");
    expect(votesOf(await editor.type(applyEdits(changes[0].text, changes[0].edits)))[name]).toBe("0--0--");
  });
});
