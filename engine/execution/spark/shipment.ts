// Chooses the files that are sent to every executor: the engine, and a model or the project without its data.
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { globSync } from "tinyglobby";
import { InputError } from "../../core/problem.ts";
import { relativePath } from "../../storage/files.ts";

/** Marks a folder of labels. Readers of Parquet ignore names that start with an underscore. */
export const OUTPUT_MARK = "_lflens.json";
const MEGABYTE = 2 ** 20;
const MAX = { fileBytes: 100 * MEGABYTE, bytes: 1000 * MEGABYTE };
/** A folder that has one of these is a Python environment or holds labels, and is not sent. */
const MARKS = ["pyvenv.cfg", "conda-meta", OUTPUT_MARK];
const SCRIPT = /\.[cm]?[jt]s$/i;

export const WHAT_IS_SENT = `Executors get the project's folder without its data, hidden files, Python environments and files over ${MAX.fileBytes / MEGABYTE} MB. Put what LFs need there, or name it by an absolute path that every machine has.`;

/** Lists each file to send with its name in the archive: the engine under `lflens`, and the project under `copy`. */
export function shipmentOf(root: string, lfFiles: string[], dataFiles: string[]): [string, string][] {
  const hasScripts = lfFiles.some((file) => SCRIPT.test(file));
  const data = new Set(dataFiles);
  const found = [...filesUnder(root, hasScripts, [])].filter((file) => !data.has(file));
  const sizes = new Map([...found, ...lfFiles].map((file) => [file, fs.statSync(file).size]));
  const own = [...sizes].filter(([, size]) => size <= MAX.fileBytes);
  if (own.reduce((total, [, size]) => total + size, 0) > MAX.bytes)
    throw new InputError(
      `Every executor gets a copy of the project's folder, which has over ${MAX.bytes / MEGABYTE} MB beside its data. Move out what the LFs don't need.`,
    );
  return [
    ...engineFiles(),
    ...(hasScripts ? esbuildFiles() : []),
    ...own.map(([file]): [string, string] => [file, path.join("copy", file)]),
  ];
}

/** The engine, and under `model` those of an exported model's `entries` that it has. */
export function shipmentOfModel(folder: string, entries: string[], hasEncoder: boolean): [string, string][] {
  const runtime = hasEncoder ? [`dist/onnxruntime/${process.platform}/${process.arch}/**`] : [];
  return [...engineFiles(runtime), ...filesIn(folder, entries, "model")];
}

/** Throws if an LF has listed a folder that was not sent whole. Files among the `used` paths are ignored. */
export function requireWholeFolders(used: string[], root: string, shipment: [string, string][]): void {
  const sent = new Set(shipment.map(([file]) => file));
  // Packages look around the project's own folder, which always lacks the data.
  for (const folder of new Set(used.filter((each) => each.startsWith(root + path.sep)))) {
    if (!fs.statSync(folder, { throwIfNoEntry: false })?.isDirectory()) continue;
    const unsent = globSync("**", { cwd: folder, ignore: ["**/{__pycache__,node_modules}/**"] }).find(
      (name) => !sent.has(path.join(folder, name)),
    );
    if (unsent !== undefined)
      throw new InputError(
        `An LF uses the folder of ${relativePath(root, path.join(folder, unsent))}, which executors lack. ${WHAT_IS_SENT}`,
      );
  }
}

/** Follows links, except those that lead back to a folder `above`. */
function* filesUnder(folder: string, withPackages: boolean, above: string[]): Generator<string> {
  const real = fs.realpathSync(folder);
  const names = fs.readdirSync(folder);
  if (above.includes(real) || (above.length > 0 && names.some((name) => MARKS.includes(name)))) return;
  for (const name of names) {
    if (name.startsWith(".") || name === "__pycache__" || (name === "node_modules" && !withPackages)) continue;
    const file = path.join(folder, name);
    const stats = fs.statSync(file, { throwIfNoEntry: false });
    if (stats?.isDirectory()) yield* filesUnder(file, withPackages, [...above, real]);
    else if (stats?.isFile()) yield file;
  }
}

function filesIn(folder: string, patterns: string[], to: string): [string, string][] {
  return globSync(patterns, { cwd: folder }).map((name) => [path.join(folder, name), path.join(to, name)]);
}

function engineFiles(more: string[] = []): [string, string][] {
  const home = path.resolve(createRequire(import.meta.url).resolve("#spark-executor"), "../..");
  return filesIn(home, ["package.json", "dist/*.{js,cjs}", "dist/python/**/*.py", ...more], "lflens");
}

function esbuildFiles(): [string, string][] {
  const esbuild = createRequire(import.meta.url).resolve("esbuild/package.json");
  const binary = `@esbuild/${process.platform}-${process.arch}`;
  const folderOfBinary = path.dirname(createRequire(esbuild).resolve(`${binary}/package.json`));
  return [
    ...filesIn(path.dirname(esbuild), ["package.json", "lib/main.js"], "lflens/node_modules/esbuild"),
    ...filesIn(folderOfBinary, ["**"], `lflens/node_modules/${binary}`),
  ];
}
