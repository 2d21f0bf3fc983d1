import { mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { execa } from "execa";
import { scratchEnvironment } from "./environment.js";

export const CHECKOUT = fileURLToPath(new URL("../..", import.meta.url));

/** Installs `npm pack`'s tarball under `root`, as a user would get it. */
export async function installPackedCli(root, caches) {
  const prefix = join(root, "cli");
  mkdirSync(prefix);
  const npm = execa({ env: scratchEnvironment(join(root, "home"), caches), extendEnv: false });
  await npm("npm", ["pack", "--pack-destination", prefix], { cwd: CHECKOUT });
  const tarball = join(prefix, readdirSync(prefix)[0]);
  await npm("npm", ["install", "--prefix", prefix, tarball], { cwd: prefix });
  return { tarball, bin: join(prefix, "node_modules/create-mcp-server/bin/create-mcp-server.js") };
}
