import { basename } from "node:path";
import type { StdioEntry } from "../../server/entry.ts";
import { CliError } from "../../util/errors.ts";
import type { Project } from "../language.ts";

/** A .venv's interpreter has another path on Windows. uv finds it. An install would outlast a client's wait. */
export function portablePythonCommand(
  { dir, packageManager }: Project,
  { command, args }: StdioEntry,
) {
  if (packageManager !== "uv") {
    throw new CliError(
      "not-portable",
      `A portable entry runs Python with uv, and ${dir} uses pip.`,
      {
        hint: "Install uv, list the dependencies in pyproject.toml and run uv lock. Or leave out --portable.",
      },
    );
  }
  const program = args.length > 0 ? args : [basename(command, ".exe")];
  return { command: "uv", args: ["run", "--no-sync", "--project", dir, ...program] };
}
