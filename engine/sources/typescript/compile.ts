// Bundles an LF file and the modules that it imports with esbuild, and notes every file that the result depends on.
import { existsSync, readFileSync } from "node:fs";
import fs from "node:fs/promises";
import { createRequire, isBuiltin } from "node:module";
import path from "node:path";
import { pathToFileURL } from "node:url";
import type * as Esbuild from "esbuild";
import { parse as parseJsonc } from "jsonc-parser";
import type { Location } from "../../core/location.ts";
import { messageOf } from "../../core/problem.ts";
import { decode } from "../../data/files/decode.ts";
import { Inputs, relativePath } from "../../storage/files.ts";
import type { Compilation } from "../guest/language.ts";
import { HOST } from "./protocol.ts";
import { FIRST_NAMES, SDK_NAMES, sdkSource, withMissingNames } from "./sdk/bundled.ts";

/** An LF file and the user's own modules, as one ES module without imports. */
export interface Bundle {
  code: string;
  sourceMap: string;
  packages: string[];
}

type FilesRead = Omit<Compilation, "key" | "digest" | "build">;

interface Bundling extends FilesRead {
  outcome: Bundle | { error: string; location: Location };
}

const LOADERS: Record<string, Esbuild.Loader> = {
  ".ts": "ts",
  ".mts": "ts",
  ".cts": "ts",
  ".tsx": "tsx",
  ".jsx": "jsx",
  ".json": "json",
  ".txt": "text",
};

/** Marks our own calls of `resolve`, which come back to the plugin that made them. */
const RESOLVING = Symbol("resolving");

const SERVICE_ENDED = /^The service (?:was stopped|is no longer running)/;
let restarts = 0;

/** esbuild never replaces a child process that was killed, so this restarts it and tries once more. */
export async function compile(root: string, file: string, unsaved: ReadonlyMap<string, string>): Promise<Bundling> {
  const [esbuild, before] = [await import("esbuild"), restarts];
  const bundling = await bundle(esbuild, root, file, unsaved);
  if (!("error" in bundling.outcome && SERVICE_ENDED.test(bundling.outcome.error))) return bundling;
  if (restarts === before) {
    restarts++;
    await esbuild.stop();
  }
  return bundle(esbuild, root, file, unsaved);
}

async function bundle(
  esbuild: typeof Esbuild,
  root: string,
  file: string,
  unsaved: ReadonlyMap<string, string>,
  sdkNames = FIRST_NAMES,
): Promise<Bundling> {
  const seen: FilesRead = { sources: new Map(), unsaved: new Set(), inputs: new Inputs(), packageInputs: new Inputs() };
  addSettingsFiles(file, seen.inputs);
  const packages = new Set<string>();
  try {
    const { outputFiles, warnings } = await esbuild.build({
      entryPoints: [file],
      absWorkingDir: root,
      outfile: path.join(root, "bundle.js"),
      write: false,
      bundle: true,
      format: "esm",
      platform: "node",
      target: `node${process.versions.node}`,
      // Resolve packages as Node does, and keep the paths that the editor knows files by.
      conditions: [],
      mainFields: ["main"],
      preserveSymlinks: true,
      treeShaking: false,
      sourcemap: "external",
      sourcesContent: false,
      legalComments: "none",
      logLevel: "silent",
      logOverride: { "import-is-undefined": "warning" },
      plugins: [externalModules(sdkNames, packages, seen.packageInputs), readSources(unsaved, seen)],
    });
    const names = withMissingNames(sdkNames, warnings);
    if (names) return bundle(esbuild, root, file, unsaved, names);
    const [sourceMap, code] = [".map", ".js"].map(
      (end) => outputFiles.find((out) => out.path.endsWith(end))?.text ?? "",
    );
    return { ...seen, outcome: { code, sourceMap, packages: [...packages] } };
  } catch (error) {
    const { errors = [] } = error as Partial<Esbuild.BuildFailure>;
    const names = withMissingNames(sdkNames, errors);
    if (names) return bundle(esbuild, root, file, unsaved, names);
    return { ...seen, outcome: describeFailure(error, root, file) };
  }
}

/** Adds the files that decide how a source file is compiled, and where its imports lead. */
function addSettingsFiles(file: string, inputs: Inputs): void {
  for (const folder of foldersAbove(file)) {
    if (inputs.has(path.join(folder, "tsconfig.json"))) return;
    for (const name of ["package.json", "node_modules"]) inputs.add(path.join(folder, name));
    for (const name of ["tsconfig.json", "jsconfig.json"]) addExtendedConfigs(path.join(folder, name), inputs);
  }
}

function addExtendedConfigs(config: string, inputs: Inputs): void {
  if (inputs.has(config)) return;
  inputs.add(config);
  if (!existsSync(config)) return;
  try {
    for (const name of [parseJsonc(readFileSync(config, "utf8"))?.extends ?? []].flat())
      addExtendedConfigs(createRequire(config).resolve(name), inputs);
  } catch {
    // The config can't be read, or what it extends can't be found. The build reports that, with its place.
  }
}

export function foldersAbove(file: string): string[] {
  const folder = path.dirname(file);
  return folder === file ? [] : [folder, ...foldersAbove(folder)];
}

function describeFailure(error: unknown, root: string, file: string): { error: string; location: Location } {
  const [first] = (error as Partial<Esbuild.BuildFailure>).errors ?? [];
  const at = first?.location;
  if (!at || (at.namespace !== "" && at.namespace !== "file"))
    return { error: first?.text ?? messageOf(error), location: { file: relativePath(root, file), line: 1 } };
  // esbuild counts columns in bytes.
  const column = Buffer.from(at.lineText).subarray(0, at.column).toString().length;
  return {
    error: explained(first.text),
    location: { file: relativePath(root, path.resolve(root, at.file)), line: at.line, column },
  };
}

/** The npm package has more names than the module that LF files get. */
function explained(message: string): string {
  const [, name] = /"sdk:lflens" for import ("(?:loadModel|openProject|initProject|LfLensError)")/.exec(message) ?? [];
  return name
    ? `${name} is for programs that drive LF Lens, and an LF file can't import it. Move that code to a script outside "lfs" in lflens.json, which no LF file imports.`
    : message.replace('"sdk:lflens"', `"lflens", which has only { ${SDK_NAMES.join(", ")} },`);
}

/**
 * Keeps "lflens", Node's modules and installed packages out of the bundle. The worker loads each once, and the bundle
 * finds it under `HOST`.
 */
function externalModules(sdkNames: string[], packages: Set<string>, packageInputs: Inputs): Esbuild.Plugin {
  return {
    name: "lend-modules",
    setup(build) {
      build.onResolve({ filter: /^lflens$/ }, () => ({ path: "lflens", namespace: "sdk" }));
      build.onLoad({ filter: /./, namespace: "sdk" }, () => ({ contents: sdkSource(sdkNames) }));

      build.onResolve({ filter: /./, namespace: "package" }, ({ importer }) => ({
        path: importer,
        namespace: "names",
      }));
      build.onLoad({ filter: /./, namespace: "package" }, ({ path: name }) => ({
        contents: `export * from "names"; export default ${HOST}.packages[${JSON.stringify(name)}].default;`,
      }));
      build.onLoad({ filter: /./, namespace: "names" }, ({ path: name }) => ({
        contents: `module.exports = ${HOST}.packages[${JSON.stringify(name)}];`,
      }));

      build.onResolve(
        { filter: /^[^.]/, namespace: "file" },
        async ({ path: name, kind, resolveDir, importer, pluginData }) => {
          if (kind === "entry-point" || pluginData === RESOLVING) return undefined;
          let target = name;
          if (!isBuiltin(name)) {
            target = (await build.resolve(name, { kind, resolveDir, importer, pluginData: RESOLVING })).path;
            if (!target.split(path.sep).includes("node_modules") || !/\.(?:[cm]?js|node)$/.test(target))
              return undefined;
            packageInputs.add(target);
          }
          if (kind === "require-call" || kind === "require-resolve") return { path: target, external: true };
          packages.add(target);
          return { path: target, namespace: "package" };
        },
      );
    },
  };
}

function readSources(unsaved: ReadonlyMap<string, string>, seen: FilesRead): Esbuild.Plugin {
  return {
    name: "read-sources",
    setup(build) {
      // A file of an earlier version may be gone from the disk.
      build.onResolve({ filter: /./ }, ({ path: file, kind }) =>
        kind === "entry-point" && unsaved.has(file) ? { path: file } : undefined,
      );
      // A folder changes when a file appears in it, which may mend an import or shadow one.
      build.onResolve({ filter: /^\./, namespace: "file" }, ({ path: name, resolveDir }) => {
        seen.inputs.add(path.dirname(path.resolve(resolveDir, name)));
        return undefined;
      });
      build.onLoad({ filter: /./, namespace: "file" }, async ({ path: file }) => {
        seen.inputs.add(file);
        addSettingsFiles(file, seen.inputs);
        if (unsaved.has(file)) seen.unsaved.add(file);
        const text = unsaved.get(file) ?? decode(await fs.readFile(file), path.basename(file));
        seen.sources.set(file, text);
        const loader = LOADERS[path.extname(file).toLowerCase()] ?? "js";
        const asksWhereItIs = loader !== "json" && loader !== "text" && /import\.meta|__dirname|__filename/.test(text);
        return { loader, contents: asksWhereItIs ? await withOwnPaths(build.esbuild, text, file, loader) : text };
      });
    },
  };
}

/** Writes a module's own path into its code. A bundle would lose that path, and word lists are often found by it. */
async function withOwnPaths(
  esbuild: Esbuild.PluginBuild["esbuild"],
  text: string,
  file: string,
  loader: Esbuild.Loader,
): Promise<string> {
  const [dirname, url] = [path.dirname(file), pathToFileURL(file).href];
  const define = {
    "import.meta": JSON.stringify({ url, dirname, filename: file }),
    "import.meta.url": JSON.stringify(url),
    "import.meta.dirname": JSON.stringify(dirname),
    "import.meta.filename": JSON.stringify(file),
    __dirname: JSON.stringify(dirname),
    __filename: JSON.stringify(file),
  };
  const options = { loader, define, sourcemap: "inline", sourcefile: path.basename(file) } as const;
  // The build itself reports a syntax error, with its place.
  return esbuild.transform(text, options).then(
    ({ code }) => code,
    () => text,
  );
}
