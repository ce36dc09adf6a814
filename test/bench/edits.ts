import fs from "node:fs";
import path from "node:path";
import { setTimeout } from "node:timers/promises";
import { LspClient } from "../support/lsp-client.ts";
import { RULES } from "./corpus.ts";
import { median } from "./measure.ts";

/** Each replaces the first LF's expression. */
export const EDITS = "the you that was for are with his they have from"
  .split(" ")
  .map((word) => `check.*out|${word} .*(song|people)`);

/**
 * From the change leaving the client to the answer to its request for lenses, with the exact figures in it.
 * `untilReady` may wait for more than the LFs' first figures.
 */
export async function timeEdits(root, coverages, untilReady = async (_client) => {}) {
  const [file, client] = ["lfs/spam.ts", await new LspClient(root).initialize()];
  const source = fs.readFileSync(path.join(root, file), "utf8");
  const untilShown = (isRight) =>
    new Promise((resolve) => {
      client.onDiagnostics = async () => {
        if (!isRight(client.diagnosed(file, "figures")[0]?.message ?? "")) return;
        if (isRight((await client.lenses(file))[0]?.command.title ?? "")) resolve();
      };
    });
  const isExact = (title) => title.startsWith("coverage") && !/≈|stale/.test(title);
  await Promise.all([untilShown(isExact), client.open(file, source)]);
  await untilReady(client);
  const seconds = [];
  for (const [at, edit] of EDITS.entries()) {
    await setTimeout(500);
    const wanted = `coverage ${(100 * coverages[at]).toFixed(1)}% `;
    const [started, shown] = [performance.now(), untilShown((title) => isExact(title) && title.startsWith(wanted))];
    await Promise.all([shown, client.type(file, source.replace(RULES[0][2], edit))]);
    seconds.push((performance.now() - started) / 1000);
  }
  client.onDiagnostics = undefined;
  await client.lenses(file);
  client.close();
  // The server may still be writing to the project's folder, which the caller deletes.
  await setTimeout(1000);
  return median(seconds);
}
