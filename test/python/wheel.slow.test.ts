import path from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { CLI } from "../../scripts/paths.ts";
import { PYTHON } from "../../scripts/python-env.ts";
import { openProject, votesOf } from "../support/engine.ts";
import { makeFolder, readText, writeFiles } from "../support/folders.ts";
import { dedent, faultsOf, python } from "../support/lfs/python.ts";
import { tinyEncoder, under } from "../support/models/encoders.ts";
import { vectorsOf } from "../support/models/vectors.ts";
import { installWheel } from "../support/wheel.ts";

let wheel: Awaited<ReturnType<typeof installWheel>>;
beforeAll(async () => {
  wheel = await installWheel();
}, 120_000);
afterAll(() => wheel.remove());

test.each(["test_model.py", "test_project.py"])("%s", { timeout: 600_000 }, async (file) => {
  const args = [
    "-B",
    "-m",
    "pytest",
    "-q",
    "--tb=short",
    "-p",
    "no:cacheprovider",
    path.join(import.meta.dirname, file),
  ];
  const printed = await wheel.runPython(args, { env: { TEST_COMMAND: CLI, TEST_PATH: process.env.PATH } });
  expect(printed).toMatch(/\d+ passed/);
});

describe("in a user's own kernel", () => {
  const printedBy = async (source, cwd) => JSON.parse(await wheel.runPython(["-c", dedent(source)], { cwd }));

  test("texts are compared by the project's encoder", async () => {
    const root = makeFolder({
      "lflens.json": '{ // Comments are allowed.\n"fields": { "text": "body" }, "endModel": { "encoder": "my//e", }, }',
      "notebooks/.keep": "",
      ...under("my/e", tinyEncoder()),
    });
    const source = `
      import json, pandas
      from lflens import is_like, similarity
      rows = pandas.DataFrame({"body": ["buy pills", "a tune", None]})
      alike = rows.apply(lambda x: is_like(x, "tablets"), axis=1).tolist()
      print(json.dumps([alike, round(similarity("buy song", ["melody", "pills"]), 6), is_like("buy song", "pills", 0.6)]))`;
    expect(await printedBy(source, path.join(root, "notebooks"))).toEqual([[true, false, false], 0.8, true]);
  });

  test("the helpers for pairs work with Snorkel itself, and with the project's classes and files", async () => {
    const root = makeFolder({
      "lflens.json": { classes: ["NONE", { name: "CAUSES" }] },
      "known.csv": "aspirin,ulcers\n",
      "notebooks/.keep": "",
    });
    const source = `
      import json, snorkel.labeling
      from lflens import *
      from lflens import make_pair
      rows = [make_pair("😀 Aspirin often causes ulcers", "Aspirin", b) for b in ("ulcers", (10, 15))]
      votes = snorkel.labeling.LFApplier([known_pairs("known.csv", "CAUSES")]).apply(rows, progress_bar=False)
      print(json.dumps([between(rows[0]), distance(rows[1]), left(rows[0]), votes.tolist()]))`;
    const options = { cwd: path.join(root, "notebooks"), env: { PYTHONPATH: wheel.packages }, interpreter: PYTHON };
    expect(JSON.parse(await wheel.runPython(["-c", dedent(source)], options))).toEqual([
      "often causes",
      0,
      "😀",
      [[1], [-1]],
    ]);
  });
});

test("one file of LFs and slices runs in a kernel without Snorkel, and in the worker", async () => {
  const source = `
    import lflens
    from lflens import labeling_function

    def shout(x):
        x.loud = x.text.upper()
        return x

    @labeling_function(pre=[shout], resources={"word": "BUY"})
    def buy(x, word):
        return 1 if word in x.loud else -1

    @lflens.slicing_function()
    def buying(x):
        return "buy" in x.text`;
  const { root, project } = openProject(python("", { "lfs/own.py": dedent(source) }));
  const snapshot = await project.refresh();
  expect(faultsOf(snapshot)).toEqual([]);
  expect(votesOf(snapshot)).toEqual({ buy: "11---" });
  const inKernel = `
    from types import SimpleNamespace as Row
    from own import *
    print(buy(Row(text="buy")), buying(Row(text="sell")), lflens.open_project("..").slices()["rows"].tolist())`;
  const options = { cwd: path.join(root, "lfs"), env: { PATH: process.env.PATH, LFLENS_COMMAND: CLI } };
  expect((await wheel.runPython(["-B", "-c", dedent(inKernel)], options)).trim()).toBe("1 False [2]");
});

describe("in LF Lens's worker", () => {
  const SCRIPT = `
    import lflens
    from lflens import load_model, open_project

    project = open_project(".")
    WORDS = ["buy"]
    print(project.explain(WORDS[0]), load_model("nowhere").predict(WORDS))

    @labeling_function()
    def buy(x):
        return 1 if WORDS[0] in x.text else -1

    @labeling_function()
    def supplied(x):
        return 0 if lflens.__name__ == "lflens_python.lflens" else 1

    project.train()`;

  test.each(["with", "without"])(
    "a script that also opens a model and a project keeps its LFs, %s the wheel",
    async (has) => {
      const snapshot = await openProject(
        python(SCRIPT, {}, has === "with" ? { python: wheel.python } : {}),
      ).project.refresh();
      expect(faultsOf(snapshot)).toEqual([]);
      expect(votesOf(snapshot)).toEqual({ buy: "11---", supplied: "00000" });
    },
  );

  test("an exported model can vote, and a new export changes its votes", async () => {
    const { folder } = vectorsOf("text");
    const files = Object.fromEntries(
      ["model.json", "card.json"].map((name) => [`old/${name}`, readText(folder, name)]),
    );
    const source = `
      import lflens
      model = lflens.load_model("old")

      @labeling_function()
      def earlier(x):
          return {"HAM": 0, "SPAM": 1, None: -1}[model.predict([x.text])[0]["label"]]`;
    const { root, project } = openProject(python(source, files, { python: wheel.python }));
    const before = votesOf(await project.refresh()).earlier;
    expect(before).toMatch(/^.[01]{3}.$/);
    writeFiles(root, { "old/model.json": files["old/model.json"].replace('["SPAM","HAM"]', '["HAM","SPAM"]') });
    expect(votesOf(await openProject(root).project.refresh()).earlier).toBe(
      before.replace(/\d/g, (vote) => String(1 - Number(vote))),
    );
  });
});
