import { existsSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { CliError } from "../errors.ts";
import { readText } from "../files.ts";
import type { Host, Variables } from "../host.ts";
import type { Project } from "./project.ts";

const FLAGS = [
  ...["--include=dev", "--no-audit", "--no-fund", "--no-update-notifier"],
  // By default npm retries a refused connection for over a minute.
  ...["--fetch-retry-mintimeout=500", "--fetch-retry-maxtimeout=2000"],
];

/** npm puts the person's own registry in its place, and saves the lock file without either. */
const STAND_IN = "registry.invalid";
const FORESEEING = [
  `--replace-registry-host=${STAND_IN}`,
  "--omit-lockfile-registry-resolved",
  "--prefer-offline",
];

interface Lock {
  packages: Record<string, { name?: string; version?: string; integrity?: string }>;
}

/**
 * The lock file that we ship has no addresses, so npm would fetch each package's list of versions
 * only to learn one. That is a fifth of the install, and the address is easy to foresee.
 */
export async function installWithNpm(
  { dir, record }: Pick<Project, "dir" | "record">,
  install: (flags: string[], env: Variables) => Promise<void>,
  host: Host,
): Promise<void> {
  const env = threadsFor(host);
  const file = join(dir, "package-lock.json");
  if (!record || !existsSync(file)) return install(FLAGS, env);
  // A run that was killed may have left it.
  dropStandIn(file);
  const lock = readText(file);
  if (lock.includes('"resolved"') || existsSync(join(dir, "node_modules")))
    return install(FLAGS, env);
  try {
    writeFileSync(file, withAddresses(JSON.parse(lock)));
    await install([...FLAGS, ...FORESEEING], env).finally(() => dropStandIn(file));
  } catch (error) {
    const isOurGuess = error instanceof CliError && error.evidence?.includes(STAND_IN);
    if (error instanceof CliError && error.code !== "install-failed" && !isOurGuess) throw error;
    // Some registries keep their tarballs elsewhere.
    await install(FLAGS, env);
  }
}

function dropStandIn(file: string): void {
  const lock = readText(file);
  const address = new RegExp(`,\\s*"resolved": "https://${STAND_IN}/[^"]*"`, "g");
  if (lock.includes(STAND_IN)) writeFileSync(file, lock.replace(address, ""));
}

/** npm unpacks on its main thread, which four file threads starve on a small machine. */
function threadsFor({ platform, env }: Host): Variables {
  const spare = Math.max(1, availableParallelism() - 1);
  // On Windows, those threads mostly wait for the virus scanner.
  if (platform === "win32" || env.UV_THREADPOOL_SIZE || spare >= 4) return {};
  return { UV_THREADPOOL_SIZE: String(spare) };
}

function withAddresses(lock: Lock): string {
  for (const [path, entry] of Object.entries(lock.packages)) {
    const name = entry.name ?? path.split("node_modules/").at(-1) ?? "";
    const tarball = `${name.split("/").at(-1)}-${entry.version}.tgz`;
    if (entry.integrity)
      Object.assign(entry, { resolved: `https://${STAND_IN}/${name}/-/${tarball}` });
  }
  return `${JSON.stringify(lock, null, 2)}\n`;
}
