import { INSPECTOR } from "../../server/inspector.ts";
import { shellSequence } from "../../util/shell.ts";
import type { ProjectCommands } from "../language.ts";
import { PYTHON_LAUNCHER } from "./manifest.ts";

/** How to run a program of a Python project's environment, from the project's folder. */
export function pythonProgram(program: string, manager: string, platform: NodeJS.Platform): string {
  if (manager === "uv") return `uv run ${program}`;
  const python = platform === "win32" ? ".venv\\Scripts\\python" : ".venv/bin/python";
  // The scripts that pip writes do not start from a folder with a `$` in its path.
  return program === "python" ? python : `${python} -m ${program}`;
}

export function pythonCommands(manager: string, platform: NodeJS.Platform): ProjectCommands {
  const run = (program: string) => pythonProgram(program, manager, platform);
  const python = platform === "win32" ? "py" : "python3";
  // On Windows, Python before 3.12.4 cannot start with an editable install whose path is not ASCII.
  const project = platform === "win32" ? "." : "-e .";
  const withPip = [
    `${python} -m venv .venv`,
    `${run("pip")} install -U pip`,
    `${run("pip")} install ${project} --group dev`,
  ];
  return {
    install: manager === "uv" ? "uv sync" : shellSequence(withPip, platform),
    test: run("pytest"),
    typecheck: run("mypy"),
    lint: `${run("ruff")} check`,
    format: `${run("ruff")} format`,
    inspect: `npx ${INSPECTOR} ${run("python")} ${PYTHON_LAUNCHER}`,
  };
}
