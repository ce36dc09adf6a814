import { packageVsix } from "./vsix.ts";

await packageVsix();
