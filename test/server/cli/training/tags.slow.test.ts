import { expect, test } from "vitest";
import { lflens, lflensJson } from "../../../support/cli.ts";
import { readJsonLines, toJsonLines } from "../../../support/folders.ts";
import { library } from "../../../support/library.ts";
import { tinyEncoder, under } from "../../../support/models/encoders.ts";
import { exportOf, startServer } from "../../../support/models/shipped.ts";
import { times } from "../../../support/models/votes.ts";

const TAGS = { pills: ["medicine"], song: ["music"], "pills song": ["medicine", "music"], hello: [] };
const ROWS = Object.entries(TAGS).map(([text, label]) => ({ text, label }));
const WORDS = { medicine: [4, 0, 0], pills: [4, 0, 0], music: [0, 4, 0], song: [0, 4, 0], hello: [0, 0, 4] };

const project = (config) => ({
  "lflens.json": {
    task: "multi-label",
    corpus: "rows.jsonl",
    test: "test.jsonl",
    classes: ["medicine", "music"],
    checks: { testScore: 0.9 },
    ...config,
  },
  "rows.jsonl": toJsonLines(times(80, (at) => ({ id: `r${at}`, text: `${ROWS[at % 4].text} ${at}` }))),
  "test.jsonl": toJsonLines(ROWS),
  "lfs/tags.lfr": 'rule pills: medicine if text has "pills"\nrule song: music if text has "song"',
  ...under("encoder", tinyEncoder(WORDS)),
});

test.each([
  ["logistic", {}],
  ["embedding", { meaning: true, endModel: { encoder: "./encoder" } }],
])("%s: a model of tags gives the same labels by every route", async (model, config) => {
  const { root, folder, card } = await exportOf(project(config));
  expect(card).toMatchObject({ model, task: "multi-label", test: { f1: 1 } });
  expect((await lflens(root, "check")).status).toBe(0);

  await lflensJson(root, "predict", "--input", "test.jsonl", "--out", "predicted.jsonl");
  const lines = readJsonLines(root, "predicted.jsonl");
  expect(lines.map(({ labels }) => labels)).toEqual(Object.values(TAGS));
  const texts = ROWS.map(({ text }) => ({ text }));
  const { rows: served } = await (await startServer(folder)).post({ rows: texts });
  const loaded = await library.loadModel(folder);
  for (const own of [served, await loaded.predict(texts)])
    expect(own).toEqual(lines.map((line) => ({ ...line, id: expect.any(String) })));
  await loaded.close();

  await lflensJson(root, "label", "--fill", "--out", "labels.jsonl");
  expect(readJsonLines(root, "labels.jsonl").slice(2, 4)).toMatchObject([
    { labels: ["medicine", "music"], source: "votes" },
    { labels: [], source: model === "logistic" ? "model" : "votes" },
  ]);
});
