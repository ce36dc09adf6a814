import { once } from "node:events";
import http from "node:http";
import net from "node:net";
import { pipeline } from "node:stream";
import { json } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import { onTestFinished } from "vitest";

/** The row in a request's last message. */
const rowIn = ({ messages }) => /^("+)\n(.*)\n\1\n/s.exec(messages.at(-1).content)?.[2];

/**
 * A stand-in for an LLM's server, on loopback. `answer` gets each call and its number, from 1. It gives the reply's
 * text, or `{ status, headers, body }`, or `{ drops: true }`. With nothing, rows with "buy" are SPAM and the rest HAM.
 * Each reply is said to take 90 + 10 tokens.
 */
export async function startChatServer(answer = (_call, _number) => undefined, { delay = 0 } = {}) {
  const chat = { calls: [], mostAtOnce: 0, answer };
  let atOnce = 0;
  const server = http.createServer(async (request, response) => {
    const body = await json(request);
    const call = { path: request.url, headers: request.headers, body, row: rowIn(body) };
    const given = chat.answer(call, chat.calls.push(call)) ?? (/buy/i.test(call.row) ? "SPAM" : "HAM");
    chat.mostAtOnce = Math.max(chat.mostAtOnce, ++atOnce);
    await setTimeout(delay);
    atOnce--;
    if (given.drops) return request.socket.destroy();
    const { status = 200, headers, body: sent } = typeof given === "string" ? { body: completion(given) } : given;
    response.writeHead(status, headers).end(typeof sent === "string" ? sent : JSON.stringify(sent));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const origin = `http://127.0.0.1:${server.address().port}`;
  return Object.assign(chat, { origin, url: `${origin}/v1`, server });
}

/** A proxy on loopback that leads to the stand-in, whichever host it is asked for. It notes those hosts. */
export async function startProxy(chat) {
  const hosts = [];
  const server = http.createServer().on("connect", (request, client) => {
    hosts.push(request.url);
    const upstream = net.connect(chat.server.address().port, "127.0.0.1");
    client.write("HTTP/1.1 200 OK\r\n\r\n");
    pipeline(client, upstream, client, () => {});
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return { hosts, origin: `http://127.0.0.1:${server.address().port}` };
}

export function completion(content, finish = "stop") {
  return {
    choices: [{ message: { role: "assistant", content }, finish_reason: finish }],
    usage: { prompt_tokens: 90, completion_tokens: 10, total_tokens: 100 },
  };
}

/** Every other row has "buy". */
export function llmProject({ url }, rows, llm = {}, config = {}) {
  return {
    "lflens.json": { corpus: "rows.csv", classes: ["HAM", "SPAM"], llm: { url, model: "tiny", ...llm }, ...config },
    "rows.csv": `text\n${Array.from({ length: rows }, (_, row) => `${row % 2 ? "song" : "buy"} ${row}\n`).join("")}`,
  };
}
