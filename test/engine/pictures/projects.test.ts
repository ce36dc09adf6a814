import path from "node:path";
import { pathToFileURL } from "node:url";
import { beforeAll, expect, test, vi } from "vitest";
import { pictureDigestOf } from "../../../engine/data/rows.ts";
import { readPicture } from "../../../engine/pictures/picture.ts";
import { findDrift } from "../../../engine/project/drift/drift.ts";
import { detailOf } from "../../../engine/project/explorer/row-detail.ts";
import { huggingFaceParquet, png } from "../../support/data/pictures.ts";
import { errorsOf, openProject, problemsOf, snapshotOf, votesOf } from "../../support/engine.ts";
import { makeFolder, toJsonLines, writeFiles } from "../../support/folders.ts";

const classes = ["night", "day"];
const [black, white, red, blue] = await Promise.all(["black", "white", "red", "blue"].map((colour) => png(colour)));
const DARK = { "lfs/a.lfr": "rule dark: night if image_brightness < 0.05\n" };
const ofPaths = (more = {}) => ({ corpus: "data/rows.jsonl", classes, fields: { image: "file" }, ...more });
const listing = (...files) => toJsonLines(files.map((file) => ({ file })));
const coloursOf = ({ dataset }) => [...dataset.rows].map((row) => row.image_colour);
const unreadable = (snapshot) =>
  problemsOf(snapshot, "unreadable-picture").map(({ location, message }) => `${location.line}: ${message}`);

// No image encoder is asked for.
beforeAll(() => {
  vi.stubEnv("HF_HUB_OFFLINE", "1");
  return () => vi.unstubAllEnvs();
});

test("paths start from their file's folder, however they are written", async () => {
  const root = makeFolder({ "data/in/a.png": black, "b.png": white, "data/cafe\u0301.png": red });
  const elsewhere = path.join(root, "b.png");
  const cells = ["in\\a.png", " ./in/a.png ", "../b.png", elsewhere, pathToFileURL(elsewhere).href, "caf\u00e9.png"];
  const inline = [blue.toString("base64"), `data:image/png;base64,${blue.toString("base64")}`];
  writeFiles(root, { "lflens.json": ofPaths(), "data/rows.jsonl": listing(...cells, ...inline) });
  expect(coloursOf(await snapshotOf(root))).toEqual([
    "black",
    "black",
    "white",
    "white",
    "white",
    "red",
    "blue",
    "blue",
  ]);
});

test("each picture that can't be read is named, and no comparison holds for it in any language", async () => {
  const snapshot = await snapshotOf({
    "lflens.json": ofPaths(),
    "data/rows.jsonl": listing("a.png", "b.png", "gone.png", "cut.png", "https://example.com/a.png", null),
    ...{ "data/a.png": black, "data/b.png": white, "data/cut.png": white.subarray(0, 50), ...DARK },
    "lfs/b.ts":
      'import { lf } from "lflens";\nexport const inTs = lf((row) => (row.image_brightness < 0.05 ? "night" : null));',
    "lfs/c.py":
      "from snorkel.labeling import labeling_function\n@labeling_function()\ndef in_python(x):\n    return 0 if x.image_brightness < 0.05 else -1\n",
  });
  expect(errorsOf(snapshot)).toEqual([]);
  expect(votesOf(snapshot)).toEqual({ dark: "0-----", inTs: "0-----", in_python: "0-----" });
  expect(unreadable(snapshot)).toEqual([
    '3: The picture "gone.png" can\'t be read: there is no such file or folder.',
    expect.stringMatching(/^4: The picture "cut.png" can't be read: it is damaged/),
    expect.stringMatching(/^5: .*example.com.*URLs are never fetched/),
    "6: The picture can't be read: its cell is empty.",
  ]);
});

test("a corpus without any readable picture is refused, and read again once one is there", async () => {
  const { root, project } = openProject({
    "lflens.json": ofPaths(),
    "data/rows.jsonl": listing("a.png"),
    "a.png": red,
  });
  await expect(project.refresh()).rejects.toThrow("Paths start from the folder of the file that lists them");
  writeFiles(root, { "data/a.png": red });
  expect(project.checkDisk()).toBe(true);
  expect(coloursOf(await project.refresh())).toEqual(["red"]);
});

test("a picture that changes on disk changes its votes, and its row keeps its id", async () => {
  const files = { "lflens.json": ofPaths(), "data/rows.jsonl": listing("a.png", "b.png"), ...DARK };
  const { root, project } = openProject({ ...files, "data/a.png": black, "data/b.png": white });
  const before = await project.refresh();
  expect([votesOf(before).dark, project.checkDisk()]).toEqual(["0-", false]);
  writeFiles(root, { "data/b.png": black });
  expect(project.checkDisk()).toBe(true);
  const after = await project.refresh();
  expect([votesOf(after).dark, project.checkDisk()]).toEqual(["00", false]);
  expect(after.dataset.rows.at(1).id).toBe(before.dataset.rows.at(1).id);
  // Another process starts from the cached measures.
  writeFiles(root, { "data/a.png": white });
  expect(votesOf(await snapshotOf(root)).dark).toBe("-0");
});

test("class folders are gold, and nothing that an LF gets names them", async () => {
  const snapshot = await snapshotOf({
    "lflens.json": { corpus: "photos", dev: "more", classes },
    ...{ "photos/a.PNG": red, "photos/a.txt": "boxes", "photos/README.md": "Photos" },
    ...{ "more/day/1.png": white, "more/night/1.png": black },
    "lfs/a.py":
      "from snorkel.labeling import labeling_function\n@labeling_function()\ndef peeks(x):\n    return 0 if 'night' in repr(vars(x)) else 1\n",
  });
  const rows = [...snapshot.dataset.rows];
  expect([...snapshot.dataset.gold]).toEqual([-1, 1, 0]);
  expect(rows[0]).toMatchObject({ id: "photos/a.PNG", image: "photos/a.PNG" });
  expect(JSON.stringify(rows)).not.toMatch(/day|night/);
  expect(votesOf(snapshot).peeks).toBe("111");
  expect(detailOf(snapshot, { row: 2, id: rows[2].id }).picture.place).toBe("more/night/1.png");
});

test("rows are the test set's by their pictures, and not by their paths or captions", async () => {
  const rows = (...pairs) => toJsonLines(pairs.map(([file, text]) => ({ file, text, label: "day" })));
  const files = {
    "data/rows.jsonl": rows(["1.png", "a photo"], ["copy.png", "other words"], ["gone.png", "none"]),
    "test/rows.jsonl": rows(["1.png", "a photo"], ["gone.png", "lost"]),
    ...{ "data/1.png": red, "data/copy.png": blue, "test/1.png": blue },
  };
  const open = (more) => snapshotOf({ ...files, "lflens.json": ofPaths({ test: "test/rows.jsonl", ...more }) });
  expect([...(await open({})).dataset.alsoInTest]).toEqual([1]);
  expect([...(await open({ endModel: { inputs: ["text"] } })).dataset.alsoInTest]).toEqual([0, 1]);
});

test("rows with one caption and two pictures have two ids, and a column of a measure's name keeps its cells", async () => {
  const { dataset } = await snapshotOf({
    "lflens.json": ofPaths(),
    "data/rows.jsonl": toJsonLines(["a.png", "b.png"].map((file) => ({ file, text: "a photo", image_width: 4000 }))),
    ...{ "data/a.png": red, "data/b.png": blue },
  });
  expect(dataset.rows.at(0).id).not.toBe(dataset.rows.at(1).id);
  expect(dataset.rows.at(0)).toMatchObject({ image_width: 4000, image_width_2: 8 });
});

test("Hugging Face's Parquet gives pictures and named classes, while their bytes stay in the file", async () => {
  const rows = [
    { bytes: white, path: "day_1.png", label: 0 },
    { bytes: black, path: "night_1.png", label: 1 },
    { path: "beside.png", label: 0 },
    { bytes: Buffer.from("not a picture"), path: "broken.png", label: 0 },
    { bytes: blue, label: -1 },
  ];
  const snapshot = await snapshotOf({
    "lflens.json": { corpus: "data/train.parquet", classes },
    ...{ "data/train.parquet": huggingFaceParquet(rows, ["day", "night"]), "data/beside.png": red },
  });
  const { dataset } = snapshot;
  expect(coloursOf(snapshot)).toEqual(["white", "black", "red", null, "blue"]);
  expect([...dataset.gold]).toEqual([1, 0, 1, 1, -1]);
  expect(unreadable(snapshot)).toEqual([expect.stringContaining('"broken.png" of row 4')]);
  expect(JSON.stringify([...dataset.rows])).not.toMatch(/day|night/);
  const picture = dataset.pictures.byDigest.get(pictureDigestOf(dataset.rows.at(4), dataset.schema));
  expect(picture).toMatchObject({ column: "img", row: 4 });
  expect(blue.equals(await readPicture(picture))).toBe(true);
});

test("new pictures that are darker have drifted, although their captions are the same", async () => {
  const files = { "lflens.json": ofPaths(), ...DARK };
  for (const [folder, darkest] of Object.entries({ data: 150, darker: 30 })) {
    const rows = Array.from({ length: 40 }, (_, at) => ({ file: `${at}.png`, text: `photo ${at}` }));
    files[`${folder}/rows.jsonl`] = toJsonLines(rows);
    for (const at of rows.keys()) files[`${folder}/${at}.png`] = await png({ r: 0, g: darkest + at, b: 0 });
  }
  const snapshot = await snapshotOf(files);
  const { moved } = await findDrift(snapshot, { input: path.join(snapshot.root, "darker/rows.jsonl") }, {});
  expect(moved.map(({ name }) => name)).toContain("image_brightness");
});

test("sound, which has the same shape in Parquet, is not taken for pictures", async () => {
  const sound = huggingFaceParquet([{ bytes: Buffer.from("RIFF"), path: "a.wav", label: 0 }], classes, "Audio");
  const { dataset } = await snapshotOf({ "lflens.json": { corpus: "a.parquet", classes }, "a.parquet": sound });
  expect([dataset.schema.image, dataset.rows.at(0).img.path]).toEqual([undefined, "a.wav"]);
});
