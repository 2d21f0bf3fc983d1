// Whether an entry starts a project in the way that the project itself would be started.
import { existsSync } from "node:fs";
import { dirname, isAbsolute, join } from "node:path";
import { realPathOf } from "../config/disk.ts";
import type { StdioEntry } from "../entry.ts";
import { orElse } from "../errors.ts";
import { isWithin } from "../files.ts";
import { projectAround } from "../generate/open.ts";
import type { Host, Runtime } from "../host.ts";
import { NODE_LAUNCHER, type Project, PYTHON_LAUNCHER } from "../languages/project.ts";
import { shellLine } from "../shell.ts";
import { scriptOf } from "./crash.ts";
import { error, type Fault, warning } from "./finding.ts";
import { mainPathOf, wantedFolder } from "./path-rules.ts";
import type { LocalSubject } from "./subject.ts";

/** Words that only say how to run a script. Any other is the person's own, and must not be lost. */
const RUNNER_WORD = /^(run|start|python3?|tsx|-y|--yes)$/;

const launcherOf = ({ language }: Project) =>
  language === "python" ? PYTHON_LAUNCHER : NODE_LAUNCHER;

/** Other servers may be kept in the project's folder, or be started there. */
function startsProject(subject: LocalSubject, project: Project): boolean {
  const { command, args } = subject.entry;
  if (!args.every((arg) => arg === mainPathOf(subject.entry) || RUNNER_WORD.test(arg)))
    return false;
  const script = scriptOf(subject);
  if (!script) return /(^|[\\/])(p?npm|yarn|bun)(\.\w+)?$/i.test(command) && args.includes("start");
  const modules = ["stdio", "server"].flatMap((name) => [
    `src/${name}.ts`,
    `src/${project.record?.package}/${name}.py`,
  ]);
  return [launcherOf(project), "dist/stdio.js", ...modules].some(
    (file) => join(project.dir, file) === script,
  );
}

const lineOf = ({ command, args }: StdioEntry, { platform }: Host) =>
  shellLine([command, ...args], platform);

/** For an entry that failed, where it goes around the launcher of a generated project. */
export async function launcherFault(
  subject: LocalSubject,
  runtime: Runtime,
  works: (entry: StdioEntry) => Promise<boolean>,
): Promise<Fault | undefined> {
  const start = scriptOf(subject) ?? subject.entry.cwd ?? wantedFolder(subject);
  if (!start || !subject.registered) return undefined;
  const project = orElse(() => projectAround(start, runtime.host), undefined);
  if (!project?.record || !project.isReady() || !startsProject(subject, project)) return undefined;
  const own = await project.entry(runtime);
  const line = lineOf(own, runtime.host);
  const repair = (written: StdioEntry) => ({ ...written, command: own.command, args: own.args });
  if (line === lineOf(subject.entry, runtime.host) || !(await works(repair(subject.entry)))) {
    return undefined;
  }
  const message = "It does not start this way, and it does through the project's launcher.";
  return error("launcher-unused", message, `Start it as: ${line}`, { repair });
}

/** For an entry with the name of the project that was named, where it runs a script elsewhere. */
export async function elsewhereFault(
  { entry }: LocalSubject,
  project: Project,
  runtime: Runtime,
): Promise<Fault | undefined> {
  const script = mainPathOf(entry);
  if (!script || !isAbsolute(script) || !project.record) return undefined;
  if (existsSync(script)) {
    if (isWithin(realPathOf(script), project.dir)) return undefined;
    const message = `It runs ${script}, so an edit in this folder does not reach it.`;
    return warning("other-copy", message, "To run this one, use the install command with --force.");
  }
  const wasLauncher = script.replaceAll("\\", "/").endsWith(`/${launcherOf(project)}`);
  if (!wasLauncher || existsSync(dirname(script)) || !project.isReady()) return undefined;
  const own = await project.entry(runtime);
  const launcher = join(project.dir, launcherOf(project));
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
