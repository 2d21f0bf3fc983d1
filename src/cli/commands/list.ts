import { entriesOf } from "../../clients/entries.ts";
import { CLIENT_IDS, type ClientId, type Scope } from "../../clients/ids.ts";
import { allLocations, readAll } from "../../clients/inventory.ts";
import { type ConfigLocation, labelsOf, selectedLocations } from "../../clients/locations.ts";
import { fromFields, isDisabled, valuesOf } from "../../clients/shape.ts";
import { behindRelay } from "../../relay/command.ts";
import { maskedWords } from "../../secrets/masked-words.ts";
import { isHttp } from "../../server/entry.ts";
import type { Report } from "../../util/context.ts";
import type { FlagsOf, OptionTable } from "../../util/options.ts";
import { shellLine } from "../../util/shell.ts";
import { listed, printable } from "../../util/text.ts";
import { selectionOf } from "../client-selection.ts";
import type { CliContext, CommandSpec } from "../command.ts";
import { clientOption, configOption, jsonOption, scopeOption } from "../options.ts";
import { renderTable } from "../ui/table.ts";

const OPTIONS = {
  client: clientOption("only these"),
  scope: scopeOption("only user, project or local"),
  config: configOption,
  json: jsonOption,
} satisfies OptionTable;

type ListFlags = FlagsOf<typeof OPTIONS>;

export const command: CommandSpec = {
  options: OPTIONS,
  run: list,
};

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
  /** For an entry that reloads on a save, the folder that it watches. */
  watch?: string;
  url?: string;
  headers?: string[];
}

export async function list(context: CliContext, flags: ListFlags): Promise<Report> {
  const { ui, host } = context;
  const roots = { host, projectDir: host.cwd };
  const locations = flags.config
    ? selectedLocations(selectionOf(context, flags.client ?? [], flags), roots).flat()
    : allLocations(flags.client ?? CLIENT_IDS, roots, flags.scope);
  const readings = await readAll(locations);

  const servers = readings.flatMap(({ locations, config }) =>
    Object.entries(config ? entriesOf(config, locations[0]) : {}).flatMap(([name, raw]) =>
      locations.map((location) => describe(name, raw, location)),
    ),
  );
  servers.sort((a, b) => Number(a.name > b.name) - Number(a.name < b.name));
  const rows = servers.map(({ name, label, scope, state, url, command, args = [], watch }) => [
    watch ? `${name} (reloads)` : name,
    label,
    state === "enabled" ? scope : `${scope} (${state})`,
    url ?? (command === undefined ? "" : shellLine([command, ...args], host.platform)),
  ]);
  if (rows.length > 0) ui.print(renderTable(["Server", "Client", "Scope", "Command or URL"], rows));
  else ui.info("No servers were found.");

  // By message, since one file may hold the tables of two scopes.
  const problems = new Map<string, object>();
  for (const { locations, config, error = config?.rejection } of readings) {
    const [{ path, status }] = locations;
    if (!error || status === "ignored" || problems.has(error.message)) continue;
    const { code, message } = error;
    problems.set(message, {
      clients: locations.map(({ client }) => client.id),
      path,
      code,
      message,
    });
    ui.warn(`${listed(labelsOf(locations))}: ${printable(message)}`);
  }
  return { ok: true, servers, problems: [...problems.values()] };
}

function describe(
  name: string,
  raw: unknown,
  { client, scope, path, shape, status }: ConfigLocation,
): Row {
  const server = fromFields(raw, shape);
  const state = stateOf(raw, status, server !== undefined);
  const row: Row = { name, client: client.id, label: client.label, scope, path, state };
  if (!server) return row;
  const { entry, references } = server;
  const names = Object.keys({ ...valuesOf(entry), ...references });
  if (isHttp(entry)) return { ...row, url: maskedWords([entry.url])[0], headers: names };
  const { server: started, relay } = behindRelay(entry);
  const [command, ...args] = maskedWords([started.command, ...started.args]);
  return { ...row, command, args, env: names, watch: relay?.dir };
}

function stateOf(raw: unknown, status: ConfigLocation["status"], isUsable: boolean): Row["state"] {
  if (status === "ignored") return "file not read";
  if (isDisabled(raw)) return "disabled";
  if (!isUsable) return "no command or URL";
  return status === "borrowed" ? "newer versions only" : "enabled";
}
