// agent-labels.jsonl holds the labels that agents have given. It only ever grows, and an id's last line counts.

import fs from "node:fs";
import path from "node:path";
import iconv from "iconv-lite";
import * as z from "zod";
import { InputError } from "../../core/problem.ts";
import { readBytes } from "../../data/files/bytes.ts";
import { decode, LINE_END, markedEncoding } from "../../data/files/decode.ts";
import { describeFileError } from "../../storage/files.ts";
import { StoredFormat } from "../../storage/stored-format.ts";

export const AGENT_LABELS_FILE = "agent-labels.jsonl";
const FORMAT = new StoredFormat(1, "A newer LF Lens wrote this line. Update LF Lens to read it.");

const lineSchema = z.object({ id: z.union([z.string(), z.number().transform(String)]), label: z.string().nullable() });

export interface AgentLabel {
  id: string;
  /** Null takes the row's earlier label back. */
  label: string | null;
  /** Why the agent chose the label, for a person who reviews the file. */
  reason?: string;
}

/** Gives the labels with their line numbers, and the numbers of the lines that hold none. */
export async function readAgentLabels(
  root: string,
): Promise<{ labels: (AgentLabel & { line: number })[]; broken: number[] }> {
  const { text } = await readFile(root);
  const [labels, broken] = [[] as (AgentLabel & { line: number })[], [] as number[]];
  for (const [index, source] of text.split(LINE_END).entries()) {
    if (source.trim() === "") continue;
    const line = index + 1;
    const { data } = lineSchema.safeParse(FORMAT.parse(source, { file: AGENT_LABELS_FILE, line }));
    if (data) labels.push({ ...data, line });
    else broken.push(line);
  }
  return { labels, broken };
}

/** Appends the lines in one write, which is on the disk when this returns. */
export async function appendAgentLabels(root: string, labels: AgentLabel[]): Promise<void> {
  if (labels.length === 0) return;
  const file = path.join(root, AGENT_LABELS_FILE);
  // A stranger's project could point the name at any of the user's files.
  if (fs.lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink())
    throw new InputError("The labels were not saved, since this file is a link.", { file: AGENT_LABELS_FILE });
  // An editor may have saved the file in another encoding, and what a crash cut short must not swallow a new line.
  const { text, encoding } = await readFile(root);
  const start = /[^\r\n]/.test(text.slice(-1)) ? "\n" : "";
  const added = iconv.encode(start + labels.map((label) => `${FORMAT.stringify(label)}\n`).join(""), encoding);
  await fs.promises.appendFile(file, added, { flush: true }).catch((error: unknown) => {
    throw new InputError(`The labels were not saved: ${describeFileError(error)}.`, { file: AGENT_LABELS_FILE });
  });
}

async function readFile(root: string): Promise<{ text: string; encoding: string }> {
  const file = path.join(root, AGENT_LABELS_FILE);
  const bytes = fs.existsSync(file) ? await readBytes(file, AGENT_LABELS_FILE) : Buffer.alloc(0);
  return { text: decode(bytes, AGENT_LABELS_FILE), encoding: markedEncoding(bytes) ?? "utf-8" };
}
