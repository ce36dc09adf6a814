// `npm run package [-- PLATFORM…]` makes the VSIX for this machine or for those named, and `package:all` all six.
import { Argument, program } from "commander";
import { PLATFORM, PLATFORMS } from "./paths.ts";
import { packageVsix } from "./vsix.ts";

program
  .name("npm run package --")
  .addArgument(new Argument("[platforms...]").choices(PLATFORMS).default([PLATFORM]))
  .option("--all", "package for every platform")
  .parse();

for (const platform of program.opts().all ? PLATFORMS : program.processedArgs[0]) await packageVsix(platform);
