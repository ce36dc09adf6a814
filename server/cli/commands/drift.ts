import path from "node:path";
import { DRIFT_DEFAULTS, type DriftOptions, describeDrift, findDrift } from "../../../engine/index.ts";
import { type JsonFlag, jsonOption, modelCommand } from "../options.ts";
import { snapshotOf } from "../project.ts";
import { EXIT, job, print, printable, tellWarnings } from "../terminal.ts";

type Flags = DriftOptions & JsonFlag & { failOnDrift?: boolean };

export const driftCommand = modelCommand("drift", "tell whether new rows differ from the corpus, and in what")
  .requiredOption("--input <file>", "the new rows, in any corpus format")
  .option("--false-alarm-rate <share>", "the highest chance of a false alarm", Number, DRIFT_DEFAULTS.falseAlarmRate)
  .option("--least-effect <size>", "the smallest move that counts, as Cohen's h", Number, DRIFT_DEFAULTS.leastEffect)
  .option("--fail-on-drift", "exit with 1 if the rows have drifted")
  .addOption(jsonOption())
  .action(async (dir: string, { json, failOnDrift, input, from, ...options }: Flags) => {
    const paths = { input: path.resolve(input), from: from && path.resolve(from) };
    const drift = await findDrift(await snapshotOf(dir), { ...options, ...paths }, job);
    print(json ? JSON.stringify(drift) : printable(describeDrift(drift)));
    tellWarnings(drift.warnings);
    if (failOnDrift && drift.drifted) process.exitCode = EXIT.failedCheck;
  });
