import { once } from "node:events";
import fs from "node:fs";
import https from "node:https";
import net from "node:net";
import path from "node:path";
import { request } from "undici";
import { beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { httpDispatcher } from "../../../engine/execution/http-dispatcher.ts";
import { setHttpSettings } from "../../../engine/execution/http-settings.ts";
import { ROOT } from "../../../scripts/paths.ts";
import { emptyHubCache, serve } from "../../support/models/hub.ts";

/** A self-signed certificate for 127.0.0.1, which stands for a company's own. */
const [CERTIFICATE, KEY] = ["cert.pem", "key.pem"].map((name) => path.join(ROOT, "test/fixtures/tls", name));

beforeEach(emptyHubCache);

/** Asks a server with that certificate. Gives its answer or the error's code, and whether the proxy was used. */
async function ask(settingsFor, options = {}) {
  const identity = { cert: fs.readFileSync(CERTIFICATE), key: fs.readFileSync(KEY) };
  const server = https.createServer(identity, (_, response) => response.end("hello")).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const { port } = server.address();
  const proxy = await serve();
  let isProxied = false;
  proxy.server.on("connect", (_, socket) => {
    isProxied = true;
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    const onward = net.connect(port, "127.0.0.1");
    for (const end of [socket, onward]) end.on("error", () => end.destroy());
    socket.pipe(onward).pipe(socket);
  });
  setHttpSettings(settingsFor(`http://${proxy.host}`));
  const dispatcher = httpDispatcher(options);
  const answer = await request(`https://127.0.0.1:${port}`, { dispatcher }).then(
    ({ body }) => body.text(),
    ({ code }) => code,
  );
  await dispatcher.destroy();
  return [answer, isProxied];
}

const UNKNOWN = "DEPTH_ZERO_SELF_SIGNED_CERT";

test("an unknown certificate is refused, unless the settings waive the check", async () => {
  expect(await ask((proxy) => ({ proxy }))).toEqual([UNKNOWN, true]);
  expect(await ask((proxy) => ({ proxy, proxyStrictSSL: false }))).toEqual(["hello", true]);
});

test("the editor's proxy is used, but not for the hosts that it leaves out, or for a direct call", async () => {
  vi.stubEnv("NODE_EXTRA_CA_CERTS", CERTIFICATE);
  expect(await ask((proxy) => ({ proxy, noProxy: [] }))).toEqual(["hello", true]);
  expect(await ask((proxy) => ({ proxy, noProxy: ["127.0.0.1"] }))).toEqual(["hello", false]);
  expect(await ask((proxy) => ({ proxy }), { isDirect: true })).toEqual(["hello", false]);
});

// Only on Linux can a test add to the system's certificates without changing the machine.
test.runIf(process.platform === "linux")("the system's certificates count, unless they are turned off", async () => {
  vi.stubEnv("SSL_CERT_FILE", CERTIFICATE);
  expect(await ask(() => ({}))).toEqual(["hello", false]);
  expect(await ask(() => ({ systemCertificates: false }))).toEqual([UNKNOWN, false]);
});
