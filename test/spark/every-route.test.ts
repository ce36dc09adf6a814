// The mail model, from npm's tarball and from the wheel, both installed outside the checkout.
import fs from "node:fs";
import path from "node:path";
import Papa from "papaparse";
import { expect, onTestFinished, test } from "vitest";
import { writeExampleData } from "../../scripts/example-data.ts";
import { EXAMPLE } from "../../scripts/paths.ts";
import { readJsonLines, readText, toJsonLines, writeFiles } from "../support/folders.ts";
import { installPackage } from "../support/installed-package.ts";
import { startCommand, startServer } from "../support/models/shipped.ts";
import { installWheel } from "../support/wheel.ts";
import { readLabels, startOnSpark } from "./running.ts";

const ODD_TEXTS = ["Crème brûlée à 5 €, ÇA VA?", "FREE 🎉👩‍👩‍👧 money", "免费 pills 今天", "İstanbul ΟΔΟΣ e\u0301", ""];

const PROGRAM = `import fs from "node:fs";
import { loadModel } from "lflens";
const rows = fs.readFileSync("new.jsonl", "utf8").trimEnd().split("\\n").map((line) => JSON.parse(line));
console.log(JSON.stringify(await (await loadModel("model")).predict(rows)));`;

test("the mail model gives the same answers by every route, once its project is gone", async () => {
  const [installed, wheel] = [installPackage(), await installWheel()];
  onTestFinished(installed.remove);
  onTestFinished(wheel.remove);
  const { folder, command, lflens } = installed;
  const [project, model] = ["mail", "model"].map((name) => path.join(folder, name));
  await writeExampleData();
  fs.cpSync(EXAMPLE, project, { recursive: true, filter: (file) => path.basename(file) !== ".lflens" });

  const mails = Papa.parse(readText(project, "data/test.csv"), { header: true }).data;
  const odd = ODD_TEXTS.map((text, row) => ({ id: `odd${row}`, from: "", subject: "", text }));
  const rows = [...mails.map(({ label, ...mail }) => mail), ...odd];
  writeFiles(folder, { "new.jsonl": toJsonLines(rows), "program.mjs": PROGRAM });
  lflens("train", "mail");
  lflens("predict", "mail", "--input", "new.jsonl", "--out", "home.jsonl");
  lflens("export", "mail", "--out", "model");
  fs.rmSync(project, { recursive: true });

  const atHome = readJsonLines(folder, "home.jsonl");
  expect(mails.filter(({ label }, row) => label === atHome[row].label).length / mails.length).toBeGreaterThan(0.9);
  const predict = ["predict", "--from", model, "--input"];
  const routes = {
    file() {
      lflens(...predict, "new.jsonl", "--out", "file.jsonl");
      return readJsonLines(folder, "file.jsonl");
    },
    async pipe() {
      const { child, ended } = startCommand([...predict, "-", "--out", "-"], command);
      child.stdin.end(toJsonLines(rows));
      return (await ended).stdout.match(/.+/g).map((line) => JSON.parse(line));
    },
    http: async () => (await (await startServer(model, [], command)).post({ rows })).rows,
    node: () => JSON.parse(installed.node("program.mjs")),
    python: () => wheel.predict(model, rows),
    async spark() {
      const args = [
        ...predict,
        "new.jsonl",
        "--out",
        "parquet",
        "--spark-conf",
        "spark.sql.files.maxPartitionBytes=500k",
      ];
      const { status, stderr } = await startOnSpark(folder, "local[2]", args, {}, command).ended;
      expect(status, stderr).toBe(0);
      return readLabels(path.join(folder, "parquet"));
    },
  };
  const expected = atHome.map((line) => ({
    ...line,
    probabilities: line.probabilities.map((each) => expect.closeTo(each, 6)),
  }));
  for (const [name, answer] of Object.entries(routes)) expect(await answer(), name).toEqual(expected);
});
