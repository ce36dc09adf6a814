// The projects whose results are pinned. Each is in a folder of a fixed name, since reports show that name.
import fs from "node:fs";
import path from "node:path";
import seedrandom from "seedrandom";
import { exampleData } from "../../../scripts/example-data.ts";
import { ROOT } from "../../../scripts/paths.ts";
import { makeFolder, toJsonLines, writeFiles } from "../../support/folders.ts";

export function makeProject(files) {
  const root = path.join(makeFolder(), "project");
  writeFiles(root, files);
  return root;
}

/** One of the three mail examples, on 240 corpus rows and 60 test rows. */
export async function mailExample(name) {
  const { corpus, test } = await exampleData(300);
  const folder = makeFolder({ "mail/data/corpus.csv": corpus, "mail/data/test.csv": test });
  for (const part of ["lflens.json", "lfs"])
    fs.cpSync(path.join(ROOT, "examples", name, part), path.join(folder, name, part), { recursive: true });
  return path.join(folder, name);
}

const CLASSES = ["FOOD", "SPORT", "MUSIC"];
const TOPIC_WORDS = [
  ["bread", "soup", "oven", "salt", "plate"],
  ["goal", "match", "coach", "team", "race"],
  ["song", "piano", "band", "drum", "choir"],
];
const COMMON_WORDS = ["the", "good", "today", "new", "we", "like", "old", "town", "night", "very"];

/** Seeded rows of three classes, each with a noisy text, two numbers, a category and three annotators' votes. */
export function topicRows(seed, count) {
  const random = seedrandom(seed);
  const pick = (items) => items[Math.floor(random() * items.length)];
  return Array.from({ length: count }, (_, row) => {
    const truth = pick([0, 0, 1, 1, 2]);
    const noisy = (accuracy) => (random() < accuracy ? truth : pick([0, 1, 2]));
    const word = () => pick(random() < 0.45 ? TOPIC_WORDS[noisy(0.7)] : COMMON_WORDS);
    const vote = (accuracy) => (random() < 0.6 ? CLASSES[noisy(accuracy)] : null);
    return {
      id: `${seed}${row}`,
      text: Array.from({ length: 7 }, word).join(" "),
      price: Math.round(10 * truth + 18 * random()),
      hours: Math.round(30 * (truth % 2) + 50 * random()) / 10,
      place: ["kitchen", "field", "hall"][noisy(0.6)],
      careful: vote(0.9),
      hasty: vote(0.4),
      middling: vote(0.7),
      label: CLASSES[truth],
    };
  });
}

/** The named columns of the rows, as JSON Lines. */
export const withColumns = (rows, columns) =>
  toJsonLines(rows.map((row) => Object.fromEntries(columns.map((name) => [name, row[name]]))));

/** Leaves gold on every `step`th row only. */
export const withSparseGold = (rows, step) => rows.map((row, at) => (at % step ? { ...row, label: null } : row));

const TOPIC_RULES = `rule bread: FOOD if text contains "bread"
rule soup: FOOD if text matches /soup|oven/
rule goal: SPORT if text contains "goal"
rule team: SPORT if text matches /team|coach/
rule song: MUSIC if text matches /song|band/
`;

/** A project of texts with gold on a quarter of its rows. `files` adds to its files, or replaces them. */
export function topicProject(config = {}, files = {}) {
  return makeProject({
    "lflens.json": { corpus: "rows.jsonl", test: "test.jsonl", classes: CLASSES, ...config },
    "rows.jsonl": withColumns(withSparseGold(topicRows("r", 160), 4), ["id", "text", "label"]),
    "test.jsonl": withColumns(topicRows("t", 40), ["id", "text", "label"]),
    "lfs/topics.lfr": TOPIC_RULES,
    ...files,
  });
}
