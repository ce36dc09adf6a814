// npm's tarball and the wheel are made here, and must work on every system.
import fs from "node:fs";
import path from "node:path";
import { afterAll, expect, test } from "vitest";
import { ROOT } from "../../scripts/paths.ts";
import { run } from "../../scripts/python-env.ts";
import { lflens as lflensHere } from "../support/cli.ts";
import { comments } from "../support/comments.ts";
import { readJsonLines, toJsonLines, writeFiles } from "../support/folders.ts";
import { installPackage } from "../support/installed-package.ts";
import { tinyEncoder, under } from "../support/models/encoders.ts";
import { makeFolder, native, runNode, system } from "./system.ts";

const ROWS = ["buy café 🎉", "nice song 歌"].map((text, row) => ({ id: `n${row}`, text }));

const installed = installPackage(system.drives ? "win32" : "linux");
afterAll(installed.remove);

async function node(cwd, args, env) {
  const { stdout, stderr, status } = await runNode(cwd, args, { env });
  expect(status, stderr).toBe(0);
  return stdout;
}

/** What the command here predicts from a project's export. */
async function predictedHere(root) {
  writeFiles(root, { "new.jsonl": toJsonLines(ROWS) });
  await lflensHere(root, "predict", "--from", "shipped", "--input", "new.jsonl", "--out", "here.jsonl");
  const lines = readJsonLines(root, "here.jsonl");
  expect(lines.map(({ label }) => label)).toEqual(["SPAM", "HAM"]);
  return lines.map((line) => ({ ...line, probabilities: line.probabilities.map((each) => expect.closeTo(each, 6)) }));
}

test.for([
  ["logistic", "program.cjs", 'const { loadModel, openProject } = require("lflens");'],
  ["embedding", "program.mjs", 'import { loadModel, openProject } from "lflens";'],
])("the %s model is trained, exported and loaded by %s, which then ends by itself", async ([model, name, imports]) => {
  const root = makeFolder(comments(under("tiny", tinyEncoder()), { endModel: { encoder: "tiny" } }));
  writeFiles(installed.folder, {
    [name]: `${imports}
      openProject(".").then(async (project) => {
        const { coverage } = await project.stats();
        await project.train({ model: "${model}" });
        await project.export({ out: "shipped" });
        const rows = await (await loadModel("shipped")).predict(${JSON.stringify(ROWS)});
        console.log(JSON.stringify({ coverage, rows }));
      });`,
  });
  const printed = await node(root, [native(path.join(installed.folder, name))]);
  expect(JSON.parse(printed)).toEqual({ coverage: 0.8, rows: await predictedHere(root) });
});

// The wheel's own tests cover Linux.
if (system.drives)
  test("the wheel drives a project through lflens.cmd, and runs its model", async () => {
    // Windows' own npm writes the batch file, in place of Linux's links.
    fs.rmSync(path.join(installed.folder, "node_modules/.bin"), { recursive: true });
    await node(installed.folder, ["C:\\tools\\node_modules\\npm\\bin\\npm-cli.js", "rebuild", "--ignore-scripts"]);
    const packages = makeFolder({});
    const forWindows = ["--platform=win_amd64", "--python-version=3.12", "--only-binary=:all:"];
    run(
      "python3",
      "-m",
      "pip",
      "install",
      "--quiet",
      "--no-compile",
      `--target=${packages}`,
      ...forWindows,
      ROOT,
      "numpy<2",
    );

    const root = makeFolder(
      comments({
        "program.py": `import json, lflens
project = lflens.open_project(".")
project.train()
project.export("shipped")
print(json.dumps(lflens.load_model("shipped").predict(${JSON.stringify(ROWS)})))`,
      }),
      installed.folder,
    );
    const python = 'child_process.execFileSync("python", ["program.py"], { stdio: "inherit" })';
    const printed = await node(root, ["-e", python], { PYTHONPATH: native(packages) });
    expect(JSON.parse(printed)).toEqual(await predictedHere(root));
  });
