import path from "node:path";
import { describeDownloaded, downloadEncoder } from "../../../engine/index.ts";
import { type JsonFlag, jsonOption, projectCommand } from "../options.ts";
import { job, printJson, tell } from "../terminal.ts";

export const downloadCommand = projectCommand(
  "download",
  "fetch the project's encoder, which pictures and LFs by meaning need",
)
  .addOption(jsonOption())
  .action(async (dir: string, { json }: JsonFlag) => {
    const downloaded = await downloadEncoder(path.resolve(dir), { trusted: true }, job);
    if (json) printJson(downloaded);
    tell(describeDownloaded(downloaded));
  });
