// Records the manual's animation and screenshot in the real editor. It is no part of `npm test`.
import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/recording/{lens,explorer}.ts"],
    fileParallelism: false,
    globalSetup: ["test/support/set-up.ts", "test/editor/set-up.ts"],
    testTimeout: 600_000,
    expect: { poll: { timeout: 120_000, interval: 200 } },
  },
});
