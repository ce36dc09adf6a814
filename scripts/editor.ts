// `npm run editor`: the example in the user's VS Code or, without one, in code-server.
import fs from "node:fs";
import path from "node:path";
import spawn from "cross-spawn";
import getPort from "get-port";
import which from "which";
import { findCodeServer, prepareProfile } from "./code-server.ts";
import { EXAMPLE, ROOT, STAGE } from "./paths.ts";
import { packageVsix } from "./vsix.ts";

const LF_FILE = path.join(EXAMPLE, "lfs/mail.ts");
const MAC_VSCODE = "/Applications/Visual Studio Code.app/Contents/Resources/app/bin/code";

await packageVsix();

const desktop = [process.env.VSCODE_EXECUTABLE, "code", "code-insiders", "codium", MAC_VSCODE]
  .map((name) => name && which.sync(name, { nothrow: true }))
  .find(Boolean);
if (desktop) {
  const { status } = spawn.sync(desktop, ["--new-window", `--extensionDevelopmentPath=${STAGE}`, EXAMPLE, LF_FILE], {
    stdio: "inherit",
  });
  process.exit(status ?? 1);
}

const codeServer = findCodeServer();
if (!codeServer) {
  console.error(
    "No editor was found. Put VS Code's `code`, or `code-server`, or `micromamba` on PATH, and run this again.",
  );
  process.exit(1);
}
const profile = path.join(ROOT, "build/editor-profile");
const port = await getPort({ host: "127.0.0.1", port: 8080 });
const args = prepareProfile(codeServer, profile, port);
const settings = path.join(profile, "user/User/settings.json");
if (!fs.existsSync(settings)) {
  fs.mkdirSync(path.dirname(settings), { recursive: true });
  fs.writeFileSync(
    settings,
    JSON.stringify({ "workbench.startupEditor": "readme", "workbench.secondarySideBar.defaultVisibility": "hidden" }),
  );
}
const password = /^password: *(.*)$/m.exec(fs.readFileSync(path.join(profile, "config.yaml"), "utf8"))?.[1];
console.log(`
Open http://127.0.0.1:${port}/, trust the folder when asked, and open lfs/mail.ts. Press Ctrl+C to stop.
The password is ${process.env.PASSWORD ? "that of $PASSWORD" : password}
`);
const server = spawn(codeServer.command, [...args, "--auth", "password", "--ignore-last-opened", EXAMPLE], {
  env: codeServer.env,
  stdio: "inherit",
  detached: true,
});
// The launcher is a wrapper, so its whole process group must end.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"])
  process.once(signal, () => process.kill(-(server.pid as number), "SIGTERM"));
