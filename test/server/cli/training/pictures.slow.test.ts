import path from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { missingEncoder } from "../../../../engine/index.ts";
import { openModel } from "../../../../engine/project/prediction/model.ts";
import { ROOT } from "../../../../scripts/paths.ts";
import { lflens, lflensJson } from "../../../support/cli.ts";
import { problemsOf, snapshotOf } from "../../../support/engine.ts";
import { makeFolder, readJsonLines, readText, toJsonLines, writeFiles } from "../../../support/folders.ts";
import { tinyImageEncoder } from "../../../support/models/encoders.ts";
import { emptyHubCache, hub, NAME } from "../../../support/models/hub.ts";
import { COLOURS, pictureOf, pictureProject, rightVote } from "../../../support/models/picture-projects.ts";
import { exportOf, startServer } from "../../../support/models/shipped.ts";

const newPictures = async () =>
  Object.fromEntries(
    await Promise.all(COLOURS.map(async (name, at) => [`new/${name}.png`, await pictureOf(at, name)])),
  );

async function predicted(root, rows, ...flags) {
  writeFiles(root, { ...(await newPictures()), "new/rows.jsonl": toJsonLines(rows) });
  const { stderr } = await lflens(root, "predict", "--input", "new/rows.jsonl", "--out", "out.jsonl", ...flags);
  return { lines: readJsonLines(root, "out.jsonl"), stderr };
}

test("commands tell where the picture overrules the votes, until those rows have gold", async () => {
  const root = makeFolder(await pictureProject(90, (at) => ({ vote: (at + Number(at === 30 || at === 61)) % 3 })));
  const told = 'The picture overrules the votes on 2 rows: "r30", "r61".';
  expect((await lflens(root, "stats")).stdout).toContain(told);
  expect((await lflens(root, "label", "--out", "out.csv")).stderr).toContain(told);
  expect((await lflens(root, "explain", "--id", "r30")).stdout).toContain(
    'The label is "red", since the picture overrules the votes for "green".',
  );
  expect(await lflensJson(root, "explain", "--id", "r31")).not.toHaveProperty("overruled");
  writeFiles(root, { "gold.jsonl": toJsonLines([{ id: "r30", label: "red" }]) });
  expect((await lflens(root, "stats")).stdout).toContain('on 1 row: "r61".');
});

test("next and explain name the file to look at, beside a caption and in a folder for each class", async () => {
  const captioned = makeFolder(await pictureProject(1, () => ({ text: "A caption" })));
  expect((await lflens(captioned, "next")).stdout).toContain("\n  pictures/0.png\n  A caption\n");

  const files = {
    "lfs/dark.lfr": "rule dark: blue if image_brightness < 0.1\n",
    "photos/red/a.png": await pictureOf(0, "a"),
    "photos/blue/b.png": await pictureOf(2, "b"),
  };
  const config = { corpus: "photos", fields: { image: "image" } };
  const root = makeFolder(await pictureProject(1, () => ({}), { config, files }));
  await lflens(root, "label", "--out", "out.jsonl");
  const { id } = readJsonLines(root, "out.jsonl").find(({ label }) => label === "red");
  expect((await lflens(root, "explain", "--id", id)).stdout).toContain("\nphotos/red/a.png\n");
});

test("rules on captions train a model that needs only the picture, wherever it is used", async () => {
  const files = await pictureProject(30, (at) => ({ text: at < 24 ? `It is ${COLOURS[at % 3]}.` : "No finding." }), {
    config: { test: "new/test.jsonl", checks: { testScore: 0.9 } },
    files: {
      ...(await newPictures()),
      "new/test.jsonl": toJsonLines(COLOURS.map((label) => ({ photo: `${label}.png`, text: "", label }))),
      "lfs/captions.lfr": COLOURS.map((name) => `rule says_${name}: ${name} if text has "${name}"\n`).join(""),
      "pictures/0.png": "damaged",
    },
  });
  const { root, folder, card } = await exportOf(files);
  expect(card).toMatchObject({ model: "embedding", inputs: [{ name: "photo", kind: "pictures" }], holds: {} });
  expect(card).toMatchObject({ trainedOn: 23, test: { accuracy: 1 } });
  expect(readText(folder, "README.md")).toContain("image encoder");
  expect((await lflens(root, "check")).status).toBe(0);

  const rows = [...COLOURS, "missing"].map((id) => ({ id, photo: `${id}.png` }));
  const { lines, stderr } = await predicted(root, rows);
  expect(lines.map(({ label, source }) => [label, source])).toEqual([
    ...COLOURS.map((name) => [name, "model"]),
    [null, null],
  ]);
  expect(stderr).toContain(`"missing.png" can't be read`);
  expect((await predicted(makeFolder(), rows, "--from", folder)).lines).toEqual(lines);

  const { post } = await startServer(folder);
  const base64 = files["new/red.png"].toString("base64");
  for (const cells of [{ photo: { base64 } }, { image: base64 }, { photo: `data:image/png;base64,${base64}` }])
    expect(await post({ rows: [{ id: "red", ...cells }] })).toEqual({ status: 200, rows: [lines[0]] });
  const file = path.join(root, "new/red.png");
  for (const [photo, reason] of [
    [file, "must be given as the bytes"],
    [{ path: file }, "must be given as the bytes"],
    [{ base64: file }, "no JPEG, PNG or WebP"],
    [{ base64: base64.slice(0, 80) }, "damaged"],
    [null, "empty"],
  ])
    expect(await post({ rows: [{ photo: { base64 } }, { photo }] })).toMatchObject({
      status: 400,
      problems: [{ message: expect.stringMatching(new RegExp(`row 2.*${reason}`)) }],
    });
});

test("an export of pictures from this release gives its labels for bytes", async () => {
  const model = await openModel({ folder: path.join(ROOT, "test/fixtures/exported-pictures") }, {}, {});
  onTestFinished(() => model.close());
  const lines = await model.predict(Object.values(await newPictures()).map((photo) => ({ photo })));
  expect(lines.map(({ label }) => label)).toEqual(COLOURS);
});

test("drift sees new pictures through an LF by likeness and through the model", async () => {
  const files = await pictureProject(90, rightVote, {
    config: { test: "test.jsonl" },
    files: { "lfs/like.lfr": 'rule reddish: red if photo is like "pictures/0.png"' },
  });
  for (const [name, classOf] of Object.entries({ test: (at) => at % 3, input: () => 0 })) {
    const rows = Array.from({ length: 60 }, (_, at) => ({ photo: `${name}/${at}.png`, label: COLOURS[classOf(at)] }));
    for (const [at, { photo }] of rows.entries()) files[photo] = await pictureOf(classOf(at), photo);
    files[`${name}.jsonl`] = toJsonLines(rows);
  }
  const root = makeFolder(files);
  await lflensJson(root, "train");
  const { moved } = JSON.parse((await lflens(root, "drift", "--input", "input.jsonl", "--json")).stdout);
  expect(moved.map(({ kind, name }) => `${kind} ${name}`)).toEqual(
    expect.arrayContaining(["lf reddish", "prediction red"]),
  );
});

test("votes on bags of pictures train a model of single ones", async () => {
  const config = { classes: ["red", "green"], positive: "green", fields: { image: "photo", bag: "study" } };
  const cells = (at) => ({ study: `s${at >> 1}`, vote: Number(at % 4 >= 2) });
  const root = makeFolder(await pictureProject(60, cells, { config, shows: (at) => Number(at % 4 === 3) }));
  await lflensJson(root, "train");
  const { lines } = await predicted(root, [{ photo: "red.png" }, { photo: "green.png" }]);
  expect(lines.map(({ label }) => label)).toEqual(["red", "green"]);
});

test("a picture may have several tags", async () => {
  const tags = (at) => [[0], [1], [2], [0, 2]][at % 4];
  const root = makeFolder(
    await pictureProject(48, (at) => ({ vote: [tags(at)] }), { config: { task: "multi-label" }, shows: tags }),
  );
  await lflensJson(root, "train");
  writeFiles(root, { "new/both.png": await pictureOf([0, 2], "both") });
  const { lines } = await predicted(root, [{ photo: "green.png" }, { photo: "both.png" }]);
  expect(lines.map(({ labels }) => labels)).toEqual([["green"], ["red", "blue"]]);
});

test("other columns and measures may join the picture, and only embedding reads it", async () => {
  const endModel = { encoder: "encoder", inputs: ["photo", "site", "image_brightness"] };
  const cells = (at) => ({ ...rightVote(at), site: COLOURS[at % 3] });
  const root = makeFolder(
    await pictureProject(30, cells, { config: { endModel }, shows: (at) => Math.min(1, at % 3) }),
  );
  expect((await lflens(root, "train", "--model", "logistic")).stderr).toContain("can't read pictures");
  await lflensJson(root, "train");
  const rows = [{ photo: "red.png", site: null }, ...["green", "blue"].map((site) => ({ photo: "green.png", site }))];
  expect((await predicted(root, rows)).lines.map(({ label }) => label)).toEqual(COLOURS);
});

test("fields.image is consent on the command line alone, and without the encoder only training stops", async () => {
  emptyHubCache();
  const { requests, host } = await hub(undefined, tinyImageEncoder());
  const root = makeFolder(await pictureProject(6, rightVote, { config: { endModel: { encoder: NAME } } }));
  expect(problemsOf(await snapshotOf(root), "no-image-encoder")).toHaveLength(1);
  expect(await missingEncoder(root)).toMatchObject({ description: `the image encoder ${NAME} from ${host}` });
  expect(requests).toEqual([]);

  vi.stubEnv("HF_HUB_OFFLINE", "1");
  expect(await lflens(root, "label", "--out", "out.jsonl")).toMatchObject({
    status: 0,
    stderr: expect.stringMatching(/by the votes alone/),
  });
  expect(await lflens(root, "train")).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/can't be downloaded/),
  });
  vi.stubEnv("HF_HUB_OFFLINE", undefined);
  expect((await lflens(root, "label", "--out", "out.jsonl")).stderr).toContain("Downloading the image encoder");
  expect(requests.map(({ url }) => path.basename(url))).toEqual(["preprocessor_config.json", "model.onnx"]);
});
