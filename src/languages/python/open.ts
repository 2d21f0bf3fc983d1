import { existsSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import type { Draft } from "../../draft/draft.ts";
import { CliError } from "../../util/errors.ts";
import { isFile, readText } from "../../util/files.ts";
import type { Host } from "../../util/host.ts";
import { findOnPath } from "../../util/path-lookup.ts";
import type { Match, OpenOptions, ProjectDetails } from "../language.ts";
import {
  normalizedName,
  PYPROJECT,
  PYTHON_LAUNCHER,
  type Pyproject,
  parsePyproject,
} from "./manifest.ts";
import { installWithUv } from "./uv.ts";
import { installWithPip, venvProgram } from "./venv.ts";
import { findUvWorkspace, generatedVenv } from "./workspace.ts";

const USUAL_SCRIPTS = ["server.py", "mcp_server.py", "main.py", "app.py", "src/server.py"];

export function defaultPythonManager(host: Host): string {
  return findOnPath("uv", host) ? "uv" : "pip";
}

export function detectPythonProject(dir: string): Match | undefined {
  const isPython = readdirSync(dir).some((name) => name === PYPROJECT || name.endsWith(".py"));
  return isPython ? "sources" : undefined;
}

export function openPythonProject(draft: Draft, host: Host, options: OpenOptions): ProjectDetails {
  const { dir } = draft;
  const { script } = options;
  const manifest = parsePyproject(draft.peek(PYPROJECT) ?? "", join(dir, PYPROJECT));
  const record = manifest.tool?.["create-mcp-server"];
  const workspace = record?.packageManager === "pip" ? undefined : findUvWorkspace(dir);
  const venv = record || script === join(dir, PYTHON_LAUNCHER) ? generatedVenv(dir) : findVenv(dir);
  const python = venvProgram(venv, "python", host);
  const isForPip = existsSync(venv)
    ? existsSync(venvProgram(venv, "pip", host))
    : record?.packageManager === "pip";
  // uv installs only what pyproject.toml lists.
  const listsElsewhere = !manifest.project?.dependencies?.length && requirementsIn(dir).length > 0;
  const usesPip = (isForPip || listsElsewhere) && !workspace && !existsSync(join(dir, "uv.lock"));
  const packageManager =
    options.packageManager ?? (manifest.project && !usesPip ? defaultPythonManager(host) : "pip");
  const environment = { dir, venv, manifest, workspace };
  const requirements = () =>
    manifest.project?.dependencies?.length ? manifest.project.dependencies : requirementsIn(dir);

  return {
    name: record?.name ?? manifest.project?.name ?? basename(dir),
    record,
    sourceFolder: `src/${record?.package ?? ""}/`,
    packageManager,
    workspace,
    isReady() {
      if (!existsSync(python)) return false;
      const installed = installedIn(venv, host);
      // Whether a requirement with a marker applies here is for the installer to say.
      return requirements().every(
        (line) => line.includes(";") || installed.has(normalizedName(line)),
      );
    },
    async prepare(runtime) {
      if (!manifest.project && !existsSync(join(dir, "requirements.txt"))) {
        throw manifest.tool?.poetry
          ? new CliError("venv-missing", `${dir} is a Poetry project, and has no .venv.`, {
              hint: "Run `poetry config --local virtualenvs.in-project true`, then `poetry install`. Or give the Python that `poetry env info -e` shows, and the script, after --.",
            })
          : new CliError(
              "venv-missing",
              `${dir} has no .venv, and no file that lists its dependencies.`,
              {
                hint: "Make one there with `python -m venv .venv`, and install `mcp` into it.",
              },
            );
      }
      await (packageManager === "uv" ? installWithUv : installWithPip)(environment, runtime);
    },
    async entry() {
      const file = script ?? (record && join(dir, PYTHON_LAUNCHER));
      if (file) return { command: python, args: [file], env: {} };
      const command = manifest["build-system"] ? consoleScript(manifest) : undefined;
      const usual = serverScripts(dir);
      // `uv init --package` leaves a command that only prints a greeting, beside the real script.
      if (command && usual.length === 0)
        return { command: venvProgram(venv, command, host), args: [], env: {} };
      return { command: python, args: [onlyScript(dir, usual)], env: {} };
    },
  };
}

function findVenv(dir: string): string {
  const own = [".venv", "venv"]
    .map((name) => join(dir, name))
    .find((venv) => existsSync(join(venv, "pyvenv.cfg")));
  return own ?? join(findUvWorkspace(dir)?.root ?? dir, ".venv");
}

function requirementsIn(dir: string): string[] {
  const file = join(dir, "requirements.txt");
  return existsSync(file) ? (readText(file).match(/^\w[\w.-]*(?![\w.+-]*:\/\/)\b.*/gm) ?? []) : [];
}

function installedIn(venv: string, host: Host): Set<string> {
  const list = (folder: string) => (existsSync(folder) ? readdirSync(folder) : []);
  const libraries =
    host.platform === "win32" ? ["Lib"] : list(join(venv, "lib")).map((name) => join("lib", name));
  const names = libraries.flatMap((library) => list(join(venv, library, "site-packages")));
  return new Set(
    names
      .flatMap((name) => name.match(/^(.+?)-\d.*\.(dist|egg)-info$/)?.[1] ?? [])
      .map(normalizedName),
  );
}

function consoleScript({ project }: Pyproject): string | undefined {
  const names = Object.keys(project?.scripts ?? {});
  if (names.length === 1) return names[0];
  return names.find((name) => /mcp/i.test(name)) ?? names.find((name) => name === project?.name);
}

/** The scripts that use an MCP library and start something, the usual names before any other. */
function serverScripts(dir: string): string[] {
  const isServer = (name: string) => {
    const text = isFile(join(dir, name)) ? readText(join(dir, name)) : "";
    return (
      /^\s*(from|import)\s+(fast)?mcp\b/m.test(text) &&
      /\.run(_stdio_async)?\(/.test(text) &&
      !/ClientSession|\bClient\(/.test(text)
    );
  };
  const usual = USUAL_SCRIPTS.find(isServer);
  return usual
    ? [usual]
    : readdirSync(dir).filter((name) => name.endsWith(".py") && isServer(name));
}

function onlyScript(dir: string, found: string[]): string {
  const scripts =
    found.length > 0 ? found : USUAL_SCRIPTS.filter((name) => isFile(join(dir, name))).slice(0, 1);
  if (scripts.length === 1) return join(dir, scripts[0] as string);
  const problem = scripts.length
    ? `several server scripts: ${scripts.join(", ")}`
    : "no script that starts an MCP server";
  throw new CliError("entry-ambiguous", `${dir} has ${problem}.`, {
    hint: "Give the path of the server's script in place of the folder.",
  });
}
