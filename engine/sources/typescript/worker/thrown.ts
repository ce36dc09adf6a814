import { inspect, types } from "node:util";
import { excerpt } from "../../../core/wording.ts";
import type { UnclearNotation } from "../../../data/notation/notation.ts";
import type { Thrown } from "../../guest/protocol.ts";
import type { Frame } from "../protocol.ts";

/** The file name of every bundle in stack traces. */
export const BUNDLE_NAME = "lflens-bundle";

const BUNDLE_FRAME = new RegExp(`^\\s+at .*${BUNDLE_NAME}:(\\d+):(\\d+)`, "gm");
const MESSAGE_LENGTH = 300;

Error.stackTraceLimit = 50;

/** An LF has read a column whose notation must be settled first. */
export class UnclearColumnError extends Error {
  constructor(readonly notation: UnclearNotation) {
    super(notation.message);
  }
}

/** The engine can't answer a question about meaning. It knows why, and wants no more votes. */
export class UnansweredError extends Error {}

export function framesOf(stack: unknown): Frame[] {
  return [...String(stack).matchAll(BUNDLE_FRAME)].map(([, line, column]) => ({
    line: Number(line),
    column: Number(column) - 1,
  }));
}

export function describeValue(value: unknown): string {
  return excerpt(typeof value === "string" ? JSON.stringify(value) : inspect(value, { depth: 0 }));
}

export function describeThrown(error: unknown): Thrown {
  if (error instanceof UnclearColumnError)
    return { message: error.message, frames: framesOf(error.stack), unclear: error.notation };
  if (!types.isNativeError(error))
    return {
      message: error instanceof Response ? `HTTP ${error.status}` : describeValue(error),
      frames: [],
      ...httpDetailsOf(error),
    };
  const kind = error.name === "Error" ? "" : `${error.name}: `;
  const advice = /read only property|not extensible/.test(error.message)
    ? ". Rows can't be changed, so work on a copy"
    : "";
  return {
    message: `${kind}${excerpt(String(error.message), MESSAGE_LENGTH)}${advice}`,
    frames: framesOf(error.stack),
    ...httpDetailsOf(error),
  };
}

interface HttpFailure {
  status?: unknown;
  statusCode?: unknown;
  headers?: { get?(name: string): unknown; "retry-after"?: unknown };
  response?: HttpFailure;
}

/** Reads the HTTP status and Retry-After from a thrown `Response`, or from the errors of the common HTTP clients. */
function httpDetailsOf(error: unknown): Pick<Thrown, "status" | "retryAfter"> {
  const thrown = Object(error) as HttpFailure;
  const { status, statusCode, headers } = thrown.response ?? thrown;
  const wait = typeof headers?.get === "function" ? headers.get("retry-after") : headers?.["retry-after"];
  return { status: Number(status ?? statusCode) || undefined, retryAfter: Number(wait) || undefined };
}
