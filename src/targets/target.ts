import { resolve } from "node:path";
import { parseEnv } from "node:util";
import type { Client, ConfigRoots } from "../clients/client.ts";
import { expand } from "../clients/expansion.ts";
import { launchOf } from "../clients/launch.ts";
import type { Project } from "../languages/language.ts";
import { envFileText } from "../secrets/env-file.ts";
import { isSecretName } from "../secrets/names.ts";
import { isHttp, type ServerEntry, type StdioEntry } from "../server/entry.ts";
import { desktopEnvironment, type LaunchEnvironment } from "../server/environment.ts";
import type { Host, Variables } from "../util/host.ts";
import { own } from "../util/json.ts";
import type { RegisteredEntry } from "./inventory.ts";

/** A server, and how it is to be started. */
export interface Target<Entry = ServerEntry> {
  name: string;
  entry: Entry;
  environment: LaunchEnvironment;
  registered?: RegisteredEntry;
  project?: Project;
  /** A folder that the person has named or agreed to, in which a relative path may be meant. */
  namedDir?: string;
}

export type LocalTarget = Target<StdioEntry>;

export const isLocal = (target: Target): target is LocalTarget => !isHttp(target.entry);

/** Who starts it, for a sentence. */
export const clientLabelOf = ({ registered }: Target) =>
  registered?.location.client.label ?? "a desktop client";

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
  const { env } = desktopEnvironment(host);
  if (host.platform === "win32") return env;
  // Claude Desktop finds what is installed for the whole machine. Editors ask the login shell.
  const PATH =
    client.id === "claude-desktop" ? `/usr/local/bin:/opt/homebrew/bin:${env.PATH}` : host.env.PATH;
  return { ...env, PATH, LANG: host.env.LANG };
}

/** An entry as its client would start it, or the reason why only that client can. */
export function targetOfEntry(registered: RegisteredEntry, roots: ConfigRoots): Target | string {
  const { name, raw, location } = registered;
  const { client, scope } = location;
  const { host, projectDir } = roots;
  let entry = launchOf(raw, location, roots)?.entry;
  if (!entry) return "it has no command or URL";
  const asked = JSON.stringify(entry).match(/\$?\{(input|file|config|command):[^}]*\}/)?.[0];
  if (asked) return `only ${client.label} can fill in ${asked}`;
  if (own(raw, "type") === "ws") return "it is reached by WebSocket";

  // A user's entry must work in any folder, and so is never started in this one.
  const elsewhere = client.runsInTerminal ? host.home : desktopEnvironment(host).cwd;
  const cwd = scope === "user" ? elsewhere : projectDir;
  if (!isHttp(entry)) {
    if (location.wslDistro) {
      const [flag, distro, , command, ...args] = entry.args;
      if (flag !== "-d" || distro !== location.wslDistro || !command) return "it runs on Windows";
      entry = { ...entry, command, args };
    }
    const envFile = client.readsEnvFile && own(raw, "envFile");
    const stored = envFile
      ? (parseEnv(
          envFileText(resolve(cwd, expand(String(envFile), location.expansion, roots))),
        ) as Record<string, string>)
      : {};
    const folder = entry.cwd && { cwd: resolve(cwd, entry.cwd) };
    entry = { ...entry, env: { ...stored, ...entry.env }, ...folder };
  }
  return { name, entry, registered, environment: { cwd, env: variablesFrom(client, host, cwd) } };
}
