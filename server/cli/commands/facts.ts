import path from "node:path";
import { InvalidArgumentError, Option } from "commander";
import {
  describeFacts,
  exportFacts,
  extractFacts,
  type FactOptions,
  factSources,
  InputError,
} from "../../../engine/index.ts";
import { type JsonFlag, jsonOption, projectCommand, runOption } from "../options.ts";
import { snapshotOf } from "../project.ts";
import { job, printJson, tell, tellWarnings } from "../terminal.ts";

function parseShare(text: string): number {
  const share = Number(text.trim() || Number.NaN);
  if (share >= 0 && share <= 1) return share;
  throw new InvalidArgumentError("Expected a number from 0 to 1, such as 0.9.");
}

export const factsCommand = projectCommand(
  "facts",
  "write the related pairs of entities, with the sentences that support them",
)
  .requiredOption("--out <file>", "a .jsonl or .csv file")
  .option(
    "--input <file>",
    "a file, folder or glob of new documents to read with the end model, in place of the corpus",
  )
  .addOption(
    new Option(
      "--from <source>",
      "what labels the pairs (default: the end model if one is trained, or else the votes)",
    ).choices(factSources),
  )
  .addOption(runOption("use this run's model, even if the project has changed since"))
  .option("--least <probability>", "leave out facts that are less likely", parseShare)
  .addOption(jsonOption())
  .action(
    async (dir: string, { input, out, json, ...options }: { input?: string; out: string } & JsonFlag & FactOptions) => {
      if (input !== undefined && options.from === "votes")
        throw new InputError("--input is read by the end model, and --from votes uses none. Leave out one of them.");
      if (options.run !== undefined && options.from === "votes")
        throw new InputError("--run names an end model, and --from votes uses none. Leave out one of them.");
      const written = await (input === undefined
        ? exportFacts(await snapshotOf(dir), path.resolve(out), options, job)
        : extractFacts(
            path.resolve(dir),
            { ...options, input: path.resolve(input), out: path.resolve(out), mayDownload: "if-configured" },
            job,
          ));
      if (json) printJson(written);
      tellWarnings(written.warnings);
      tell(describeFacts(written));
    },
  );
