import { spawn } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import { resolveCliArgsFromVSCodeExecutablePath } from "@vscode/test-electron";
import crossSpawn from "cross-spawn";
import getPort from "get-port";
import { _electron, chromium } from "playwright-core";
import { vi } from "vitest";
import { prepareProfile } from "../../scripts/code-server.ts";
import { VSIX } from "../../scripts/paths.ts";
import { writeFiles } from "../support/folders.ts";
import { WAIT } from "./workbench.ts";

const SETTINGS = {
  "workbench.startupEditor": "none",
  "workbench.colorTheme": "Default Dark Modern",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.welcomePage.walkthroughs.openOnInstall": false,
  // An editor or a panel that opens late would otherwise close the palette.
  "workbench.quickOpen.closeOnFocusLost": false,
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "files.autoSave": "off",
  "files.simpleDialog.enable": true,
  "window.dialogStyle": "custom",
  "security.workspace.trust.startupPrompt": "never",
  "typescript.disableAutomaticTypeAcquisition": true,
  "git.openRepositoryInParentFolders": "never",
  "telemetry.telemetryLevel": "off",
};

const OFFLINE = [
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--disable-quic",
  "--host-resolver-rules=MAP * ~NOTFOUND , EXCLUDE 127.0.0.1",
];

/** Installs the VSIX in a clean profile, and opens a window: `{ page, close }`. Without `folder`, it is empty. */
export function launch(
  host,
  { profile, folder, asksForTrust = false, settings = {}, env = {}, viewport = { width: 1400, height: 900 } },
) {
  writeFiles(profile, { "user/User/settings.json": { ...SETTINGS, ...settings } });
  const trust = asksForTrust ? [] : ["--disable-workspace-trust"];
  return host.desktop
    ? launchDesktop(host, profile, folder, trust, env)
    : launchInBrowser(host, profile, folder, trust, env, viewport);
}

async function launchDesktop({ desktop }, profile, folder, trust, env) {
  const folders = [
    `--user-data-dir=${path.join(profile, "user")}`,
    `--extensions-dir=${path.join(profile, "extensions")}`,
  ];
  const [cli] = resolveCliArgsFromVSCodeExecutablePath(desktop);
  crossSpawn.sync(cli, [...folders, "--install-extension", VSIX], { stdio: "inherit" });
  const args = [...folders, ...trust, "--disable-updates", "--skip-release-notes", ...(folder ? [folder] : [])];
  const app = await _electron.launch({ executablePath: desktop, args, env: { ...process.env, ...env } });
  app.context().setDefaultTimeout(WAIT.timeout);
  return { page: await app.firstWindow(), close: () => app.close() };
}

async function launchInBrowser({ codeServer, chromium: executablePath }, profile, folder, trust, env, viewport) {
  const port = await getPort({ host: "127.0.0.1" });
  const args = [...prepareProfile(codeServer, profile, port), ...trust, "--auth", "none"];
  const browser = await chromium.launch({ executablePath, args: OFFLINE });
  // The launcher is a wrapper, so its whole process group must end.
  const server = spawn(codeServer.command, args, {
    env: { ...codeServer.env, ...env },
    stdio: "ignore",
    detached: true,
  });
  const exited = once(server, "exit");
  const close = async () => {
    await browser.close();
    if (server.exitCode === null) process.kill(-server.pid, "SIGKILL");
    await exited;
  };
  try {
    const address = `http://127.0.0.1:${port}`;
    await vi.waitFor(() => fetch(`${address}/healthz`), WAIT);
    const page = await browser.newPage({ viewport });
    page.setDefaultTimeout(WAIT.timeout);
    await page.goto(folder ? `${address}/?folder=${encodeURIComponent(folder)}` : `${address}/?ew=true`);
    return { page, close };
  } catch (error) {
    await close();
    throw error;
  }
}
