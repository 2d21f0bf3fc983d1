import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { ConfigFile } from "../config/config.ts";
import { orElse, UsageError } from "../util/errors.ts";
import { findUp, realPathOf } from "../util/files.ts";
import { findOnPath } from "../util/path-lookup.ts";
import { listed } from "../util/text.ts";
import type { Client, ConfigPath, Dialect } from "./client.ts";
import type { ClientId, Scope } from "./ids.ts";
import type { ConfigRoots } from "./roots.ts";
import { CLIENTS, clientOf } from "./table.ts";

/** One client's view of one table of servers. */
export interface ConfigLocation
  extends Dialect,
    Pick<ConfigPath, "path" | "status" | "hiddenBy" | "wslDistro"> {
  client: Client;
  scope: Scope;
  /** Set for the dialect's inner table, which counts only where the file has it. */
  isInner?: boolean;
}

/** Locations that are the same table in the same file, such as `.mcp.json` for three clients. */
export type SharedLocation = [ConfigLocation, ...ConfigLocation[]];

/** Which files a command is about. */
export interface ClientSelection {
  clients: ClientId[];
  scope: Scope;
  /** An absolute path, instead of the one client's own. */
  config?: string;
}

export const scopesOf = (client: Client) => Object.keys(client.scopes) as Scope[];

export const labelsOf = (locations: ConfigLocation[]) => [
  ...new Set(locations.map(({ client }) => client.label)),
];

/** Every file that a client reads or once read in a scope, the one that wins first. */
export function locationsOf(client: Client, scope: Scope, roots: ConfigRoots): ConfigLocation[] {
  const locations = client.scopes[scope]?.(roots) ?? [];
  return locations.flatMap((location) =>
    withInnerTable({ ...client.dialect, ...location, client, scope }),
  );
}

function withInnerTable(location: ConfigLocation): ConfigLocation[] {
  if (!location.innerTable) return [location];
  const table = [...location.table, location.innerTable];
  return [location, { ...location, table, settingKeys: [], isInner: true }];
}

/** A client's files in a scope, or none if its folder cannot be found. */
export function knownLocationsOf(
  client: Client,
  scope: Scope,
  roots: ConfigRoots,
): ConfigLocation[] {
  return orElse(() => locationsOf(client, scope, roots), []);
}

export function checkSelection({ clients, scope, config }: ClientSelection): void {
  if (config && clients.length !== 1) {
    throw new UsageError("--config needs exactly one --client, which says what form the file has.");
  }
  const lacking = clients.map(clientOf).filter((client) => !client.scopes[scope]);
  if (lacking.length === 0) return;
  const having = CLIENTS.filter((client) => client.scopes[scope]).map(({ id }) => id);
  throw new UsageError(
    `${listed(lacking.map(({ label }) => label))} ${lacking.length > 1 ? "have" : "has"} no ${scope} scope.`,
    `Use --scope user, or one of these clients: ${having.join(", ")}.`,
  );
}

/** For each selected client, its files in the selected scope. */
export function selectedLocations(
  selection: ClientSelection,
  roots: ConfigRoots,
): ConfigLocation[][] {
  checkSelection(selection);
  const { clients, scope, config } = selection;
  return clients
    .map(clientOf)
    .map((client) =>
      config
        ? withInnerTable(placeAt(config, client, scope, roots))
        : locationsOf(client, scope, roots),
    );
}

/** A file that the person named takes the form of the client's own file of that name, if any. */
function placeAt(path: string, client: Client, scope: Scope, roots: ConfigRoots): ConfigLocation {
  const inScope = knownLocationsOf(client, scope, roots);
  // So that another repository's file is kept free of secrets too.
  const repositories = [dirname(path), dirname(dirname(path))].filter((dir) => findUp(dir, ".git"));
  const inProjects = [roots.projectDir, ...repositories].flatMap((projectDir) =>
    knownLocationsOf(client, "project", { ...roots, projectDir }),
  );
  const borrowed = inProjects.filter(({ status }) => status === "borrowed");
  const alike =
    [...inScope, ...inProjects].find((location) => location.path === path) ??
    [...inScope, ...borrowed].find((location) => basename(location.path) === basename(path)) ??
    inScope[0];
  const wslDistro = client.wslDistro?.(roots.host);
  return { ...client.dialect, client, scope, ...alike, path, status: undefined, wslDistro };
}

function identityOf({ path, table }: ConfigLocation): string {
  try {
    return JSON.stringify([realPathOf(path), table]);
  } catch {
    // A bad path is reported later, when the file is read.
    return JSON.stringify([path, table]);
  }
}

export function groupByTable(locations: ConfigLocation[]): SharedLocation[] {
  const groups = new Map<string, SharedLocation>();
  for (const location of locations) {
    const identity = identityOf(location);
    const group = groups.get(identity);
    if (group) group.push(location);
    else groups.set(identity, [location]);
  }
  return [...groups.values()];
}

/** Every client's locations in the same scope, which a write here may affect. */
export function neighboursOf(locations: SharedLocation, roots: ConfigRoots): ConfigLocation[] {
  // A client on the Windows side shares no file, and finding its own from WSL takes a process.
  return CLIENTS.filter(({ wslDistro }) => !wslDistro)
    .flatMap((client) => knownLocationsOf(client, locations[0].scope, roots))
    .filter(({ status }) => status !== "ignored" && status !== "borrowed");
}

export function fileOf(locations: SharedLocation): ConfigFile {
  const [{ path, format, table, scope }] = locations;
  const rejectedBy = Object.fromEntries(
    locations.flatMap(({ rejects, client }) => rejects.map((syntax) => [syntax, client.label])),
  );
  return { path, format, table, rejectedBy, shared: scope === "project" };
}

/** Whether the file lies in the project, where it could be committed. */
export function isInProject({ scope, path }: ConfigLocation, { projectDir }: ConfigRoots): boolean {
  return scope === "project" || (scope === "local" && path.startsWith(join(projectDir, ".devin")));
}

/** The clients that have left their settings on this machine, or are on its PATH. */
export function installedClients(roots: ConfigRoots): ClientId[] {
  const tracesOf = (client: Client) =>
    client.traces?.(roots.host) ??
    knownLocationsOf(client, "user", roots).map(({ path }) => dirname(path));
  return CLIENTS.filter(
    (client) =>
      tracesOf(client).some(existsSync) ||
      (client.executable && findOnPath(client.executable, roots.host)),
  ).map(({ id }) => id);
}
