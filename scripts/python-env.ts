import { execFileSync, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import which from "which";
import { CACHE, ROOT } from "./paths.ts";

/** The oldest that Snorkel 0.10 runs on. */
const VERSION = "3.11";

/** An environment is installed once for all checkouts, in a folder that is named after its pinned packages. */
function environmentOf(name: string, file: string) {
  const requirements = path.join(ROOT, "scripts", file);
  const pins = fs.readFileSync(requirements, "utf8");
  const folder = path.join(CACHE, `${name}-${createHash("sha1").update(pins).digest("hex").slice(0, 12)}`);
  // It is written last, so that an interrupted install starts again.
  const stamp = path.join(folder, "lflens-installed");
  const install = (what: string, create: () => void): void => {
    if (fs.existsSync(stamp)) return;
    console.log(`Installing ${what} into ${folder}.`);
    fs.rmSync(folder, { recursive: true, force: true });
    create();
    run(pythonIn(folder), "-m", "pip", "install", "--quiet", "--no-compile", "--requirement", requirements);
    fs.writeFileSync(stamp, "");
  };
  return { folder, pins, install };
}

export function pythonIn(environment: string): string {
  return path.join(environment, process.platform === "win32" ? "Scripts/python.exe" : "bin/python");
}

const snorkel = environmentOf("python", "requirements.txt");
const wheel = environmentOf("wheel", "wheel-requirements.txt");

/** An interpreter with Snorkel, spaCy, ruff and mypy. It exists once `installPythonEnv` has run. */
export const PYTHON = pythonIn(snorkel.folder);
/** An interpreter with the packages that the wheel is tested beside. It exists once `installWheelEnv` has run. */
export const WHEEL_PYTHON = pythonIn(wheel.folder);

export function installPythonEnv(): void {
  const { folder, pins, install } = snorkel;
  install("Snorkel and the Python linters", () => {
    if (process.platform === "linux" && which.sync("micromamba", { nothrow: true })) {
      // For Linux, PyPI's PyTorch needs gigabytes of CUDA. pip keeps this one, which is of the same version.
      const torch = `pytorch=${/^torch==(\S+)/m.exec(pins)?.[1]}=cpu_generic*`;
      const packages = [`python=${VERSION}`, "pip", torch];
      run("micromamba", "create", "--yes", "--quiet", "--prefix", folder, "--channel", "conda-forge", ...packages);
    } else run(findPython(), "-m", "venv", folder);
  });
}

export function installWheelEnv(): void {
  installPythonEnv();
  wheel.install("pandas, Polars and pytest", () => run(PYTHON, "-m", "venv", wheel.folder));
}

function findPython(): string {
  const check = `import sys; sys.exit(sys.version_info < (${VERSION.replace(".", ", ")}))`;
  const found = [`python${VERSION}`, "python3", "python"].find((name) => spawnSync(name, ["-c", check]).status === 0);
  if (!found) throw new Error(`The tests run Snorkel, which needs Python ${VERSION} or later. Put one on PATH.`);
  return found;
}

export function run(command: string, ...args: string[]): void {
  execFileSync(command, args, { stdio: "inherit" });
}
