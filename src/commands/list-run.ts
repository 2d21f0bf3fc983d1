import { entriesOf } from "../clients/entries.ts";
import { CLIENT_IDS, type ClientId, type Scope } from "../clients/ids.ts";
import { allPlaces, readAll } from "../clients/inventory.ts";
import { labelsOf, type Place, selectedPlaces } from "../clients/places.ts";
import { maskedWords } from "../clients/secrets.ts";
import { fromFields, isDisabled, valuesOf } from "../clients/shape.ts";
import { isHttp } from "../entry.ts";
import { shellLine } from "../shell.ts";
import { renderTable } from "../ui/table.ts";
import { listed, printable } from "../ui/text.ts";
import type { Context, Report } from "./command.ts";
import type { ListFlags } from "./list.ts";
import { selectionOf } from "./register-selection.ts";

/** One server in one client, with the names of its variables or headers but not their values. */
interface Row {
  name: string;
  client: ClientId;
  label: string;
  scope: Scope;
  path: string;
  state: "enabled" | "disabled" | "file not read" | "newer versions only" | "no command or URL";
  command?: string;
  args?: string[];
  env?: string[];
  url?: string;
  headers?: string[];
}

export async function list(context: Context, flags: ListFlags): Promise<Report> {
  const { ui, host } = context;
  const where = { host, projectDir: host.cwd };
  const places = flags.config
    ? selectedPlaces(selectionOf(context, flags.client ?? [], flags), where).flat()
    : allPlaces(flags.client ?? CLIENT_IDS, where, flags.scope);
  const readings = await readAll(places);

  const servers = readings.flatMap(({ places, config }) =>
    Object.entries(config ? entriesOf(config, places[0]) : {}).flatMap(([name, raw]) =>
      places.map((place) => describe(name, raw, place)),
    ),
  );
  servers.sort((a, b) => (a.name === b.name ? 0 : a.name < b.name ? -1 : 1));
  const rows = servers.map(({ name, label, scope, state, url, command, args = [] }) => [
    name,
    label,
    state === "enabled" ? scope : `${scope} (${state})`,
    url ?? (command === undefined ? "" : shellLine([command, ...args], host.platform)),
  ]);
  if (rows.length > 0) ui.print(renderTable(["Server", "Client", "Scope", "Command or URL"], rows));
  else ui.info("No servers were found.");

  // By message, since one file may hold the tables of two scopes.
  const problems = new Map<string, object>();
  for (const { places, config, error = config?.rejection } of readings) {
    const [{ path, status }] = places;
    if (!error || status === "ignored" || problems.has(error.message)) continue;
    const { code, message } = error;
    problems.set(message, { clients: places.map(({ client }) => client.id), path, code, message });
    ui.warn(`${listed(labelsOf(places))}: ${printable(message)}`);
  }
  return { ok: true, servers, problems: [...problems.values()] };
}

function describe(name: string, raw: unknown, { client, scope, path, shape, status }: Place): Row {
  const server = fromFields(raw, shape);
  const enabled = status === "borrowed" ? "newer versions only" : "enabled";
  const usable = server ? enabled : "no command or URL";
  const state = status === "ignored" ? "file not read" : isDisabled(raw) ? "disabled" : usable;
  const row: Row = { name, client: client.id, label: client.label, scope, path, state };
  if (!server) return row;
  const { entry, references } = server;
  const names = Object.keys({ ...valuesOf(entry), ...references });
  if (isHttp(entry)) return { ...row, url: maskedWords([entry.url])[0], headers: names };
  const [command, ...args] = maskedWords([entry.command, ...entry.args]);
  return { ...row, command, args, env: names };
}
