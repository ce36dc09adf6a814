// What the views are told while LFs are broken or running.
import { expect, onTestFinished, test } from "vitest";
import { comments, IMPORT, LFS } from "../../../support/comments.ts";
import { makeFolder } from "../../../support/folders.ts";
import { LspClient, RULES, startExploring } from "../../../support/lsp-client.ts";

const ABOUT_VOTES = [
  ["conflicts", { limit: 5 }],
  ["conflictMap", {}],
  ["rowCounts", {}],
  ["groups", { limit: 5 }],
  ["suggestions", { limit: 5 }],
  ["rows", { set: { kind: "uncovered" }, offset: 0, limit: 5, contentLength: 20 }],
];

async function answered(client) {
  const answers = await Promise.all(ABOUT_VOTES.map(([name, params]) => client.ask(name, params)));
  return answers.filter((answer) => answer !== null).length;
}

const score = async (client) => (await client.ask("lfs", { order: { by: "source" }, limit: 0 })).score.brief;

test("with an error from the start no view gets a figure, and with a later one they get the last figures", async () => {
  const client = await startExploring(comments({ [RULES]: `${LFS}export const = 1;` }));
  expect(client.status[0].caveat).toBe("No LF votes until the error at lfs/rules.ts:6 is fixed.");
  expect([await answered(client), await score(client)]).toEqual([0, "no votes to score"]);
  const { clue } = await client.ask("search", { query: "song", column: "text" });
  expect(await client.ids({ kind: "search", clue })).toEqual(["b", "c"]);

  await client.type(RULES, LFS);
  await expect.poll(() => client.status[0].caveat).toBeUndefined();
  expect(await answered(client)).toBe(ABOUT_VOTES.length);
  const whole = await score(client);

  await client.type(RULES, `${LFS}export const = 1;`);
  await expect
    .poll(() => client.status[0].caveat)
    .toBe("Some votes are old or missing until the error at lfs/rules.ts:6 is fixed.");
  expect([await answered(client), await score(client)]).toEqual([ABOUT_VOTES.length, whole]);
  const { noBaseline } = await client.ask("lfs", { order: { by: "source" }, limit: 0 });
  expect(noBaseline).toMatch(/^can't compare/);
});

test("while the LFs first run, the views say so, also after one is muted", async () => {
  const waits = `${IMPORT}export const waits = lf(() => new Promise(() => {}));`;
  const client = new LspClient(makeFolder(comments({ [RULES]: waits }, { timeout: 600 })));
  onTestFinished(() => client.close());
  await client.initialize();
  await expect.poll(() => client.status[0]?.totals?.lfs).toBe(1);
  expect(client.status[0].caveat).toBe("The LFs are running…");
  expect([await answered(client), await score(client)]).toEqual([0, "running…"]);
  await client.ask("mute", { lfs: ["waits"], isMuted: true });
  expect([await answered(client), await score(client)]).toEqual([0, "running…"]);

  await client.open(RULES, LFS);
  await expect.poll(() => client.status[0].caveat).toBeUndefined();
  expect(await answered(client)).toBe(ABOUT_VOTES.length);
});
