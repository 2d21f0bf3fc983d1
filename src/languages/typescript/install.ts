import { join } from "node:path";
import { replaceFile } from "../../util/atomic-write.ts";
import { CliError } from "../../util/errors.ts";
import { isFile, readText } from "../../util/files.ts";
import type { Runtime } from "../../util/host.ts";
import { sameData } from "../../util/json.ts";
import { runProcess } from "../../util/process.ts";
import { installStep, SILENCE_SECONDS } from "../install-step.ts";
import type { PackageJson } from "./manifest.ts";

const FLAGS = [
  // The programs of esbuild, TypeScript and Biome are optional dependencies.
  ...["--include=dev", "--include=optional", "--no-audit", "--no-fund", "--no-update-notifier"],
  // By default npm retries a refused connection for over a minute.
  ...["--fetch-retry-mintimeout=500", "--fetch-retry-maxtimeout=2000"],
];
/** By default npm waits five minutes for a silent registry, three times over. */
const IMPATIENT = [`--fetch-timeout=${SILENCE_SECONDS * 1000}`, "--fetch-retries=1"];
const DEFAULT_TIMEOUT = "300000";

/** Version 0.1.0 left these in a project's lock file when it was killed during an install. */
const PLACEHOLDER_ADDRESS = /,\s*"resolved": "https:\/\/registry\.invalid\/[^"]*"/g;

/** npm rewrites a lock file in place, which a kill could cut short, so it saves only if it must. */
function npmInstallFlags(dir: string, manifest: PackageJson): string[] {
  const file = join(dir, "package-lock.json");
  if (!manifest.createMcpServer || !isFile(file)) return FLAGS;
  const saved = readText(file);
  const lock = saved.replace(PLACEHOLDER_ADDRESS, "");
  if (lock !== saved) replaceFile(file, lock);
  return isUpToDate(lock, manifest) ? [...FLAGS, "--no-save"] : FLAGS;
}

function isUpToDate(lock: string, manifest: PackageJson): boolean {
  try {
    const root: PackageJson = JSON.parse(lock).packages[""];
    return (["dependencies", "devDependencies"] as const).every((key) =>
      sameData(root[key], manifest[key]),
    );
  } catch {
    // npm repairs a lock file that has merge conflicts.
    return false;
  }
}

export async function installDependencies(
  dir: string,
  packageManager: string,
  manifest: PackageJson,
  runtime: Runtime,
): Promise<void> {
  // In CI, pnpm and Yarn refuse to write a lock file; in production, all four skip the build tools.
  const env = { NODE_ENV: undefined, YARN_ENABLE_IMMUTABLE_INSTALLS: "false" };
  const install = (flags: string[]) =>
    installStep([packageManager, "install", ...flags], runtime, { cwd: dir, env });
  if (packageManager !== "npm")
    return install(packageManager === "pnpm" ? ["--no-frozen-lockfile"] : []);
  const flags = npmInstallFlags(dir, manifest);
  try {
    await install([...flags, ...IMPATIENT]);
  } catch (error) {
    // Asking npm for a setting is slow, so it is done only now.
    const isUnreachable = error instanceof CliError && error.code === "registry-unreachable";
    if (!isUnreachable || !(await hasOwnTimeout(dir, runtime))) throw error;
    await install(flags);
  }
}

async function hasOwnTimeout(cwd: string, runtime: Runtime): Promise<boolean> {
  const args = ["config", "get", "fetch-timeout", "--workspaces=false"];
  const { ok, stdout } = await runProcess("npm", args, runtime, { cwd });
  return ok && stdout.trim() !== DEFAULT_TIMEOUT;
}
