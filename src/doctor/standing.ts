// Whether a client would start an entry at all. Each keeps that apart from the entry.
import { dirname, isAbsolute, join } from "node:path";
import type { Where } from "../clients/client.ts";
import { repositoryRoot } from "../clients/folders.ts";
import type { ClientId } from "../clients/ids.ts";
import { claudeHome, claudeLocal, codexHome, copilotHome } from "../clients/locations.ts";
import { placesOf } from "../clients/places.ts";
import { isDisabled } from "../clients/shape.ts";
import { realPathOf } from "../config/disk.ts";
import { type Fields, own } from "../config/format.ts";
import { isWithin } from "../files.ts";
import { type Registered, settingsAt } from "./registered.ts";

export type Standing = "enabled" | "disabled" | "unapproved";
type Read = typeof settingsAt;
type Judge = (entry: Registered, where: Where, read: Read) => Promise<Standing>;

const holds = (list: unknown, item: string) => Array.isArray(list) && list.includes(item);

const approvedIf = (trusted: boolean, { place }: Registered): Standing =>
  trusted || place.scope !== "project" ? "enabled" : "unapproved";

const JUDGES: Partial<Record<ClientId, Judge>> = {
  async "claude-code"(entry, where, read) {
    const { name, place } = entry;
    const [{ path = "", table = [] } = {}] = claudeLocal(where);
    const state = await read(path, table.slice(0, -1));
    if (holds(state.disabledMcpServers, name)) return "disabled";
    if (place.scope !== "project") return "enabled";

    const user = await read(join(claudeHome(where.host), "settings.json"));
    const inFolder = [state];
    for (const file of ["settings.json", "settings.local.json"]) {
      inFolder.push(await read(join(where.projectDir, ".claude", file)));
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

  async gemini(entry, where, read) {
    const { name, place } = entry;
    const userFile = placesOf(place.client, "user", where)[0]?.path ?? "";
    const beside = (file: string) => read(join(dirname(userFile), file));
    const switched = own(await beside("mcp-server-enablement.json"), name.toLowerCase().trim());
    if (isDisabled(switched)) return "disabled";
    for (const file of [userFile, place.path]) {
      const { allowed, excluded } = await read(file, ["mcp"]);
      if (holds(excluded, name) || (allowed && !holds(allowed, name))) return "disabled";
    }
    const trusted =
      where.host.env.GEMINI_CLI_TRUST_WORKSPACE === "true" ||
      isDisabled(await read(userFile, ["security", "folderTrust"])) ||
      Object.entries(await beside("trustedFolders.json")).some(
        ([folder, level]) =>
          level !== "DO_NOT_TRUST" &&
          isAbsolute(folder) &&
          isWithin(where.projectDir, level === "TRUST_PARENT" ? dirname(folder) : folder),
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
export function standingsIn(where: Where): (entry: Registered) => Promise<Standing> {
  const tables = new Map<string, Promise<Fields>>();
  const read: Read = (...args) => {
    const key = JSON.stringify(args);
    const table = tables.get(key) ?? settingsAt(...args);
    tables.set(key, table);
    return table;
  };
  return async (entry) => {
    if (isDisabled(entry.raw)) return "disabled";
    return JUDGES[entry.place.client.id]?.(entry, where, read) ?? "enabled";
  };
}
