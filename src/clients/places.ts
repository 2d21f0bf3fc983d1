import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { ConfigFile } from "../config/config.ts";
import { realPathOf } from "../config/disk.ts";
import { orElse, UsageError } from "../errors.ts";
import { findUp } from "../files.ts";
import { listed } from "../ui/text.ts";
import { wslDistroOf } from "./claude-desktop.ts";
import type { Client, Dialect, Location, Where } from "./client.ts";
import type { ClientId, Scope } from "./ids.ts";
import { CLIENTS, clientOf } from "./table.ts";

/** One client's view of one table of servers. */
export interface Place
  extends Dialect,
    Pick<Location, "path" | "status" | "hiddenBy" | "wslDistro"> {
  client: Client;
  scope: Scope;
  /** Set for the dialect's inner table, which counts only where the file has it. */
  isInner?: boolean;
}

/** Places that are the same table in the same file, such as `.mcp.json` for three clients. */
export type SharedPlace = [Place, ...Place[]];

/** Which files a command is about. */
export interface Selection {
  clients: ClientId[];
  scope: Scope;
  /** An absolute path, instead of the one client's own. */
  config?: string;
}

export const scopesOf = (client: Client) => Object.keys(client.scopes) as Scope[];

export const labelsOf = (places: Place[]) => [...new Set(places.map(({ client }) => client.label))];

/** Every file that a client reads or once read in a scope, the one that wins first. */
export function placesOf(client: Client, scope: Scope, where: Where): Place[] {
  const locations = client.scopes[scope]?.(where) ?? [];
  return locations.flatMap((location) =>
    withInnerTable({ ...client.dialect, ...location, client, scope }),
  );
}

function withInnerTable(place: Place): Place[] {
  if (!place.innerTable) return [place];
  const table = [...place.table, place.innerTable];
  return [place, { ...place, table, settingKeys: [], isInner: true }];
}

/** The same, but none for a client whose folder cannot be found. */
export function knownPlacesOf(client: Client, scope: Scope, where: Where): Place[] {
  return orElse(() => placesOf(client, scope, where), []);
}

export function checkSelection({ clients, scope, config }: Selection): void {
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
export function selectedPlaces(selection: Selection, where: Where): Place[][] {
  checkSelection(selection);
  const { clients, scope, config } = selection;
  return clients
    .map(clientOf)
    .map((client) =>
      config
        ? withInnerTable(placeAt(config, client, scope, where))
        : placesOf(client, scope, where),
    );
}

/** A file that the person named takes the form of the client's own file of that name, if any. */
function placeAt(path: string, client: Client, scope: Scope, where: Where): Place {
  const inScope = knownPlacesOf(client, scope, where);
  // So that another repository's file is kept free of secrets too.
  const repositories = [dirname(path), dirname(dirname(path))].filter((dir) => findUp(dir, ".git"));
  const inProjects = [where.projectDir, ...repositories].flatMap((projectDir) =>
    knownPlacesOf(client, "project", { ...where, projectDir }),
  );
  const borrowed = inProjects.filter(({ status }) => status === "borrowed");
  const alike =
    [...inScope, ...inProjects].find((place) => place.path === path) ??
    [...inScope, ...borrowed].find((place) => basename(place.path) === basename(path)) ??
    inScope[0];
  const wslDistro = client.id === "claude-desktop" ? wslDistroOf(where.host) : undefined;
  return { ...client.dialect, client, scope, ...alike, path, status: undefined, wslDistro };
}

export function identityOf({ path, table }: Place): string {
  try {
    return JSON.stringify([realPathOf(path), table]);
  } catch {
    // Reading the file says what is wrong with its path.
    return JSON.stringify([path, table]);
  }
}

export function groupByTable(places: Place[]): SharedPlace[] {
  const groups = new Map<string, SharedPlace>();
  for (const place of places) {
    const identity = identityOf(place);
    const group = groups.get(identity);
    if (group) group.push(place);
    else groups.set(identity, [place]);
  }
  return [...groups.values()];
}

/** Every client's places in the same scope, which a write here may affect. */
export function neighboursOf(places: SharedPlace, where: Where): Place[] {
  // Claude Desktop shares no file, and in WSL finding its own takes a process.
  return CLIENTS.filter(({ id }) => id !== "claude-desktop")
    .flatMap((client) => knownPlacesOf(client, places[0].scope, where))
    .filter(({ status }) => status !== "ignored" && status !== "borrowed");
}

export function fileOf(places: SharedPlace): ConfigFile {
  const [{ path, format, table, scope }] = places;
  const rejectedBy = Object.fromEntries(
    places.flatMap(({ rejects, client }) => rejects.map((syntax) => [syntax, client.label])),
  );
  return { path, format, table, rejectedBy, shared: scope === "project" };
}

/** Whether the file lies in the project, where it could be committed. */
export function isInProject({ scope, path }: Place, { projectDir }: Where): boolean {
  return scope === "project" || (scope === "local" && path.startsWith(join(projectDir, ".devin")));
}

/** The clients that have left their settings on this machine, or are on its PATH. */
export async function installedClients(where: Where): Promise<ClientId[]> {
  const { findOnPath } = await import("../path-lookup.ts");
  const tracesOf = (client: Client) =>
    client.traces?.(where.host) ??
    knownPlacesOf(client, "user", where).map(({ path }) => dirname(path));
  return CLIENTS.filter(
    (client) =>
      tracesOf(client).some(existsSync) ||
      (client.executable && findOnPath(client.executable, where.host)),
  ).map(({ id }) => id);
}
