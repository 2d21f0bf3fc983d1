import { membersOf } from "../clients/entries.ts";
import { CLIENT_IDS, type ClientId, type Scope } from "../clients/ids.ts";
import { allLocations, type ConfigReading, readAll } from "../clients/inventory.ts";
import { launchOf } from "../clients/launch.ts";
import {
  type ConfigLocation,
  installedClients,
  isInProject,
  type SharedLocation,
} from "../clients/locations.ts";
import type { ConfigRoots } from "../clients/roots.ts";
import type { Config } from "../config/config.ts";
import { sameData } from "../util/json.ts";
import { mergeVariables } from "../util/variables.ts";

/** One entry, as one client reads it. */
export interface RegisteredEntry {
  name: string;
  raw: unknown;
  location: ConfigLocation;
  config: Config;
}

export interface InventoryFilter {
  client?: ClientId[];
  scope?: Scope;
}

export interface Inventory {
  roots: ConfigRoots;
  readings: ConfigReading[];
  /** For each client, in its order of precedence. Not those in files that it does not read. */
  entries: RegisteredEntry[];
}

export async function takeInventory(
  roots: ConfigRoots,
  { client, scope }: InventoryFilter,
): Promise<Inventory> {
  const all = allLocations(client ?? CLIENT_IDS, roots, scope);
  const installed = installedClients(roots);
  const readings = (await readAll(all)).map((reading) => {
    // Where clients share a file, only the installed ones count.
    const present = reading.locations.filter((location) => installed.includes(location.client.id));
    return {
      ...reading,
      locations: (present.length ? present : [reading.locations[0]]) as SharedLocation,
    };
  });
  const entries = all.flatMap((location) => {
    const config = readings.find(({ locations }) => locations.includes(location))?.config;
    if (!config || location.status === "ignored") return [];
    return Object.entries(membersOf(config, location)).map(([name, raw]) => ({
      name,
      raw,
      location,
      config,
    }));
  });
  return { roots, readings, entries };
}

/** Whether what it starts is up to the project's folder, which may be anyone's. */
export function dependsOnProject({ raw, location }: RegisteredEntry, roots: ConfigRoots): boolean {
  if (isInProject(location, roots)) return true;
  const { host } = roots;
  const elsewhere = "/elsewhere";
  const env = mergeVariables(host.platform, host.env, { PWD: elsewhere, INIT_CWD: elsewhere });
  const moved = launchOf(raw, location, { host: { ...host, env }, projectDir: elsewhere });
  return !sameData(launchOf(raw, location, roots)?.entry, moved?.entry);
}
