import { openModel } from "../../../engine/index.ts";
import { SERVE_DEFAULTS, SERVE_MAXIMA } from "../../http/limits.ts";
import { countParser, type ModelFlags, modelCommand, modelSource } from "../options.ts";
import { job, print, tell, tellWarnings } from "../terminal.ts";

interface Options extends ModelFlags {
  host: string;
  port: number;
  maxMegabytes: number;
  maxRows: number;
  allowHost?: string[];
}

const SIGNALS = ["SIGINT", "SIGTERM"];

export const serveCommand = modelCommand("serve", "answer POST /predict over HTTP with a trained end model")
  .option("--port <n>", "the port, or 0 for any free one", countParser(0, SERVE_MAXIMA.port), SERVE_DEFAULTS.port)
  .option("--host <address>", "the address to listen on; 0.0.0.0 lets other machines in", SERVE_DEFAULTS.host)
  .option(
    "--max-megabytes <n>",
    "the size of one request",
    countParser(1, SERVE_MAXIMA.megabytes),
    SERVE_DEFAULTS.megabytes,
  )
  .option("--max-rows <n>", "the rows in one request", countParser(1, SERVE_MAXIMA.rows), SERVE_DEFAULTS.rows)
  .option(
    "--allow-host <name>",
    "a name under which a proxy on this machine passes requests on; may be repeated",
    (name, names: string[] = []) => [...names, name],
  )
  .action(async (dir: string, { host, port, maxMegabytes, maxRows, allowHost = [], ...flags }: Options) => {
    const model = await openModel(modelSource(dir, flags), { mayDownload: "if-configured" }, job);
    await model.closingAfter(async () => {
      // What is wrong with the model must show now, and not in the first request.
      await model.rowReader();
      tellWarnings(model.files.warnings);
      // Node takes an empty host, as from a variable that isn't set, for every address.
      const address = { host: host || SERVE_DEFAULTS.host, port, allowedHosts: allowHost };
      // Its libraries are a tenth of the code that every command would otherwise load.
      const { serveModel } = await import("../../http/server.ts");
      const server = await serveModel(model, { ...address, megabytes: maxMegabytes, rows: maxRows, log: tell });
      const stopping = firstSignal();
      print(`Listening on ${server.url}`);
      await stopping;
      await server.close();
    });
  });

/** A second signal finds no listener, and so ends the process at once. */
function firstSignal(): Promise<void> {
  return new Promise((resolve) => {
    const stop = (): void => {
      for (const name of SIGNALS) process.off(name, stop);
      resolve();
    };
    for (const name of SIGNALS) process.on(name, stop);
  });
}
