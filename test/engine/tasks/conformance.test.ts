// What every task must do. A new task needs a line in SAMPLES, and is then tested here.
import path from "node:path";
import { describe, expect, test } from "vitest";
import { NONE } from "../../../engine/analysis/votes.ts";
import {
  conflictingPairs,
  explainRow,
  exportLabels,
  exportVotes,
  InputError,
  labelByHand,
  nextRows,
  undoLabel,
  writeReport,
} from "../../../engine/index.ts";
import { createTask, tasks } from "../../../engine/tasks/index.ts";
import { errorsOf, openProject, snapshotOf } from "../../support/engine.ts";
import { readJsonLines, readText, toJsonLines } from "../../support/folders.ts";

const CLASSES = ["red", "green", "blue"];
const span = (label) => [{ start: 0, end: 4, label }];
/** For each task: a label of one class, and a vote that conflicts with it. */
const SAMPLES = {
  "single-label": { of: (name) => name, against: () => "not red" },
  "multi-label": { of: (name) => [name], against: () => ["not red"] },
  spans: { of: span, against: () => span("no entity") },
};

test("every task has samples", () => expect(Object.keys(SAMPLES)).toEqual(Object.keys(tasks)));

describe.each(Object.entries(SAMPLES))("%s", (name, { of, against }) => {
  const task = createTask({ task: name, classes: CLASSES });
  const ROWS = [
    { id: "a", text: "Rose in bloom", one: of("red"), two: of("red"), label: of("red") },
    { id: "b", text: "Leaf in spring", one: of("red"), two: against(), label: of("green") },
    { id: "c", text: "Wave at sea", one: of("blue") },
    { id: "d", text: "Nothing here" },
  ];
  const [row] = ROWS;
  const files = (rows, config = {}) => ({
    "lflens.json": {
      task: name,
      corpus: "rows.jsonl",
      classes: CLASSES,
      voteColumns: ["one", "two"],
      goldNames: false,
      ...config,
    },
    "rows.jsonl": toJsonLines(rows),
  });
  const [red, green] = ["red", "green"].map((each) => task.readLabel(of(each), row));

  test("it reads what it writes, takes an empty cell for no label, and refuses nonsense", () => {
    expect(task.cellOf(red, row)).toEqual(of("red"));
    expect(task.classesOf(green)).toEqual([1]);
    const vote = task.readVote(against(), row);
    expect(task.readVote(task.cellOfVote(vote, row), row)).toBe(vote);
    expect([undefined, null, ""].map((cell) => task.readLabel(cell, row))).toEqual([NONE, NONE, NONE]);
    expect(() => task.readLabel(of("no such class"), row)).toThrow(InputError);
    expect(() => task.readLabel(against(), row)).toThrow(InputError);
  });

  test("right labels score 1, wrong and missing ones less, and a count stands for repeats", () => {
    expect(task.score([red, green], [red, green])).toMatchObject({ rows: 2, accuracy: 1, f1: 1 });
    for (const label of [red, null]) expect(task.score([red, label], [red, green]).f1).toBeLessThan(1);
    expect(task.score([red, red], [red, green], [2, 1])).toEqual(task.score([red, red, red], [red, red, green]));
  });

  test.each(["csv", "jsonl"])("a row has a cell for each column in %s, with a label or without", (format) => {
    const columns = task.outputColumns(format);
    expect(new Set(["id", ...columns]).size).toBe(columns.length + 1);
    for (const label of [red, null])
      expect(task.outputCells({ ...task.certain(red), label, source: "votes" }, format, row)).toHaveLength(
        columns.length,
      );
  });

  test("votes and gold reach the figures, the conflicts and the explanations", async () => {
    const snapshot = await snapshotOf(files(ROWS));
    expect(errorsOf(snapshot)).toEqual([]);
    expect(snapshot).toMatchObject({ coverage: 3 / 4, conflict: 1 / 4 });
    expect(snapshot.lfs).toMatchObject([
      { name: "one", votes: 3, overlap: 2 / 4, conflict: 1 / 4, goldAccuracy: { value: 1 / 2, rows: 2 } },
      { name: "two", votes: 2, overlap: 2 / 4, conflict: 1 / 4 },
    ]);
    expect((await conflictingPairs(snapshot, {})).pairs).toMatchObject([
      { a: "one", b: "two", rows: 1, gold: { rows: 1, a: 0 } },
    ]);
    expect(explainRow(snapshot, 2)).toMatchObject({ label: expect.stringContaining("blue"), source: "votes" });
  });

  test("each row gets one line of labels, whatever the order of the rows", async () => {
    const linesOf = async (rows) => {
      const snapshot = await snapshotOf(files(rows));
      await exportLabels(snapshot, path.join(snapshot.root, "out/labels.jsonl"), {}, {});
      return readJsonLines(snapshot.root, "out/labels.jsonl");
    };
    const lines = await linesOf(ROWS);
    expect(lines.map(({ id, source }) => [id, source])).toEqual([
      ["a", "gold"],
      ["b", "gold"],
      ["c", "votes"],
      ["d", null],
    ]);
    expect(lines[2]).toMatchObject({ [task.labelKey]: of("blue") });
    expect((await linesOf(ROWS.toReversed())).toReversed()).toEqual(lines);
  });

  test("written votes read back as the same votes", async () => {
    const snapshot = await snapshotOf(files(ROWS));
    await exportVotes(snapshot, path.join(snapshot.root, "out/votes.jsonl"), {});
    const written = readJsonLines(snapshot.root, "out/votes.jsonl");
    const rows = ROWS.map(({ id, text, label }, at) => ({ id, text, label, votes: written[at].votes }));
    const again = await snapshotOf(files(rows, { voteColumns: ["votes"] }));
    const figuresOf = ({ lfs }) => lfs.map(({ polarity, votes, conflict }) => ({ polarity, votes, conflict }));
    expect(figuresOf(again)).toEqual(figuresOf(snapshot));
  });

  test("the queue offers the rows without gold, and a label by hand is kept and can be undone", async () => {
    const { root, project } = openProject(files(ROWS));
    const offered = async () => {
      project.checkDisk();
      return nextRows(await project.refresh(), 4).map(({ id }) => id);
    };
    expect((await offered()).toSorted()).toEqual(["c", "d"]);
    const undo = await labelByHand(await project.refresh(), 3, { label: of("green") });
    expect(readJsonLines(root, "gold.jsonl")).toEqual([{ id: "d", [task.labelKey]: of("green") }]);
    expect(await offered()).toEqual(["c"]);
    expect(await undoLabel(await project.refresh(), "d", undo)).toBe(true);
    expect(await offered()).toHaveLength(2);
  });

  test("the report names every LF, and no row", async () => {
    const snapshot = await snapshotOf(files(ROWS));
    await writeReport(snapshot, path.join(snapshot.root, "report.html"), {});
    const page = readText(snapshot.root, "report.html");
    expect(page).toContain("<th>two</th>");
    expect(page).not.toMatch(/Rose|Leaf|undefined|NaN/);
  });
});
