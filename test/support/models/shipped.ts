import { spawn } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import { onTestFinished } from "vitest";
import { CLI } from "../../../scripts/paths.ts";
import { lflensJson } from "../cli.ts";
import { makeFolder } from "../folders.ts";

/** A project whose model knows that pills are spam, and a melody is ham. */
export const PILLS = {
  "lflens.json": {
    corpus: "rows.csv",
    classes: ["HAM", "SPAM"],
    fields: { id: "key", text: "body" },
    voteColumns: ["vote"],
  },
  "rows.csv": "key,body,vote\n1,buy pills,SPAM\n2,free pills,SPAM\n3,song melody,HAM\n4,that melody,HAM\n",
};

/** Trains a project, and exports its model to a folder outside it. */
export async function exportOf(files = PILLS) {
  const [root, folder] = [makeFolder(files), path.join(makeFolder(), "model")];
  await lflensJson(root, "train");
  const { card } = await lflensJson(root, "export", "--out", folder);
  return { root, folder, card };
}

/** Starts a command that goes on running. `ended` gives its status and all that it printed. */
export function startCommand(args, cli = CLI) {
  const child = spawn(process.execPath, [cli, ...args]);
  onTestFinished(() => void child.kill("SIGKILL"));
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) child[name].setEncoding("utf8").on("data", (text) => (output[name] += text));
  return { child, output, ended: once(child, "close").then(([status]) => ({ status, ...output })) };
}

export async function startServer(folder, flags = [], cli = CLI) {
  const command = startCommand(["serve", "--from", folder, "--port", "0", ...flags], cli);
  const failure = command.ended.then(({ stderr }) => Promise.reject(new Error(stderr)));
  const [line] = await Promise.race([once(command.child.stdout, "data"), failure]);
  const url = /http:\S+/.exec(line)[0];
  const post = async (body, options = {}) => {
    const text = typeof body === "string" || Buffer.isBuffer(body) ? body : JSON.stringify(body);
    const response = await fetch(`${url}/predict`, { method: "POST", body: text, ...options });
    return { status: response.status, ...(await response.json()) };
  };
  return { ...command, url, post };
}
