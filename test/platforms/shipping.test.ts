// The ways in which other programs use a model or a project, on every system.
import { once } from "node:events";
import { createInterface } from "node:readline";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { expect, test } from "vitest";
import { checkedProject, WORSE_RULES } from "../support/checked-project.ts";
import { lflens as lflensHere, lflensJson } from "../support/cli.ts";
import { comments, IMPORT } from "../support/comments.ts";
import { readJsonLines, readText, toJsonLines, writeFiles } from "../support/folders.ts";
import { tinyEncoder, under } from "../support/models/encoders.ts";
import { CLI, lflens, makeFolder, runNode, startNode, system } from "./system.ts";

const ROWS = ["buy café 🎉", "nice song 歌"].map((text, row) => ({ id: `n${row}`, text }));

test.for(["logistic", "embedding"])("an exported %s model answers as it does here, by every route", async (model) => {
  const files = { "new.jsonl": toJsonLines(ROWS), ...under("tiny", tinyEncoder()) };
  const root = makeFolder(comments(files, { endModel: { encoder: "tiny" } }));
  await lflens(root, ["train", "--model", model]);
  // The second export replaces the first.
  for (const _ of [1, 2]) await lflens(root, ["export", "--out", "shipped"]);
  const predict = ["predict", "--from", "shipped", "--input"];
  await lflensHere(root, ...predict, "new.jsonl", "--out", "here.jsonl");
  const rows = readJsonLines(root, "here.jsonl").map((line) => ({
    ...line,
    probabilities: line.probabilities.map((each) => expect.closeTo(each, 6)),
  }));
  expect(rows.map(({ label }) => label)).toEqual(["SPAM", "HAM"]);

  await lflens(root, [...predict, "new.jsonl", "--out", "there.jsonl"]);
  expect(readJsonLines(root, "there.jsonl")).toEqual(rows);

  // Windows PowerShell may put a byte order mark and CRLF into a pipe.
  const input = `\ufeff${toJsonLines(ROWS).replaceAll("\n", "\r\n")}`;
  expect(await lflens(root, [...predict, "-", "--out", "-"], { input })).toBe(readText(root, "there.jsonl"));

  const server = await startNode(root, [CLI, "serve", "--from", "shipped", "--port", "0"]);
  server.stderr.pipe(process.stderr);
  const [listening] = await once(createInterface(server.stdout), "line");
  const response = await fetch(`${listening.split(" ").at(-1)}/predict`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ rows: ROWS }),
  });
  expect(await response.json()).toEqual({ rows });
  server.kill();
  // Windows has no SIGTERM, and ends the process at once.
  expect(await server.status).toBe(system.drives ? 1 : 0);
});

test("check passes a model, and fails one that has fallen below its export", async () => {
  const root = makeFolder(checkedProject({ testScore: 0.85, slices: { prizes: 0.7 } }));
  const check = async (...args) => {
    const { stdout, status } = await runNode(root, [CLI, "check", "--json", ...args]);
    return [status, ...JSON.parse(stdout).checks.map(({ name, passed }) => `${name} ${passed}`)];
  };
  // A run that was trained on another system is not out of date.
  await lflensHere(root, "train");
  await lflensHere(root, "export", "--out", "model");
  expect(await check()).toEqual([0, "testScore true", "slices true"]);
  writeFiles(root, { "lfs/rules.lfr": WORSE_RULES });
  await lflens(root, ["train"]);
  expect(await check("--baseline", "model")).toEqual([1, "testScore false", "slices false", "fall false"]);
});

test("drift finds what it finds here", async () => {
  const rows = Array.from({ length: 60 }, (_, row) => `my card ${row} is lost\r\n`);
  const root = makeFolder({ ...checkedProject(), "new.csv": `text\r\n${rows.join("")}` });
  const args = ["drift", "--input", "new.csv"];
  const traitsOf = ({ moved }) => moved.map(({ trait, corpus, input }) => [trait, corpus, input]);
  const there = JSON.parse(await lflens(root, [...args, "--json"]));
  expect(there.drifted).toBe(true);
  expect(traitsOf(there)).toEqual(traitsOf(await lflensJson(root, ...args)));
});

test("an agent reads the figures, tries an LF and trains", async () => {
  const server = await startNode(makeFolder(comments()), [CLI, "mcp"]);
  server.stderr.pipe(process.stderr);
  const client = new Client({ name: "test", version: "1" });
  // Of the SDK's two transports for standard streams, only this one takes streams that are open already.
  await client.connect(new StdioServerTransport(server.stdout, server.stdin));
  const call = async (name, input = {}) => {
    const result = await client.callTool({ name, arguments: input }, undefined, { timeout: 600_000 });
    expect(result.isError, result.content[0].text).toBeFalsy();
    return result.structuredContent;
  };
  expect((await call("get_figures")).lfs).toHaveLength(3);
  const code = `${IMPORT}export const hello = lf((row) => (row.text === "hello" ? "HAM" : null));`;
  expect((await call("try_code", { language: "typescript", code })).lfs).toMatchObject([{ name: "hello", votes: 1 }]);
  await call("train");
  server.stdin.end();
  expect(await server.status).toBe(0);
});
