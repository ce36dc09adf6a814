import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import which from "which";
import { CACHE, VSIX } from "./paths.ts";

/** VS Code in a browser. */
interface CodeServer {
  command: string;
  env: NodeJS.ProcessEnv;
}

const PREFIX = path.join(CACHE, "code-server");

/** The one on PATH or else conda-forge's, which is installed into a cache folder if micromamba is there. */
export function findCodeServer(): CodeServer | undefined {
  // With VSCODE_IPC_HOOK_CLI set, code-server would hand its work to the editor whose terminal this is.
  const env = { ...process.env, EXTENSIONS_GALLERY: "{}", VSCODE_IPC_HOOK_CLI: undefined };
  const onPath = which.sync("code-server", { nothrow: true });
  if (onPath) return { command: onPath, env };

  const command = path.join(PREFIX, "bin/code-server");
  if (!fs.existsSync(command)) {
    if (!which.sync("micromamba", { nothrow: true })) return undefined;
    console.log(`Installing code-server from conda-forge into ${PREFIX}.`);
    execFileSync(
      "micromamba",
      ["create", "--yes", "--quiet", "--prefix", PREFIX, "--channel", "conda-forge", "code-server"],
      { stdio: "inherit" },
    );
  }
  // It brings the Node that it needs.
  return { command, env: { ...env, PATH: `${path.dirname(command)}${path.delimiter}${process.env.PATH}` } };
}

/** Installs the VSIX in a profile of its own, and gives the arguments that start code-server on loopback with it. */
export function prepareProfile({ command, env }: CodeServer, profile: string, port: number): string[] {
  const folders = [
    ["--config", path.join(profile, "config.yaml")],
    ["--user-data-dir", path.join(profile, "user")],
    ["--extensions-dir", path.join(profile, "extensions")],
  ].flat();
  fs.rmSync(path.join(profile, "extensions"), { recursive: true, force: true });
  execFileSync(command, [...folders, "--install-extension", VSIX], { env });
  return [...folders, "--bind-addr", `127.0.0.1:${port}`, "--disable-telemetry", "--disable-update-check"];
}
