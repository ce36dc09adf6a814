import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { lflens } from "../../../support/cli.ts";
import { makeFolder, readJsonLines, toJsonLines, writeFiles } from "../../../support/folders.ts";

const DRUGS = ["amoxin", "belatin", "corvatin", "dexatin", "elmatin", "fluatin"];
const ILLS = ["gastritis", "arthritis", "colitis", "neuritis", "myositis"];
const texts = Array.from({ length: 180 }, (_, at) => ({
  id: `d${at}`,
  text: `🙂 We saw that ${DRUGS[at % 6]} ${at % 4 ? "causes" : "cures"} ${ILLS[at % 5]} in case ${at}.`,
}));
const listOf = (names) => names.map((name) => `"${name}"`).join(", ");

const relations = (candidates) => ({
  "lflens.json": { corpus: "texts.jsonl", classes: ["NONE", "CAUSES"], candidates },
  "texts.jsonl": toJsonLines(texts),
  "new.jsonl": toJsonLines([{ id: "new", text: "🙂 We saw that gemfatin causes otitis in case 7." }]),
  "lfs/pairs.lfr": 'rule causes: CAUSES if between has "causes"\nrule cures: NONE if between has "cures"\n',
});

test("a tagger finds the mentions, so that raw text becomes facts about names that no LF knows", async () => {
  const names = makeFolder({
    "lflens.json": { task: "spans", corpus: "texts.jsonl", classes: ["Drug", "Ill"] },
    "texts.jsonl": toJsonLines(texts),
    "lfs/names.lfr": `rule drugs: Drug for each name in ${listOf(DRUGS)}\nrule ills: Ill for each name in ${listOf(ILLS)}\n`,
  });
  const root = makeFolder(relations({ pair: ["Drug", "Ill"], tagger: "tagger" }));
  const succeeds = async (...command) => expect(await lflens(...command)).toMatchObject({ status: 0 });
  await succeeds(names, "train");
  await succeeds(names, "export", "--out", path.join(root, "tagger"));
  await succeeds(root, "train");
  await succeeds(root, "facts", "--input", "new.jsonl", "--out", "facts.jsonl");
  expect(JSON.stringify(readJsonLines(root, "facts.jsonl"))).toMatch(/gemfatin.*otitis/);

  const model = path.join(makeFolder(), "model");
  await succeeds(root, "export", "--out", model);
  writeFiles(root, relations({ pair: ["Drug", "Gene"], tagger: "tagger" }));
  expect((await lflens(root, "stats")).stderr).toContain('The tagger finds "Drug", "Ill", but not "Gene"');
  fs.rmSync(path.join(root, "tagger"), { recursive: true });
  await succeeds(root, "predict", "--from", model, "--input", "new.jsonl", "--out", "predicted.jsonl");
  expect(readJsonLines(root, "predicted.jsonl")).toMatchObject([{ label: "CAUSES" }]);
});
