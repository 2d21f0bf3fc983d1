// Whether an entry starts a project in the way that the project itself would be started.

import { existsSync } from "node:fs";
import { dirname, isAbsolute, join } from "node:path";
import { type Project, sourcePath } from "../../languages/language.ts";
import { projectAround } from "../../project/open.ts";
import type { StdioEntry } from "../../server/entry.ts";
import type { LocalTarget } from "../../targets/target.ts";
import { orElse } from "../../util/errors.ts";
import { isSamePath, isWithin, realPathOf } from "../../util/files.ts";
import type { Host, Runtime } from "../../util/host.ts";
import { shellLine } from "../../util/shell.ts";
import { error, type Finding, warning } from "../finding.ts";
import { scriptOf } from "./crash-context.ts";
import { mainPathOf, wantedFolder } from "./paths.ts";

/** Words that only say how to run a script. A repair may drop these, and no other argument. */
const RUNNER_WORD = /^(run|start|python3?|tsx|-y|--yes)$/;

/** Other servers may be kept in the project's folder, or be started there. */
function startsProject(target: LocalTarget, project: Project): boolean {
  const { command, args } = target.entry;
  if (!args.every((arg) => arg === mainPathOf(target.entry) || RUNNER_WORD.test(arg))) return false;
  const script = scriptOf(target);
  if (!script) return /(^|[\\/])(p?npm|yarn|bun)(\.\w+)?$/i.test(command) && args.includes("start");
  const modules = ["stdio", "server"].map((name) =>
    sourcePath(project, name + project.language.extension),
  );
  return [project.language.launcher, "dist/stdio.js", ...modules].some((file) =>
    isSamePath(join(project.dir, file), script),
  );
}

const lineOf = ({ command, args }: StdioEntry, { platform }: Host) =>
  shellLine([command, ...args], platform);

/** For an entry that failed, where it goes around the launcher of a generated project. */
export async function launcherFinding(
  target: LocalTarget,
  runtime: Runtime,
  works: (entry: StdioEntry) => Promise<boolean>,
): Promise<Finding | undefined> {
  const start = scriptOf(target) ?? target.entry.cwd ?? wantedFolder(target);
  if (!start || !target.registered) return undefined;
  const project = orElse(() => projectAround(start, runtime.host), undefined);
  if (!project?.record || !project.isReady() || !startsProject(target, project)) return undefined;
  const own = await project.entry(runtime);
  const line = lineOf(own, runtime.host);
  const repair = (written: StdioEntry) => ({ ...written, command: own.command, args: own.args });
  if (line === lineOf(target.entry, runtime.host) || !(await works(repair(target.entry)))) {
    return undefined;
  }
  const message = "It does not start this way, and it does through the project's launcher.";
  return error("launcher-unused", message, `Start it as: ${line}`, { repair });
}

/** For an entry with the name of the project that was named, where it runs a script elsewhere. */
export async function elsewhereFinding(
  { entry }: LocalTarget,
  project: Project,
  runtime: Runtime,
): Promise<Finding | undefined> {
  const script = mainPathOf(entry);
  if (!script || !isAbsolute(script) || !project.record) return undefined;
  if (existsSync(script)) {
    if (isWithin(realPathOf(script), project.dir)) return undefined;
    const message = `It runs ${script}, so an edit in this folder does not reach it.`;
    return warning("other-copy", message, "To run this one, use the install command with --force.");
  }
  const wasLauncher = script.replaceAll("\\", "/").endsWith(`/${project.language.launcher}`);
  if (!wasLauncher || existsSync(dirname(script)) || !project.isReady()) return undefined;
  const own = await project.entry(runtime);
  const launcher = join(project.dir, project.language.launcher);
  // A Python project's interpreter has moved with it.
  const isCommandGone = isAbsolute(entry.command) && !existsSync(entry.command);
  const repair = (written: StdioEntry) => ({
    ...written,
    command: isCommandGone ? own.command : written.command,
    args: written.args.with(entry.args.indexOf(script), launcher),
  });
  const message = `${script} does not exist. The project seems to have moved to this folder.`;
  return error("path-missing", message, `Point the entry at ${launcher}.`, { repair });
}
