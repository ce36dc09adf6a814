import { Command, CommanderError } from "commander";
import {
  BrokenLfsError,
  DamagedCache,
  failureAsJson,
  InputError,
  messageOf,
  OutdatedRunError,
  problemAsJson,
} from "../../engine/index.ts";
import { version } from "../../package.json";
import { checkCommand } from "./commands/check.ts";
import { conflictsCommand } from "./commands/conflicts.ts";
import { downloadCommand } from "./commands/download.ts";
import { driftCommand } from "./commands/drift.ts";
import { explainCommand } from "./commands/explain.ts";
import { exportCommand } from "./commands/export.ts";
import { factsCommand } from "./commands/facts.ts";
import { initCommand } from "./commands/init.ts";
import { labelCommand } from "./commands/label.ts";
import { loadCommand } from "./commands/load.ts";
import { lspCommand } from "./commands/lsp.ts";
import { mcpCommand } from "./commands/mcp.ts";
import { nextCommand } from "./commands/next.ts";
import { predictCommand } from "./commands/predict.ts";
import { reportCommand } from "./commands/report.ts";
import { serveCommand } from "./commands/serve.ts";
import { statsCommand } from "./commands/stats.ts";
import { suggestCommand } from "./commands/suggest.ts";
import { trainCommand } from "./commands/train.ts";
import { votesCommand } from "./commands/votes.ts";
import { refuseUrls } from "./spark.ts";
import { EXIT, print, tell, tellProblems } from "./terminal.ts";

const MORE_HELP = `
Start with "lflens init" beside a data file. Then write LFs, judge them with "lflens stats", and run "lflens train".

Exit status: 0 fine; 1 an LF has an error, or a check failed; 2 bad config, data or usage.`;

const program = new Command("lflens")
  .description("Run labeling functions (LFs) over a corpus, see how good they are, and train models from their votes.")
  .version(version)
  .showHelpAfterError("Add --help to see the usage.")
  .addHelpText("after", MORE_HELP)
  .hook("preAction", (_, command) => refuseUrls(command))
  .exitOverride();
for (const command of [
  initCommand,
  loadCommand,
  downloadCommand,
  statsCommand,
  conflictsCommand,
  explainCommand,
  nextCommand,
  suggestCommand,
  checkCommand,
  driftCommand,
  labelCommand,
  votesCommand,
  trainCommand,
  predictCommand,
  exportCommand,
  serveCommand,
  factsCommand,
  reportCommand,
  lspCommand,
  mcpCommand,
])
  program.addCommand(command.copyInheritedSettings(program));

// The reader of the output may leave early, as in `lflens stats | head`.
process.stdout.on("error", () => process.exit());
// Without a listener, a limit on file sizes would kill the process before the failed write could be reported.
process.on("SIGXFSZ", () => {});

try {
  // A damaged cache has been deleted by the time it is reported, and no output is half written, so one retry is safe.
  await program
    .parseAsync()
    .catch((error: unknown) => (error instanceof DamagedCache ? program.parseAsync() : Promise.reject(error)));
} catch (error) {
  // Commander also throws once it has shown the help or the version.
  if (!(error instanceof CommanderError && error.exitCode === 0)) fail(error);
}

function fail(error: unknown): void {
  process.exitCode = error instanceof BrokenLfsError ? EXIT.brokenLf : EXIT.badInput;
  // The arguments are looked at directly, since bad usage ends their parsing early.
  if (process.argv.includes("--json")) print(JSON.stringify({ problems: problemsBehind(error) }));
  if (error instanceof BrokenLfsError) tellProblems(error.problems);
  if (!(error instanceof CommanderError)) tell(`error: ${describeFailure(error)}`);
}

function problemsBehind(error: unknown): object[] {
  if (!(error instanceof CommanderError)) return failureAsJson(error);
  const message = error.message.replace(/^error: /, "");
  return [problemAsJson({ code: "bad-usage", severity: "error", message, lfs: [] })];
}

function describeFailure(error: unknown): string {
  if (error instanceof OutdatedRunError)
    return `${error.message} Run "lflens train" first, or add --run ${error.run} to use that model all the same.`;
  if (error instanceof InputError || error instanceof BrokenLfsError) return error.message;
  return `LF Lens failed unexpectedly: ${messageOf(error)}`;
}
