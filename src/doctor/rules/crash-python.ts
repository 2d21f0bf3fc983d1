// Why a Python server ended before it answered.

import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { OLDEST_MINOR, venvProgram } from "../../languages/python/venv.ts";
import { openProject } from "../../project/open.ts";
import { PYTHON, UV } from "../../server/scripts.ts";
import { orElse } from "../../util/errors.ts";
import { error, type Finding } from "../finding.ts";
import { withCommand } from "./command.ts";
import { type Crash, nearScript, versionOf } from "./crash-context.ts";
import { notInstalled, uvAddAdvice } from "./project.ts";

export function oldPythonSdk({ output }: Crash) {
  const signs =
    /No module named 'mcp\.server\.fastmcp|import name '(FastMCP|McpError)' from 'mcp|'Server' object has no attribute '(list_\w+|call_tool)'/;
  if (!signs.test(output)) return undefined;
  return error(
    "python-sdk-v1",
    "The code is written for version 1 of the Python SDK, and version 2 is installed.",
    'Use "from mcp.server import MCPServer" in place of FastMCP (see https://py.sdk.modelcontextprotocol.io/migration/), or require "mcp<2". With uvx, add --with "mcp<2".',
  );
}

export async function oldPython(crash: Crash) {
  const [major = 3, minor = OLDEST_MINOR] = await versionOf(crash, PYTHON);
  if (major >= 3 && minor >= OLDEST_MINOR) return undefined;
  const message = `It is started with Python ${major}.${minor}, and the MCP SDK needs 3.${OLDEST_MINOR} or later.`;
  return otherPython(crash, message) ?? error("python-wrong", message, "Use a newer Python.");
}

/** Where the project has an environment of its own that the entry does not use. */
function otherPython({ target, runtime }: Crash, message: string): Finding | undefined {
  const python = [".venv", "venv"]
    .flatMap((name) => nearScript(target, name) ?? [])
    .map((venv) => venvProgram(venv, "python", runtime.host))
    .find(existsSync);
  const { command } = target.entry;
  if (!python || !PYTHON.test(command) || dirname(python) === dirname(command)) return undefined;
  const fix = `Use the project's own Python as the command: ${python}`;
  return error("python-wrong", message, fix, { repair: withCommand(python) });
}

/** The project of an entry that installs nothing as it starts, such as a portable one. */
function unsyncedProject({ target, runtime }: Crash) {
  const manifest = target.entry.args.includes("--no-sync") && nearScript(target, "pyproject.toml");
  return manifest
    ? orElse(() => openProject(dirname(manifest), runtime.host), undefined)
    : undefined;
}

export function missingPythonPackage(crash: Crash) {
  const module = crash.output.match(/No module named '?([\w.]+)/)?.[1];
  if (!module) return undefined;
  const { project, entry } = crash.target;
  const installable = project ?? unsyncedProject(crash);
  if (installable && !installable.isReady()) return notInstalled(installable, crash.runtime.host);
  const message = `The Python that ${entry.command} runs has no module "${module}".`;
  const manifest = nearScript(crash.target, "pyproject.toml");
  const dir = project?.dir ?? (manifest && dirname(manifest));
  const usesUv =
    project?.packageManager === "uv" ||
    UV.test(entry.command) ||
    nearScript(crash.target, "uv.lock");
  const fix =
    (dir && usesUv && uvAddAdvice(module, dir)) ||
    "Install its package for that very Python, or use the Python of a .venv that has it.";
  return otherPython(crash, message) ?? error("python-package-missing", message, fix);
}
