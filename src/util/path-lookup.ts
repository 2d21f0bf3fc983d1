import { isAbsolute, join } from "node:path";
import which from "which";
import type { Host } from "./host.ts";
import { mergeVariables } from "./variables.ts";

/** PATHEXT also lists scripts such as `.js`, which only the Windows shell opens. */
const WINDOWS_PROGRAMS = ".com;.exe;.bat;.cmd";

type Machine = Pick<Host, "platform" | "env">;

/** Every executable of that name on the host's PATH, in order, with no link resolved. */
export function findAllOnPath(command: string, { platform, env }: Machine): string[] {
  const path = mergeVariables(platform, env).PATH ?? "";
  if (process.platform === "win32") return findOnWindows(command, path);
  // An empty path would make `which` fall back to this process's own.
  return [...(which.sync(command, { path: path || "\0", all: true, nothrow: true }) ?? [])];
}

export function findOnPath(command: string, host: Machine): string | undefined {
  return findAllOnPath(command, host)[0];
}

/** Given a bare name, `which` would look in the current folder first, and that may be anyone's. */
function findOnWindows(command: string, path: string): string[] {
  const folders = path.replaceAll('"', "").split(";").filter(isAbsolute);
  const candidates = /[\\/]/.test(command)
    ? [command]
    : folders.map((folder) => join(folder, command));
  return candidates.flatMap(
    (file) => which.sync(file, { pathExt: WINDOWS_PROGRAMS, nothrow: true }) ?? [],
  );
}

/** The path to start a program by on Windows, which would search the current folder for a bare name. */
export function programPath(command: string, env: Host["env"]): string {
  if (process.platform !== "win32" || /[\\/]/.test(command)) return command;
  return findOnPath(command, { platform: "win32", env }) ?? systemProgram(command);
}

export function systemProgram(name: string): string {
  return join(process.env.SystemRoot ?? "C:\\Windows", "System32", name);
}
