import fs from "node:fs";
import { expect, test } from "vitest";
import { appendAgentLabels } from "../../../engine/sources/agent-labels/file.ts";
import { openProject, snapshotOf, votesOf } from "../../support/engine.ts";
import { makeFolder, toJsonLines, writeFiles } from "../../support/folders.ts";

const FILE = "agent-labels.jsonl";
const project = (labels, config = {}) => ({
  "lflens.json": { corpus: "rows.csv", classes: ["HAM", "SPAM"], ...config },
  "rows.csv": "id,text\n1,buy now\n2,nice song\n3,free gift\n3,other text\n",
  "held.csv": "id,text,label\n1,a held row,HAM\n9,another,HAM\n",
  [FILE]: labels,
});

test("a stored file of version 1 votes with each id's last line", async () => {
  const root = makeFolder();
  fs.cpSync(new URL("../../fixtures/agent-labels-v1", import.meta.url), root, { recursive: true });
  const snapshot = await snapshotOf(root);
  expect(votesOf(snapshot)).toEqual({ agent_labels: "10--" });
  expect(snapshot.lfs[0].location).toEqual({ file: FILE, line: 1 });
  expect([...snapshot.gold.classes]).toEqual([-1, -1, -1, -1]);
});

test("lines that can't vote are named, and the rest count", async () => {
  const lines = ['\ufeff{"id": 1, "label": "spam"}', "", '{"id": "2", "lab', '{"id": "2", "label": "EGGS"}'];
  const unmatched = ['{"id": "3", "label": "HAM"}', '{"id": "9", "label": "HAM"}'];
  const snapshot = await snapshotOf(project([...lines, ...unmatched].join("\r\n"), { dev: "held.csv" }));
  expect(votesOf(snapshot)).toEqual({ agent_labels: "1-----" });
  const unused = snapshot.problems.filter(({ code }) => code === "unused-agent-label");
  expect(unused.map(({ location, message }) => [location.line, message])).toEqual([
    [3, expect.stringContaining("is not like")],
    [4, expect.stringContaining("names no class")],
    [5, expect.stringMatching(/no single row.*1 other line/)],
  ]);
});

test("labels are added to a file that was saved as UTF-16, without a last line break", async () => {
  const root = makeFolder(project(Buffer.from('\ufeff{"id": "1", "label": "SPAM"}', "utf16le")));
  await appendAgentLabels(root, [{ id: "2", label: "HAM" }]);
  expect(votesOf(await snapshotOf(root))).toEqual({ agent_labels: "10--" });
});

test("a test row gets no vote from the corpus row that has its id", async () => {
  const snapshot = await snapshotOf(project(toJsonLines([{ id: "1", label: "SPAM" }]), { test: "held.csv" }));
  const { test: held, schema } = snapshot.dataset;
  expect(await snapshot.runOn({ ...held, schema, columnVotes: [] }, {})).toEqual([]);
});

test("a change to the file is seen, and a later version is refused", async () => {
  const { root, project: opened } = openProject(project(""));
  expect(votesOf(await opened.refresh())).toEqual({ agent_labels: "----" });
  writeFiles(root, { [FILE]: toJsonLines([{ id: "2", label: "HAM" }]) });
  expect(opened.checkDisk()).toBe(true);
  expect(votesOf(await opened.refresh())).toEqual({ agent_labels: "-0--" });
  writeFiles(root, { [FILE]: toJsonLines([{ version: 2 }]) });
  await expect(opened.refresh()).rejects.toThrow("agent-labels.jsonl:1: A newer LF Lens");
});
