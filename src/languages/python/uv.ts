import { existsSync } from "node:fs";
import { join } from "node:path";
import { CliError } from "../../util/errors.ts";
import type { Runtime } from "../../util/host.ts";
import { installStep, requireTool } from "../install-step.ts";
import {
  type Environment,
  keepsTestedPins,
  normalizedName,
  OLDEST_MINOR,
  TESTED_VERSIONS,
} from "./venv.ts";

const NO_PYTHON = /No interpreter found|download.*\bcpython-/is;

export async function installWithUv(environment: Environment, runtime: Runtime): Promise<void> {
  const { dir, manifest } = environment;
  const sdk = manifest.project?.dependencies?.find((line) => normalizedName(line) === "mcp");
  if (sdk && !existsSync(join(dir, "uv.lock")) && keepsTestedPins(environment)) {
    // Only `add` takes constraints. Adding what is already there just writes the lock file.
    await withTestedVersions(["add", sdk, "--no-sync", "-c"], environment, runtime);
  }
  // Our launcher needs no installed copy of the project, which saves fetching a build backend.
  const ours = manifest.tool?.["create-mcp-server"] ? ["--no-install-project"] : [];
  await uv(["sync", "--inexact", ...ours], environment, runtime);
}

/** Installs the tested versions all at once. Resolving them, for the lock file, takes longer. */
export async function installUnlocked(environment: Environment, runtime: Runtime): Promise<void> {
  const { venv } = environment;
  // Or its scripts, such as pytest, would stop working when the project is moved.
  await uv(["venv", "--relocatable", venv], environment, runtime);
  const install = ["pip", "install", "--python", venv, "--no-deps", "-r"];
  await withTestedVersions(install, environment, runtime).catch((error) => {
    // uv's settings for `uv pip`, such as require-hashes, do not hold for a project.
    if (!(error instanceof CliError) || error.code !== "install-failed") throw error;
    return installWithUv(environment, runtime);
  });
}

/** `args` ends in the flag that takes their file. uv would split a whole path at its spaces. */
async function withTestedVersions(args: string[], environment: Environment, runtime: Runtime) {
  const whole = [...args, TESTED_VERSIONS.file, "--project", environment.dir];
  const run = (...more: string[]) =>
    uv([...whole, ...more], environment, runtime, TESTED_VERSIONS.cwd);
  // Every version is given, so what uv has cached cannot be out of date.
  await run("--offline").catch(() => run());
}

async function uv(args: string[], { dir, venv }: Environment, runtime: Runtime, cwd = dir) {
  requireTool("uv", runtime);
  const env = { VIRTUAL_ENV: undefined, UV_PROJECT_ENVIRONMENT: venv };
  try {
    await installStep(["uv", ...args], runtime, { cwd, env });
  } catch (error) {
    const evidence = error instanceof CliError ? error.evidence : undefined;
    if (!NO_PYTHON.test(evidence ?? "")) throw error;
    throw new CliError(
      "python-missing",
      "uv found no Python that the project can use, and could not fetch one.",
      { evidence, hint: `Install Python 3.${OLDEST_MINOR} or later.` },
    );
  }
}
