import type { CiSetup, Project } from "../language.ts";
import { pythonCommands } from "./commands.ts";

export async function pythonCiSetup({ packageManager }: Project): Promise<CiSetup> {
  return {
    action: packageManager === "uv" ? "astral-sh/setup-uv@v7" : "actions/setup-python@v6",
    inputs: { "python-version": "3.13" },
    install: pythonCommands(packageManager, "linux").install.split(" && "),
  };
}
