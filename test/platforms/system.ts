// Runs programs on the system that the set-up has provided. Tests name files as Linux does, and `native` translates.
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import path from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath, pathToFileURL } from "node:url";
import { expect, inject, onTestFinished } from "vitest";
import { URI } from "vscode-uri";
import { writeFiles } from "../support/folders.ts";

export const system = inject("system");
const BRIDGE = fileURLToPath(new URL("bridge.cjs", import.meta.url));

/** The path by which the system knows a file. Wine's drive Z: is all of Linux. */
export function native(file) {
  if (!system.drives) return file;
  const [drive, folder] = Object.entries(system.drives).find(([, each]) => file.startsWith(each)) ?? ["Z:", "/"];
  return path.win32.join(`${drive}\\`, path.relative(folder, file));
}

/** As VS Code spells it, which on Windows is with a small drive letter and an escaped colon. */
export const uriOf = (file) =>
  system.drives ? URI.file(native(file).replaceAll("\\", "/")).toString() : pathToFileURL(file).href;

export const CLI = native(path.join(system.extension, "dist/lflens.js"));

/** A folder with an awkward name, which is removed when the test ends. */
export function makeFolder(files, parent = system.folder) {
  const root = fs.mkdtempSync(path.join(parent, "Données 数据 (1) "));
  onTestFinished(() => fs.rmSync(root, { recursive: true, force: true, maxRetries: 5 }));
  writeFiles(root, files);
  return root;
}

/** Starts Node in a folder, and gives `{ stdin, stdout, stderr, status, kill }`. `status` is a promise. */
export async function startNode(cwd, args, env = {}) {
  const servers = [0, 1, 2].map(() => net.createServer().listen(0, "127.0.0.1"));
  await Promise.all(servers.map((server) => once(server, "listening")));
  const ports = servers.map((server) => server.address().port).join();
  const [command, ...first] = system.node;
  const bridge = spawn(command, [...first, native(BRIDGE), ports, native(cwd), ...args], {
    env: { ...system.env, ...env },
    stdio: "ignore",
  });
  const status = once(bridge, "exit").then(([code]) => code);
  const connections = Promise.all(servers.map(async (server) => (await once(server, "connection"))[0]));
  const streams = await Promise.race([connections, status]);
  for (const server of servers) server.close();
  if (!Array.isArray(streams)) throw new Error(`Node didn't start, and ended with status ${streams}.`);
  const [stdin, stdout, stderr] = streams.map((stream) => stream.on("error", () => {}));
  const kill = () => stderr.end();
  onTestFinished(() => kill() && status);
  return { stdin, stdout, stderr, status, kill };
}

export async function runNode(cwd, args, { input = "", env } = {}) {
  const started = await startNode(cwd, args, env);
  started.stdin.end(input);
  const [stdout, stderr, status] = await Promise.all([text(started.stdout), text(started.stderr), started.status]);
  return { stdout, stderr, status };
}

/** Runs a command that must succeed, and gives what it printed. */
export async function lflens(cwd, args, options) {
  const { stdout, stderr, status } = await runNode(cwd, [CLI, ...args], options);
  expect(status, stderr).toBe(0);
  return stdout;
}
