import { mkdirSync, mkdtempSync, realpathSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { installPackedCli } from "./packed-cli.js";

/** Makes the scratch folder. Except for unit tests, it also packs the CLI and installs it there. */
export default async function setup(project) {
  const root = realpathSync.native(mkdtempSync(join(tmpdir(), "cms-test-")));
  // Kept between runs: downloads only, never a client's settings.
  const caches = join(tmpdir(), "create-mcp-server-test-caches");
  mkdirSync(caches, { recursive: true });
  const cli = project.name === "unit" ? {} : await installPackedCli(root, caches);
  project.provide("run", { root, caches, ...cli });
  return () => rm(root, { recursive: true, force: true, maxRetries: 3 });
}
