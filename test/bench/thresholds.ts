// How good the default threshold of `is like` is, and the one that the hover offers. Build, then run it with tsx on
// folders that each have set.json, with `classes`, and train.jsonl, with `text` and a class's index as `label`.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import seedrandom from "seedrandom";
import { mean } from "../../engine/analysis/math/arithmetic.ts";
import { shuffle } from "../../engine/analysis/math/shuffle.ts";
import { isLike } from "../../engine/analysis/meaning/likeness.ts";
import { Project } from "../../engine/project/project.ts";
import { adviseOnThresholds } from "../../engine/project/thresholds/advice.ts";
import { similaritiesToNearest } from "../../engine/sources/similarities.ts";

const THRESHOLDS = [0.4, 0.5, 0.55, 0.6, 0.7];
const MOST_RULES = 20;
const EVIDENCE = {
  "100 gold rows": { gold: 100 },
  "a rule on words for each class": { hasWordRules: true },
  meaning: { meaning: true },
};

const wordsOf = (name) => name.split(/[^a-z]+/i).filter(Boolean);
const fixed = (value) => value.toFixed(0);

for (const folder of process.argv.slice(2)) {
  const read = (name) => fs.readFileSync(path.join(folder, name), "utf8");
  const { classes } = JSON.parse(read("set.json"));
  const rows = read("train.jsonl")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const tried = classes.filter((_, at) => at % Math.ceil(classes.length / MOST_RULES) === 0);
  const root = fs.mkdtempSync(path.join(os.tmpdir(), "lflens-"));
  const write = (name, text) => fs.writeFileSync(path.join(root, name), text);
  const order = [...rows.keys()];
  shuffle(order, seedrandom("gold"));
  const trials = [];

  for (const [evidence, { gold = 0, hasWordRules, meaning }] of Object.entries(EVIDENCE)) {
    const withGold = new Set(order.slice(0, gold));
    const line = ({ text, label }, row) => JSON.stringify({ text, label: withGold.has(row) ? classes[label] : null });
    write("rows.jsonl", rows.map(line).join("\n"));
    write("lflens.json", JSON.stringify({ corpus: "rows.jsonl", classes, lfs: "*.lfr", meaning }));
    const wordRule = (name, at) => `rule w${at}: "${name}" if text has all of ${JSON.stringify(wordsOf(name))}\n`;
    const others = hasWordRules ? classes.map(wordRule).join("") : "";
    write("a.lfr", others);
    const project = new Project(root, { trusted: true, log: () => {} });
    const offers = [];
    for (const name of tried) {
      const rule = `rule like: "${name}" if text is like "${wordsOf(name).join(" ")}"`;
      project.setUnsavedText(path.join(root, "a.lfr"), others + rule);
      const snapshot = await project.refresh();
      const [{ likeness, offer }] = await adviseOnThresholds(
        snapshot,
        snapshot.lfs.find((lf) => lf.name === "like"),
      );
      const similarities = await similaritiesToNearest(snapshot.embeddings, snapshot.dataset.rows, likeness, {});
      const scoreAt = (threshold) =>
        scoreOf(rows, classes.indexOf(name), (row) => isLike(similarities[row], threshold));
      if (gold > 0) trials.push(scoreAt);
      if (offer) offers.push([scoreAt(likeness.threshold), scoreAt(offer.threshold)]);
    }
    project.close();
    const change = (figure) => [0, 1].map((side) => fixed(mean(offers.map((pair) => pair[side][figure])))).join(" → ");
    const better = offers.filter(([before, after]) => after.gain > before.gain).length;
    const figures = offers.length > 0 ? `, ${better} better; F1 ${change("f1")}` : "";
    console.log(`${path.basename(folder)}, ${evidence}: offers for ${offers.length} of ${tried.length}${figures}`);
  }
  for (const threshold of THRESHOLDS) {
    const scores = trials.map((scoreAt) => scoreAt(threshold));
    const precision = mean(scores.filter(({ votes }) => votes > 0).map(({ precision }) => precision));
    console.log(`  at ${threshold}: precision ${fixed(precision)}, F1 ${fixed(mean(scores.map(({ f1 }) => f1)))}`);
  }
  fs.rmSync(root, { recursive: true });
}

/** `gain` is what the offer tries to raise, here by the true labels. */
function scoreOf(rows, label, passes) {
  const voted = rows.filter((_, row) => passes(row));
  const [right, size] = [voted, rows].map((some) => some.filter((row) => row.label === label).length);
  const votes = voted.length;
  const gain = right - (votes * (1 + size / rows.length)) / 2;
  return { votes, gain, precision: (100 * right) / votes, f1: (200 * right) / (votes + size) };
}
