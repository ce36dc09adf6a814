// A project as a program holds it. Each method hands its command to the engine's process.
import { setMaxListeners } from "node:events";
import type { Job } from "../../engine/light.ts";
import { pathOf, withJob } from "./call.ts";
import type * as Declared from "./declared.ts";
import { EngineProcess } from "./engine-process.ts";
import { failure } from "./error.ts";
import type { Command } from "./process/commands.ts";

export const initProject: typeof Declared.initProject = async (folder, options) => {
  const engine = new EngineProcess(pathOf("initProject", folder));
  return withJob("initProject", options, (job, rest) => engine.run("initProject", rest, job)).finally(() =>
    engine.stop(),
  );
};

export const openProject: typeof Declared.openProject = async (folder = ".", options) => {
  const root = pathOf("openProject", folder);
  const engine = new EngineProcess(root, options?.llmKey);
  await withJob("openProject", options, (job, rest) => engine.run("openProject", rest, job)).catch(async (error) => {
    await engine.stop();
    throw error;
  });
  // The task is the caller's word, and changes only the types.
  return projectOn(engine, root) as never;
};

function projectOn(engine: EngineProcess, root: string): Declared.Project {
  const closing = new AbortController();
  setMaxListeners(0, closing.signal);
  const command =
    <Name extends Command>(name: Name, argument?: object) =>
    (options?: unknown) =>
      withJob(name, options, (job, rest) => engine.run(name, { ...rest, ...argument }, job), closing.signal);
  const withModel = <Result>(
    call: string,
    options: unknown,
    use: (model: Declared.Model, job: Job) => Promise<Result>,
  ) =>
    withJob(
      call,
      options,
      async (job, rest) => use(await (await import("./model.ts")).loadRun(call, root, rest, job), job),
      closing.signal,
    );

  const predictRows = (rows: object[], options: unknown): Promise<unknown> =>
    withModel("predict", options, (model, { signal, report }) =>
      model.predict(rows, { signal, onProgress: report }).finally(model.close),
    );
  const predict = (first: unknown, options?: unknown): Promise<unknown> =>
    Array.isArray(first) ? predictRows(first, options) : command("predict")(first);

  // An overloaded method's result depends on `out`, which the type of its command doesn't say.
  type Methods = Declared.Project;
  return {
    root,
    load: command("load"),
    download: command("download"),
    stats: command("stats"),
    conflicts: command("conflicts"),
    explain: (id, options) => command("explain", { id })(options),
    next: command("next"),
    suggest: command("suggest"),
    groups: command("groups"),
    check: command("check"),
    drift: command("drift"),
    report: command("report"),
    label: command("label") as Methods["label"],
    votes: command("votes") as Methods["votes"],
    facts: command("facts") as Methods["facts"],
    train: command("train"),
    runs: command("runs"),
    run: (number, options) => command("run", { number })(options),
    predict: predict as Methods["predict"],
    loadModel: (options) => withModel("loadModel", options, async (model) => model),
    export: command("export"),
    close() {
      closing.abort(failure("bad-usage", "The project has been closed. Open it again."));
      return engine.stop();
    },
  };
}
