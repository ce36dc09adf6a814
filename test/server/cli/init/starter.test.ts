import { spawnSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { CLI } from "../../../../scripts/paths.ts";
import { lflens, lflensJson } from "../../../support/cli.ts";
import { exists, makeFolder, readText, writeFiles } from "../../../support/folders.ts";
import { emptyHubCache, hub } from "../../../support/models/hub.ts";

const MESSAGES = `text
My CARD hasn't arrived
The cards are arriving late
A stolen card
Change my PIN
Change it to pink
JavaScript or C++?
Le café est froid
Any other business
`;
const CLASSES = "card_arrival,lost-or-stolen card,changePin,JavaScript,c++,café,refund,other";

const configOf = (root) => JSON.parse(readText(root, "lflens.json"));
const votesIn = async (root) => (await lflensJson(root, "stats")).lfs.map(({ votes }) => votes);

describe.each([
  ["typescript", "lfs/starter.ts"],
  ["python", "lfs/starter.py"],
  ["rules", "lfs/starter.lfr"],
])("in %s", (language, file) => {
  test("each class whose name occurs gets an LF", async () => {
    const root = makeFolder({ "a.csv": MESSAGES });
    await lflens(root, "init", "--classes", CLASSES, "--language", language);
    expect((await lflens(root, "label", "--out", "out.csv")).status).toBe(0);
    const labels = readText(root, "out.csv").trim().split("\n").slice(1);
    // JavaScript and c++ tie on their row.
    expect(labels.map((line) => line.split(",")[1]).toSpliced(5, 1)).toEqual([
      "card_arrival",
      "card_arrival",
      "lost-or-stolen card",
      "changePin",
      "",
      "café",
      "",
    ]);
    expect(await votesIn(root)).toEqual([2, 1, 1, 1, 1, 1]);
    expect(readText(root, file)).toMatch(/no row has all of its words:\n\S+ +"refund"\n$/);
  });

  test("gold gives LFs, but only from words that two rows bear out", async () => {
    const root = makeFolder({ "a.csv": "text,label\ngreat food,1\ngreat staff,1\nawful food,0\nslow,0\ngreat,\n" });
    await lflens(root, "init", "--language", language);
    expect((await lflensJson(root, "stats")).lfs).toMatchObject([{ name: expect.stringMatching(/great/i), votes: 3 }]);
  });

  test("placeholders cast no vote, and their example works once it is uncommented", async () => {
    const root = makeFolder({ "a.csv": "text\nyes in your words\nno no\n" });
    expect((await lflens(root, "init", "--language", language)).stderr).toContain("Nothing votes yet");
    expect(await lflens(root, "train")).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("nothing to train on"),
    });
    const [head, example] = readText(root, file).split("of your data.\n");
    writeFiles(root, { [file]: `${head}\n${example.replace(/^(\/\/|#) /gm, "")}` });
    expect(await votesIn(root)).toEqual([1]);
  });
});

test("a name that the gold refutes gets no LF", async () => {
  const root = makeFolder({ "a.csv": `text,label\n${"I hate spam,ham\n".repeat(5)}ham for sale,spam\n` });
  await lflens(root, "init");
  expect(readText(root, "lfs/starter.ts")).toMatch(/^export const saysHam /m);
  expect(readText(root, "lfs/starter.ts")).not.toMatch(/\? "spam"/);
});

describe("meaning", () => {
  test("--meaning turns it on, and names the download that it leaves to the next command", async () => {
    emptyHubCache();
    const { host, requests } = await hub();
    const root = makeFolder({ "a.csv": MESSAGES });
    const { stderr } = await lflens(root, "init", "--classes", "cards,LABEL_1", "--meaning", "--language", "rules");
    expect(stderr).toContain(`all-MiniLM-L6-v2 (91 MB) from ${host}`);
    expect(stderr).toContain('it learns nothing from "LABEL_1"');
    expect([configOf(root).meaning, configOf(root).endModel, requests]).toEqual([true, undefined, []]);
    expect(readText(root, "lfs/starter.lfr")).toContain('# rule like_cards: cards if text is like "cards"');
    expect(readText(root, "lfs/starter.lfr")).not.toMatch(/^rule/m);
  });

  test("text in another language gets the multilingual encoder", async () => {
    const root = makeFolder({ "a.csv": "text\nГде моя карта\nВерните мне деньги\n" });
    await lflens(root, "init", "--classes", "карта,возврат", "--meaning");
    expect(configOf(root).endModel.encoder).toContain("multilingual");
  });

  test("it is off unless asked for, and mentioned unless refused", async () => {
    for (const options of [[], ["--no-meaning"]]) {
      const root = makeFolder({ "a.csv": MESSAGES });
      const { stderr } = await lflens(root, "init", "--classes", CLASSES, ...options);
      expect([configOf(root).meaning, stderr.includes("--meaning")]).toEqual([undefined, options.length === 0]);
    }
  });

  test.each([
    ["1", true],
    ["2", undefined],
  ])("on a terminal, init asks, and the answer %s gives %s", (input, meaning) => {
    emptyHubCache();
    const root = makeFolder({
      "a.csv": MESSAGES,
      "terminal.cjs": "process.stdin.isTTY = process.stderr.isTTY = true;",
    });
    const args = ["--require", "./terminal.cjs", CLI, "init", "--classes", CLASSES];
    const { stderr } = spawnSync(process.execPath, args, { cwd: root, input: `${input}\n`, encoding: "utf8" });
    expect(stderr).toMatch(/1\. Yes .*\(91 MB\) from huggingface\.co/);
    expect(configOf(root).meaning).toBe(meaning);
  });

  test("it is refused for a table without text", async () => {
    const root = makeFolder({ "a.csv": "age,height\n20,1.5\n30,1.6\n" });
    expect(await lflens(root, "init", "--meaning")).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("without text"),
    });
    expect(exists(root, "lflens.json")).toBe(false);
  });
});
