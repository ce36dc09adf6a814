// The format of .lflens/answers. Each round of asking has a file, which gets a line as each answer arrives. That file
// is fit for git. What may quote a row or name a place on this machine goes to a second one, which git ignores.

import { randomUUID } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import * as z from "zod";
import { tryOnDisk } from "../../storage/files.ts";
import { ANSWERS, SHARED_ANSWERS } from "../../storage/state-folder.ts";
import { StoredFormat } from "../../storage/stored-format.ts";
import { Draft } from "../../storage/write-atomically.ts";
import { ROW_CHOICES } from "./row-choice.ts";
import { storedVoteSchema } from "./stored-answer.ts";

const ANSWERS_FORMAT = new StoredFormat(4, "A newer LF Lens stored these answers. Update LF Lens to read them.");
/** Version 4 adds only votes that are lists. Just their lines have it, so earlier releases can read all other rounds. */
export const ROUND_VERSION = 3;

const headSchema = z.object({
  version: z.number(),
  lf: z.string(),
  code: z.string(),
  /** Version 1 has none of the keys from here on. */
  setup: z.string().optional(),
  packages: z.record(z.string(), z.string()).optional(),
  /** The round's answers are copies of earlier ones, which the user chose to keep. */
  kept: z.boolean().optional(),
  /** Names files of version 1, whose answers count under the conditions that this file records. No file is rewritten. */
  migrates: z.array(z.string()).optional(),
  /** Names files whose rows the user wants asked about again. */
  setsAside: z.array(z.string()).optional(),
  /** Since version 3: names the file of an earlier version that this one takes the place of. */
  copyOf: z.string().optional(),
});
const answerSchema = z.object({
  row: z.string(),
  /** A vote, or what was returned in place of one. */
  vote: z.union([storedVoteSchema, z.object({ bad: z.string() })]),
  /** The keys from here on are new in version 3. This one is set if the vote is null because the reply made no sense. */
  isUnreadable: z.boolean().optional(),
  /** The columns that the LF read, a digest of those cells, and how many equal rows there were. By default, the whole row. */
  read: z.object({ columns: z.array(z.string()), cells: z.string(), rows: z.number().optional() }).optional(),
  /** How the row was chosen, unless at random. */
  only: z.enum(ROW_CHOICES).exclude(["all"]).optional(),
});
const lineSchema = z.union([answerSchema, z.object({ read: z.string(), digest: z.string() })]);
/** The text that was left out of the line about a row, or about a file that was read. */
const privateSchema = z.object({ of: z.string(), text: z.string() });

export type Head = z.infer<typeof headSchema>;
/** `reply` is the text that the vote was read from. A clone doesn't have it. */
export type Answer = Omit<z.infer<typeof answerSchema>, "row"> & { reply?: string; isKept?: boolean };

export interface Round extends Head {
  /** The digests of the files that the LF read, such as a prompt. */
  reads: Map<string, string>;
  answers: Map<string, Answer>;
}

/** A part of a round. A file that was read is named by its `alias` in git, if it has one. */
export interface Entries {
  head?: Head;
  reads?: { name: string; digest: string; alias?: string }[];
  answers?: Iterable<[row: string, answer: Answer]>;
}

/** Such a file has the same form as a shared one, but git ignores it. */
const LOCAL_ANSWERS = ".local.jsonl";
const NO_VOTE = "it returned something that is not a vote.";

/** Names sort by time, and no two branches make the same one. A copy takes the time of its `original`. */
export function newRoundName(isShared: boolean, original?: string): string {
  const time = original?.split("-")[0] ?? new Date().toISOString().replace(/\D/g, "");
  return `${time}-${randomUUID()}${isShared ? SHARED_ANSWERS : LOCAL_ANSWERS}`;
}

/** A line that a crash cut short is passed over, and its row is asked again. */
export function readRound(file: string): Round | undefined {
  const [head, ...lines] = recordsIn(fs.readFileSync(file, "utf8"));
  const { data } = headSchema.safeParse(head);
  if (!data) return undefined;
  const hidden = recordsIn(tryOnDisk(() => fs.readFileSync(privateFileOf(file), "utf8")) ?? "");
  const texts = new Map(
    hidden.flatMap((each) => privateSchema.safeParse(each).data ?? []).map(({ of, text }) => [of, text]),
  );
  const round: Round = { ...data, reads: new Map(), answers: new Map() };
  for (const line of lines.flatMap((each) => lineSchema.safeParse(each).data ?? []))
    if ("row" in line) {
      const { row, ...answer } = line;
      const text = texts.get(row);
      const filled = text === undefined ? {} : isBad(answer) ? { vote: { bad: text } } : { reply: text };
      round.answers.set(row, { ...answer, ...filled, isKept: data.kept });
    } else round.reads.set(texts.get(line.read) ?? line.read, line.digest);
  return round;
}

/** The round appears whole or not at all, as it must if it takes the place of another. */
export function writeRound(file: string, entries: Entries): void {
  const draft = new Draft(path.dirname(file));
  try {
    appendToRound(file, entries, draft.path);
    fs.renameSync(draft.path, file);
  } finally {
    draft.discard();
  }
}

export function appendToRound(file: string, { head, reads = [], answers = [] }: Entries, draft = file): void {
  const shared: object[] = head ? [head] : [];
  const hidden: z.infer<typeof privateSchema>[] = [];
  for (const { name, digest, alias } of reads) {
    shared.push({ read: alias ?? name, digest });
    if (alias) hidden.push({ of: alias, text: name });
  }
  for (const [row, answer] of answers) {
    const { vote, isUnreadable, read, only } = answer;
    const text = isBad(answer) ? answer.vote.bad : answer.reply;
    const version = Array.isArray(vote) ? ANSWERS_FORMAT.version : undefined;
    shared.push({ version, row, vote: isBad(answer) ? { bad: NO_VOTE } : vote, isUnreadable, read, only });
    if (text !== undefined) hidden.push({ of: row, text });
  }
  if (hidden.length > 0) fs.appendFileSync(privateFileOf(file), textOf(hidden));
  fs.appendFileSync(draft, textOf(shared));
}

export function isBad(answer: Answer): answer is Answer & { vote: { bad: string } } {
  return answer.vote !== null && typeof answer.vote === "object" && "bad" in answer.vote;
}

function privateFileOf(file: string): string {
  return file.replace(/(?:\.shared|\.local)?\.jsonl$/, ".private");
}

function recordsIn(text: string): unknown[] {
  return text.split("\n").map((line) => ANSWERS_FORMAT.parse(line, { file: ANSWERS }));
}

function textOf(records: object[]): string {
  return records.map((record) => `${JSON.stringify(record)}\n`).join("");
}
