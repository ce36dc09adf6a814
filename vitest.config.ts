import { defineConfig } from "vitest/config";

const SECONDS = 1000;

export default defineConfig({
  test: {
    globalSetup: "test/support/set-up.ts",
    projects: [
      {
        test: {
          name: "headless",
          include: ["test/{engine,server,python,pinned}/**/*.test.ts"],
          testTimeout: 120 * SECONDS,
          expect: { poll: { timeout: 30 * SECONDS } },
        },
      },
      {
        test: {
          name: "spark",
          include: ["test/spark/*.test.ts"],
          globalSetup: "test/spark/set-up.ts",
          // Three Java processes need the whole machine.
          sequence: { groupOrder: 2 },
          testTimeout: 600 * SECONDS,
          hookTimeout: 240 * SECONDS,
          expect: { poll: { timeout: 240 * SECONDS, interval: 100 } },
        },
      },
      {
        test: {
          name: "editor",
          include: ["test/editor/*.test.ts"],
          globalSetup: "test/editor/set-up.ts",
          // An editor needs the whole machine.
          sequence: { groupOrder: 1 },
          fileParallelism: false,
          testTimeout: 600 * SECONDS,
          hookTimeout: 240 * SECONDS,
          expect: { poll: { timeout: 120 * SECONDS, interval: 200 } },
        },
      },
    ],
  },
});
