import { once } from "node:events";
import http from "node:http";
import { json } from "node:stream/consumers";
import { expect, test, vi } from "vitest";
import { lflens } from "../../support/cli.ts";
import { exportOf, startServer } from "../../support/models/shipped.ts";

const refused = (status, message) => ({ status, problems: [{ message: expect.stringMatching(message) }] });

test("the server answers on loopback, and says what is wrong with each bad request", async () => {
  const { folder } = await exportOf();
  const { url, post, output } = await startServer(folder, ["--max-rows", "3", "--max-megabytes", "1"]);
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
  expect(await (await fetch(`${url}/health`)).json()).toMatchObject({ status: "ok", classes: ["HAM", "SPAM"] });
  expect(await post('{"rows": [{"id": 12345678901234567890, "text": "pills"}, {"key": "b", "body": "zzz"}]}')).toEqual({
    status: 200,
    rows: [
      { id: "12345678901234567890", label: "SPAM", source: "model", probabilities: expect.any(Array) },
      { id: "b", label: null, source: null, probabilities: expect.any(Array) },
    ],
  });
  expect(await post({ rows: [] })).toEqual({ status: 200, rows: [] });

  for (const [body, expected] of [
    ["", refused(400, /not valid JSON/)],
    ['{"rows": [', refused(400, /not valid JSON/)],
    [Buffer.from('{"rows": [{"text": "café"}]}', "latin1"), refused(400, /not valid UTF-8/)],
    [`{"rows": ${"[".repeat(100_000)}${"]".repeat(100_000)}}`, refused(400, /nested/)],
    [[{ text: "pills" }], refused(400, /no list named "rows"/)],
    [{ rows: [{ text: "pills" }, 7] }, refused(400, /Row 2: Each row must be an object/)],
    [{ rows: [{ txet: "pills" }] }, refused(400, /no column "body"/)],
    [{ rows: [{ text: ["pills"] }] }, refused(400, /Row 1: .*can't hold an array/)],
    [{ rows: Array(4).fill({ text: "pills" }) }, refused(413, /3 rows.*--max-rows/)],
    [{ rows: [{ text: "x".repeat(20_000_000) }] }, refused(413, /1 MB.*--max-megabytes/)],
  ])
    expect(await post(body)).toMatchObject(expected);
  expect(await post("", { headers: { "content-encoding": "gzip" } })).toMatchObject(refused(415, /compressed/));
  expect((await fetch(`${url}/predict`)).headers.get("allow")).toBe("POST");
  expect((await fetch(`${url}/model.json`)).status).toBe(404);

  expect((await post({ rows: [{ text: "melody" }] })).rows[0].label).toBe("HAM");
  expect(output.stderr).toBe("");
  expect(await lflens(folder, "serve", "--from", ".", "--port", new URL(url).port)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("another program uses that port"),
  });
});

test("on loopback it answers only to its own names", async () => {
  const { url } = await startServer((await exportOf()).folder, ["--allow-host", "Proxy.example"]);
  const statusAs = async (host) =>
    (await once(http.get(`${url}/health`, { headers: { host } }), "response"))[0].resume().statusCode;
  const hosts = ["localhost:80", "[::1]:80", "proxy.example", "page.example"];
  expect(await Promise.all(hosts.map(statusAs))).toEqual([200, 200, 200, 403]);
});

test("on a signal it takes no new request, answers the one under way, and ends", async () => {
  const { url, child, ended, post } = await startServer((await exportOf()).folder);
  // This leaves an idle connection open, which must not hold the server up.
  await post({ rows: [] });
  const request = http.request(`${url}/predict`, { method: "POST", headers: { expect: "100-continue" } });
  await once(request, "continue");
  child.kill("SIGTERM");
  await vi.waitFor(() => expect(fetch(`${url}/health`)).rejects.toThrow(), 60_000);
  const [response] = await once(request.end('{"rows": [{"text": "pills"}]}'), "response");
  expect(await json(response)).toMatchObject({ rows: [{ label: "SPAM" }] });
  expect(await ended).toMatchObject({ status: 0, stderr: "" });
});
