// Whether a client has an entry switched off, or waits for approval to start it.

import { dirname, isAbsolute, join } from "node:path";
import { isWithin, realPathOf } from "../util/files.ts";
import { type Fields, own } from "../util/json.ts";
import type { EntryStatus, StatusQuery } from "./client.ts";
import { repositoryRoot } from "./folders.ts";
import type { Scope } from "./ids.ts";
import { claudeHome, claudeLocal, codexHome, copilotHome } from "./paths.ts";
import { isDisabled } from "./shape.ts";

const holds = (list: unknown, item: string) => Array.isArray(list) && list.includes(item);

const approvedIf = (trusted: boolean, scope: Scope): EntryStatus =>
  trusted || scope !== "project" ? "enabled" : "unapproved";

export async function claudeCodeStatus({
  name,
  scope,
  roots,
  read,
}: StatusQuery): Promise<EntryStatus> {
  const [{ path = "", table = [] } = {}] = claudeLocal(roots);
  const state = await read(path, table.slice(0, -1));
  if (holds(state.disabledMcpServers, name)) return "disabled";
  if (scope !== "project") return "enabled";

  const user = await read(join(claudeHome(roots.host), "settings.json"));
  const inFolder = [state];
  for (const file of ["settings.json", "settings.local.json"]) {
    inFolder.push(await read(join(roots.projectDir, ".claude", file)));
  }
  const refuses = (settings: Fields) => holds(settings.disabledMcpjsonServers, name);
  const approves = (settings: Fields) =>
    settings.enableAllProjectMcpServers === true || holds(settings.enabledMcpjsonServers, name);
  if ([user, ...inFolder].some(refuses)) return "disabled";
  const trusted = state.hasTrustDialogAccepted === true;
  return approvedIf(approves(user) || (trusted && inFolder.some(approves)), scope);
}

export async function codexStatus({
  scope,
  roots: { host, projectDir },
  read,
}: StatusQuery): Promise<EntryStatus> {
  const projects = await read(join(codexHome(host), "config.toml"), ["projects"]);
  const trusted = [projectDir, realPathOf(projectDir), repositoryRoot(projectDir)].some(
    (folder) => own(own(projects, folder), "trust_level") === "trusted",
  );
  return approvedIf(trusted, scope);
}

export async function geminiStatus({
  name,
  client,
  scope,
  path,
  roots,
  read,
}: StatusQuery): Promise<EntryStatus> {
  const userFile = client.scopes.user?.(roots)[0]?.path ?? "";
  const beside = (file: string) => read(join(dirname(userFile), file));
  const switched = own(await beside("mcp-server-enablement.json"), name.toLowerCase().trim());
  if (isDisabled(switched)) return "disabled";
  for (const file of [userFile, path]) {
    const { allowed, excluded } = await read(file, ["mcp"]);
    if (holds(excluded, name) || (allowed && !holds(allowed, name))) return "disabled";
  }
  const trusted =
    roots.host.env.GEMINI_CLI_TRUST_WORKSPACE === "true" ||
    isDisabled(await read(userFile, ["security", "folderTrust"])) ||
    Object.entries(await beside("trustedFolders.json")).some(
      ([folder, level]) =>
        level !== "DO_NOT_TRUST" &&
        isAbsolute(folder) &&
        isWithin(roots.projectDir, level === "TRUST_PARENT" ? dirname(folder) : folder),
    );
  return approvedIf(trusted, scope);
}

export async function copilotStatus({
  scope,
  roots: { host, projectDir },
  read,
}: StatusQuery): Promise<EntryStatus> {
  const { trustedFolders } = await read(join(copilotHome(host), "config.json"));
  const folders = Array.isArray(trustedFolders) ? trustedFolders.map(String) : [];
  return approvedIf(
    folders.some((folder) => isAbsolute(folder) && isWithin(projectDir, folder)),
    scope,
  );
}
