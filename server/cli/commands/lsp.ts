import { Command, Option } from "commander";

export const lspCommand = new Command("lsp")
  .description("run the language server on standard input and output, for any editor")
  // Language clients add these by themselves.
  .addOption(new Option("--stdio").hideHelp())
  .addOption(new Option("--clientProcessId <pid>").hideHelp())
  .action(async () => {
    const { startServer } = await import("../../lsp/server.ts");
    startServer(process.stdin, process.stdout);
  });
