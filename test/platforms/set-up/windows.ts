// Sets up a Windows under Wine: conda-forge's Node and Python, and the extension as it is packaged for win32-x64.
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import which from "which";
import { CACHE } from "../../../scripts/paths.ts";
import { stageExtension } from "../../../scripts/vsix.ts";

const DEBIAN_PACKAGES = ["wine", "wine64", "binutils-mingw-w64-x86-64"];
const HOME = path.join(CACHE, "windows");
const PREFIX = path.join(HOME, "wine");
const DRIVE_C = path.join(PREFIX, "drive_c");
/** Written last, so that an interrupted set-up starts again. */
const STAMP = path.join(HOME, "lflens-installed");
const env = {
  ...process.env,
  WINEPREFIX: PREFIX,
  WINEDEBUG: "-all",
  WINEPATH: "C:\\tools;C:\\tools\\Library\\bin",
  // Wine would otherwise offer to download .NET and a browser, and add entries to the desktop's menus.
  WINEDLLOVERRIDES: "mscoree,mshtml,winemenubuilder.exe=",
  LC_ALL: "C.UTF-8",
  NODE_OPTIONS: "--require C:/no-keep-alive.cjs",
  DEBIAN_FRONTEND: "noninteractive",
};

const run = (command, ...args) => execFileSync(command, args, { env, cwd: HOME, stdio: "inherit" });
const isOnPath = (command) => which.sync(command, { nothrow: true });

function installWine() {
  if (isOnPath("wine") && isOnPath("x86_64-w64-mingw32-ld")) return;
  if (process.getuid?.() !== 0 || !isOnPath("apt-get"))
    throw new Error(`These tests need Wine and mingw's linker. On Debian, install ${DEBIAN_PACKAGES.join(" ")}.`);
  run("apt-get", "update", "-qq");
  run("apt-get", "install", "-y", "-qq", "--no-install-recommends", ...DEBIAN_PACKAGES);
}

/** Go's programs, esbuild among them, take random bytes from a DLL that Wine 8 lacks. This one only forwards the call. */
function addRandomBytes() {
  const dll = path.join(DRIVE_C, "windows/system32/bcryptprimitives.dll");
  if (fs.existsSync(dll)) return;
  fs.writeFileSync(path.join(HOME, "forward.def"), "EXPORTS\nProcessPrng = advapi32.SystemFunction036\n");
  run("x86_64-w64-mingw32-as", "-o", "empty.o", "/dev/null");
  run("x86_64-w64-mingw32-ld", "--shared", "--entry=0", "-o", dll, "empty.o", "forward.def");
}

/** Wine 8 fails every connection that asks for TCP's keep-alive probes, as Node's HTTP clients do. */
function dropKeepAlive() {
  const script = 'process.binding("tcp_wrap").TCP.prototype.setKeepAlive = () => 0;';
  fs.writeFileSync(path.join(DRIVE_C, "no-keep-alive.cjs"), script);
}

function installWindows() {
  if (fs.existsSync(STAMP)) return;
  if (!isOnPath("micromamba")) throw new Error("These tests need micromamba, to fetch Node and Python for Windows.");
  console.log(`Installing Node and Python for Windows into ${PREFIX}.`);
  fs.rmSync(PREFIX, { recursive: true, force: true });
  run("wine", "wineboot", "--init");
  run("wine", "winecfg", "-v", "win10");
  const from = ["--platform", "win-64", "--override-channels", "--channel", "conda-forge"];
  const into = ["--prefix", path.join(DRIVE_C, "tools")];
  run("micromamba", "create", "--yes", "--quiet", ...into, ...from, "nodejs=22", "python=3.12");
  fs.writeFileSync(STAMP, "");
}

export default async function setUp({ provide }) {
  fs.mkdirSync(HOME, { recursive: true });
  installWine();
  installWindows();
  addRandomBytes();
  dropKeepAlive();
  const extension = path.join(DRIVE_C, "users/Zoë Ng/.vscode/extensions/lflens");
  await stageExtension("win32-x64", extension);

  const drives = { "C:": DRIVE_C, "D:": fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "lflens-drive-"))) };
  const link = path.join(PREFIX, "dosdevices/d:");
  fs.rmSync(link, { force: true });
  fs.symlinkSync(drives["D:"], link);
  // Wine serves this folder as \\server\share.
  const share = path.join(PREFIX, "dosdevices/unc/server/share");
  fs.mkdirSync(share, { recursive: true });
  // A server that stays spares each command Wine's start. The variable WINEPREFIX limits both calls to our own.
  spawnSync("wineserver", ["--persistent"], { env, stdio: "ignore" });
  provide("system", { node: ["wine", "C:\\tools\\node.exe"], env, extension, folder: DRIVE_C, drives, share });
  return () => {
    spawnSync("wineserver", ["--kill"], { env, stdio: "ignore" });
    fs.rmSync(drives["D:"], { recursive: true, force: true });
  };
}
