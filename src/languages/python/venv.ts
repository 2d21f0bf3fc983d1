import { existsSync } from "node:fs";
import { join } from "node:path";
import { CliError } from "../../util/errors.ts";
import { readText } from "../../util/files.ts";
import type { Host, Runtime } from "../../util/host.ts";
import { findAllOnPath } from "../../util/path-lookup.ts";
import { runProcess } from "../../util/process.ts";
import { PACKAGE_ROOT } from "../../util/self.ts";
import { installStep } from "../install-step.ts";
import type { Workspace } from "../workspace.ts";
import type { Pyproject } from "./manifest.ts";

export const OLDEST_MINOR = 10;
const PYTHON_NAMES = [
  "python3",
  "python",
  "py",
  ...[15, 14, 13, 12, 11, 10].map((minor) => `python3.${minor}`),
];
export const TESTED_VERSIONS = {
  cwd: join(PACKAGE_ROOT, "templates", "python"),
  file: "constraints.txt",
};
const GET_PYTHON = `Install Python 3.${OLDEST_MINOR} or later, or uv, which can fetch one.`;

/** A project and its virtual environment. */
export interface PythonEnvironment {
  dir: string;
  venv: string;
  manifest: Pyproject;
  workspace?: Workspace;
}

export function venvProgram(venv: string, name: string, host: Host): string {
  return host.platform === "win32" ? join(venv, "Scripts", `${name}.exe`) : join(venv, "bin", name);
}

/** The first Python on the PATH that the SDK supports. */
export async function findPython(runtime: Runtime): Promise<string> {
  let tooOld: string | undefined;
  for (const path of PYTHON_NAMES.flatMap((name) => findAllOnPath(name, runtime.host))) {
    const { ok, output } = await runProcess(path, ["--version"], runtime);
    const [version, major, minor] = (ok && output.match(/Python (\d+)\.(\d+)\S*/)) || [];
    if (Number(major) === 3 && Number(minor) >= OLDEST_MINOR) return path;
    if (version) tooOld ??= `${path} is ${version}`;
  }
  throw tooOld
    ? new CliError(
        "python-too-old",
        `${tooOld}, and the MCP SDK needs 3.${OLDEST_MINOR} or later.`,
        { hint: GET_PYTHON },
      )
    : new CliError("python-missing", "No Python was found on the PATH.", { hint: GET_PYTHON });
}

/** Whether it is ours and asks for nothing but the tested versions, so that the whole set fits it. */
export function keepsTestedPins({ manifest }: PythonEnvironment): boolean {
  if (!manifest.tool?.["create-mcp-server"]) return false;
  const tested = [TESTED_VERSIONS.file, "requirements.in"].flatMap((file) =>
    readText(join(TESTED_VERSIONS.cwd, file)).split("\n"),
  );
  return allRequirements(manifest).every((line) => tested.includes(line.replace(/\[.*?\]/, "")));
}

export async function installWithPip(
  environment: PythonEnvironment,
  runtime: Runtime,
): Promise<void> {
  const { dir, venv } = environment;
  // By default pip tries a silent registry six times.
  const { PIP_RETRIES = "1" } = runtime.host.env;
  const options = {
    cwd: dir,
    env: { PIP_RETRIES, PIP_USER: "0", PIP_NO_INPUT: "1", PIP_DISABLE_PIP_VERSION_CHECK: "1" },
  };
  const python = venvProgram(venv, "python", runtime.host);
  if (!existsSync(python) || !existsSync(venvProgram(venv, "pip", runtime.host))) {
    const create = [await findPython(runtime), "-m", "venv", venv];
    await installStep(create, runtime, { ...options, label: "python -m venv" });
  }
  const wanted = wantedByPip(environment);
  if (wanted.length === 0) return;
  const tested = keepsTestedPins(environment)
    ? ["-c", join(TESTED_VERSIONS.cwd, TESTED_VERSIONS.file)]
    : [];
  const install = [python, "-m", "pip", "install", "--no-compile", ...tested, ...wanted];
  await installStep(install, runtime, { ...options, label: "pip install" });
}

function wantedByPip({ dir, manifest }: PythonEnvironment): string[] {
  if (manifest.tool?.["create-mcp-server"]) return allRequirements(manifest);
  const listed = manifest.project?.dependencies ?? [];
  const file = listed.length === 0 && existsSync(join(dir, "requirements.txt"));
  return [
    ...(manifest["build-system"] ? ["-e", "."] : listed),
    ...(file ? ["-r", "requirements.txt"] : []),
  ];
}

function allRequirements(manifest: Pyproject): string[] {
  const dev = manifest["dependency-groups"]?.dev?.filter((item) => typeof item === "string");
  return [...(manifest.project?.dependencies ?? []), ...(dev ?? [])];
}
