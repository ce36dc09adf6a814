import { expect, test } from "vitest";
import { draftLf } from "../../../engine/project/editing/new-lf.ts";
import { searchLikeRow, searchRows } from "../../../engine/project/explorer/row-counts.ts";
import { groupUncovered } from "../../../engine/project/explorer/suggestions/groups.ts";
import { confirmed, errorsOf, openProject, snapshotOf, votesOf } from "../../support/engine.ts";
import { writeFiles } from "../../support/folders.ts";
import { tinyEncoder, under } from "../../support/models/encoders.ts";
import { emptyHubCache } from "../../support/models/hub.ts";
import { pictureOf, pictureProject } from "../../support/models/picture-projects.ts";

const LANGUAGES = {
  "lfs/like.lfr": `rule near: red if photo is like "example.png"
rule far: blue if photo is not like "example.png", "pictures/1.png" at least 0.8`,
  "lfs/like.ts": `import { isLike, lf, similarity } from "lflens";
export const near = lf((row) => (isLike(row, "example.png") ? "red" : null));
export const far = lf((row) => (row.image_digest && similarity(row.photo, ["example.png", "pictures/1.png"]) < 0.8 ? "blue" : null));`,
  "lfs/like.py": `from lflens import is_like, labeling_function, similarity
@labeling_function()
def near(x):
    return 0 if is_like(x, "example.png") else -1
@labeling_function()
def far(x):
    return 2 if isinstance(x.image_digest, str) and similarity(x.photo, ["example.png", "pictures/1.png"]) < 0.8 else -1`,
};

test.each(Object.entries(LANGUAGES))(
  "%s votes by likeness to examples, and follows their files",
  async (file, code) => {
    // No sentence encoder is needed.
    emptyHubCache();
    const files = { [file]: code, "example.png": await pictureOf(0, "example"), "pictures/6.png": "damaged" };
    const { root, project } = openProject(await pictureProject(7, () => ({}), { files }));
    expect(votesOf(await confirmed(project))).toEqual({ near: "0--0---", far: "--2--2-" });

    writeFiles(root, { "example.png": await pictureOf(2, "example") });
    expect(project.checkDisk(true)).toBe(true);
    expect(votesOf(await confirmed(project))).toEqual({ near: "--0--0-", far: "2--2---" });

    writeFiles(root, { "example.png": "" });
    project.checkDisk(true);
    expect(errorsOf(await project.refresh())[0].message).toContain(`"example.png" can't be read: it is empty`);
  },
);

test("a caption is compared by the sentence encoder, and words are not taken for a picture", async () => {
  const rules = `rule caption: green if text is like "song"
rule picture: red if photo is like "pictures/0.png"
rule words: blue if photo is like "a blue sky"`;
  const code = `import { isLike, lf } from "lflens";
export const both = lf((row) => (isLike(row, "song") && isLike(row, "pictures/0.png") ? "red" : null));`;
  const snapshot = await snapshotOf(
    await pictureProject(4, (at) => ({ text: at < 2 ? "pills" : "melody" }), {
      config: { endModel: { encoder: "encoder", textEncoder: "words" } },
      files: { "lfs/a.lfr": rules, "lfs/b.ts": code, ...under("words", tinyEncoder()) },
    }),
  );
  expect(votesOf(snapshot)).toEqual({ caption: "--11", picture: "0--0", words: "----", both: "---0" });
  expect(errorsOf(snapshot)).toMatchObject([{ lfs: ["words"], message: expect.stringContaining("examples/cat.jpg") }]);
});

test.each(["lfs/new.lfr", "lfs/new.ts", "lfs/new.py"])(
  "an LF in %s made of More Like This votes on its rows",
  async (file) => {
    const { root, project } = openProject(await pictureProject(36, () => ({}), { files: { [file]: "" } }));
    const snapshot = await project.refresh();
    const search = searchLikeRow(snapshot, { row: 1, id: "r1" });
    expect(search).toEqual({ query: "~ pictures/1.png", column: "photo" });
    const { clue, rows } = await searchRows(snapshot, search, {});
    const { name, changes } = draftLf(snapshot, { clue, className: "green" }, [], () => undefined);
    writeFiles(root, { [file]: changes[0].edits.map(({ content }) => content).join("") });
    project.checkDisk(true);
    expect([rows, votesOf(await project.refresh())[name]]).toEqual([12, "-1-".repeat(12)]);
  },
);

test("uncovered pictures are grouped by their looks, and one inside its data file is named by its digest", async () => {
  const inline = await Promise.all(Array.from({ length: 15 }, (_, at) => pictureOf(at % 3, at)));
  const snapshot = await snapshotOf(await pictureProject(15, (at) => ({ photo: inline[at].toString("base64") })));
  const { groups } = await groupUncovered(snapshot, {});
  expect(groups.map(({ rows }) => rows)).toEqual([5, 5, 5]);
  expect(groups[0].clue).toMatchObject({
    kind: "like",
    column: "photo",
    phrase: expect.stringMatching(/^[\da-f]{32}$/),
  });
});
