import { statSync } from "node:fs";
import { type Config, readConfig } from "../config/config.ts";
import { CliError } from "../util/errors.ts";
import { isFields, own } from "../util/json.ts";
import { isServerItself } from "./entries.ts";
import type { ClientId, Scope } from "./ids.ts";
import {
  type ConfigLocation,
  fileOf,
  groupByTable,
  knownLocationsOf,
  type SharedLocation,
  scopesOf,
} from "./locations.ts";
import type { ConfigRoots } from "./roots.ts";
import { clientOf } from "./table.ts";

/** One table of servers, or why it could not be read. */
export type ConfigReading = { locations: SharedLocation } & (
  | { config: Config; error?: undefined }
  | { config?: undefined; error: CliError }
);

/** Every server table of these clients, in each client's order of precedence. */
export function allLocations(
  clients: readonly ClientId[],
  roots: ConfigRoots,
  only?: Scope,
): ConfigLocation[] {
  return clients.map(clientOf).flatMap((client) => {
    const locations = scopesOf(client)
      .filter((scope) => !only || scope === only)
      .flatMap((scope) => knownLocationsOf(client, scope, roots));
    // In the home folder, a client's project file may be its user file.
    const isUserFile = ({ path }: ConfigLocation) =>
      locations.some((other) => other.scope === "user" && other.path === path);
    return locations.filter((location) => location.scope !== "project" || !isUserFile(location));
  });
}

function mayExist({ path }: ConfigLocation): boolean {
  try {
    return statSync(path, { throwIfNoEntry: false }) !== undefined;
  } catch {
    // A bad path is reported later, when the file is read.
    return true;
  }
}

/** Reads each table that exists once. One that cannot be read does not hide the rest. */
export async function readAll(all: ConfigLocation[]): Promise<ConfigReading[]> {
  const readings: ConfigReading[] = [];
  for (const group of groupByTable(all.filter(mayExist))) {
    const reading = await read(readersOf(group));
    if (!reading.locations[0].isInner || isInnerTable(reading, readings)) readings.push(reading);
  }
  return readings;
}

/** The clients that read a table, those whose own file it is first. */
function readersOf(group: SharedLocation): SharedLocation {
  const readers = [
    ...group.filter(({ status }) => !status),
    ...group.filter(({ status }) => status && status !== "ignored"),
  ];
  return readers.length > 0 ? (readers as SharedLocation) : group;
}

async function read(locations: SharedLocation): Promise<ConfigReading> {
  try {
    return { locations, config: await readConfig(fileOf(locations)) };
  } catch (error) {
    if (!(error instanceof CliError)) throw error;
    return { locations, error };
  }
}

/** Whether the file has this inner table. A broken file is reported when its outer table is read. */
function isInnerTable(
  { locations: [location], config }: ConfigReading,
  earlier: ConfigReading[],
): boolean {
  const outer = earlier.find(({ locations }) => locations[0].path === location.path)?.config;
  const isThere = isFields(own(outer?.servers, location.innerTable ?? ""));
  return isThere && config !== undefined && !isServerItself(config, location);
}
