import { expect, test } from "vitest";
import { makeFolder } from "../../support/folders.ts";
import { spanned, tagged } from "../../support/lists.ts";
import { connectAgent } from "../../support/mcp-client.ts";

test("an agent reads and gives spans as data", async () => {
  const { call } = await connectAgent(makeFolder(spanned()));
  expect((await call("get_conflicts")).pairs).toMatchObject([{ kinds: { type: 1, boundary: 1 } }]);
  const { spans, probabilities } = await call("explain_row", { id: "a" });
  expect(spans[0]).toEqual({ start: 2, end: 9, label: "Drug", text: "aspirin" });
  expect(Object.keys(probabilities)).toContain('Disease "headache" 20–28');
  await call("label_rows", { labels: [{ id: "c", label: [{ start: 0, end: 7, label: "Drug" }] }] });
  const { lfs, classes } = await call("get_figures");
  expect(Object.fromEntries(lfs.map(({ name, claims }) => [name, claims]))).toEqual({
    drugs: 3,
    tagger: 3,
    agent_labels: 1,
    goldNames: 0,
  });
  expect(classes[0]).toMatchObject({ name: "Drug", claims: 4, goldScore: { gold: 1 } });
});

test("an agent votes for and against tags", async () => {
  const { call } = await connectAgent(makeFolder(tagged()));
  await call("label_rows", { labels: [{ id: "d", label: ["eggs", "not cake"] }] });
  expect((await call("explain_row", { id: "d" })).votes).toMatchObject([{ labels: ["eggs", "not cake"] }]);
});
