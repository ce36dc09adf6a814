// A command or a flag that is added to the command line must be added to the library, and to its page.
import path from "node:path";
import { globSync } from "tinyglobby";
import { expect, test } from "vitest";
import { ROOT } from "../../../scripts/paths.ts";
import { comments } from "../../support/comments.ts";
import { makeFolder, readText } from "../../support/folders.ts";
import { failureOf, library, open } from "../../support/library.ts";

/** These speak a protocol on standard input and output, which an editor or an agent starts. */
const PROTOCOLS = ["lsp", "mcp"];
/** These flags only choose what is printed, or the exit status. */
const OF_THE_TERMINAL = ["json", "failOnDrift"];
/** These are an argument of the call, or choose another call. */
const NOT_OPTIONS = { explain: ["id"], suggest: ["groups"], serve: ["from", "run"] };

test("every command has a call that takes each of its flags, and that docs/node.md names", async () => {
  const files = globSync("server/cli/commands/*.ts", { cwd: ROOT, absolute: true });
  const commands = (await Promise.all(files.map((file) => import(file)))).flatMap((module) => Object.values(module));
  expect(commands.length).toBeGreaterThan(15);

  const root = makeFolder(comments());
  const project = await open(root);
  await project.train();
  const calls = {
    ...project,
    init: (options) => library.initProject(root, options),
    explain: (options) => project.explain("a", options),
    serve: (await project.loadModel()).serve,
  };
  const page = readText(ROOT, path.join("docs", "node.md"));
  for (const command of commands) {
    const name = command.name();
    if (PROTOCOLS.includes(name)) continue;
    expect(calls[name], name).toBeTypeOf("function");
    const { message } = await failureOf(calls[name]({ zzzzzzzz: true }));
    const options = /The options are (.*)\./.exec(message)[1].split(", ");
    const known = [...options, ...OF_THE_TERMINAL, ...(NOT_OPTIONS[name] ?? [])];
    const flags = command.options.map((option) => option.attributeName());
    expect
      .soft(
        flags.filter((flag) => !known.includes(flag)),
        name,
      )
      .toEqual([]);
    expect.soft(page, name).toMatch(new RegExp(`[\`.]${name}(Project)?\\(`));
  }
});
