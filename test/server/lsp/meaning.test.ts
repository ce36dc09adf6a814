import path from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { Embeddings } from "../../../engine/model-runner/embeddings.ts";
import { LiveProject } from "../../../server/lsp/workspace/live-project.ts";
import { makeFolder, toJsonLines, writeFiles } from "../../support/folders.ts";
import { startExploring } from "../../support/lsp-client.ts";
import { tinyEncoder, under } from "../../support/models/encoders.ts";
import { times } from "../../support/models/votes.ts";

const [CONFIG, RULES] = ["lflens.json", "lfs/a.lfr"];
/** "jazz" is music, but the encoder takes it for medicine. "hum" and "buzz" lie between the two. */
const WORDS = {
  music: [0, 4, 0],
  song: [1, 4, 0],
  medicine: [4, 0, 0],
  dose: [3, 0, 0],
  jazz: [3, 2, 0],
  hum: [100, 101, 0],
  buzz: [101, 100, 0],
  sport: [0, 0, 4],
};
const config = (classes) =>
  JSON.stringify({ corpus: "rows.jsonl", meaning: true, classes, endModel: { encoder: "./encoder" } }, null, 2);
const project = (counts, classes = ["music", "medicine"]) => ({
  [CONFIG]: config(classes),
  "rows.jsonl": toJsonLines(
    Object.entries(counts).flatMap(([word, count]) =>
      times(count, (at) => ({ id: `${word}${at}`, text: `${word} ${at}` })),
    ),
  ),
  ...under("encoder", tinyEncoder(WORDS)),
});

async function hover(client) {
  const [textDocument, position] = [{ uri: client.uri(CONFIG) }, { line: 2, character: 5 }];
  return (await client.request("textDocument/hover", { textDocument, position })).contents.value.replaceAll("\\", "");
}

test("the line that turns it on has its lens, which says when it is muted", async () => {
  const client = await startExploring(project({ song: 2, dose: 2 }));
  expect(await client.lensTitles(CONFIG)).toEqual([expect.stringMatching(/^3: coverage 100\.0%/)]);
  await client.ask("mute", { lfs: ["meaning"], isMuted: true });
  expect(await client.lensTitles(CONFIG)).toEqual([expect.stringMatching(/^3: .*muted/)]);
});

test("the hover says what it goes by, why it votes, and where it needs help", async () => {
  const classes = [{ name: "music", examples: ["a song"] }, "medicine", "sport"];
  const text = await hover(await startExploring(project({ song: 20, dose: 20 }, classes)));
  expect(text).toContain('going by 3 names and 1 example. It gives no row to "sport".');
  expect(text).toContain('music  song 0\n  The row is nearest to the example "a song".');
  expect(text).not.toContain("hesitates");

  const torn = await hover(await startExploring(project({ music: 20, medicine: 20, hum: 2, buzz: 2 })));
  expect(torn).toContain('It hesitates most often between "music" and "medicine", on 4 rows.');
});

test("a label and a saved description each take effect by themselves", async () => {
  const client = await startExploring(project({ song: 20, dose: 20, jazz: 5 }));
  const labelOfJazz = async () => (await client.ask("row", { name: { row: 44, id: "jazz4" } })).explanation.label;
  expect(await labelOfJazz()).toBe("medicine");
  await client.ask("label", { name: { row: 40, id: "jazz0" }, label: { label: "music" } });
  await expect.poll(labelOfJazz).toBe("music");
  expect(await hover(client)).toMatch(/2 names and 1 gold row.*a model that hasn't seen the row/s);

  writeFiles(client.root, { [CONFIG]: config([{ name: "music", description: "song" }, "medicine"]) });
  await expect.poll(() => hover(client)).toContain("2 names, 1 description and 1 gold row");
});

test("while the corpus is being encoded, an edit shows its figures without the usual delay, and nothing flickers", async () => {
  // The corpus's encoding never ends, but the samples' does. The clock stands still, so no delay ever passes.
  const { ofRows } = Embeddings.prototype;
  const spy = vi.spyOn(Embeddings.prototype, "ofRows").mockImplementation(function (rows, job) {
    if (rows.length < 1000) return ofRows.call(this, rows, job);
    job.report({ message: "Encoding" });
    return new Promise(() => {});
  });
  vi.useFakeTimers({ toFake: ["performance"] });
  const rule = (word) => `rule a: music if text has "${word}"\n`;
  const root = makeFolder({ ...project({ song: 600, dose: 300, jazz: 100 }), [RULES]: rule("song") });
  let shown = [];
  const onFigures = () => {
    const [a, meaning] = live.snapshot.lfs;
    shown.push(`a ${a.state} on ${a.votes}, meaning ${meaning.state} ≈ ${meaning.sampled?.lf.votes}`);
  };
  const live = new LiveProject(root, { trusted: true, compareWith: "saved", log() {}, onProgress() {}, onFigures });
  onTestFinished(() => {
    live.close();
    spy.mockRestore();
    vi.useRealTimers();
  });
  await live.hasStarted;
  await expect.poll(() => shown.at(-1)).toBe("a fresh on 600, meaning running ≈ 200");
  expect(live.progress).toBeDefined();

  for (const [word, votes] of Object.entries({ dose: 300, jazz: 100 })) {
    shown = [];
    live.setUnsavedText(path.join(root, RULES), rule(word));
    await expect.poll(() => shown.length).toBeGreaterThan(0);
    expect([...new Set(shown)]).toEqual([`a fresh on ${votes}, meaning running ≈ 200`]);
  }
});
