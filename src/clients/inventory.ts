import { statSync } from "node:fs";
import { type Config, readConfig } from "../config/config.ts";
import { isFields, own } from "../config/format.ts";
import { CliError } from "../errors.ts";
import type { Where } from "./client.ts";
import { isServerItself } from "./entries.ts";
import type { ClientId, Scope } from "./ids.ts";
import {
  fileOf,
  groupByTable,
  knownPlacesOf,
  type Place,
  type SharedPlace,
  scopesOf,
} from "./places.ts";
import { clientOf } from "./table.ts";

/** One table of servers, or why it could not be read. */
export type Reading = { places: SharedPlace } & (
  | { config: Config; error?: undefined }
  | { config?: undefined; error: CliError }
);

/** Every place of these clients, for each in its order of precedence. */
export function allPlaces(clients: readonly ClientId[], where: Where, only?: Scope): Place[] {
  return clients.map(clientOf).flatMap((client) => {
    const places = scopesOf(client)
      .filter((scope) => !only || scope === only)
      .flatMap((scope) => knownPlacesOf(client, scope, where));
    // In the home folder, a client's project file may be its user file.
    const isUserFile = ({ path }: Place) =>
      places.some((other) => other.scope === "user" && other.path === path);
    return places.filter((place) => place.scope !== "project" || !isUserFile(place));
  });
}

function mayExist({ path }: Place): boolean {
  try {
    return statSync(path, { throwIfNoEntry: false }) !== undefined;
  } catch {
    // Reading it says what is wrong.
    return true;
  }
}

/** Reads each table that exists once. One that cannot be read does not hide the rest. */
export async function readAll(all: Place[]): Promise<Reading[]> {
  const readings: Reading[] = [];
  for (const group of groupByTable(all.filter(mayExist))) {
    const reading = await read(readersOf(group));
    if (!reading.places[0].isInner || isInnerTable(reading, readings)) readings.push(reading);
  }
  return readings;
}

/** The clients that read a table, those whose own file it is first. */
function readersOf(group: SharedPlace): SharedPlace {
  const readers = [
    ...group.filter(({ status }) => !status),
    ...group.filter(({ status }) => status && status !== "ignored"),
  ];
  return readers.length > 0 ? (readers as SharedPlace) : group;
}

async function read(places: SharedPlace): Promise<Reading> {
  try {
    return { places, config: await readConfig(fileOf(places)) };
  } catch (error) {
    if (!(error instanceof CliError)) throw error;
    return { places, error };
  }
}

/** Whether the file has this inner table. What is wrong with the file, the outer one reports. */
function isInnerTable({ places: [place], config }: Reading, earlier: Reading[]): boolean {
  const outer = earlier.find(({ places }) => places[0].path === place.path)?.config;
  const isThere = isFields(own(outer?.servers, place.innerTable ?? ""));
  return isThere && config !== undefined && !isServerItself(config, place);
}
