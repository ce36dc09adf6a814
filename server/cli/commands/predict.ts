import path from "node:path";
import { describeWritten } from "../../../engine/project/describe.ts";
import { predictFile } from "../../../engine/project/predict.ts";
import { projectCommand, task } from "../in-project.ts";
import { tell, tellWarnings } from "../terminal.ts";

export const predictCommand = projectCommand("predict", "classify new rows with the last trained end model")
  .requiredOption("--input <file>", "the rows, in any corpus format")
  .requiredOption("--out <file>", "a .jsonl or .csv file")
  .action(async (dir: string, { input, out }: { input: string; out: string }) => {
    const written = await predictFile(path.resolve(dir), path.resolve(input), path.resolve(out), task);
    tellWarnings(written.warnings);
    tell(describeWritten(written, "a label"));
  });
