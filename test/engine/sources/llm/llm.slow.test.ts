import fs from "node:fs";
import path from "node:path";
import { globSync } from "tinyglobby";
import { describe, expect, test } from "vitest";
import { LlmSession } from "../../../../engine/sources/llm/session.ts";
import { errorsOf, openProject, problemsOf, votesOf } from "../../../support/engine.ts";
import { makeFolder, toJsonLines, writeFiles } from "../../../support/folders.ts";
import { completion, llmProject, startChatServer } from "../../../support/lfs/chat-server.ts";

const KEY = "sk-secret-0123456789";
const withKey = () => new LlmSession({ confirmed: [], keyFor: () => KEY });
const refusal = (status, message, headers?) => ({ status, headers, body: { error: { message } } });
const AT_ONCE = { "retry-after": "0" };

/** Opens a project, asks, and gives what was said with the figures afterwards. */
async function ask(files, asking = {}, options = {}) {
  const { root, project } = openProject(files, options);
  await project.refresh();
  const { answered, problems } = await project.ask(asking, {});
  const snapshot = await project.refresh();
  return { root, project, snapshot, answered, problems, said: problems.map(({ message }) => message).join("\n") };
}

describe("the prompt", () => {
  const rows = [{ id: "id-1", text: 'buy """ now', place: "Oslo", crowd: "HAM", label: "SPAM" }];
  const project = (chat, llm?, config?, data: object[] = rows) => ({
    ...llmProject(chat, 0, llm, { corpus: "rows.jsonl", voteColumns: ["crowd"], ...config }),
    "rows.jsonl": toJsonLines(data),
  });

  test("has the classes and the instructions apart from the row, which can't close its quotes", async () => {
    const chat = await startChatServer();
    const classes = ["HAM", { name: "SPAM", description: "Sells things", examples: ["Cheap pills"] }];
    await ask(project(chat, { instructions: "These are comments." }, { classes }));
    const [{ path: endpoint, body, row, headers }] = chat.calls;
    expect([endpoint, body.model, headers.authorization]).toEqual(["/v1/chat/completions", "tiny", undefined]);
    expect(body.messages[0].content).toMatch(/These are comments.*- HAM\n- SPAM: Sells things\n.*Cheap pills/s);
    expect(body.messages[0].content).not.toContain("buy");
    expect(body.messages[1].content).toMatch(/^"{4}\n/);
    expect(row).toBe('buy """ now');
  });

  test("shows a table's cells, but no id, gold or vote, and refuses to", async () => {
    const chat = await startChatServer();
    await ask(project(chat, {}, {}, [{ ...rows[0], text: undefined, age: 31, note: null }]));
    await ask(project(chat, { columns: ["Place", "text"] }));
    expect(chat.calls.map(({ row }) => row)).toEqual(["place: Oslo\nage: 31", 'place: Oslo\ntext: buy """ now']);
    for (const column of ["id", "label", "crowd"])
      await expect(ask(project(chat, { columns: [column] }))).rejects.toThrow("no column that the LLM may be shown");
  });

  test("names a pair's entities, and asks about each pair of a text", async () => {
    const chat = await startChatServer();
    const pair = (span2) => ({ text: "Ann met Bob and Cy.", span1: [0, 3], span2, crowd: null });
    await ask(project(chat, {}, {}, [pair([8, 11]), pair([16, 18])]));
    expect(chat.calls.map(({ row }) => row).sort()).toEqual([
      expect.stringMatching(/^First entity: Ann\nSecond entity: Bob\n.*\[Ann\] met \[Bob\] and Cy/),
      expect.stringMatching(/^First entity: Ann\nSecond entity: Cy\n.*\[Ann\] met Bob and \[Cy\]/),
    ]);
  });

  test("leaves out the middle of a long text, and keeps the short cells beside it", async () => {
    const chat = await startChatServer();
    const long = [{ ...rows[0], text: `start ${"😀".repeat(50_000)} end` }];
    await ask(project(chat, { columns: ["text", "place"], rowCharacters: 201 }, {}, long));
    expect(chat.calls[0].row).toMatch(/^text: start 😀+ \[…\] 😀+ end\nplace: Oslo$/u);
    expect(chat.calls[0].row.length).toBeLessThanOrEqual(201);
  });
});

describe("answers", () => {
  test("an unreadable reply abstains with a warning, and is not paid for twice", async () => {
    const chat = await startChatServer(({ row }) => (row.startsWith("song") ? "What a nice song!" : "It is spam."));
    const { project, snapshot } = await ask(llmProject(chat, 30));
    expect(votesOf(snapshot).llm).toBe("1-".repeat(15));
    expect(errorsOf(snapshot)).toEqual([]);
    expect(problemsOf(snapshot, "unreadable-reply")).toMatchObject([
      { severity: "warning", message: expect.stringMatching(/15 rows.*"What a nice song!"/) },
    ]);
    await project.ask({}, {});
    expect(chat.calls).toHaveLength(30);
  });

  test("they outlast a new address, budget or unseen column, but not a new model or description", async () => {
    const chat = await startChatServer();
    const { root, project } = await ask(llmProject(chat, 2));
    const quoteWith = async (llm, config?) => {
      writeFiles(root, { "lflens.json": llmProject(chat, 2, llm, config)["lflens.json"] });
      project.checkDisk();
      await project.refresh();
      return project.quotes()[0];
    };
    writeFiles(root, { "rows.csv": "text,stars\nbuy 0,1\nsong 1,5\n" });
    expect(await quoteWith({ url: "https://llm.invalid/v1", budget: { calls: 1 } })).toMatchObject({ calls: 0 });
    expect(await quoteWith({ model: "large" })).toMatchObject({ calls: 2, earlier: 2 });
    const classes = ["HAM", { name: "SPAM", description: "Sells things" }];
    expect(await quoteWith({}, { classes })).toMatchObject({ calls: 2, earlier: 2 });
  });

  test("those that a release has stored still count, also in a clone, which lacks the replies", async () => {
    const root = makeFolder();
    fs.cpSync(new URL("../../../fixtures/stored-llm-answers", import.meta.url), root, { recursive: true });
    fs.renameSync(path.join(root, "state"), path.join(root, ".lflens"));
    const { project } = openProject(root);
    expect(votesOf(await project.refresh())).toEqual({ llm: "10-", music: "-0-" });
    expect(project.quotes().map(({ calls }) => calls)).toEqual([0, 0]);
  });

  test("`only` spares the rows that another LF covers", async () => {
    const chat = await startChatServer();
    const rule = { "lfs/buy.lfr": 'rule buy: SPAM if text contains "buy"' };
    await ask({ ...llmProject(chat, 4, { only: "uncovered" }), ...rule });
    expect(chat.calls.map(({ row }) => row).sort()).toEqual(["song 1", "song 3"]);
  });
});

describe("the budget", () => {
  test("of calls counts repeated ones, and the next command goes on", async () => {
    const chat = await startChatServer((_, number) => (number === 2 ? refusal(500, "Oops", AT_ONCE) : undefined));
    const { project, answered, problems } = await ask(llmProject(chat, 12, { budget: { calls: 8 } }));
    expect([chat.calls.length, answered]).toEqual([8, 7]);
    expect(problems).toMatchObject([{ code: "budget-spent", severity: "warning" }]);
    expect(await project.ask({}, {})).toEqual({ answered: 5, problems: [] });
  });

  test("is one for the source and the rules that ask", async () => {
    const chat = await startChatServer();
    const rule = { "lfs/music.lfr": 'rule music: HAM if llm says yes to "Is it about music?"' };
    await ask({ ...llmProject(chat, 4, { budget: { calls: 6 } }), ...rule }, { llm: new LlmSession() });
    expect(chat.calls).toHaveLength(6);
  });

  test("of tokens goes by the server's count, and holds while calls overlap", async () => {
    const chat = await startChatServer(undefined, { delay: 30 });
    const llm = { budget: { tokens: 2050 }, replyTokens: 16 };
    const { answered } = await ask(llmProject(chat, 100, llm, { concurrency: 16 }));
    // After 19 calls of 100 tokens, 150 are left, and the most that one more can cost is over that.
    expect([chat.calls.length, answered]).toEqual([19, 19]);
    expect(chat.mostAtOnce).toBeGreaterThan(4);
  });

  test("of tokens shortens the last replies, and stores none that it has cut off", async () => {
    const chat = await startChatServer((_, number) => (number > 1 ? { body: completion("SP", "length") } : undefined));
    const { answered, problems } = await ask(llmProject(chat, 5, { budget: { tokens: 600 } }));
    expect(chat.calls.map(({ body }) => body.max_tokens < 500)).toEqual([true, true]);
    expect([answered, problems[0].code]).toEqual([1, "budget-spent"]);
  });
});

describe("faults", () => {
  test("a 500, a 429, a dropped connection and half a reply are tried again", async () => {
    const faults = [refusal(500, "Oops", AT_ONCE), refusal(429, "Slow", AT_ONCE), { drops: true }, { body: '{"cho' }];
    const chat = await startChatServer((_, number) => faults[number - 2]);
    const { snapshot, problems } = await ask(llmProject(chat, 6));
    expect([votesOf(snapshot).llm, problems, chat.calls.length]).toEqual(["101010", [], 10]);
  });

  test.each([
    [refusal(401, `Incorrect key: ${KEY.slice(0, 12)}…`), /HTTP 401 .* refuses the key/],
    [refusal(404, `No model "tiny" for ${KEY}`), /No model "tiny" for \[key\].*"llm.model"/],
    [{ status: 404, body: "<html>Not found</html>" }, /HTTP 404 .*"llm.url"/],
    [{ body: "<html>Welcome</html>" }, /no chat reply .*"llm.url"/],
    [{ status: 429, body: { error: { message: "No credit", code: "insufficient_quota" } } }, /credit/],
  ])("%j stops it after one call", async (response, message) => {
    const chat = await startChatServer(() => response);
    const { said, problems } = await ask(llmProject(chat, 20), { llm: withKey() });
    expect([chat.calls.length, problems[0].severity]).toEqual([1, "error"]);
    expect(said).toMatch(message);
    expect(said).not.toContain("sk-secret");
  });

  test("a server that doesn't run stops it at once", async () => {
    const chat = await startChatServer();
    chat.server.close();
    expect((await ask(llmProject(chat, 20))).said).toMatch(/can't reach http:\/\/127.0.0.1:\d+: .*ECONNREFUSED/);
  });

  test("a row that is too long, is filtered, or that the model is still reasoning about, fails alone", async () => {
    const faults = {
      "buy 0": refusal(400, "This model's context is 8 tokens"),
      "buy 2": refusal(403, "Your input was flagged for this model"),
      "song 1": { body: completion("<think>Well", "length") },
    };
    const chat = await startChatServer(({ row }) => faults[row]);
    const { snapshot, said } = await ask(llmProject(chat, 6));
    expect(votesOf(snapshot).llm).toBe("---010");
    expect(said).toMatch(/failed on 3 rows/);
  });

  test("a model that refuses `max_tokens` and a temperature is asked without them", async () => {
    const chat = await startChatServer(({ body }) => {
      if (body.max_tokens) return refusal(400, "Use 'max_completion_tokens' with this model");
      return "temperature" in body ? refusal(400, "'temperature' does not support 0 with this model") : undefined;
    });
    expect((await ask(llmProject(chat, 6))).answered).toBe(6);
    expect(chat.calls.at(-1).body.max_completion_tokens).toBe(1024);
  });
});

describe("rows and the key", () => {
  test("the key is sent, and is not stored even where the server repeats it", async () => {
    const chat = await startChatServer(({ headers }) => `SPAM. You sent ${headers.authorization}`);
    const { root, snapshot } = await ask(llmProject({ url: chat.url.replace("127.0.0.1", "localhost") }, 2), {
      llm: withKey(),
    });
    expect([chat.calls[0].headers.authorization, votesOf(snapshot).llm]).toEqual([`Bearer ${KEY}`, "11"]);
    const stored = globSync("**", { cwd: root, dot: true }).map((file) => fs.readFileSync(path.join(root, file)));
    expect(stored.join()).toContain("You sent Bearer [key]");
    expect(stored.join()).not.toContain(KEY);
  });

  test("a redirect is not followed", async () => {
    const other = await startChatServer();
    const chat = await startChatServer(() => ({ status: 307, headers: { location: other.url }, body: "" }));
    expect((await ask(llmProject(chat, 3))).said).toContain(`a redirect to "${other.url}"`);
    expect(other.calls).toEqual([]);
  });

  test.each([
    ["https://llm.invalid:8443/v1", "haven't confirmed"],
    ["http://llm.invalid/v1", "haven't confirmed"],
    ["https://llm.invalid.other.invalid/v1", "haven't confirmed"],
    ["http://127.0.0.1.invalid/v1", "haven't confirmed"],
    ["http://localhost.invalid/v1", "haven't confirmed"],
    ["http://other.invalid\\@localhost/v1", "haven't confirmed"],
    ["https://llm.invalid@other.invalid/v1", "no user name"],
    ["llm.invalid:8080", "starts with http"],
  ])("%s gets nothing where only llm.invalid is confirmed", async (url, message) => {
    const llm = new LlmSession({ confirmed: ["https://llm.invalid"], keyFor: () => KEY });
    await expect(ask(llmProject({ url }, 2), { llm })).rejects.toThrow(message);
  });

  test("nothing is asked in a workspace that is not trusted", async () => {
    const chat = await startChatServer();
    await expect(ask(llmProject(chat, 2), {}, { trusted: false })).rejects.toThrow("not trusted");
    expect(chat.calls).toEqual([]);
  });
});
