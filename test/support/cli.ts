import { execFile } from "node:child_process";
import { CLI } from "../../scripts/paths.ts";

/** Runs the built command in a folder. */
export function lflens(cwd, ...args) {
  return new Promise((resolve) =>
    execFile(process.execPath, [CLI, ...args], { cwd }, (error, stdout, stderr) =>
      resolve({ status: error?.code ?? 0, stdout, stderr }),
    ),
  );
}

export async function lflensJson(cwd, ...args) {
  const { status, stdout, stderr } = await lflens(cwd, ...args, "--json");
  if (status !== 0) throw new Error(`lflens ${args} exited with ${status}: ${stderr}`);
  return JSON.parse(stdout);
}
