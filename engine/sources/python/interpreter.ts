// Finds the Python interpreter that a project's LFs run with.
import { execFile } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { promisify } from "node:util";
import { quoted } from "../../core/wording.ts";
import { isFolder } from "../../data/files/data-path.ts";
import { Inputs, tryOnDisk } from "../../storage/files.ts";
import type { RunnerContext } from "../lf-files/runner.ts";

export interface Interpreter {
  executable: string;
  version: string;
  /** Where packages are installed for it. */
  packageFolders: string[];
}

export interface InterpreterSearch {
  /** An interpreter or, where there is none, what to tell the user. */
  outcome: Interpreter | string;
  /** The files whose coming or going could change the outcome. */
  inputs: Inputs;
}

const IS_WINDOWS = process.platform === "win32";
const OLDEST_MINOR = 9;
const PROBE_MS = 30_000;
const MARK = "lflens:";
/** Any version of Python can run this, and it imports nothing that a project's file could stand in for. */
const PROBE = `import sys, site
folders = [each for each in sys.path if each.endswith("-packages")] + [getattr(site, "USER_SITE", None) or ""]
sys.stdout.write("\\n${MARK}" + "\\t".join(["%d.%d.%d" % sys.version_info[:3], sys.executable] + folders) + "\\n")`;

type SearchContext = Pick<RunnerContext, "root" | "python" | "explain">;

/** The latest search of each project. All of a project's runners share one `python` object. */
const searches = new WeakMap<RunnerContext["python"], Promise<InterpreterSearch>>();

export function findInterpreter(context: SearchContext): Promise<InterpreterSearch> {
  const earlier = searches.get(context.python) ?? Promise.resolve(undefined);
  const latest = earlier.then((found) => (found && !found.inputs.changed() ? found : search(context, found)));
  searches.set(context.python, latest);
  return latest;
}

async function search(context: SearchContext, earlier: InterpreterSearch | undefined): Promise<InterpreterSearch> {
  const { root, python, explain } = context;
  const inputs = new Inputs();
  const passedOver: string[] = [];
  for await (const { why, files } of candidates(context))
    for (const file of files) {
      inputs.add(file);
      if (!mayBeProgram(file)) continue;
      const found = await probe(file, root);
      if (typeof found === "string") {
        passedOver.push(`${file} ${found}.`);
        continue;
      }
      if (JSON.stringify(found) !== JSON.stringify(earlier?.outcome))
        explain([`Python LFs run with ${found.executable} (${found.version}): ${why}.`, ...passedOver].join(" "));
      return { outcome: found, inputs };
    }
  const needed = `Python 3.${OLDEST_MINOR} or later`;
  const outcome =
    python.configured === undefined
      ? `Python LFs need ${needed}, and none was found. ${passedOver.slice(0, 1).join("")} Install it from python.org, or name yours with "python" in lflens.json.`
      : `Python LFs can't run: ${passedOver[0] ?? `there is no interpreter ${quoted(python.configured)}.`} Set "python" in lflens.json to ${needed}, or remove that key.`;
  return { outcome: outcome.replace("  ", " "), inputs };
}

async function* candidates({ root, python }: SearchContext): AsyncGenerator<{ why: string; files: string[] }> {
  if (python.configured !== undefined) {
    yield { why: '"python" in lflens.json names it', files: filesNamed(python.configured, root) };
    return;
  }
  // If the editor fails to answer, the other places are still worth a look.
  const chosen = await python.askEditor().catch(() => undefined);
  if (chosen) yield { why: "the Python extension has chosen it", files: filesNamed(chosen, root) };
  for (const name of [".venv", "venv", "env"])
    yield { why: `it is the project's virtual environment, ${name}`, files: inEnvironment(path.join(root, name)) };
  for (const name of ["VIRTUAL_ENV", "CONDA_PREFIX"]) {
    const folder = process.env[name];
    if (folder) yield { why: `it is the active environment (${name})`, files: inEnvironment(folder) };
  }
  const commands = IS_WINDOWS ? ["python", "python3", "py"] : ["python3", "python"];
  yield { why: "it is on PATH, and the project has no virtual environment", files: commands.flatMap(onPath) };
}

/** The files that a name may mean. It is a path, the folder of an environment, or a command. */
function filesNamed(name: string, root: string): string[] {
  const file = path.resolve(root, name.replace(/^~(?=$|[\\/])/, os.homedir));
  return [
    file,
    ...(IS_WINDOWS ? [`${file}.exe`] : []),
    ...inEnvironment(file),
    ...(/[\\/]/.test(name) ? [] : onPath(name)),
  ];
}

function inEnvironment(folder: string): string[] {
  const names = IS_WINDOWS ? ["Scripts/python.exe", "python.exe"] : ["bin/python", "bin/python3"];
  return names.map((name) => path.join(folder, name));
}

function onPath(command: string): string[] {
  const name = IS_WINDOWS && !/\.exe$/i.test(command) ? `${command}.exe` : command;
  const folders = (process.env.PATH ?? "").split(path.delimiter).filter((folder) => path.isAbsolute(folder));
  return folders.map((folder) => path.join(folder, name));
}

/** The Microsoft Store and Python's install manager put aliases on PATH. These run, but `stat` can't follow them. */
function mayBeProgram(file: string): boolean {
  return tryOnDisk(() => fs.lstatSync(file, { throwIfNoEntry: false })) !== undefined && !isFolder(file);
}

/** Runs a file, and gives its details or else the reason why it won't do. */
async function probe(file: string, root: string): Promise<Interpreter | string> {
  const env = {
    ...process.env,
    PYTHONIOENCODING: "utf-8",
    PYTHONDONTWRITEBYTECODE: "1",
    // Without a Python of its own, the install manager would download one unasked.
    PYTHON_MANAGER_AUTOMATIC_INSTALL: "false",
  };
  const printed = await (async () => {
    const running = promisify(execFile)(file, ["-c", PROBE], { cwd: root, env, timeout: PROBE_MS, windowsHide: true });
    running.child.stdin?.end();
    return (await running).stdout;
  })().catch(() => "");
  const line = printed.split(/\r?\n/).find((each) => each.startsWith(MARK));
  if (!line) return "doesn't run as Python";
  const [version, executable, ...folders] = line.slice(MARK.length).split("\t");
  const [major, minor] = version.split(".").map(Number);
  if (major < 3 || (major === 3 && minor < OLDEST_MINOR)) return `is Python ${version}, which is too old`;
  return { executable: executable || file, version, packageFolders: folders.filter(Boolean) };
}
