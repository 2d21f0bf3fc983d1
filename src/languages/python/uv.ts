import { existsSync } from "node:fs";
import { join } from "node:path";
import { CliError } from "../../util/errors.ts";
import type { Runtime } from "../../util/host.ts";
import { installStep, requireTool, SILENCE_SECONDS } from "../install-step.ts";
import { normalizedName } from "./manifest.ts";
import { keepsTestedPins, OLDEST_MINOR, type PythonEnvironment, TESTED_VERSIONS } from "./venv.ts";

const NO_PYTHON = /No interpreter found|download.*\bcpython-/is;

export async function installWithUv(
  environment: PythonEnvironment,
  runtime: Runtime,
): Promise<void> {
  const { dir, venv, manifest, workspace } = environment;
  const isOurs = Boolean(manifest.tool?.["create-mcp-server"]);
  // Or its scripts, such as pytest, would stop working when the project is moved.
  if (isOurs && !workspace && !existsSync(venv))
    await uv(["venv", "--relocatable", venv], environment, runtime);
  const sdk = manifest.project?.dependencies?.find((line) => normalizedName(line) === "mcp");
  // A workspace's lock file keeps the versions that its other members use.
  if (sdk && !workspace && !existsSync(join(dir, "uv.lock")) && keepsTestedPins(environment)) {
    await lockTestedVersions(sdk, environment, runtime).catch((error) => {
      // A policy that refuses only an indirect dependency may allow an older version of it.
      if (!(error instanceof CliError && error.code === "release-too-new")) throw error;
    });
  }
  // Our launcher needs no installed copy of the project, which saves fetching a build backend.
  const ours = isOurs ? ["--no-install-project"] : [];
  await uv(["sync", "--inexact", ...ours], environment, runtime);
}

/** Only `uv add` takes constraints. Adding what is already there just writes the lock file. */
async function lockTestedVersions(sdk: string, environment: PythonEnvironment, runtime: Runtime) {
  // Run in the constraints' folder, since uv would split a whole path at its spaces.
  const { file, cwd } = TESTED_VERSIONS;
  const args = ["add", sdk, "--no-sync", "-c", file, "--project", environment.dir];
  // Every version is given, so what uv has cached cannot be out of date.
  await uv([...args, "--offline"], environment, runtime, cwd).catch(() =>
    uv(args, environment, runtime, cwd),
  );
}

async function uv(args: string[], { dir, venv }: PythonEnvironment, runtime: Runtime, cwd = dir) {
  requireTool("uv", runtime);
  const { UV_HTTP_TIMEOUT = `${SILENCE_SECONDS}`, UV_HTTP_RETRIES = "1" } = runtime.host.env;
  const env = {
    VIRTUAL_ENV: undefined,
    UV_PROJECT_ENVIRONMENT: venv,
    UV_HTTP_TIMEOUT,
    UV_HTTP_RETRIES,
  };
  try {
    await installStep(["uv", ...args], runtime, { cwd, env });
  } catch (error) {
    const output = error instanceof CliError ? error.output : undefined;
    if (!NO_PYTHON.test(output ?? "")) throw error;
    throw new CliError(
      "python-missing",
      "uv found no Python that the project can use, and could not fetch one.",
      { output, hint: `Install Python 3.${OLDEST_MINOR} or later.` },
    );
  }
}
