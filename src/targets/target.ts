import { resolve } from "node:path";
import { parseEnv } from "node:util";
import type { Client } from "../clients/client.ts";
import { expand } from "../clients/expansion.ts";
import { launchOf } from "../clients/launch.ts";
import { behindGit } from "../clients/portable.ts";
import type { ConfigRoots } from "../clients/roots.ts";
import type { Project } from "../languages/language.ts";
import { behindRelay, type Relay } from "../relay/command.ts";
import { envFileText } from "../secrets/env-file.ts";
import { isSecretName } from "../secrets/names.ts";
import { isHttp, type ServerEntry, type StdioEntry } from "../server/entry.ts";
import { desktopEnvironment, type LaunchEnvironment } from "../server/environment.ts";
import type { Host, Variables } from "../util/host.ts";
import { own } from "../util/json.ts";
import { mergeVariables } from "../util/variables.ts";
import type { RegisteredEntry } from "./inventory.ts";

const CLIENT_ONLY_REFERENCE = /\$?\{(input|file|config|command):[^}]*\}/;

/** A server, and how it is to be started. */
export interface Target<Entry = ServerEntry> {
  name: string;
  entry: Entry;
  environment: LaunchEnvironment;
  registered?: RegisteredEntry;
  /** What its client starts it through, to reload it on a save. */
  relay?: Relay;
  project?: Project;
  /** A folder that the person has named or agreed to, in which a relative path may be meant. */
  namedDir?: string;
}

export type LocalTarget = Target<StdioEntry>;

export const isLocal = (target: Target): target is LocalTarget => !isHttp(target.entry);

/** The client that starts it, for use in a message. */
export const clientLabelOf = ({ registered }: Target) =>
  registered?.location.client.label ?? "a desktop client";

/** The host without the PATH entries that lead into the working folder, as `npx` adds them. */
export function withoutLocalPath(host: Host): Host {
  const separator = host.platform === "win32" ? ";" : ":";
  const kept = (mergeVariables(host.platform, host.env).PATH ?? "")
    .split(separator)
    .filter(
      (folder) => /^([A-Za-z]:)?[\\/]/.test(folder) && !/node_modules[\\/]\.bin/.test(folder),
    );
  return { ...host, env: mergeVariables(host.platform, host.env, { PATH: kept.join(separator) }) };
}

function variablesFrom(client: Client, host: Host, cwd: string): Variables {
  if (client.projectDirVariable) return { ...host.env, [client.projectDirVariable]: cwd };
  if (client.inherits === "all") return host.env;
  if (client.inherits === "all but secrets") {
    return Object.fromEntries(Object.entries(host.env).filter(([name]) => !isSecretName(name)));
  }
  const { env } = desktopEnvironment(host);
  if (host.platform === "win32") return env;
  const PATH = client.extraPath ? `${client.extraPath}:${env.PATH}` : host.env.PATH;
  return { ...env, PATH, LANG: host.env.LANG };
}

/** An entry as its client would start it, or the reason why only that client can. */
export function targetOfEntry(registered: RegisteredEntry, roots: ConfigRoots): Target | string {
  const { name, raw, location } = registered;
  const { client, scope } = location;
  const { host, projectDir } = roots;
  const entry = launchOf(raw, location, roots)?.entry;
  if (!entry) return "it has no command or URL";
  const asked = JSON.stringify(entry).match(CLIENT_ONLY_REFERENCE)?.[0];
  if (asked) return `only ${client.label} can fill in ${asked}`;
  if (own(raw, "type") === "ws") return "it is reached by WebSocket";

  // A user's entry must work in any folder, and so is never started in this one.
  const elsewhere = client.runsInTerminal ? host.home : desktopEnvironment(host).cwd;
  const cwd = scope === "user" ? elsewhere : projectDir;
  const environment = { cwd, env: mergeVariables(host.platform, variablesFrom(client, host, cwd)) };
  if (isHttp(entry)) return { name, entry, registered, environment };
  const local = location.wslDistro ? insideWsl(entry, location.wslDistro) : behindGit(entry, cwd);
  if (!local) return "it runs on Windows";
  const env = { ...envFileValues(registered, cwd, roots), ...local.env };
  const folder = local.cwd && { cwd: resolve(cwd, local.cwd) };
  const { server, relay } = behindRelay({ ...local, env, ...folder });
  return { name, entry: server, relay, registered, environment };
}

/** The command that `wsl.exe -d DISTRO -e COMMAND` runs, if that is this distribution. */
function insideWsl(entry: StdioEntry, ourDistro: string): StdioEntry | undefined {
  const [flag, distro, , command, ...args] = entry.args;
  return flag === "-d" && distro === ourDistro && command ? { ...entry, command, args } : undefined;
}

function envFileValues({ raw, location }: RegisteredEntry, cwd: string, roots: ConfigRoots) {
  const envFile = location.client.readsEnvFile && own(raw, "envFile");
  if (!envFile) return {};
  const path = resolve(cwd, expand(String(envFile), location.expansion, roots));
  return parseEnv(envFileText(path)) as Record<string, string>;
}
