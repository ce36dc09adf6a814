import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { createVSIX } from "@vscode/vsce";
import spawn from "cross-spawn";
import manifest from "../package.json";
import { writeExampleData } from "./example-data.ts";
import { ONNX_RUNTIME } from "./onnx-runtime.ts";
import { DIST, PLATFORM, ROOT, STAGE, vsixOf } from "./paths.ts";

const [{ name: PLUGIN }] = manifest.contributes.typescriptServerPlugins;
const ICON = "client/icon.png";
const COPIED = [
  ICON,
  "client/icon.svg",
  "client/walkthrough",
  "docs",
  "syntaxes",
  "examples/mail/lflens.json",
  "examples/mail/README.md",
  "examples/mail/lfs",
  "examples/mail/data",
  ...["lflens.json", "README.md", "lfs", "messages.csv", "test.csv"].map((name) => `examples/support/${name}`),
  "LICENSE",
];

const ESBUILD = ["esbuild/package.json", "esbuild/LICENSE.md", "esbuild/lib/main.js"];
const SHARP = ["sharp/package.json", "sharp/LICENSE", "sharp/dist", "@img/colour", "detect-libc", "semver"];
/**
 * sharp loads this build where it finds no native one. On Linux, the native one crashes on the GLib that Electron
 * brings along (electron/electron#46323). Every platform gets this one, so that the editor's tests cover them all.
 */
const SHARP_WASM = "@img/sharp-wasm32";

/** Has npm fetch a platform's packages, which it checks against the lockfile's hashes, and copies the named parts. */
function stagePackages(platform: string, names: string[], stage: string): void {
  const [system, processor] = platform.split("-");
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "lflens-packages-"));
  try {
    for (const name of ["package.json", "package-lock.json"]) fs.cpSync(path.join(ROOT, name), path.join(folder, name));
    const options = ["--omit=dev", "--include=optional", "--ignore-scripts", "--prefer-offline", "--no-audit"];
    const args = ["ci", `--prefix=${folder}`, `--os=${system}`, `--cpu=${processor}`, ...options];
    const { stderr } = spawn.sync("npm", args, { encoding: "utf8" });
    for (const name of names) {
      // Binaries are optional dependencies, so npm succeeds without one if its download or its check fails.
      if (!fs.existsSync(path.join(folder, "node_modules", name)))
        throw new Error(`npm couldn't fetch ${name} with the hash that package-lock.json has for it.\n${stderr}`);
      fs.cpSync(path.join(folder, "node_modules", name), path.join(stage, "node_modules", name), { recursive: true });
    }
  } finally {
    fs.rmSync(folder, { recursive: true, force: true });
  }
}

function stageDist(platform: string, stage: string): void {
  const copy = (name: string, filter?: (file: string) => boolean): void =>
    fs.cpSync(path.join(DIST, name), path.join(stage, "dist", name), { recursive: true, filter });
  copy(".", (file) => file !== path.join(DIST, ONNX_RUNTIME));
  copy(path.join(ONNX_RUNTIME, ...platform.split("-")));
}

/** Lays out exactly what the extension needs on a platform. */
export async function stageExtension(platform: string, stage: string): Promise<void> {
  const read = (name: string): string => fs.readFileSync(path.join(ROOT, name), "utf8");
  const write = (name: string, content: string | object): void => {
    fs.mkdirSync(path.dirname(path.join(stage, name)), { recursive: true });
    fs.writeFileSync(path.join(stage, name), typeof content === "string" ? content : JSON.stringify(content, null, 2));
  };
  await writeExampleData();
  fs.rmSync(stage, { recursive: true, force: true });
  for (const name of COPIED) fs.cpSync(path.join(ROOT, name), path.join(stage, name), { recursive: true });
  fs.cpSync(path.join(ROOT, "scripts/licences"), path.join(stage, "licences"), { recursive: true });
  stageDist(platform, stage);
  stagePackages(platform, [...ESBUILD, `@esbuild/${platform}`, ...SHARP], stage);
  stagePackages("linux-wasm32", [SHARP_WASM, "@emnapi/runtime", "tslib"], stage);
  // VS Code looks for a TypeScript plugin in node_modules only.
  write(`node_modules/${PLUGIN}/package.json`, { name: PLUGIN, version: manifest.version, main: "index.js" });
  write(`node_modules/${PLUGIN}/index.js`, read("dist/typescript-plugin.cjs"));
  write("package.json", {
    ...manifest,
    icon: ICON,
    galleryBanner: { color: "#14213d", theme: "dark" },
    dependencies: { ...manifest.dependencies, [SHARP_WASM]: manifest.dependencies.sharp, [PLUGIN]: manifest.version },
    allowScripts: undefined,
    devDependencies: undefined,
    scripts: undefined,
    files: undefined,
  });
  write(".vscodeignore", "docs/images/**\n");
  // An extension's page shows no image from inside the VSIX, and follows no relative link.
  write("README.md", read("client/marketplace.md"));
  write("CHANGELOG.md", read("CHANGELOG.md").replace(/\[([^\]]+)\]\((?!https:)[^)]+\)/g, "$1"));
}

export async function packageVsix(platform = PLATFORM, stage = STAGE, vsix = vsixOf(platform)): Promise<void> {
  if (process.platform === "win32" && !platform.startsWith("win32"))
    throw new Error(`Windows can't mark esbuild as executable. Make the VSIX for ${platform} on Linux or macOS.`);
  await stageExtension(platform, stage);
  await createVSIX({
    cwd: stage,
    packagePath: vsix,
    target: platform,
    useYarn: false,
    allowMissingRepository: true,
    rewriteRelativeLinks: false,
  });
}
