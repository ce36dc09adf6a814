// Installs the locked dependencies unless they are there already. It runs before anything is installed, so it is JavaScript.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";

const STAMP = "node_modules/.lflens-installed";
const lock = createHash("sha1").update(fs.readFileSync("package-lock.json")).digest("hex");

if (!fs.existsSync(STAMP) || fs.readFileSync(STAMP, "utf8") !== lock) {
  // An outer `npm install --global` hands its settings down, and they must not apply here.
  const args = [
    "ci",
    "--include=dev",
    "--ignore-scripts",
    "--global=false",
    "--location=project",
    "--dry-run=false",
    "--prefix=.",
  ];
  const { status } = spawnSync(process.execPath, [process.env.npm_execpath, ...args], { stdio: ["ignore", 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
  fs.writeFileSync(STAMP, lock);
}
