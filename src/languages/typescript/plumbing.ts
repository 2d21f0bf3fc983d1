import { join } from "node:path";
import { findUp } from "../../util/files.ts";
import type { PlumbingSupport } from "../language.ts";

const TSC = join("node_modules", "typescript", "bin", "tsc");

export const typescriptPlumbing: PlumbingSupport = {
  lockFiles: ["package-lock.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock"],
  httpBuild: ({ language }) => [language.http.launcher, "--build"],
  typeCheck: ({ dir }) => [findUp(dir, TSC) ?? TSC],
  mockFile: "mock-api.ts",
};
