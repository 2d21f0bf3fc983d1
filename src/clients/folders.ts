import { existsSync, readFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { findUp, isFile, realPathOf } from "../util/files.ts";
import type { Host } from "../util/host.ts";

/** The path in a variable. An empty one counts as unset. */
export function pathIn(host: Host, variable: string): string | undefined {
  const value = host.env[variable];
  return value ? resolve(host.cwd, value) : undefined;
}

export const xdgConfig = (host: Host) =>
  pathIn(host, "XDG_CONFIG_HOME") ?? join(host.home, ".config");

export const roamingData = (host: Host) =>
  pathIn(host, "APPDATA") ?? join(host.home, "AppData", "Roaming");

export const localData = (host: Host) =>
  pathIn(host, "LOCALAPPDATA") ?? join(host.home, "AppData", "Local");

export const xdgData = (host: Host) =>
  pathIn(host, "XDG_DATA_HOME") ?? join(host.home, ".local", "share");

/** Where Electron apps keep their settings. */
export function appSettings(host: Host): string {
  if (host.platform === "darwin") return join(host.home, "Library", "Application Support");
  return host.platform === "win32" ? roamingData(host) : xdgConfig(host);
}

/** The nearest Git checkout, the main one for a linked worktree, or else the folder itself. */
export function repositoryRoot(dir: string): string {
  const start = realPathOf(dir);
  const git = findUp(start, ".git");
  if (!git) return start;
  return (isFile(git) && mainCheckout(dirname(git))) || dirname(git);
}

function mainCheckout(worktree: string): string | undefined {
  const link = readFileSync(join(worktree, ".git"), "utf8").replace(/^gitdir:/, "");
  const gitDir = resolve(worktree, link.trim());
  // A submodule has a .git file too, but no common folder.
  if (!existsSync(join(gitDir, "commondir"))) return undefined;
  const common = realPathOf(
    resolve(gitDir, readFileSync(join(gitDir, "commondir"), "utf8").trim()),
  );
  return basename(common) === ".git" ? dirname(common) : common;
}
