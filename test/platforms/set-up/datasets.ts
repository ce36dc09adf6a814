// Installs Hugging Face's `datasets` in an environment of its own.
import path from "node:path";
import { CACHE } from "../../../scripts/paths.ts";
import { run } from "../../../scripts/python-env.ts";

export default function setUp({ provide }) {
  const python = path.join(CACHE, "datasets/bin/python");
  run("python3", "-m", "venv", path.join(CACHE, "datasets"));
  run(python, "-m", "pip", "install", "--quiet", "--no-compile", "datasets==5.2.0");
  provide("python", python);
}
