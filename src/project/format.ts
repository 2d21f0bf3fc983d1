import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Project } from "../languages/project.ts";
import { venvProgram } from "../languages/python/venv.ts";
import type { Runtime } from "../util/host.ts";

/** Keeps a command line within Windows' limit. */
const FILES_AT_ONCE = 250;

/**
 * Lays out files that we have just generated in the project's own style, with its own formatter.
 * They are valid without this, so a project that has no formatter installed is left as it is.
 */
export async function formatFiles(
  { language, dir }: Project,
  paths: string[],
  runtime: Runtime,
): Promise<void> {
  const ruff = venvProgram(join(dir, ".venv"), "ruff", runtime.host);
  const biome = join(dir, "node_modules", "@biomejs", "biome", "bin", "biome");
  const [program, command, args, extension] =
    language === "python"
      ? [ruff, ruff, ["format", "--no-cache"], ".py"]
      : [
          biome,
          runtime.host.execPath,
          [biome, "check", "--write", "--linter-enabled=false"],
          ".ts",
        ];
  const files = paths.filter((path) => path.endsWith(extension));
  if (!existsSync(program)) return;
  const { runProcess } = await import("../util/process.ts");
  for (let start = 0; start < files.length; start += FILES_AT_ONCE) {
    await runProcess(command, [...args, ...files.slice(start, start + FILES_AT_ONCE)], runtime, {
      cwd: dir,
    });
  }
}
