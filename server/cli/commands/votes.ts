import path from "node:path";
import { describeWritten, exportVotes } from "../../../engine/index.ts";
import { type AskOptions, askingCommand } from "../asking.ts";
import { type JsonFlag, jsonOption } from "../options.ts";
import { snapshotOf } from "../project.ts";
import { job, printJson, tell, tellWarnings } from "../terminal.ts";

export const votesCommand = askingCommand("votes", "write the vote matrix: class indices, and -1 for abstain")
  .requiredOption("--out <file>", "a .csv file with a column for each LF, or a .jsonl file with an array of votes")
  .addOption(jsonOption())
  .action(async (dir: string, { out, json, ...options }: { out: string } & JsonFlag & AskOptions) => {
    const written = await exportVotes(await snapshotOf(dir, options), path.resolve(out), job);
    if (json) printJson(written);
    tellWarnings(written.warnings);
    tell(describeWritten(written, "a vote"));
  });
