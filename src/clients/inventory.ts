import { statSync } from "node:fs";
import { type Config, readConfig } from "../config/config.ts";
import { CliError } from "../errors.ts";
import type { Where } from "./client.ts";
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
    const heeded = group.filter(({ status }) => status !== "ignored");
    const places = heeded.length > 0 ? (heeded as SharedPlace) : group;
    try {
      readings.push({ places, config: await readConfig(fileOf(places)) });
    } catch (error) {
      if (!(error instanceof CliError)) throw error;
      readings.push({ places, error });
    }
  }
  return readings;
}
