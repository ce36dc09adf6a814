import path from "node:path";
import { type CheckOptions, describeCheck, runChecks } from "../../../engine/index.ts";
import { type JsonFlag, jsonOption, projectCommand } from "../options.ts";
import { snapshotOf } from "../project.ts";
import { EXIT, job, print, printable, tell, tellWarnings } from "../terminal.ts";

export const checkCommand = projectCommand("check", 'test the figures against the "checks" in lflens.json, for CI')
  .option(
    "--baseline <run or folder>",
    "measure falls from this run's number, or this exported model",
    (text): number | string => {
      const run = /^(?:.*\.lflens[\\/]runs[\\/])?(\d+)$/.exec(text)?.[1];
      return run === undefined ? path.resolve(text) : Number(run);
    },
  )
  .addOption(jsonOption())
  .action(async (dir: string, { json, ...options }: CheckOptions & JsonFlag) => {
    const report = await runChecks(await snapshotOf(dir), options, job);
    tellWarnings(report.warnings);
    if (json) print(JSON.stringify(report));
    else for (const check of report.checks) print(printable(describeCheck(check)));
    if (report.checks.length === 0)
      tell(
        'Every LF runs. To check figures too, add lower bounds to lflens.json, such as "checks": { "coverage": 0.5, "testScore": 0.8 }.',
      );
    if (!report.passed) process.exitCode = EXIT.failedCheck;
  });
