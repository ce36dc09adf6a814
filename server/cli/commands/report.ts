import path from "node:path";
import { writeReport } from "../../../engine/index.ts";
import { type JsonFlag, jsonOption, projectCommand } from "../options.ts";
import { snapshotOf } from "../project.ts";
import { job, printJson, tell, tellWarnings } from "../terminal.ts";

export const reportCommand = projectCommand("report", "write the figures and their plots as one page to share")
  .requiredOption("--out <file>", "an .html file")
  .addOption(jsonOption())
  .action(async (dir: string, { out, json }: { out: string } & JsonFlag) => {
    const { file, warnings } = await writeReport(await snapshotOf(dir), path.resolve(out), job);
    if (json) printJson({ file, warnings });
    tellWarnings(warnings);
    tell(`Wrote the report to ${file}.`);
  });
