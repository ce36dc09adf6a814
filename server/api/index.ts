// The package's entry. LFs' own tests import it too, so all but the LFs' helpers loads on first use.
import type * as Declared from "./declared.ts";
import { LfLensError as Failure } from "./error.ts";

export * from "../../engine/sources/typescript/sdk/index.ts";

const library = (): Promise<typeof import("./library.ts")> => import("#library" as string);

export const loadModel: typeof Declared.loadModel = async (...args) => (await library()).loadModel(...args);
export const openProject: typeof Declared.openProject = async (...args) => (await library()).openProject(...args);
export const initProject: typeof Declared.initProject = async (...args) => (await library()).initProject(...args);
export const LfLensError: typeof Declared.LfLensError = Failure;
