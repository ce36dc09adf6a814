// Votes on spans for the label model's tests. A row is `{ votes, label }`, with a list of `[start, end, answer]` for each LF.
import seedrandom from "seedrandom";
import { spansOfList } from "../../../engine/analysis/lists/spans.ts";
import { countPatterns } from "../../../engine/analysis/pattern-counts.ts";
import { groupIntoPatterns } from "../../../engine/analysis/patterns.ts";
import { NONE, VoteColumnBuilder } from "../../../engine/analysis/votes.ts";
import { fitSpans } from "../../../engine/label-model/spans/model.ts";
import { createTask } from "../../../engine/tasks/index.ts";

const CLASSES = ["A", "B", "C"];
const ROW = { text: "x".repeat(200) };

export const taskOfSpans = () => createTask({ task: "spans", classes: CLASSES, classGroups: { AB: ["A", "B"] } });

/** The first `goldRows` rows have usable gold. */
export function fitTo(rows, { goldRows = 0, task = taskOfSpans(), ...options } = {}) {
  const { answers, lists, logic } = task;
  const columns = rows[0].votes.map((_, lf) => {
    const column = new VoteColumnBuilder();
    for (const [row, { votes }] of rows.entries())
      if (votes[lf].length > 0) column.add(row, task.readVote(votes[lf], ROW));
    return column.build();
  });
  const gold = Int32Array.from(rows, ({ label }, row) => (row < goldRows ? task.readLabel(label, ROW) : NONE));
  const { patternCounts, ofRow } = countPatterns(columns, {
    corpusSize: rows.length,
    gold,
    usableGold: gold,
    picked: new Set(),
  });
  const table = groupIntoPatterns(patternCounts, logic);
  const { strata } = patternCounts;
  const defaults = { name: "auto", dependencies: [], partlyAsked: [] };
  const model = fitSpans({ ...defaults, answers, lists, logic, table, strata, lfCount: columns.length, ...options });
  const named = ({ start, end, code }) => `${start},${end},${CLASSES[code]}`;
  const results = rows.map((_, row) => {
    const pattern = table.patterns[table.ofRow[ofRow[row]]];
    const probabilities = model.probabilities(pattern);
    return {
      pattern,
      label: spansOfList(lists.at(model.decide(probabilities, pattern))).map(named),
      chances: Object.fromEntries(model.candidates(pattern).map((span, at) => [named(span), probabilities[at]])),
    };
  });
  return { model, results };
}

/**
 * Each row has four phrases, and half of them are entities. Some phrases are easier for all LFs to find. An LF finds
 * `recall` of the entities, of the class `only` if it has one, and `junk` times that share of the other phrases. Of its
 * spans, the shares `part`, `beyond` and `otherClass` go wrong in those ways.
 */
export function simulate(lfs, rowCount, seed = 0) {
  const random = seedrandom(`spans ${seed}`);
  const anyClass = () => CLASSES[Math.floor(random() * CLASSES.length)];
  return Array.from({ length: rowCount }, () => {
    const row = { label: [], votes: lfs.map(() => []) };
    for (let place = 0; place < 4; place++) {
      const start = 40 * place + 5 + Math.floor(20 * random());
      const [isEntity, own, ease] = [random() < 0.5, anyClass(), 0.5 + random()];
      if (isEntity) row.label.push([start, start + 12, own]);
      for (const [lf, { recall, only, junk = 0.05, part = 0, beyond = 0, otherClass = 0 }] of lfs.entries()) {
        const [said, draw] = [random() < (isEntity ? otherClass : 0.5) ? anyClass() : own, random()];
        if ((only ?? said) !== said || random() > recall * ease * (isEntity ? 1 : junk)) continue;
        row.votes[lf].push([draw < beyond ? start - 4 : start, start + (draw > 1 - part ? 7 : 12), said]);
      }
    }
    return row;
  });
}

/** Three to ten LFs: dictionaries of one class and taggers, of which some are sloppy. */
export function randomLfs(seed) {
  const random = seedrandom(`lfs ${seed}`);
  const between = (low, high) => low + (high - low) * random();
  return Array.from({ length: 3 + Math.floor(8 * random()) }, () => ({
    ...(random() < 0.35
      ? { recall: between(0.6, 0.9), otherClass: between(0, 0.3) }
      : { recall: between(0.1, 0.6), otherClass: between(0, 0.1), only: CLASSES[Math.floor(3 * random())] }),
    junk: random() < 0.2 ? between(0.2, 0.6) : between(0, 0.15),
    part: between(0, 0.3),
    beyond: random() < 0.25 ? between(0.1, 0.5) : between(0, 0.05),
  }));
}

export const isRight = ({ label }, span) => label.some((own) => String(own) === String(span));

/** Leaves out the first `from` rows. */
export function f1Of(rows, { results }, from = 0) {
  let [right, all] = [0, 0];
  for (let row = from; row < rows.length; row++) {
    right += results[row].label.filter((span) => isRight(rows[row], span)).length;
    all += results[row].label.length + rows[row].label.length;
  }
  return (2 * right) / all;
}
