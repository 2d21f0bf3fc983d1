// The clients whose files take more than a line to find. Claude Desktop has a file of its own.

import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Host } from "../util/host.ts";
import type { ConfigPath } from "./client.ts";
import { DOLLAR } from "./expansion.ts";
import {
  appSettings,
  localData,
  pathIn,
  repositoryRoot,
  roamingData,
  xdgConfig,
  xdgData,
} from "./folders.ts";
import type { ConfigRoots } from "./roots.ts";
import { UNTYPED } from "./shape.ts";

export const at = (...parts: string[]): ConfigPath => ({ path: join(...parts) });
export const ignored = (...parts: string[]): ConfigPath => ({ ...at(...parts), status: "ignored" });

export function inProject(...parts: string[]) {
  return ({ projectDir }: ConfigRoots) => [at(projectDir, ...parts)];
}

export const claudeHome = (host: Host) =>
  pathIn(host, "CLAUDE_CONFIG_DIR") ?? join(host.home, ".claude");
export const codexHome = (host: Host) => pathIn(host, "CODEX_HOME") ?? join(host.home, ".codex");
export const copilotHome = (host: Host) =>
  pathIn(host, "COPILOT_HOME") ?? join(host.home, ".copilot");
export const vscodeHome = (host: Host) => join(appSettings(host), "Code", "User");

function claudeState(host: Host): [ConfigPath, ...ConfigPath[]] {
  const older = join(claudeHome(host), ".config.json");
  const usual = join(pathIn(host, "CLAUDE_CONFIG_DIR") ?? host.home, ".claude.json");
  return existsSync(older) ? [at(older), ignored(usual)] : [at(usual)];
}

export function claudeUser({ host }: ConfigRoots): ConfigPath[] {
  return [...claudeState(host), ignored(claudeHome(host), "settings.json")];
}

export function claudeLocal({ host, projectDir }: ConfigRoots): ConfigPath[] {
  const root = repositoryRoot(projectDir);
  const key = host.platform === "win32" ? root.replaceAll("\\", "/") : root;
  return [{ ...claudeState(host)[0], table: ["projects", key, "mcpServers"] }];
}

export function claudeLogs({ host, projectDir }: ConfigRoots, name: string) {
  if (host.platform !== "linux") return { advice: "run claude --debug" };
  const cache = pathIn(host, "XDG_CACHE_HOME") ?? join(host.home, ".cache");
  const dashed = (text: string) => text.replace(/[^A-Za-z0-9]/g, "-");
  return { path: join(cache, "claude-cli-nodejs", dashed(projectDir), `mcp-logs-${dashed(name)}`) };
}

/** A file of Claude Code or Copilot CLI, as newer versions of VS Code read it. */
export function borrowedByVscode(...parts: string[]): ConfigPath {
  return { ...at(...parts), status: "borrowed", table: ["mcpServers"], expansion: DOLLAR };
}

/** Copilot CLI reads only the first of two project files, and more strictly than its user file. */
export function copilotProject({ projectDir }: ConfigRoots): ConfigPath[] {
  const [first, second] = [join(projectDir, ".mcp.json"), join(projectDir, ".github", "mcp.json")];
  const files =
    existsSync(second) && !existsSync(first)
      ? [{ path: second, hiddenBy: first }]
      : [at(first), ignored(second)];
  return files.map((file) => ({ ...file, rejects: ["comments", "trailing commas"] }));
}

function opencodeFiles(...folders: string[]): string[] {
  return folders.flatMap((folder) => {
    const [json, jsonc] = [join(folder, "opencode.json"), join(folder, "opencode.jsonc")];
    return existsSync(jsonc) ? [jsonc, json] : [json];
  });
}

/** opencode merges all of these files. */
export function opencodeUser({ host }: ConfigRoots): ConfigPath[] {
  const [folder, file] = [pathIn(host, "OPENCODE_CONFIG_DIR"), pathIn(host, "OPENCODE_CONFIG")];
  return [
    ...(folder ? opencodeFiles(folder) : []),
    ...(file ? [file] : []),
    ...opencodeFiles(join(xdgConfig(host), "opencode")),
  ].map((path) => at(path));
}

export function opencodeProject({ projectDir }: ConfigRoots): ConfigPath[] {
  const nested = opencodeFiles(join(projectDir, ".opencode")).filter(existsSync);
  return [...nested, ...opencodeFiles(projectDir)].map((path) => at(path));
}

export function zedUser({ host }: ConfigRoots): ConfigPath[] {
  if (host.platform === "win32") return [at(roamingData(host), "Zed", "settings.json")];
  const base =
    host.platform === "darwin"
      ? join(host.home, ".config")
      : (pathIn(host, "FLATPAK_XDG_CONFIG_HOME") ?? xdgConfig(host));
  return [at(base, "zed", "settings.json")];
}

export function zedLog({ host }: ConfigRoots) {
  if (host.platform === "darwin") return at(host.home, "Library", "Logs", "Zed", "Zed.log");
  const data =
    host.platform === "win32" ? join(localData(host), "Zed") : join(xdgData(host), "zed");
  return at(data, "logs", "Zed.log");
}

/** Windsurf is now Devin Desktop. The older file is the one to write only where it stands alone. */
export function windsurfUser({ host }: ConfigRoots): ConfigPath[] {
  const base = host.platform === "win32" ? roamingData(host) : join(host.home, ".config");
  const [devin, cascade] = [join(base, "devin"), join(host.home, ".codeium", "windsurf")];
  const older = { ...at(cascade, "mcp_config.json"), shape: { ...UNTYPED, urlKey: "serverUrl" } };
  return existsSync(cascade) && !existsSync(devin)
    ? [older]
    : [at(devin, "mcp_config.json"), { ...older, status: "deprecated" }];
}

export const clineHome = (host: Host) => pathIn(host, "CLINE_DIR") ?? join(host.home, ".cline");
export const clineExtension = (host: Host) =>
  join(vscodeHome(host), "globalStorage", "saoudrizwan.claude-dev");

export function clineUser({ host }: ConfigRoots): ConfigPath[] {
  const file = join("settings", "cline_mcp_settings.json");
  const data = pathIn(host, "CLINE_DATA_DIR") ?? join(clineHome(host), "data");
  return [
    at(pathIn(host, "CLINE_MCP_SETTINGS_PATH") ?? join(data, file)),
    ignored(clineExtension(host), file),
  ];
}
