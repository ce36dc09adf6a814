// What the model server answers. docs/shipping.md promises these routes and statuses.
import type { IncomingMessage } from "node:http";
import readBody from "raw-body";
import { formatCount, type Job, type Model, recordsOfRequest } from "../../engine/index.ts";

export interface Limits {
  megabytes: number;
  rows: number;
}

/** A request that is refused before its rows are looked at. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    readonly code: string,
    message: string,
    readonly headers: Record<string, string> = {},
  ) {
    super(message);
  }
}

type Route = { methods: string[]; answer(request: IncomingMessage, job: Job): object | Promise<object> };

export function routesOf(model: Model, limits: Limits): Route["answer"] {
  const { classes, files } = model;
  const health = {
    status: "ok",
    model: files.saved.model,
    classes,
    inputs: files.inputs.map(({ name }) => name || "text"),
  };
  const routes = new Map<string, Route>([
    ["/health", { methods: ["GET", "HEAD"], answer: () => health }],
    [
      "/predict",
      {
        methods: ["POST"],
        answer: async (request, job) => ({ rows: await model.predict(await rowsOf(request, limits), job) }),
      },
    ],
  ]);
  return (request, job) => {
    const path = (request.url ?? "").replace(/\/?(?:\?.*)?$/, "");
    const route = routes.get(path);
    if (!route) throw new Refusal(404, "not-found", "There is no such route. Use POST /predict or GET /health.");
    if (!route.methods.includes(request.method ?? ""))
      throw new Refusal(405, "wrong-method", `Use ${route.methods[0]} for ${path}.`, {
        allow: route.methods.join(", "),
      });
    return route.answer(request, job);
  };
}

/** The body is JSON whatever its stated type, since curl and others call it a form unless they are told. */
async function rowsOf(request: IncomingMessage, limits: Limits): Promise<unknown[]> {
  if ((request.headers["content-encoding"] ?? "identity") !== "identity")
    throw new Refusal(415, "compressed", "The body is compressed. Send it as plain JSON.");
  const tooLarge = (limit: string, flag: string): Refusal =>
    new Refusal(
      413,
      "too-large",
      `A request may have ${limit}. Send fewer rows at a time, or start the server with a higher ${flag}.`,
    );
  const options = { length: request.headers["content-length"], limit: limits.megabytes * 2 ** 20 };
  const body = await readBody(request, options).catch((error: readBody.RawBodyError) => {
    throw error.status === 413
      ? tooLarge(`${limits.megabytes} MB`, "--max-megabytes")
      : new Refusal(400, "bad-input", "The body was cut short.");
  });
  const rows = recordsOfRequest(body);
  if (rows.length > limits.rows) throw tooLarge(`${formatCount(limits.rows)} rows`, "--max-rows");
  return rows;
}
