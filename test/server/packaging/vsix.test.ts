import fs from "node:fs";
import path from "node:path";
import { buffer } from "node:stream/consumers";
import { promisify } from "node:util";
import { globSync } from "tinyglobby";
import { expect, test } from "vitest";
import yauzl from "yauzl";
import { DIST, PLATFORMS } from "../../../scripts/paths.ts";
import { packageVsix } from "../../../scripts/vsix.ts";
import { makeFolder } from "../../support/folders.ts";

/** The platform that a binary is for, by its ELF, Mach-O or PE header. Other files have none. */
function platformOf(bytes) {
  if (bytes.length < 1024) return undefined;
  const magic = bytes.toString("hex", 0, 4);
  if (magic === "7f454c46") return `linux-${{ 62: "x64", 183: "arm64" }[bytes.readUInt16LE(18)]}`;
  if (magic === "cffaedfe") return `darwin-${{ 7: "x64", 12: "arm64" }[bytes.readUInt16LE(4)]}`;
  if (!magic.startsWith("4d5a")) return undefined;
  return `win32-${{ 34404: "x64", 43620: "arm64" }[bytes.readUInt16LE(bytes.readUInt32LE(60) + 4)]}`;
}

/** Each file's `{ bytes, mode }`, by its name. */
async function unzip(file) {
  const zip = await promisify(yauzl.fromBuffer)(fs.readFileSync(file));
  const entries = [];
  await new Promise((resolve) => zip.on("entry", (entry) => entries.push(entry)).on("end", resolve));
  const files = new Map();
  for (const entry of entries) {
    const bytes = await buffer(await promisify(zip.openReadStream).call(zip, entry));
    files.set(entry.fileName.replace("extension/", ""), { bytes, mode: entry.externalFileAttributes >>> 16 });
  }
  return files;
}

test.for(PLATFORMS)("dist/, which is all that npm packs of the code, has ONNX Runtime for %s", (platform) => {
  const files = globSync("*", { cwd: path.join(DIST, "onnxruntime", ...platform.split("-")), absolute: true });
  expect(files.map((file) => platformOf(fs.readFileSync(file)))).toEqual([platform, platform]);
});

test.for([
  { platform: "win32-x64", esbuild: "esbuild.exe", runtime: "onnxruntime.dll" },
  { platform: "darwin-arm64", esbuild: "bin/esbuild", runtime: "libonnxruntime.1.23.2.dylib" },
])(
  "the VSIX for $platform has that platform's binaries, an icon and a page",
  async ({ platform, esbuild, runtime }) => {
    const folder = makeFolder();
    await packageVsix(platform, path.join(folder, "stage"), path.join(folder, "lflens.vsix"));
    const files = await unzip(path.join(folder, "lflens.vsix"));
    const textOf = (name) => files.get(name).bytes.toString();

    const binaries = [...files].map(([name, { bytes }]) => [name, platformOf(bytes)]).filter(([, found]) => found);
    const [program, onnx] = [
      `node_modules/@esbuild/${platform}/${esbuild}`,
      `dist/onnxruntime/${platform.replace("-", "/")}`,
    ];
    expect([...files.keys()].filter((name) => /@img.*\.wasm$/.test(name))).toHaveLength(1);
    expect(textOf("licences/libvips.txt")).toContain("Lesser General Public License");
    expect(Object.fromEntries(binaries)).toEqual({
      [program]: platform,
      [`${onnx}/onnxruntime_binding.node`]: platform,
      [`${onnx}/${runtime}`]: platform,
    });
    if (!platform.startsWith("win32")) expect(files.get(program).mode & 0o111).toBe(0o111);
    expect(textOf("extension.vsixmanifest")).toContain(`TargetPlatform="${platform}"`);

    const icon = files.get(JSON.parse(textOf("package.json")).icon).bytes;
    expect([icon.toString("latin1", 1, 4), icon.readUInt32BE(16), icon.readUInt32BE(20)]).toEqual(["PNG", 256, 256]);
    // The Marketplace would show a relative link or picture as broken.
    for (const page of ["readme.md", "changelog.md"]) expect(textOf(page)).not.toMatch(/\]\((?!https:)/);
    const { commands } = JSON.parse(textOf("package.json")).contributes;
    const named = [...textOf("readme.md").matchAll(/\*\*LF Lens: (.+?)\*\*/g)].map(([, title]) => title);
    expect(commands.map(({ title }) => title)).toEqual(expect.arrayContaining(named));
  },
);
