import { expect, test } from "vitest";
import { makeFolder, readJsonLines, toJsonLines } from "../../support/folders.ts";
import { connectAgent } from "../../support/mcp-client.ts";

const PROJECTS = [
  {
    task: "multi-label",
    rule: (name, word) => `rule ${name}: A, not B if text has "${word}"`,
    gold: ["A"],
    label: "B | a",
    stored: '["A","B"]',
  },
  {
    task: "spans",
    rule: (name, word) => `rule ${name}: A for each name in "${word}"`,
    gold: [[0, 5, "A"]],
    label: '[[0, 5, "B"]]',
    stored: '[{"start":0,"end":5,"label":"B"}]',
  },
];

test.each(PROJECTS)(
  "an agent works on a $task project, and gets no test row",
  async ({ task, rule, gold, label, stored }) => {
    const rowsOf = (word, count) =>
      Array.from({ length: count }, (_, at) => ({
        id: `${word}${at}`,
        text: `${at % 2 ? "other" : word} apple ${word} ${at}`,
        label: word === "zebra" || at < 4 ? (at % 2 ? [] : gold) : null,
      }));
    const root = makeFolder({
      "lflens.json": { task, corpus: "rows.jsonl", test: "test.jsonl", classes: ["A", "B"] },
      "rows.jsonl": toJsonLines(rowsOf("horse", 40)),
      "test.jsonl": toJsonLines(rowsOf("zebra", 6)),
      "lfs/rules.lfr": rule("horses", "horse"),
    });
    const { call, heard } = await connectAgent(root);
    expect(await call("label_rows", { labels: [{ id: "horse9", label }] })).toMatchObject({ saved: 1 });
    expect(readJsonLines(root, "agent-labels.jsonl")).toMatchObject([{ id: "horse9", label: stored }]);
    await expect(call("label_rows", { labels: [{ id: "horse9", label: "C" }] })).rejects.toThrow("Nothing was saved");
    expect((await call("explain_row", { id: "horse9" })).votes).toHaveLength(2);
    expect((await call("try_rule", { rule: rule("apples", "apple") })).lfs[0].votes).toBe(40);
    for (const name of [
      "train",
      "describe_project",
      "get_figures",
      "get_conflicts",
      "suggest_lfs",
      "get_rows_to_label",
    ])
      await call(name);
    for (const set of ["uncovered", "uncertain", "wrong", "doubted"]) await call("list_rows", { set });
    expect((await call("get_run", { run: 1 })).report.test.measure).toBe("micro F1");
    expect(heard()).not.toMatch(/zebra|undefined|NaN/);
  },
);
