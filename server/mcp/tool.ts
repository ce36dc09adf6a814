// What all tools share: schemas, annotations, progress, cancellation and errors.

import type { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import type { CallToolResult, ToolAnnotations } from "@modelcontextprotocol/sdk/types.js";
import * as z from "zod";
import {
  BrokenLfsError,
  describeProblem,
  InputError,
  type Job,
  messageOf,
  type Progress,
  RowsNotLoaded,
} from "../../engine/index.ts";

/** Clients ask for approval unless a tool is marked as read-only. */
const EFFECTS = {
  reads: { readOnlyHint: true, openWorldHint: false },
  adds: { readOnlyHint: false, destructiveHint: false, openWorldHint: false },
  // The guards on code are against accidents, so code from an agent could do anything.
  "runs-code": { readOnlyHint: false, destructiveHint: true, openWorldHint: true },
  // Training may run the script that makes the rows, and download an encoder.
  trains: { readOnlyHint: false, destructiveHint: false, openWorldHint: true },
} satisfies Record<string, ToolAnnotations>;

interface Tool<Input extends z.ZodRawShape, Output extends z.ZodRawShape> {
  title: string;
  description: string;
  effect: keyof typeof EFFECTS;
  input: Input;
  /** Only what this names is sent, so a field that the engine gains later stays out until it is added here. */
  output: Output;
  run(input: z.output<z.ZodObject<Input>>, job: Job): Promise<z.input<z.ZodObject<Output>>>;
}

export type AddTool = <Input extends z.ZodRawShape, Output extends z.ZodRawShape>(
  name: string,
  tool: Tool<Input, Output>,
) => void;

const PROGRESS_MS = 1000;
const SIGNIFICANT_DIGITS = 4;
const MOST_PROBLEMS = 10;

export function toolAdder(server: McpServer): AddTool {
  return (name, { title, description, effect, input, output, run }) => {
    // A misspelt argument is refused, since ignoring it would answer another question.
    const [inputSchema, outputSchema] = [z.strictObject(input) as z.ZodObject, z.object(output) as z.ZodObject];
    const annotations = { title, ...EFFECTS[effect] };
    server.registerTool(name, { title, description, annotations, inputSchema, outputSchema }, async (args, call) => {
      const progressToken = call._meta?.progressToken;
      const progress = followProgress((params) => {
        if (progressToken === undefined) return;
        // It fails only when the client has left.
        call
          .sendNotification({ method: "notifications/progress", params: { progressToken, ...params } })
          .catch(() => {});
      });
      try {
        const result = await run(args as Parameters<typeof run>[0], { signal: call.signal, report: progress.report });
        const text = JSON.stringify(outputSchema.parse(result), rounded);
        return { content: [{ type: "text", text }], structuredContent: JSON.parse(text) };
      } catch (error) {
        return failure(error);
      } finally {
        progress.end();
      }
    });
  };
}

/** Sends the first report at once, and then the latest every second, which keeps a client from giving up on a long call. */
function followProgress(send: (params: { progress: number; message: string }) => void) {
  let [progress, message] = [0, "Working"];
  const tell = (): void => send({ progress: ++progress, message });
  const timer = setInterval(tell, PROGRESS_MS);
  return {
    report({ message: doing, fraction }: Progress): void {
      message = fraction === undefined ? doing : `${doing} (${Math.round(100 * fraction)}%)`;
      if (progress === 0) tell();
    },
    end: () => clearInterval(timer),
  };
}

/** More digits would cost an agent tokens, and tell it nothing. */
function rounded(_key: string, value: unknown): unknown {
  return typeof value === "number" && !Number.isInteger(value) ? Number(value.toPrecision(SIGNIFICANT_DIGITS)) : value;
}

function failure(error: unknown): CallToolResult {
  return { isError: true, content: [{ type: "text", text: describeFailure(error) }] };
}

function describeFailure(error: unknown): string {
  if (error instanceof BrokenLfsError)
    return [error.message, ...error.problems.slice(0, MOST_PROBLEMS).map(describeProblem)].join("\n");
  if (error instanceof RowsNotLoaded) return `${error.message} Ask the user to run Load Rows or "lflens load".`;
  return error instanceof InputError ? error.message : `LF Lens failed unexpectedly: ${messageOf(error)}`;
}
