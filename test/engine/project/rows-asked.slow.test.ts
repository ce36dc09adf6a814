// Asking about some rows only. The LF is simulated: it reads its answers, whose accuracy is known, from a column.
import { expect, test } from "vitest";
import { labelsFromVotes } from "../../../engine/project/labels.ts";
import { openProject } from "../../support/engine.ts";
import { toJsonLines } from "../../support/folders.ts";
import {
  drawRows,
  EVEN,
  fitted,
  keeping,
  mean,
  RULES,
  trueAccuracy,
  voteProject,
  worker,
} from "../../support/models/votes.ts";

const ROWS = 1500;

/** Gives the snapshots before and after asking. The source is right on 85% of rows, and abstains on a fifth. */
async function ask(asking, answer = "row.says") {
  const rows = drawRows(ROWS, EVEN, [...RULES, worker(0.85, 0.8)]).map(({ truth, votes }, id) => ({
    ...{ id, truth },
    ...{ votes: votes.slice(0, -1), says: votes.at(-1) },
  }));
  const { project } = openProject({
    ...voteProject([], { onDemand: "paid/*", concurrency: 1 }),
    "a.jsonl": toJsonLines(rows.map(({ id, votes, says }) => ({ id, votes, says }))),
    "paid/a.ts": `import { lf } from "lflens";\nexport const source = lf((row) => ${answer});`,
  });
  const before = await project.refresh();
  const [quote] = project.quotes(undefined, { ...asking, listsChoices: true });
  const { answered } = await project.ask(asking, {});
  project.checkDisk();
  const after = await project.refresh();
  const labelOf = labelsFromVotes(before);
  const uncovered = rows.filter(({ votes }) => votes.every((vote) => vote < 0));
  const uncertain = rows.filter(({ id }) => Math.max(...labelOf(id).probabilities) < 0.8);
  return { project, rows, chosen: { uncovered, uncertain }, before, after, quote, answered, source: after.lfs[0] };
}

test.each(["uncovered", "uncertain"])("asked about %s rows, an LF's figures are those of these rows", async (only) => {
  const { project, chosen, quote, answered, source } = await ask({ only });
  const rows = chosen[only];
  const voted = rows.filter(({ says }) => says >= 0);
  expect([quote.calls, answered]).toEqual([rows.length, rows.length]);
  expect(quote.callsIfOnly).toEqual({
    all: ROWS,
    uncovered: chosen.uncovered.length,
    uncertain: chosen.uncertain.length,
  });
  expect([...source.column.rows]).toEqual(voted.map(({ id }) => id));
  expect(source.onRowsAsked).toMatchObject({ rows: rows.length, only: [only], coverage: voted.length / rows.length });

  // On uncovered rows without gold, nothing can check it.
  expect(source.learnedAccuracy === null).toBe(only === "uncovered");
  expect(project.quotes(undefined, { only })).toMatchObject([{ calls: 0 }]);
  expect(project.quotes()).toMatchObject([{ calls: ROWS - rows.length }]);
});

test("over ten draws, the accuracy that is learned on uncertain rows is near the true one there", async () => {
  const draws = [];
  for (let seed = 0; seed < 10; seed++) {
    const all = drawRows(ROWS, EVEN, [...RULES, worker(0.85, 0.8)], `draw ${seed}`);
    const { answers } = await fitted(keeping(all, [...RULES.keys()]));
    const isAsked = (row) => Math.max(...answers[row].probabilities) < 0.8;
    const rows = all.map((row, at) => (isAsked(at) ? row : { ...row, votes: row.votes.with(-1, -1) }));
    draws.push({ ...(await fitted(rows)).accuracies.at(-1), truth: trueAccuracy(rows, RULES.length) });
  }
  expect(Math.abs(mean(draws.map(({ value, truth }) => value - truth)))).toBeLessThan(0.05);
  expect(draws.filter(({ low, high, truth }) => low <= truth && truth <= high).length).toBeGreaterThanOrEqual(8);
});

test("an LF's silence on rows that it wasn't asked about changes neither their labels nor others' accuracies", async () => {
  const { rows, before, after, source } = await ask({ only: "uncovered" }, "(row.says === 1 ? 1 : null)");
  const voted = new Set(source.column.rows);
  const [was, is] = [before, after].map(labelsFromVotes);
  for (const { id } of rows)
    if (voted.has(id)) expect(is(id).label).toBe(1);
    else expect(is(id).probabilities[1]).toBeCloseTo(was(id).probabilities[1], 4);
  for (const [at, { learnedAccuracy }] of before.lfs.entries())
    if (at > 0) expect(after.lfs[at].learnedAccuracy.value).toBeCloseTo(learnedAccuracy.value, 4);
});

test("on a random sample, an LF's coverage is about that on all rows", async () => {
  const { source } = await ask({ sample: 200 });
  expect(source.onRowsAsked).toMatchObject({ rows: 200, only: undefined, coverage: expect.closeTo(0.8, 1) });
});
