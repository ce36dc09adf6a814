export { type AskOptions, askOnDemand, isAsking } from "./ask.ts";
export type { FrontEnd } from "./front-end.ts";
export { type Initialised, type InitOptions, initAsJson, initProject } from "./init/init.ts";
export * from "./results.ts";
export { takeSnapshot } from "./take-snapshot.ts";
