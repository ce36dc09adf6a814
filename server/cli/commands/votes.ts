import path from "node:path";
import { describeWritten } from "../../../engine/project/describe.ts";
import { exportVotes } from "../../../engine/project/export.ts";
import { projectCommand, snapshotOf, task } from "../in-project.ts";
import { tell, tellWarnings } from "../terminal.ts";

export const votesCommand = projectCommand("votes", "write the vote matrix: class indices, and -1 for abstain")
  .requiredOption("--out <file>", "a .csv file with a column for each LF, or a .jsonl file with an array of votes")
  .action(async (dir: string, { out }: { out: string }) => {
    const written = await exportVotes(await snapshotOf(dir), path.resolve(out), task);
    tellWarnings(written.warnings);
    tell(describeWritten(written, "a vote"));
  });
