import { describeLoaded } from "../../../engine/index.ts";
import { type JsonFlag, jsonOption, projectCommand } from "../options.ts";
import { openProject } from "../project.ts";
import { job, printJson, tell } from "../terminal.ts";

export const loadCommand = projectCommand(
  "load",
  "rerun the Python script that makes the rows, for example after its database has changed",
)
  .addOption(jsonOption())
  .action(async (dir: string, { json }: JsonFlag) => {
    const loaded = await openProject(dir).loadRows(job, true);
    if (json) printJson({ loaded });
    tell(describeLoaded(loaded));
  });
