// Bundles everything into dist/.
import fs from "node:fs";
import path from "node:path";
import { type BuildOptions, build, type Metafile } from "esbuild";
import { globSync } from "tinyglobby";
import { configJsonSchema } from "../engine/project/config/schema.ts";
import { GENERAL_DECLARATIONS } from "../engine/sources/typescript/sdk/declarations.ts";
import { libraryDeclarations } from "./declarations.ts";
import { copyOnnxRuntime, onnxRuntimeAddon } from "./onnx-runtime.ts";
import { CLI, DIST, ROOT } from "./paths.ts";

const PYTHON = { python: "engine/sources/python", spark: "engine/execution/spark/python" };
const commonJs: BuildOptions = { format: "cjs", outExtension: { ".js": ".cjs" } };
const modules: BuildOptions = {
  format: "esm",
  splitting: true,
  plugins: [onnxRuntimeAddon],
  // Bundled CommonJS packages expect these three.
  banner: {
    js: [
      'import { createRequire as requireFor } from "node:module"; const require = requireFor(import.meta.url);',
      'const bundleFolder = require("node:url").fileURLToPath(new URL(".", import.meta.url));',
    ].join(" "),
  },
  define: { __filename: "import.meta.url", __dirname: "bundleFolder" },
};
const bundles: BuildOptions[] = [
  {
    entryPoints: {
      lflens: "server/bin.ts",
      library: "server/api/library.ts",
      "project-process": "server/api/process/main.ts",
      "reader-worker": "engine/project/dataset/large/worker.ts",
      "container-worker": "engine/data/formats/containers/worker.ts",
      "encoder-process": "engine/encoder/main.ts",
      "end-model-worker": "engine/model-runner/worker.ts",
      "rule-worker": "engine/sources/rules/scanning/worker.ts",
      "spark-executor": "engine/project/spark/executor/main.ts",
      // Piscina starts every thread from a file of this name beside its own code.
      worker: "node_modules/piscina/dist/worker.js",
    },
    ...modules,
  },
  // Built apart, since the code that it shares would be split into more chunks for every command to load.
  { entryPoints: { "document-worker": "engine/data/formats/documents/worker.ts" }, ...modules },
  { entryPoints: { sdk: "server/api/index.ts" }, format: "esm" },
  {
    ...commonJs,
    entryPoints: {
      extension: "client/extension.ts",
      sdk: "server/api/index.ts",
      "lf-worker": "engine/sources/typescript/worker/main.ts",
      "lf-watchdog": "engine/sources/typescript/worker/watchdog.ts",
    },
  },
  {
    ...commonJs,
    entryPoints: { "typescript-plugin": "client/typescript-plugin.ts" },
    footer: { js: "module.exports = module.exports.default;" },
  },
  {
    entryPoints: ["rows.ts", "row.ts", "heat-map.ts", "run.ts", "runs.ts", "style.css"].map(
      (name) => `client/pages/${name}`,
    ),
    outdir: path.join(DIST, "pages"),
    platform: "browser",
  },
];

/** The licences of the packages that went into the bundles. */
function thirdPartyNotices(metafiles: Metafile[]): string {
  const inputs = metafiles.flatMap((metafile) => Object.keys(metafile.inputs));
  const folders = new Set(inputs.flatMap((input) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? []));
  const packagesByLicence = new Map<string, string[]>();
  for (const folder of [...folders].sort().map((name) => path.join(ROOT, name))) {
    const { name, license } = JSON.parse(fs.readFileSync(path.join(folder, "package.json"), "utf8"));
    const file = fs.readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
    const text = file ? fs.readFileSync(path.join(folder, file), "utf8") : `Licence: ${license}`;
    packagesByLicence.set(text, [...(packagesByLicence.get(text) ?? []), name]);
  }
  return [...packagesByLicence].map(([text, names]) => `${names.join(", ")}\n\n${text}`).join(`\n${"-".repeat(80)}\n`);
}

fs.rmSync(DIST, { recursive: true, force: true });
const results = await Promise.all(
  bundles.map((options) =>
    build({
      absWorkingDir: ROOT,
      outdir: DIST,
      bundle: true,
      platform: "node",
      target: "node20",
      // jsonc-parser's main file can't be bundled; its ES module can.
      alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js" },
      // Piscina loads @napi-rs/nice only to lower a thread's priority, which we never ask for.
      // The addons of system-ca must be compiled on the user's machine, and Node does their work from 22.15 on.
      external: ["#library", "vscode", "esbuild", "sharp", "@napi-rs/nice", "*-export-certificate-and-key"],
      logLevel: "warning",
      ...options,
      metafile: true,
    }),
  ),
);
copyOnnxRuntime();
const SQLITE = "node-sqlite3-wasm.wasm";
fs.copyFileSync(path.join(ROOT, "node_modules/node-sqlite3-wasm/dist", SQLITE), path.join(DIST, SQLITE));
// The tables that say what the codes of Chinese, Japanese and Korean fonts in a PDF mean.
fs.cpSync(path.join(ROOT, "node_modules/pdfjs-dist/cmaps"), path.join(DIST, "cmaps"), { recursive: true });
fs.chmodSync(CLI, 0o755);
for (const [name, folder] of Object.entries(PYTHON))
  for (const file of globSync("**/*.{py,java}", { cwd: path.join(ROOT, folder) }))
    fs.cpSync(path.join(ROOT, folder, file), path.join(DIST, name, file));
const declarations = libraryDeclarations();
fs.writeFileSync(path.join(DIST, "library.d.ts"), declarations);
for (const name of ["sdk.d.ts", "sdk.d.cts"])
  fs.writeFileSync(path.join(DIST, name), `${GENERAL_DECLARATIONS}\n${declarations}`);
fs.writeFileSync(path.join(DIST, "lflens.schema.json"), JSON.stringify(configJsonSchema(), null, 2));
fs.writeFileSync(
  path.join(DIST, "THIRD-PARTY-NOTICES.txt"),
  thirdPartyNotices(results.map(({ metafile }) => metafile)),
);
