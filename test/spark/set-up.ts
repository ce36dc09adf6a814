import type { TestProject } from "vitest/node";
import { installSparkEnv } from "../../scripts/spark-env.ts";
import { startS3 } from "./stores.ts";

declare module "vitest" {
  interface ProvidedContext {
    s3: { endpoint: string; filer: string };
  }
}

export async function setup(project: TestProject): Promise<() => Promise<void>> {
  installSparkEnv();
  const { stop, ...addresses } = await startS3();
  project.provide("s3", addresses);
  return stop;
}
