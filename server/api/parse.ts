// Checks options that may come from plain JavaScript.
import * as z from "zod";
import { didYouMean } from "../../engine/light.ts";
import { SERVE_DEFAULTS, SERVE_MAXIMA } from "../http/limits.ts";
import { failure } from "./error.ts";

export const runNumber = z.int().min(1);

export const runChoice = z.object({
  /** The number of the run whose model to use, even if the project has changed since. The default is the latest. */
  run: runNumber.optional(),
});

export const serving = z.object({
  /** The port, or 0 for any free one. The default is 8000. */
  port: z.int().min(0).max(SERVE_MAXIMA.port).default(SERVE_DEFAULTS.port),
  /** The address to listen on. The default is 127.0.0.1, and 0.0.0.0 lets other machines in. */
  host: z.string().min(1, "it is empty").default(SERVE_DEFAULTS.host),
  /** The size of one request. The default is 10. */
  maxMegabytes: z.int().min(1).max(SERVE_MAXIMA.megabytes).default(SERVE_DEFAULTS.megabytes),
  /** The rows in one request. The default is 10,000. */
  maxRows: z.int().min(1).max(SERVE_MAXIMA.rows).default(SERVE_DEFAULTS.rows),
  /** The names under which a proxy on this machine passes requests on. */
  allowHost: z.union([z.string(), z.array(z.string())], "expected a string, or an array of strings").default([]),
});

/** An unknown option is refused, since a misspelled one would silently do nothing. */
export function parseOptions<Schema extends z.ZodObject>(
  call: string,
  schema: Schema,
  options: object,
): z.output<Schema> {
  const known = [...Object.keys(schema.shape), "signal", "onProgress", "onMessage"];
  const unknown = Object.keys(options).find((name) => !known.includes(name));
  if (unknown !== undefined) {
    const hint = didYouMean(unknown, known) || ` The options are ${known.join(", ")}.`;
    throw failure("bad-usage", `${call}: There is no option "${unknown}".${hint}`);
  }
  const { data, error } = schema.safeParse(options, {
    error: ({ input }) => (input === undefined ? "it is required" : undefined),
  });
  if (!error) return data;
  const [{ path, message }] = error.issues;
  const reason = message.replace(/^Invalid (input|option): /, "");
  throw failure("bad-usage", `${call}: ${path.length > 0 ? `Bad "${path.join(".")}": ` : ""}${reason}.`);
}
