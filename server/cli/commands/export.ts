import path from "node:path";
import { describeExport, exportModel, type RunChoice } from "../../../engine/index.ts";
import { type JsonFlag, jsonOption, projectCommand, runOption } from "../options.ts";
import { job, printJson, tell, tellWarnings } from "../terminal.ts";

export const exportCommand = projectCommand("export", "write a trained end model as a folder that needs no project")
  .requiredOption("--out <folder>", "a new folder, or one with an earlier export")
  .addOption(runOption("export this run's model in place of the latest"))
  .addOption(jsonOption())
  .action(async (dir: string, { out, run, json }: { out: string } & JsonFlag & RunChoice) => {
    const options = { out: path.resolve(out), run, mayDownload: "if-configured" } as const;
    const exported = await exportModel(path.resolve(dir), options, job);
    if (json) printJson(exported);
    tellWarnings(exported.warnings);
    tell(describeExport(exported));
  });
