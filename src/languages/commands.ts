import { shellSequence } from "../util/shell.ts";
import type { LanguageId } from "./project.ts";

export type ProjectCommands = Record<
  "install" | "test" | "typecheck" | "lint" | "format" | "inspect",
  string
>;

/** What a generated project's owner types, as its README and our messages give it. */
export function projectCommands(
  language: LanguageId,
  manager: string,
  platform: NodeJS.Platform,
): ProjectCommands {
  if (language === "typescript") {
    const run = (script: string) => `${manager} run ${script}`;
    return {
      install: `${manager} install`,
      test: manager === "bun" ? run("test") : `${manager} test`,
      typecheck: run("typecheck"),
      lint: run("lint"),
      format: run("format"),
      inspect: run("inspect"),
    };
  }
  const run = (program: string) => pythonProgram(program, manager, platform);
  const python = platform === "win32" ? "py" : "python3";
  const withPip = [
    `${python} -m venv .venv`,
    `${run("pip")} install -U pip`,
    `${run("pip")} install -e . --group dev`,
  ];
  return {
    install: manager === "uv" ? "uv sync" : shellSequence(withPip, platform),
    test: run("pytest"),
    typecheck: run("mypy"),
    lint: `${run("ruff")} check`,
    format: `${run("ruff")} format`,
    inspect: `npx ${INSPECTOR} ${run("python")} src/launch.py`,
  };
}

export const INSPECTOR = "@modelcontextprotocol/inspector@2.19.0";

/** How to run a program of a Python project's environment, from the project's folder. */
export function pythonProgram(program: string, manager: string, platform: NodeJS.Platform): string {
  if (manager === "uv") return `uv run ${program}`;
  const python = platform === "win32" ? ".venv\\Scripts\\python" : ".venv/bin/python";
  // The scripts that pip writes do not start from a folder with a `$` in its path.
  return program === "python" ? python : `${python} -m ${program}`;
}
