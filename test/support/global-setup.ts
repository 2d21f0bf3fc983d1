import { mkdirSync, mkdtempSync, realpathSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { installPackedCli } from "./packed-cli.js";

/** Packs the CLI and installs the tarball outside the checkout, once for all tests. */
export default async function setup(project) {
  const root = realpathSync.native(mkdtempSync(join(tmpdir(), "cms-test-")));
  // Kept between runs: downloads only, never a client's settings.
  const caches = join(tmpdir(), "create-mcp-server-test-caches");
  mkdirSync(caches, { recursive: true });
  project.provide("run", { root, caches, ...(await installPackedCli(root, caches)) });
  return () => rm(root, { recursive: true, force: true, maxRetries: 3 });
}
