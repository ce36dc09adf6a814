// ONNX Runtime's binaries go into dist/, and the package is no dependency of ours, because its install script fails
// without the internet. It is pinned to 1.23: later releases have no build for Intel Macs, and 1.31 uploads telemetry.
import fs from "node:fs";
import path from "node:path";
import type { Plugin } from "esbuild";
import { globSync } from "tinyglobby";
import { DIST, ROOT } from "./paths.ts";

const BINARIES = path.join(ROOT, "node_modules/onnxruntime-node/bin/napi-v6");
/** The addon and the runtime itself. The package's other libraries are for graphics cards, which we never ask for. */
const NEEDED = "*/*/{onnxruntime_binding.node,onnxruntime.dll,libonnxruntime.*}";
/** In dist/. It has a folder for each system, and in that one for each processor. */
export const ONNX_RUNTIME = "onnxruntime";

/** Makes the bundle load the addon from where `copyOnnxRuntime` puts it. */
export const onnxRuntimeAddon: Plugin = {
  name: "onnxruntime-addon",
  setup: (build) =>
    build.onLoad({ filter: /onnxruntime_binding\.node$/ }, () => ({
      contents: `process.dlopen(module, require("node:path").join(__dirname, "${ONNX_RUNTIME}", process.platform, process.arch, "onnxruntime_binding.node"));`,
    })),
};

/** Every build gets every platform's binaries, so dist/ and npm's tarball are the same wherever they are made. */
export function copyOnnxRuntime(): void {
  for (const file of globSync(NEEDED, { cwd: BINARIES }))
    fs.cpSync(path.join(BINARIES, file), path.join(DIST, ONNX_RUNTIME, file), { mode: fs.constants.COPYFILE_FICLONE });
}
