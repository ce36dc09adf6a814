import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { name, version } from "../package.json";

export const ROOT = path.resolve(fileURLToPath(import.meta.url), "../..");
export const DIST = path.join(ROOT, "dist");
export const CLI = path.join(DIST, "lflens.js");
export const EXAMPLE = path.join(ROOT, "examples/mail");
/** The extension as it is packaged. */
export const STAGE = path.join(ROOT, "build/extension");
/** The extension holds the binaries of esbuild and ONNX Runtime, so there is a VSIX for each of these. */
export const PLATFORMS = ["win32-x64", "win32-arm64", "darwin-x64", "darwin-arm64", "linux-x64", "linux-arm64"];
export const PLATFORM = `${process.platform}-${process.arch}`;
export const vsixOf = (platform: string): string => path.join(ROOT, `${name}-${version}-${platform}.vsix`);
export const VSIX = vsixOf(PLATFORM);
/** Programs that are installed once for all checkouts. */
export const CACHE = path.join(process.env.XDG_CACHE_HOME ?? path.join(os.homedir(), ".cache"), "lflens");
