// The part of the public API that loads quickly, for the library that runs in users' own programs.
export type { Job } from "./core/job.ts";
export { OneAtATime } from "./core/one-at-a-time.ts";
export { didYouMean } from "./core/wording.ts";
export { Subprocess } from "./execution/subprocess.ts";
export type { ModelSource } from "./project/prediction/sources.ts";
export const importModel = () => import("./project/prediction/model.ts");
export const importJson = () => import("./project/report/as-json.ts");
