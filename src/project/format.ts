import { existsSync } from "node:fs";
import type { Project } from "../languages/language.ts";
import type { Runtime } from "../util/host.ts";
import { runProcess } from "../util/process.ts";

/** Keeps a command line within Windows' limit. */
const FILES_AT_ONCE = 250;

/**
 * Formats files that we have just generated in the project's own style, with its own formatter.
 * They are valid without this, so a project that has no formatter installed is left as it is.
 */
export async function formatFiles(
  { language, dir }: Project,
  paths: string[],
  runtime: Runtime,
): Promise<void> {
  const { file, command, args } = language.formatter(dir, runtime.host);
  if (!existsSync(file)) return;
  const files = paths.filter((path) => path.endsWith(language.extension));
  for (let start = 0; start < files.length; start += FILES_AT_ONCE) {
    await runProcess(command, [...args, ...files.slice(start, start + FILES_AT_ONCE)], runtime, {
      cwd: dir,
    });
  }
}
