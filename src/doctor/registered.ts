import { existsSync } from "node:fs";
import type { Where } from "../clients/client.ts";
import { membersOf } from "../clients/entries.ts";
import { CLIENT_IDS, type ClientId, type Scope } from "../clients/ids.ts";
import { allPlaces, type Reading, readAll } from "../clients/inventory.ts";
import { launchOf } from "../clients/launch.ts";
import { installedClients, isInProject, type Place, type SharedPlace } from "../clients/places.ts";
import { type Config, type ConfigFile, readConfig } from "../config/config.ts";
import { type Fields, sameData } from "../config/format.ts";
import { CliError } from "../errors.ts";

/** One entry, as one client reads it. */
export interface Registered {
  name: string;
  raw: unknown;
  place: Place;
  config: Config;
}

export interface Filter {
  client?: ClientId[];
  scope?: Scope;
}

export interface Inventory {
  where: Where;
  readings: Reading[];
  /** For each client, in its order of precedence. Not those in files that it does not read. */
  entries: Registered[];
}

export async function takeInventory(where: Where, { client, scope }: Filter): Promise<Inventory> {
  const all = allPlaces(client ?? CLIENT_IDS, where, scope);
  const installed = await installedClients(where);
  const readings = (await readAll(all)).map((reading) => {
    // Of the clients that share a file, those that are not here have no say.
    const present = reading.places.filter((place) => installed.includes(place.client.id));
    return { ...reading, places: (present.length ? present : [reading.places[0]]) as SharedPlace };
  });
  const entries = all.flatMap((place) => {
    const config = readings.find(({ places }) => places.includes(place))?.config;
    if (!config || place.status === "ignored") return [];
    return Object.entries(membersOf(config, place)).map(([name, raw]) => ({
      name,
      raw,
      place,
      config,
    }));
  });
  return { where, readings, entries };
}

/** Whether what it starts is up to the project's folder, which may be anyone's. */
export function dependsOnProject({ raw, place }: Registered, where: Where): boolean {
  if (isInProject(place, where)) return true;
  const { host } = where;
  const elsewhere = "/elsewhere";
  const env = { ...host.env, PWD: elsewhere, INIT_CWD: elsewhere };
  const moved = launchOf(raw, place, { host: { ...host, env }, projectDir: elsewhere });
  return !sameData(launchOf(raw, place, where)?.entry, moved?.entry);
}

/** Any table of a client's settings. It is empty where the file is missing or broken. */
export async function settingsAt(path: string, table: string[] = []): Promise<Fields> {
  if (!existsSync(path)) return {};
  const format: ConfigFile["format"] = path.endsWith(".toml") ? "toml" : "json";
  try {
    return (await readConfig({ path, format, table })).servers;
  } catch (error) {
    if (error instanceof CliError) return {};
    throw error;
  }
}
