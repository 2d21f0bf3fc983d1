import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CliError } from "../errors.ts";
import { readText } from "../files.ts";
import type { Runtime } from "../host.ts";

const FLAGS = [
  ...["--include=dev", "--no-audit", "--no-fund", "--no-update-notifier"],
  // By default npm retries a refused connection for over a minute.
  ...["--fetch-retry-mintimeout=500", "--fetch-retry-maxtimeout=2000"],
];

interface Lock {
  packages: Record<string, { version?: string; resolved?: string; integrity?: string }>;
}

/**
 * The lock file that we ship names no registry, so npm would fetch each package's list of versions
 * only to learn its address. That is a fifth of the install, and the address is easy to foresee.
 */
export async function installWithNpm(
  dir: string,
  install: (...flags: string[]) => Promise<void>,
  runtime: Runtime,
): Promise<void> {
  const file = join(dir, "package-lock.json");
  const shipped = existsSync(file) && !existsSync(join(dir, "node_modules")) && readText(file);
  const registry = shipped && !shipped.includes('"resolved"') && (await registryOf(dir, runtime));
  if (!shipped || !registry) return install(...FLAGS);
  try {
    writeFileSync(file, withAddresses(JSON.parse(shipped), registry));
    await install(...FLAGS, "--prefer-offline");
  } catch (error) {
    writeFileSync(file, shipped);
    if (error instanceof CliError && error.code !== "install-failed") throw error;
    // Some registries keep their tarballs elsewhere.
    await install(...FLAGS);
  }
}

async function registryOf(cwd: string, runtime: Runtime): Promise<string | undefined> {
  const { run } = await import("../processes.ts");
  const registry =
    runtime.host.env.npm_config_registry ??
    (await run("npm", ["config", "get", "registry"], runtime, { cwd })).stdout;
  // One with a password in it must not reach a file that is committed.
  return /^https?:\/\/[^@\s]+$/.test(registry) ? registry.replace(/\/+$/, "") : undefined;
}

function withAddresses(lock: Lock, registry: string): string {
  for (const [path, entry] of Object.entries(lock.packages)) {
    const name = path.split("node_modules/").at(-1) ?? "";
    if (entry.integrity)
      entry.resolved = `${registry}/${name}/-/${name.split("/").at(-1)}-${entry.version}.tgz`;
  }
  return `${JSON.stringify(lock, null, 2)}\n`;
}
