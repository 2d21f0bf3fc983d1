import type { CiSetup, Project } from "../language.ts";
import { pythonCommands, pythonProgram } from "./commands.ts";
import { PYTHON_LAUNCHER } from "./manifest.ts";

export async function pythonCiSetup({ packageManager }: Project): Promise<CiSetup> {
  return {
    action: packageManager === "uv" ? "astral-sh/setup-uv@v7" : "actions/setup-python@v6",
    inputs: { "python-version": "3.13" },
    install: pythonCommands(packageManager, "linux").install.split(" && "),
    start: `${pythonProgram("python", packageManager, "linux")} ${PYTHON_LAUNCHER}`,
  };
}
