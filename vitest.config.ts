import { defineConfig } from "vitest/config";

/** The tests in test/NAME. */
const project = (name, options) => ({
  test: {
    name,
    include: [`test/${name}/**/*.test.ts`],
    globalSetup: "test/support/global-setup.ts",
    setupFiles: "test/support/isolate.ts",
    ...options,
  },
});

export default defineConfig({
  test: {
    maxWorkers: 2,
    // Shuffled, so that a test which depends on another fails. Try others with --sequence.seed.
    sequence: { shuffle: { tests: true }, seed: 1 },
    projects: [
      project("unit", { testTimeout: 30_000, isolate: false }),
      project("e2e", { testTimeout: 120_000, hookTimeout: 180_000 }),
      project("interop", { testTimeout: 600_000, hookTimeout: 900_000 }),
    ],
  },
});
