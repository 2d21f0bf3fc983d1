import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { hostname } from "node:os";
import { dirname, join } from "node:path";
import { CliError, systemCodeOf } from "../util/errors.ts";
import type { Host } from "../util/host.ts";
import type { ConfigPath } from "./client.ts";
import { appSettings, localData, roamingData } from "./folders.ts";
import type { ConfigRoots } from "./roots.ts";

const FILE = "claude_desktop_config.json";

export const wslDistroOf = (host: Host) =>
  (host.platform === "linux" && host.env.WSL_DISTRO_NAME) || undefined;

export function desktopFiles({ host }: ConfigRoots): ConfigPath[] {
  const wslDistro = wslDistroOf(host);
  if (wslDistro) return windowsFiles(seenFromWsl(host)).map((file) => ({ ...file, wslDistro }));
  if (host.platform === "win32") return windowsFiles(host);
  return [{ path: join(appSettings(host), "Claude", FILE) }];
}

export function desktopLog(roots: ConfigRoots, name: string): { path: string } {
  const { platform, home } = roots.host;
  const folder =
    platform === "darwin"
      ? join(home, "Library", "Logs", "Claude")
      : join(dirname(desktopFiles(roots)[0]?.path ?? ""), "logs");
  return { path: join(folder, `mcp-server-${name}.log`) };
}

function namesIn(folder: string): string[] {
  try {
    return fs.readdirSync(folder).sort();
  } catch {
    return [];
  }
}

/** The app has moved twice on Windows, and marks each folder that it has left. */
function windowsFiles(host: Host): ConfigPath[] {
  const packagesIn = (parent: string) =>
    namesIn(parent).flatMap((name) =>
      /^claude_[a-z0-9]{13}$/i.test(name) ? join(parent, name) : [],
    );
  const documented = join(roamingData(host), "Claude");
  const folders = [
    ...packagesIn(join(localData(host), "Claude-Data")),
    ...packagesIn(join(localData(host), "Packages")).map((folder) =>
      join(folder, "LocalCache", "Roaming", "Claude"),
    ),
    documented,
  ];
  const inUse = folders.filter(
    (folder) =>
      fs.existsSync(folder) && !namesIn(folder).some((name) => name.startsWith(".user-data-left")),
  );
  const chosen =
    inUse.find((folder) => fs.existsSync(join(folder, FILE))) ?? inUse[0] ?? documented;
  const others = folders.filter((folder) => folder !== chosen);
  return [
    { path: join(chosen, FILE) },
    ...others.map((folder): ConfigPath => ({ path: join(folder, FILE), status: "ignored" })),
  ];
}

function outputOf(host: Host, command: string, args: string[], encoding: BufferEncoding = "utf8") {
  const options = { env: host.env, encoding, timeout: 15_000, maxBuffer: 2 ** 26 };
  const { status, stdout } = spawnSync(command, args, options);
  return status === 0 ? stdout : "";
}

/** The host with Windows' own data folders, as Linux paths. */
function seenFromWsl(host: Host): Host {
  // With /u it writes UTF-16, so a user name outside the console's code page survives.
  const variables = outputOf(host, "cmd.exe", ["/d", "/u", "/c", "set"], "utf16le");
  const [APPDATA, LOCALAPPDATA] = ["APPDATA", "LOCALAPPDATA"].map((name) => {
    const value = variables.match(new RegExp(`^${name}=(.+)$`, "im"))?.[1];
    return value && outputOf(host, "wslpath", ["-u", value]).trim();
  });
  if (APPDATA && LOCALAPPDATA) return { ...host, env: { APPDATA, LOCALAPPDATA } };
  const message = "Claude Desktop's folder on Windows was not found: cmd.exe or wslpath failed.";
  throw new CliError("wsl", message, {
    hint: `Name the file with --config /mnt/c/Users/YOU/AppData/Roaming/Claude/${FILE}`,
  });
}

/** Whether an instance is using the folder of this file, by the signs that Electron leaves. */
export function desktopIsRunning({ path, wslDistro }: ConfigPath, host: Host): boolean {
  const folder = dirname(path);
  if (!fs.existsSync(folder)) return false;
  if (host.platform === "win32" || wslDistro) return isHeldOpen(join(folder, "lockfile"));
  const owner = lockOwner(join(folder, "SingletonLock"));
  if (!owner && host.platform !== "darwin") return false;
  return outputOf(host, "ps", ["-A", "-ww", "-o", "pid=,args="])
    .split("\n")
    .some(
      (line) =>
        `${line} `.includes(`--user-data-dir=${folder} `) ||
        // After a crash, the id in the lock may have gone to another program.
        (Number.parseInt(line, 10) === owner && /claude/i.test(line)),
    );
}

/** The lock is a link to `HOST-PID`. */
function lockOwner(lock: string): number | undefined {
  if (!fs.lstatSync(lock, { throwIfNoEntry: false })?.isSymbolicLink()) return undefined;
  const [, machine, pid] = fs.readlinkSync(lock).match(/^(.*)-(\d+)$/) ?? [];
  return machine === hostname() ? Number(pid) : undefined;
}

function isHeldOpen(path: string): boolean {
  try {
    fs.closeSync(fs.openSync(path, "r+"));
    return false;
  } catch (error) {
    return systemCodeOf(error) !== "ENOENT";
  }
}
