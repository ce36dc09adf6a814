// `npm run test:platforms` runs these on Linux. Each installs something large, so none is part of `npm test`.
import { defineConfig } from "vitest/config";

const SECONDS = 1000;

const project = (name, files) => ({
  test: {
    name,
    include: files.map((file) => `test/platforms/${file}`),
    globalSetup: `test/platforms/set-up/${name}.ts`,
    testTimeout: 900 * SECONDS,
    expect: { poll: { timeout: 240 * SECONDS, interval: 200 } },
  },
});

export default defineConfig({
  test: {
    fileParallelism: false,
    reporters: "verbose",
    projects: [
      project("windows", ["everywhere.test.ts", "shipping.test.ts", "packages.test.ts", "windows.test.ts"]),
      project("oldest-node", ["everywhere.test.ts", "shipping.test.ts", "packages.test.ts"]),
      project("datasets", ["datasets.test.ts"]),
    ],
  },
});
