// Whether a client would start an entry at all. Each keeps that apart from the entry.

import { dirname, isAbsolute, join } from "node:path";
import { type RegisteredEntry, settingsAt } from "../targets/inventory.ts";
import { isWithin, realPathOf } from "../util/files.ts";
import { type Fields, own } from "../util/json.ts";
import type { ConfigRoots } from "./client.ts";
import { repositoryRoot } from "./folders.ts";
import type { ClientId } from "./ids.ts";
import { locationsOf } from "./locations.ts";
import { claudeHome, claudeLocal, codexHome, copilotHome } from "./paths.ts";
import { isDisabled } from "./shape.ts";

export type EntryStatus = "enabled" | "disabled" | "unapproved";
type Read = typeof settingsAt;
type Judge = (entry: RegisteredEntry, roots: ConfigRoots, read: Read) => Promise<EntryStatus>;

const holds = (list: unknown, item: string) => Array.isArray(list) && list.includes(item);

const approvedIf = (trusted: boolean, { location }: RegisteredEntry): EntryStatus =>
  trusted || location.scope !== "project" ? "enabled" : "unapproved";

const JUDGES: Partial<Record<ClientId, Judge>> = {
  async "claude-code"(entry, roots, read) {
    const { name, location } = entry;
    const [{ path = "", table = [] } = {}] = claudeLocal(roots);
    const state = await read(path, table.slice(0, -1));
    if (holds(state.disabledMcpServers, name)) return "disabled";
    if (location.scope !== "project") return "enabled";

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
    return approvedIf(approves(user) || (trusted && inFolder.some(approves)), entry);
  },

  async codex(entry, { host, projectDir }, read) {
    const projects = await read(join(codexHome(host), "config.toml"), ["projects"]);
    const trusted = [projectDir, realPathOf(projectDir), repositoryRoot(projectDir)].some(
      (folder) => own(own(projects, folder), "trust_level") === "trusted",
    );
    return approvedIf(trusted, entry);
  },

  async gemini(entry, roots, read) {
    const { name, location } = entry;
    const userFile = locationsOf(location.client, "user", roots)[0]?.path ?? "";
    const beside = (file: string) => read(join(dirname(userFile), file));
    const switched = own(await beside("mcp-server-enablement.json"), name.toLowerCase().trim());
    if (isDisabled(switched)) return "disabled";
    for (const file of [userFile, location.path]) {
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
    return approvedIf(trusted, entry);
  },

  async copilot(entry, { host, projectDir }, read) {
    const { trustedFolders } = await read(join(copilotHome(host), "config.json"));
    const folders = Array.isArray(trustedFolders) ? trustedFolders.map(String) : [];
    return approvedIf(
      folders.some((folder) => isAbsolute(folder) && isWithin(projectDir, folder)),
      entry,
    );
  },
};

/** Reads each file once, however many entries it is asked about. */
export function entryStatusReader(
  roots: ConfigRoots,
): (entry: RegisteredEntry) => Promise<EntryStatus> {
  const tables = new Map<string, Promise<Fields>>();
  const read: Read = (...args) => {
    const key = JSON.stringify(args);
    const table = tables.get(key) ?? settingsAt(...args);
    tables.set(key, table);
    return table;
  };
  return async (entry) => {
    if (isDisabled(entry.raw)) return "disabled";
    return JUDGES[entry.location.client.id]?.(entry, roots, read) ?? "enabled";
  };
}
