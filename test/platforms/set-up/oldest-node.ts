// Sets up the oldest Node that package.json allows. It comes from npm, since conda-forge has no build of it.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { engines } from "../../../package.json";
import { CACHE, ROOT } from "../../../scripts/paths.ts";

const VERSION = `${engines.node.replace(">=", "")}.0`;
const PACKAGE = `node-linux-${process.arch}`;
const PREFIX = path.join(CACHE, `node-${VERSION}`);

export default function setUp({ provide }) {
  const node = path.join(PREFIX, "node_modules", PACKAGE, "bin/node");
  const args = ["install", `--prefix=${PREFIX}`, "--ignore-scripts", "--no-audit", `${PACKAGE}@${VERSION}`];
  if (!fs.existsSync(node)) execFileSync("npm", args, { stdio: "inherit" });
  provide("system", { node: [node], env: process.env, extension: ROOT, folder: fs.realpathSync(os.tmpdir()) });
}
