import { once } from "node:events";
import http from "node:http";
import { onTestFinished, vi } from "vitest";
import { makeFolder } from "../folders.ts";
import { tinyEncoder } from "./encoders.ts";

export const NAME = "someone/tiny";
export const MODEL = "onnx/model.onnx";
export const FILES = tinyEncoder();

/** For the rest of the test, nothing has been downloaded, and the user's own hub and proxy settings don't apply. */
export function emptyHubCache() {
  for (const name of Object.keys(process.env)) if (/^HF_|_proxy$/i.test(name)) vi.stubEnv(name, undefined);
  vi.stubEnv("HF_HOME", makeFolder());
  onTestFinished(() => vi.unstubAllEnvs());
}

export async function serve(answer) {
  const server = http.createServer(answer).listen(0, "127.0.0.1");
  await once(server, "listening");
  const close = () => server.close().closeAllConnections();
  onTestFinished(close);
  return { server, close, host: `127.0.0.1:${server.address().port}` };
}

/** A hub with the tiny encoder, or with other files under its name. `sendModel` answers for the largest file. */
export async function hub(sendModel?, files = FILES) {
  const requests = [];
  const served = await serve(({ method, url, headers }, response) => {
    requests.push({ method, url, token: headers.authorization });
    const file = url.replace(`/${NAME}/resolve/main/`, "");
    if (file === MODEL && sendModel) sendModel(response);
    else response.writeHead(files[file] ? 200 : 404).end(files[file]);
  });
  vi.stubEnv("HF_ENDPOINT", `http://${served.host}`);
  return { ...served, requests };
}

/** A hub that only the proxy can reach. `asked` has the hosts that the proxy was asked for. */
export async function hubBehindProxy() {
  const { host, server, close } = await hub();
  const proxy = await serve();
  const asked = new Set();
  proxy.server.on("connect", ({ url }, socket) => {
    asked.add(url);
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    server.emit("connection", socket);
  });
  close();
  return { host, proxy, asked };
}
