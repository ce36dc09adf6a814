// The library inside someone else's program: cancelling, asking, and leaving the process alone.
import { spawnSync } from "node:child_process";
import path from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { ROOT } from "../../../scripts/paths.ts";
import { comments, IMPORT, LFS } from "../../support/comments.ts";
import { exists, makeFolder, writeFiles } from "../../support/folders.ts";
import { llmProject, startChatServer, startProxy } from "../../support/lfs/chat-server.ts";
import { ASKERS, askingProject, startService } from "../../support/lfs/service.ts";
import { failureOf, open } from "../../support/library.ts";

function setVariables(variables) {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value as string);
  onTestFinished(() => void vi.unstubAllEnvs());
}

test("it prints nothing, listens for no signal, and keeps the key from LFs without taking it from the program", () => {
  const root = makeFolder(
    comments({
      "lfs/loud.ts": `${IMPORT}export const loud = lf(() => void console.log("has", process.env.LFLENS_LLM_KEY));`,
    }),
  );
  const program = `import { loadModel, openProject } from "lflens";
    const [events, messages, out] = [[], [], process.argv[1] + "/model"];
    process.on("newListener", (name) => events.push(name));
    const project = await openProject(process.argv[1]);
    await project.train({ onMessage: (message) => messages.push(message) });
    await project.export({ out });
    await (await loadModel(out)).predict([{ text: "buy" }]);
    const seen = [...events];
    console.log(JSON.stringify([seen, messages[0], process.env.LFLENS_LLM_KEY]));`;
  const { stdout, stderr, status } = spawnSync(process.execPath, ["--input-type=module", "-e", program, root], {
    cwd: ROOT,
    env: { ...process.env, LFLENS_LLM_KEY: "secret" },
    encoding: "utf8",
    timeout: 100_000,
  });
  expect({ stdout, stderr, status }).toEqual({ stdout: '[[],"has undefined","secret"]\n', stderr: "", status: 0 });
});

const ENDLESS = `${IMPORT}export const endless = lf(async () => { console.log("begun"); await new Promise((end) => setTimeout(end, 1e6)); });`;

test("a signal cancels a call that runs or waits, and the project goes on working", async () => {
  const root = makeFolder(comments({ "lfs/rules.ts": ENDLESS }, { timeout: 600 }));
  const project = await open(root);
  const [running, waiting] = [new AbortController(), new AbortController()];
  const messages = [];
  const first = failureOf(
    project.label({
      out: path.join(root, "labels.csv"),
      signal: running.signal,
      onMessage: (line) => messages.push(line),
    }),
  );
  const second = failureOf(project.stats({ signal: waiting.signal }));
  await expect.poll(() => messages).toContain("begun");
  waiting.abort("no longer wanted");
  expect(await second).toBe("no longer wanted");
  running.abort();
  expect((await first).name).toBe("AbortError");
  expect(exists(root, "labels.csv")).toBe(false);

  writeFiles(root, { "lfs/rules.ts": LFS });
  const steps = [];
  await project.train({ onProgress: ({ message }) => steps.push(message) });
  expect(steps).toContain("Saving the run");
  expect(await failureOf(project.stats({ signal: waiting.signal }))).toBe("no longer wanted");
});

test("a callback that throws fails its call, and closing cancels calls and refuses later ones", async () => {
  const project = await open(makeFolder(comments({ "lfs/rules.ts": ENDLESS }, { timeout: 600 })));
  expect(await failureOf(project.stats({ onMessage: () => JSON.parse("{") }))).toBeInstanceOf(SyntaxError);
  expect((await failureOf(project.stats({ onMessage: project.close }))).message).toContain("has been closed");
  expect((await failureOf(project.runs())).message).toContain("has been closed");
});

test("two open projects don't disturb each other", async () => {
  const [stuck, other] = await Promise.all([
    open(makeFolder(comments({ "lfs/rules.ts": ENDLESS }, { timeout: 600 }))),
    open(makeFolder(comments())),
  ]);
  const messages = { stuck: [], other: [] };
  const waiting = failureOf(stuck.stats({ onMessage: (line) => messages.stuck.push(line) }));
  await expect.poll(() => messages.stuck).toContain("begun");
  const { coverage } = await other.stats({ onMessage: (line) => messages.other.push(line) });
  const training = other.train();
  await stuck.close();
  expect((await waiting).message).toContain("has been closed");
  expect([coverage, (await training).trainedOn, messages.other]).toEqual([0.8, 4, []]);
});

test("on-demand LFs run only when asked, and are not paid for twice without an option", async () => {
  const service = await startService();
  const root = makeFolder(askingProject(ASKERS[0], service, 6, {}));
  const project = await open(root);
  const answered = async (options?) => (await project.stats(options)).lfs[0].answered;
  expect([await answered(), await answered({ sample: 2 }), await answered({ ask: true })]).toEqual([0, 2, 6]);
  writeFiles(root, { "prompt.txt": "Is this spam? " });
  expect((await failureOf(answered({ ask: true }))).message).toContain("Add { keepAnswers: true } to use them");
  expect(await answered({ keepAnswers: true })).toBe(6);
  expect(service.asked).toHaveLength(6);
});

test("cancelling keeps the answers of the calls that were under way", async () => {
  const stop = new AbortController();
  const chat = await startChatServer((_, number) => (number === 2 ? void stop.abort() : undefined), { delay: 50 });
  const project = await open(makeFolder(llmProject(chat, 1000)));
  expect((await failureOf(project.stats({ ask: true, signal: stop.signal }))).name).toBe("AbortError");
  expect((await project.stats()).lfs[0].answered).toBe(chat.calls.length);
});

test("rows and the key go to another host only once an option names it", async () => {
  const chat = await startChatServer();
  const { origin } = await startProxy(chat);
  const project = await open(makeFolder(llmProject({ url: "http://llm.invalid/v1" }, 2)), { llmKey: "secret" });
  setVariables({ HTTP_PROXY: origin, http_proxy: origin, NO_PROXY: "", no_proxy: "" });
  expect((await failureOf(project.label({ ask: true }))).message).toMatch(
    /and your key .* add { allowHost: "http:\/\/llm.invalid" }/,
  );
  expect(chat.calls).toEqual([]);
  const { rows } = await project.label({ ask: true, allowHost: "http://llm.invalid" });
  expect(rows.map(({ label }) => label)).toEqual(["SPAM", "HAM"]);
  expect(chat.calls[0].headers.authorization).toBe("Bearer secret");
});
