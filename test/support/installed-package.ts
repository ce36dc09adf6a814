import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import spawn from "cross-spawn";
import manifest from "../../package.json";
import { ROOT } from "../../scripts/paths.ts";
import { writeFiles } from "./folders.ts";

function run(command, args, options) {
  const { status, stdout, stderr } = spawn.sync(command, args, { encoding: "utf8", timeout: 100_000, ...options });
  if (status !== 0) throw new Error(`${command} ${args.join(" ")} ended with ${status}:\n${stdout}${stderr}`);
  return stdout;
}

/** Makes npm's tarball of what has been built in the folder `source`, and gives its path. */
export function packTarball(source, system = process.platform) {
  // A copy without scripts, since packing would otherwise rebuild dist/ under the other tests.
  writeFiles(source, { "package.json": { ...manifest, scripts: undefined } });
  // Other systems' binaries take long to compress, and test/server/packaging checks them.
  const filter = (file) => !/onnxruntime[\\/]/.test(file) || file.includes(path.join("onnxruntime", system));
  fs.cpSync(path.join(ROOT, "dist"), path.join(source, "dist"), { recursive: true, filter });
  const [{ filename }] = JSON.parse(run("npm", ["pack", "--json"], { cwd: source }));
  return path.join(source, filename);
}

/**
 * Packs the build with npm, and installs the tarball in a new folder outside the checkout. It takes some seconds, so
 * call it once in a file, and `remove` afterwards. `lflens` and `node` run in the folder, and give standard output.
 */
export function installPackage(system = process.platform) {
  const parent = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "lflens-installed-")));
  const folder = path.join(parent, "user");
  writeFiles(folder, { "package.json": {} });
  const flags = ["--prefer-offline", "--ignore-scripts", "--no-audit", `--os=${system}`];
  run("npm", ["install", ...flags, packTarball(path.join(parent, "source"), system)], { cwd: folder });

  const command = path.join(folder, "node_modules/.bin/lflens");
  return {
    folder,
    command,
    lflens: (...args) => run(command, args, { cwd: folder }),
    node: (...args) => run(process.execPath, args, { cwd: folder }),
    remove: () => fs.rmSync(parent, { recursive: true, force: true, maxRetries: 5 }),
  };
}
