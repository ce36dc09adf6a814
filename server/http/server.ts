import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { type AddressInfo, isIP } from "node:net";
import { finished } from "node:stream/promises";
import {
  failureAsJson,
  InputError,
  isLoopback,
  type Model,
  messageOf,
  problemAsJson,
  quoted,
  RECORDS,
} from "../../engine/index.ts";
import { type Limits, Refusal, routesOf } from "./routes.ts";

/** Load balancers keep an idle connection for a minute, and a request fails if we close it first. */
const KEEP_ALIVE_MS = 65_000;
/** How long requests that are under way get to finish. Kubernetes kills a process after 30 seconds. */
const GRACE_MS = 20_000;

interface ServeOptions extends Limits {
  host: string;
  port: number;
  /** The names under which a server on loopback may be reached, beside `localhost`. */
  allowedHosts: string[];
  /** Gets the server's own faults. Rows are never logged. */
  log(message: string): void;
}

interface ModelServer {
  url: string;
  /** Takes no more requests, and answers those that are under way. */
  close(): Promise<void>;
}

export async function serveModel(model: Model, options: ServeOptions): Promise<ModelServer> {
  const { host, port, log } = options;
  const answer = routesOf(model, options);
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS });
  await once(server.listen(port, host), "listening").catch((error: NodeJS.ErrnoException) => {
    const cause = error.code === "EADDRINUSE" ? "another program uses that port" : messageOf(error);
    throw new InputError(`Can't listen on port ${port} of ${host}: ${cause}. Choose another with --port or --host.`);
  });
  const { address, family, port: chosen } = server.address() as AddressInfo;
  const url = `http://${family === "IPv6" ? `[${address}]` : address}:${chosen}`;

  function reply(response: ServerResponse, status: number, body: object, headers: Record<string, string> = {}): void {
    const text = `${JSON.stringify(body)}\n`;
    if (!server.listening) response.setHeader("connection", "close");
    const own = {
      "content-type": "application/json",
      "content-length": Buffer.byteLength(text),
      "x-content-type-options": "nosniff",
    };
    response.writeHead(status, { ...own, ...headers }).end(text);
  }

  server.on("request", async (request, response) => {
    const departure = new AbortController();
    response.on("close", () => departure.abort());
    try {
      if (isLoopback(url)) requireLocalName(request, options);
      reply(response, 200, await answer(request, { signal: departure.signal }));
    } catch (error) {
      // A client that is still sending would get a broken pipe in place of the answer, so the rest is read and dropped.
      await finished(request.resume()).catch(() => {});
      if (departure.signal.aborted) return;
      if (error instanceof Refusal) {
        const { status, code, message, headers } = error;
        return reply(
          response,
          status,
          { problems: [problemAsJson({ code, severity: "error", message, lfs: [] })] },
          headers,
        );
      }
      // A fault in the rows says where it is. One that doesn't is the server's, such as an encoder that has stopped.
      const isInRows = error instanceof InputError && error.location?.file === RECORDS;
      if (!isInRows) log(`error: ${messageOf(error)}`);
      reply(response, isInRows ? 400 : 500, { problems: failureAsJson(error) });
    }
  });

  return {
    url,
    async close() {
      const deadline = setTimeout(() => server.closeAllConnections(), GRACE_MS);
      await new Promise((resolve) => server.close(resolve));
      clearTimeout(deadline);
    },
  };
}

/** A web page can point a name of its own at 127.0.0.1, and its scripts could then read the model's answers. */
function requireLocalName({ headers }: IncomingMessage, { host, allowedHosts }: ServeOptions): void {
  const name = (headers.host ?? host).replace(/:\d+$/, "").toLowerCase();
  const known = ["localhost", host, ...allowedHosts].map((each) => each.toLowerCase());
  if (isIP(name.replace(/^\[(.*)\]$/, "$1")) || known.includes(name)) return;
  throw new Refusal(
    403,
    "other-host",
    `This server is not known as ${quoted(name)}. Behind a proxy, start it with --allow-host and that name.`,
  );
}
