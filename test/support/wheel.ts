// The wheel as a user has it: built from this checkout, and installed in an environment outside of it.
import { execFile } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { promisify } from "node:util";
import { ROOT } from "../../scripts/paths.ts";
import { pythonIn, WHEEL_PYTHON } from "../../scripts/python-env.ts";

const OWN_PACKAGES = "import sysconfig; print(sysconfig.get_path('purelib'), end='')";
const PREDICT = path.join(ROOT, "test/python/predict.py");

async function run(python, args, { input = "", ...options } = {}) {
  const running = promisify(execFile)(python, args, { maxBuffer: 2 ** 28, ...options });
  running.child.stdin.end(input);
  const { stdout } = await running.catch((error) => {
    throw new Error(`${args.join(" ")} failed:\n${error.stdout}${error.stderr}`);
  });
  return stdout;
}

/** Takes a few seconds, so call it once for a file of tests, and `remove` it at the end. */
export async function installWheel() {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "lflens-wheel-")));
  const python = pythonIn(path.join(folder, "environment"));
  await run(WHEEL_PYTHON, ["-m", "pip", "wheel", "--no-deps", "--no-build-isolation", "--wheel-dir", folder, ROOT]);
  const [file] = fs.readdirSync(folder).map((name) => path.join(folder, name));
  await run(WHEEL_PYTHON, ["-m", "venv", "--without-pip", path.join(folder, "environment")]);
  // The pinned packages are lent to the new environment, and pip checks that they are all that the wheel needs.
  const [packages, pinned] = await Promise.all([python, WHEEL_PYTHON].map((each) => run(each, ["-c", OWN_PACKAGES])));
  fs.writeFileSync(path.join(packages, "pinned.pth"), pinned);
  await run(python, ["-m", "pip", "install", "--no-index", `${file}[embedding,pandas,polars,sklearn]`]);

  /** Runs its Python outside the checkout. PATH is empty, so there is no Node unless `env` gives one. */
  const runPython = (args, { env, interpreter = python, ...options } = {}) =>
    run(interpreter, args, { cwd: folder, ...options, env: { ...process.env, PATH: "", LFLENS_COMMAND: "", ...env } });
  /** For each batch of rows: what `load_model(model).predict(rows)` gives, or `{ error, message }`. */
  const predictBatches = async (model, batches, options = {}) =>
    JSON.parse(await runPython(["-I", PREDICT, model], { ...options, input: JSON.stringify(batches) }));
  return {
    python,
    packages,
    runPython,
    predictBatches,
    predict: async (model, rows, options) => (await predictBatches(model, [rows], options))[0],
    remove: () => fs.rmSync(folder, { recursive: true, force: true }),
  };
}
