// A trained model in the caller's own thread, since a hop to another would take longer than classifying a row.
import * as z from "zod";
import { importJson, importModel, type Job, type ModelSource } from "../../engine/light.ts";
import { withJob } from "./call.ts";
import type { Model, ModelServer } from "./declared.ts";
import { LfLensError } from "./error.ts";
import { parseOptions, runChoice, serving } from "./parse.ts";

const noOptions = z.object({});

export function loadExported(source: ModelSource, options: object, job: Job): Promise<Model> {
  parseOptions("loadModel", noOptions, options);
  return load(source, job);
}

export function loadRun(call: string, root: string, options: object, job: Job): Promise<Model> {
  return load({ root, ...parseOptions(call, runChoice, options) }, job);
}

async function load(source: ModelSource, job: Job): Promise<Model> {
  const { openModel } = await importModel();
  const model = await openModel(source, {}, job).catch(withProblems);
  // What is wrong with the model must show now, and not in the first call.
  await model.rowReader().catch((error) => {
    model.close();
    return withProblems(error);
  });
  for (const warning of model.files.warnings) job.announce?.(`warning: ${warning}`);
  const servers: ModelServer[] = [];
  return {
    task: model.files.task as Model["task"],
    classes: [...model.classes],
    predict: (rows, options) =>
      withJob("predict", options, (own, rest) => {
        parseOptions("predict", noOptions, rest);
        return model.predict(rows, own, process.cwd()).catch(withProblems);
      }),
    serve: (options) =>
      withJob("serve", options, async ({ announce: log = () => {} }, rest) => {
        const { maxMegabytes: megabytes, maxRows: rows, allowHost, ...address } = parseOptions("serve", serving, rest);
        const { serveModel } = await import("../http/server.ts");
        const settings = { ...address, megabytes, rows, allowedHosts: [allowHost].flat(), log };
        const server = await serveModel(model, settings).catch(withProblems);
        servers.push(server);
        return server;
      }),
    async close() {
      await Promise.all(servers.map((server) => server.close()));
      model.close();
    },
  };
}

async function withProblems(error: unknown): Promise<never> {
  throw new LfLensError((await importJson()).failureAsJson(error));
}
