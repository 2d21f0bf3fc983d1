import { resolve } from "node:path";
import { parseEnv } from "node:util";
import type { Client, Where } from "../clients/client.ts";
import { expand } from "../clients/expansion.ts";
import { launchOf } from "../clients/launch.ts";
import { own } from "../config/format.ts";
import { isHttp, type ServerEntry, type StdioEntry } from "../entry.ts";
import type { Host, Variables } from "../host.ts";
import type { Project } from "../languages/project.ts";
import { desktopSurroundings, type Surroundings } from "../probe/environment.ts";
import { envFileText } from "../probe/masks.ts";
import { isSecretName } from "../secret-names.ts";
import type { Registered } from "./registered.ts";

/** A server, and how it is to be started. */
export interface Subject<Entry = ServerEntry> {
  name: string;
  entry: Entry;
  surroundings: Surroundings;
  registered?: Registered;
  project?: Project;
  /** A folder that the person has named or agreed to, in which a relative path may be meant. */
  namedDir?: string;
}

export type LocalSubject = Subject<StdioEntry>;

export const isLocal = (subject: Subject): subject is LocalSubject => !isHttp(subject.entry);

/** Who starts it, for a sentence. */
export const starterOf = ({ registered }: Subject) =>
  registered?.place.client.label ?? "a desktop client";

/** The host without the PATH entries that lead into the working folder, as `npx` adds them. */
export function withoutLocalPath(host: Host): Host {
  const separator = host.platform === "win32" ? ";" : ":";
  const key = "Path" in { ...host.env } ? "Path" : "PATH";
  const kept = (host.env[key] ?? "")
    .split(separator)
    .filter(
      (folder) => /^([A-Za-z]:)?[\\/]/.test(folder) && !/node_modules[\\/]\.bin/.test(folder),
    );
  return { ...host, env: { ...host.env, [key]: kept.join(separator) } };
}

function variablesFrom(client: Client, host: Host, cwd: string): Variables {
  if (client.id === "claude-code") return { ...host.env, CLAUDE_PROJECT_DIR: cwd };
  if (client.inherits === "all") return host.env;
  if (client.inherits === "all but secrets") {
    return Object.fromEntries(Object.entries(host.env).filter(([name]) => !isSecretName(name)));
  }
  const { env } = desktopSurroundings(host);
  if (host.platform === "win32") return env;
  // Claude Desktop finds what is installed for the whole machine. Editors ask the login shell.
  const PATH =
    client.id === "claude-desktop" ? `/usr/local/bin:/opt/homebrew/bin:${env.PATH}` : host.env.PATH;
  return { ...env, PATH, LANG: host.env.LANG };
}

/** An entry as its client would start it, or the reason why only that client can. */
export function subjectOf(registered: Registered, where: Where): Subject | string {
  const { name, raw, place } = registered;
  const { client, scope } = place;
  const { host, projectDir } = where;
  let entry = launchOf(raw, place, where)?.entry;
  if (!entry) return "it has no command or URL";
  const asked = JSON.stringify(entry).match(/\$?\{(input|file|config|command):[^}]*\}/)?.[0];
  if (asked) return `only ${client.label} can fill in ${asked}`;
  if (own(raw, "type") === "ws") return "it is reached by WebSocket";

  // A user's entry must work in any folder, and so is never started in this one.
  const elsewhere = client.runsInTerminal ? host.home : desktopSurroundings(host).cwd;
  const cwd = scope === "user" ? elsewhere : projectDir;
  if (!isHttp(entry)) {
    if (place.wslDistro) {
      const [flag, distro, , command, ...args] = entry.args;
      if (flag !== "-d" || distro !== place.wslDistro || !command) return "it runs on Windows";
      entry = { ...entry, command, args };
    }
    const envFile = client.readsEnvFile && own(raw, "envFile");
    const stored = envFile
      ? (parseEnv(
          envFileText(resolve(cwd, expand(String(envFile), place.expansion, where))),
        ) as Record<string, string>)
      : {};
    const folder = entry.cwd && { cwd: resolve(cwd, entry.cwd) };
    entry = { ...entry, env: { ...stored, ...entry.env }, ...folder };
  }
  return { name, entry, registered, surroundings: { cwd, env: variablesFrom(client, host, cwd) } };
}
