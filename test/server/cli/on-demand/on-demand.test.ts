import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { CancellationTokenSource } from "vscode-languageserver-protocol";
import { CLI } from "../../../../scripts/paths.ts";
import { lflens, lflensJson } from "../../../support/cli.ts";
import { makeFolder, readText, writeFiles } from "../../../support/folders.ts";
import { ASKERS, askingProject, startService } from "../../../support/lfs/service.ts";
import { startExploring } from "../../../support/lsp-client.ts";

const lfOf = async (root, ...flags) => (await lflensJson(root, "stats", ...flags)).lfs[0];
const ROWS = 20;

describe.each(ASKERS)("in $name", (asker) => {
  const project = (service, config) => makeFolder(askingProject(asker, service, ROWS, config));

  test("nothing is asked without the flag; with it each row is, once, a few at a time", async () => {
    const service = await startService({ delay: 50 });
    const root = project(service, { concurrency: 3 });
    const { lfs, problems } = await lflensJson(root, "stats");
    expect([service.asked, lfs, problems]).toMatchObject([
      [],
      [{ name: "model", answered: 0, votes: 0 }],
      [{ code: "unanswered" }],
    ]);

    expect(await lfOf(root, "--sample", "5")).toMatchObject({ answered: 5 });
    expect((await lflens(root, "label", "--out", "labels.csv")).stderr).toContain("has answered 5 of 20 rows");
    expect(await lfOf(root, "--ask")).toMatchObject({ answered: ROWS, votes: ROWS / 2, polarity: ["SPAM"] });
    expect(await lfOf(root, "--ask")).toMatchObject({ answered: ROWS });
    expect([service.asked.length, new Set(service.asked).size]).toEqual([ROWS, ROWS]);
    expect(service.mostAtOnce).toBeOneOf([2, 3]);
  });

  test("a rate limit is waited out, and a failure is named and asked again next time", async () => {
    let limitedAt = 0;
    const waits = [];
    const service = await startService({
      refuse(text, count) {
        if (count === 1) limitedAt = Date.now();
        if (count === 2) waits.push(Date.now() - limitedAt);
        return count === 1 ? [429, { "retry-after": "2" }] : text === "buy 4" && count <= ROWS + 1 && [500];
      },
    });
    const root = project(service, { concurrency: 1 });
    const { status, stderr } = await lflens(root, "label", "--out", "labels.csv", "--ask");
    expect([status, stderr]).toEqual([1, expect.stringMatching(/"model" threw: .*500.* failed on 1 row/)]);
    expect(waits[0]).toBeGreaterThan(1900);
    expect(await lfOf(root, "--ask")).toMatchObject({ answered: ROWS, votes: ROWS / 2 });
    expect(service.asked.slice(ROWS + 1)).toEqual(["buy 4"]);
  });

  test("a service that refuses everything is not asked about every row", async () => {
    const service = await startService({ refuse: () => [401] });
    expect((await lflens(project(service, { concurrency: 1 }), "stats", "--ask")).stderr).toContain(
      "no more were asked",
    );
    expect(service.asked).toHaveLength(10);
  });

  test.each(["SIGINT", "SIGKILL"])("a run that %s ends keeps what it has got", async (signal) => {
    const service = await startService({ delay: 150 });
    const root = project(service, { concurrency: 2 });
    const child = spawn(process.execPath, [CLI, "stats", "--ask"], { cwd: root, detached: true, stdio: "ignore" });
    onTestFinished(() => void child.kill("SIGKILL"));
    await expect.poll(() => service.asked.length, { interval: 10 }).toBeGreaterThan(5);
    // As a terminal does, to the whole group.
    process.kill(-child.pid, signal);
    await once(child, "exit");
    expect(service.asked.length).toBeLessThan(ROWS);
    expect(await lfOf(root, "--ask")).toMatchObject({ answered: ROWS });
    // Only a kill can lose the calls that were on their way.
    expect(service.asked.length - ROWS).toBeLessThanOrEqual(signal === "SIGINT" ? 0 : 2);
  });

  test("answers outlast comments and new rows, but not a new prompt, unless they are kept", async () => {
    const service = await startService();
    const root = project(service);
    await lfOf(root, "--ask");
    writeFiles(root, { [asker.file]: `\n\n${readText(root, asker.file)}` });
    fs.appendFileSync(path.join(root, "rows.csv"), "buy more\n");
    expect(await lfOf(root)).toMatchObject({ answered: ROWS });
    writeFiles(root, { "prompt.txt": "Is it junk? " });
    expect(await lfOf(root)).toMatchObject({ answered: 0 });
    expect(await lflens(root, "stats", "--ask")).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("--keep-answers"),
    });
    expect(await lfOf(root, "--keep-answers")).toMatchObject({ answered: ROWS });
    expect(service.asked).toHaveLength(ROWS);
  });

  test("answers are filed under the prompt that they were given for, if it changes in the instant of a call", async () => {
    const service = await startService({
      refuse: (_, count) => void (count === 1 && writeFiles(root, { "prompt.txt": "Other? " })),
    });
    const files = askingProject(asker, service, 4, { concurrency: 1 });
    const root = makeFolder({ ...files, [asker.file]: asker.readingInCall(files[asker.file]) });
    expect((await lfOf(root, "--ask")).answered).toBe(3);
    writeFiles(root, { "prompt.txt": "Is it spam? " });
    expect((await lfOf(root)).answered).toBe(1);
  });

  test("the same LF outside onDemand can't reach the service", async () => {
    const service = await startService();
    const { status } = await lflens(project(service, { onDemand: undefined, lfs: asker.file }), "stats", "--ask");
    expect([status, service.asked]).toEqual([1, []]);
  });

  test("in the editor, typing asks nothing, and a cancelled run's answers show", async () => {
    const service = await startService({ delay: 150 });
    const client = await startExploring(project(service, { concurrency: 1 }));
    await client.open(asker.file, `${readText(client.root, asker.file)}\n`);
    const titles = async () => (await client.lenses(asker.file)).map(({ command }) => command.title);
    await expect.poll(titles).toEqual(["answered 0 of 20 rows", "Ask…"]);
    expect([await client.ask("quote"), service.asked]).toMatchObject([[{ lf: "model", calls: ROWS, earlier: 0 }], []]);

    const cancellation = new CancellationTokenSource();
    const asking = client.request("lflens/ask", { project: client.uri() }, cancellation.token);
    await expect.poll(() => service.asked.length, { interval: 10 }).toBeGreaterThan(2);
    cancellation.cancel();
    expect((await asking).summary).toBe(`Got ${service.asked.length} new answers.`);
    await expect
      .poll(titles)
      .toEqual([expect.stringMatching(`^answered ${service.asked.length} of 20 rows · coverage`), "Ask…"]);
  });
});

const [typeScript] = ASKERS;

function changed(service, from, to, files) {
  const project = askingProject(typeScript, service, 4, { concurrency: 1 });
  return makeFolder({ ...project, [typeScript.file]: project[typeScript.file].replace(from, to), ...files });
}

test("an answer that is no vote is an error, and only its row is asked again", async () => {
  const service = await startService();
  const root = changed(service, '"SPAM"', '"Spam!"');
  for (const flags of [["--ask"], [], ["--ask"]])
    expect(await lflens(root, "stats", ...flags)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("no valid vote on 2 rows"),
    });
  expect(service.asked.slice(4).sort()).toEqual(["buy 0", "buy 2"]);
});

test("a new column loses no answer for good, though the LF reads the whole row", async () => {
  const service = await startService();
  const root = changed(service, "row.text", "{ ...row }.text");
  await lfOf(root, "--ask");
  writeFiles(root, { "rows.csv": readText(root, "rows.csv").replaceAll("\n", ",x\n") });
  expect([(await lfOf(root)).answered, (await lfOf(root, "--keep-answers")).answered, service.asked.length]).toEqual([
    0, 4, 4,
  ]);
});

test("nothing is sent by a file's top level, nor while another LF is broken", async () => {
  const service = await startService();
  const early = `try { await fetch("${service.url}", { method: "POST", body: "early" }); } catch {}\nconst prompt`;
  await lflens(changed(service, "", "", { "lfs/broken.ts": "(" }), "stats", "--ask");
  await lfOf(changed(service, "const prompt", early), "--sample", "1");
  expect(service.asked).toEqual([expect.stringMatching(/\d$/)]);
});
