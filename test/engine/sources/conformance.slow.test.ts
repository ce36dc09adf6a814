// What every source must do. A new line in engine/sources/index.ts is tested here with no more work if it needs no
// setting, or one that can be `true`. For any other, add its setting to CONFIG.
import path from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { sourceKinds } from "../../../engine/sources/index.ts";
import { IMPORT } from "../../support/comments.ts";
import { errorsOf, openProject } from "../../support/engine.ts";
import { toJsonLines } from "../../support/folders.ts";
import { startChatServer } from "../../support/lfs/chat-server.ts";
import { LANGUAGES } from "../../support/lfs/languages.ts";
import { tinyEncoder, under, WORDS } from "../../support/models/encoders.ts";

const CONFIG = {
  corpus: "rows.jsonl",
  test: "test.jsonl",
  classes: ["HAM", "SPAM"],
  voteColumns: ["crowd"],
  onDemand: "paid/*.ts",
};

/** These are slow to start, or vote on every row, so only their own tests have them. */
const OWN_CONFIG = {
  goldVoter: { endModel: { goldVoter: true } },
  goldNames: { task: "spans", voteColumns: [] },
  '"meaning"': { meaning: true, endModel: { encoder: "./encoder" } },
};

const ROWS = Array.from({ length: 24 }, (_, at) => ({
  id: `r${at}`,
  text: at % 2 ? `BUY now, buy cheap pills number ${at}!` : `nice song ${at}`,
  crowd: at % 3 ? null : at % 2,
  label: at < 16 ? at % 2 : null,
}));
const TEST_ROWS = [ROWS[1], { id: "t", text: "a song", label: 0 }];
const flipped = (rows) => rows.map((row) => ({ ...row, label: row.label === null ? null : 1 - row.label }));

describe.each(sourceKinds.map((kind) => [kind.name, kind]))("%s", (name, kind) => {
  const switches = Object.entries(kind.settings ?? {}).filter(([, schema]) => schema.safeParse(true).success);
  const language = LANGUAGES.find((each) => each.name === name);
  // In a span project, a row's first word has its class.
  const forTask = (row) =>
    name.includes("goldNames") && row.label !== null ? { ...row, label: [[0, row.text.indexOf(" "), row.label]] } : row;

  /** A project in which the source votes, and the source itself. It has been asked about every row. */
  async function open({ rows = ROWS, testRows = TEST_ROWS, trusted = true } = {}) {
    const create = vi.spyOn(kind, "create");
    onTestFinished(() => create.mockRestore());
    create.mockClear();
    const { root, project } = openProject(
      {
        "lflens.json": {
          ...CONFIG,
          ...Object.fromEntries(switches.map(([key]) => [key, true])),
          ...(kind.settings?.llm && { llm: { url: (await startChatServer()).url, model: "tiny" } }),
          ...Object.entries(OWN_CONFIG).find(([word]) => name.includes(word))?.[1],
          ...(kind.runs !== "on-command" && { onDemand: undefined }),
        },
        "rows.jsonl": toJsonLines(rows.map(forTask)),
        ...under("encoder", tinyEncoder({ ...WORDS, spam: [3, 1], ham: [1, 4] })),
        "test.jsonl": toJsonLines(testRows.map(forTask)),
        ...(name.includes("agent") && { "agent-labels.jsonl": toJsonLines([{ id: "r20", label: "HAM" }]) }),
        "paid/ask.ts": `${IMPORT}export const paid = lf((row) => (row.text.includes("song") ? "HAM" : null));\n`,
        ...(language && { [language.file]: language.head + language.lf("buy", "SPAM", language.matches("buy")) }),
      },
      { trusted },
    );
    let snapshot = await project.refresh();
    const source = create.mock.results[0].value;
    const unasked = source.result().lfs;
    if (trusted && project.quotes().length > 0) {
      await project.ask({}, {});
      snapshot = await project.refresh();
    }
    const votes = () =>
      source.result().lfs.map((lf) => ({
        name: lf.name,
        ...Object.fromEntries(
          Array.from(lf.column.rows, (row, at) => [rows[row].id, snapshot.task.describe(lf.column.classes[at])]),
        ),
      }));
    return { root, project, snapshot, source, unasked, votes };
  }

  test("its LFs vote for classes on rows in order, and reach the vote matrix", async () => {
    const { snapshot, source, unasked } = await open();
    const { lfs } = source.result();
    expect(errorsOf(snapshot)).toEqual([]);
    expect(
      lfs.some(({ column }) => column.rows.length > 0),
      "CONFIG must make the source vote",
    ).toBe(true);
    for (const { name: lf, column, state } of lfs) {
      expect(state).toBe("fresh");
      expect([...column.rows]).toEqual([...ROWS.keys()].filter((row) => column.rows.includes(row)));
      expect(
        [...column.classes].flatMap(snapshot.task.logic.answersIn).filter((code) => !(code in CONFIG.classes)),
      ).toEqual([]);
      expect(snapshot.lfs.find((each) => each.name === lf).column).toBe(column);
    }
    const votesUnasked = unasked.some(({ column }) => column.rows.length > 0);
    expect(votesUnasked).toBe(kind.runs === "live");
  });

  test("a keystroke in another file, even a cancelled one, leaves its votes the same objects", async () => {
    const { root, project, source } = await open();
    const before = source.result().lfs.map(({ column }) => column);
    project.setUnsavedText(path.join(root, "notes.txt"), "x");
    await expect(project.refresh({ signal: AbortSignal.abort() })).rejects.toThrow();
    await project.refresh();
    expect(source.result().lfs.map(({ column }, at) => column === before[at])).toEqual(before.map(() => true));
  });

  test("neither the order of the rows nor the test labels change a vote", async () => {
    const usual = (await open()).votes();
    const testRows = flipped(TEST_ROWS);
    const rows = ROWS.map((row) => (row === TEST_ROWS[0] ? testRows[0] : row)).toReversed();
    expect((await open({ rows, testRows })).votes()).toEqual(usual);
  });

  test("gold changes its votes only if it says that they depend on gold", async () => {
    const usual = (await open()).votes();
    const other = (await open({ rows: flipped(ROWS) })).votes();
    expect(JSON.stringify(other) !== JSON.stringify(usual)).toBe(kind.dependsOn === "gold");
  });

  test("in a workspace that is not trusted, it gives no error and runs no code", async () => {
    const { snapshot, source } = await open({ trusted: false });
    expect(errorsOf(snapshot)).toEqual([]);
    const ofCode = source.result().lfs.filter(({ location }) => /\.(?:ts|py)$/.test(location?.file ?? ""));
    expect(ofCode).toEqual([]);
  });
});

test("the tests of LF files know each language by its source's name", () => {
  expect(sourceKinds.map(({ name }) => name)).toEqual(expect.arrayContaining(LANGUAGES.map(({ name }) => name)));
});
