import { execFileSync } from "node:child_process";
import which from "which";
import { findCodeServer } from "../../scripts/code-server.ts";

const BROWSERS = [
  "chromium",
  "chromium-browser",
  "google-chrome",
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
];

function findChromium() {
  const found = BROWSERS.map((name) => which.sync(name, { nothrow: true })).find(Boolean);
  if (found || process.getuid?.() !== 0 || !which.sync("apt-get", { nothrow: true })) return found;
  const options = { stdio: "inherit", env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" } };
  execFileSync("apt-get", ["update", "-qq"], options);
  execFileSync(
    "apt-get",
    ["install", "-y", "-qq", "--no-install-recommends", "chromium", "fonts-dejavu-core"],
    options,
  );
  return which.sync("chromium");
}

/** The editor to test in. Having none is a failure, never a skip. */
export async function findHost() {
  if (process.env.VSCODE_EXECUTABLE) return { desktop: process.env.VSCODE_EXECUTABLE };
  const codeServer = findCodeServer();
  const chromium = codeServer && findChromium();
  if (chromium) return { codeServer, chromium };
  const { downloadAndUnzipVSCode } = await import("@vscode/test-electron");
  return { desktop: await downloadAndUnzipVSCode() };
}
