// What the package's entry loads on first use.
import { pathOf, withJob } from "./call.ts";
import type * as Declared from "./declared.ts";

export { initProject, openProject } from "./project.ts";

export const loadModel: typeof Declared.loadModel = async (folder, options) => {
  const source = { folder: pathOf("loadModel", folder) };
  const model = withJob("loadModel", options, async (job, rest) =>
    (await import("./model.ts")).loadExported(source, rest, job),
  );
  // The task is the caller's word, and changes only the types.
  return model as never;
};
