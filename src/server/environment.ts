import { win32 } from "node:path";
import type { Host, Variables } from "../util/host.ts";
import { mergeVariables } from "../util/variables.ts";

const INHERITED = {
  posix: ["HOME", "LOGNAME", "SHELL", "TMPDIR", "USER"],
  windows: [
    "APPDATA",
    "COMSPEC",
    "HOMEDRIVE",
    "HOMEPATH",
    "LOCALAPPDATA",
    "PATH",
    "PATHEXT",
    "PROCESSOR_ARCHITECTURE",
    "PROGRAMFILES",
    "SYSTEMDRIVE",
    "SYSTEMROOT",
    "TEMP",
    "USERNAME",
    "USERPROFILE",
  ],
};

/** Where a server is started, and with which variables beneath its entry's own. */
export interface LaunchEnvironment {
  cwd: string;
  env: Variables;
}

/** What a desktop app gives a server: nothing from the shell's profile, and an unrelated folder. */
export function desktopEnvironment(host: Host): LaunchEnvironment {
  const shell = mergeVariables(host.platform, host.env);
  const pick = (names: string[]) => Object.fromEntries(names.map((name) => [name, shell[name]]));
  return host.platform === "win32"
    ? { cwd: win32.parse(host.home).root, env: pick(INHERITED.windows) }
    : { cwd: "/", env: { ...pick(INHERITED.posix), PATH: "/usr/bin:/bin:/usr/sbin:/sbin" } };
}
