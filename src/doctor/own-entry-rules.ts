// Whether an entry starts a project in the way that the project itself would be started.
import { existsSync } from "node:fs";
import { dirname, isAbsolute, relative } from "node:path";
import { realPathOf } from "../config/disk.ts";
import type { StdioEntry } from "../entry.ts";
import { CliError } from "../errors.ts";
import { folderWith, isWithin } from "../files.ts";
import type { Host, Runtime } from "../host.ts";
import { openProject } from "../languages/open.ts";
import type { Project } from "../languages/project.ts";
import { shellLine } from "../shell.ts";
import { scriptOf } from "./crash.ts";
import { error, type Fault, warning } from "./finding.ts";
import { mainPathOf, wantedFolder } from "./path-rules.ts";
import type { LocalSubject } from "./subject.ts";

const SERVER_FILE = /^((src|dist)[\\/](\w+[\\/])?(launch|stdio|server)\.(ts|js|py)|launch\.js)$/;

const startingAs =
  ({ command, args }: StdioEntry) =>
  (written: StdioEntry): StdioEntry => ({ ...written, command, args });

const lineOf = ({ command, args }: StdioEntry, { platform }: Host) =>
  shellLine([command, ...args], platform);

/** For an entry that failed, where it goes around the launcher of a generated project. */
export async function launcherFault(
  subject: LocalSubject,
  runtime: Runtime,
  works: (entry: StdioEntry) => Promise<boolean>,
): Promise<Fault | undefined> {
  const script = scriptOf(subject);
  const start = script ?? subject.entry.cwd ?? wantedFolder(subject);
  const project = start && subject.registered ? generatedProjectAt(start, runtime.host) : undefined;
  if (!project?.isReady()) return undefined;
  // Some other server may be kept in the project's folder, or be started there.
  const isItsServer = script
    ? SERVER_FILE.test(relative(project.dir, script))
    : subject.name === project.name;
  if (!isItsServer) return undefined;
  const own = await project.entry(runtime);
  const line = lineOf(own, runtime.host);
  const repair = startingAs(own);
  if (line === lineOf(subject.entry, runtime.host) || !(await works(repair(subject.entry)))) {
    return undefined;
  }
  const message = "It does not start this way, and it does through the project's launcher.";
  return error("launcher-unused", message, `Start it as: ${line}`, { repair });
}

function generatedProjectAt(path: string, host: Host): Project | undefined {
  const root = folderWith(path, ["package.json", "pyproject.toml"]);
  try {
    const project = root ? openProject(root, host) : undefined;
    return project?.record && project;
  } catch (thrown) {
    if (thrown instanceof CliError) return undefined;
    throw thrown;
  }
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
  if (existsSync(dirname(script)) || !project.isReady()) return undefined;
  const own = await project.entry(runtime);
  const message = `${script} does not exist. The project seems to have moved to this folder.`;
  const fix = `Start it as: ${lineOf(own, runtime.host)}`;
  return error("path-missing", message, fix, { repair: startingAs(own) });
}
