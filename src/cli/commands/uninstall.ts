import { entriesOf } from "../../clients/entries.ts";
import { CLIENT_IDS, type ClientId, SCOPES } from "../../clients/ids.ts";
import { allLocations, type ConfigReading, readAll } from "../../clients/inventory.ts";
import { type ConfigLocation, labelsOf, selectedLocations } from "../../clients/locations.ts";
import { planRemoval } from "../../clients/plan.ts";
import { isBorrowed, ownersOf, refuseSurprisingOwners } from "../../clients/sharing.ts";
import type { Report } from "../../util/context.ts";
import { CliError, UsageError } from "../../util/errors.ts";
import { own } from "../../util/json.ts";
import type { FlagsOf, OptionTable } from "../../util/options.ts";
import { NAME } from "../../util/self.ts";
import { listed, shownPath } from "../../util/text.ts";
import { notGiven } from "../../util/ui.ts";
import { selectionOf } from "../client-selection.ts";
import type { CliContext, CommandSpec } from "../command.ts";
import {
  clientOption,
  configOption,
  dryRunOption,
  jsonOption,
  scopeOption,
  yesOption,
} from "../options.ts";
import { applyRegistration, previewRegistration } from "../register.ts";
import { showRegistrations } from "../views/registrations.ts";

const OPTIONS = {
  client: clientOption("remove it from these"),
  scope: scopeOption("user (the default with --client), project or local"),
  config: configOption,
  dryRun: dryRunOption,
  yes: yesOption,
  json: jsonOption,
} satisfies OptionTable;

type UninstallFlags = FlagsOf<typeof OPTIONS>;

export const command: CommandSpec = {
  arguments: [{ name: "<name>", description: "the server's name, as `list` shows it" }],
  options: OPTIONS,
  run: uninstall,
};

type Found = ConfigReading & { error?: undefined };

export async function uninstall(
  context: CliContext,
  name: string,
  flags: UninstallFlags,
): Promise<Report> {
  const { ui, host } = context;
  if (!flags.dryRun) ui.intro(`${NAME} uninstall`);
  const named = flags.client?.length || flags.config;
  const found = await (named ? inNamedClients : chosenAtPrompt)(context, name, flags);
  const changes = found.map(({ config, locations }) => planRemoval(config, locations, name));
  const plan = { projectDir: host.cwd, changes };
  if (flags.dryRun) {
    const registrations = await previewRegistration(context, plan);
    ui.info("Dry run: nothing was written.");
    return { ok: true, name, dryRun: true, registrations };
  }
  const registrations = await applyRegistration(context, plan);
  showRegistrations(context, registrations);
  ui.outro(`"${name}" is removed. The restore command brings it back.`);
  return { ok: true, name, registrations };
}

function holding(name: string, readings: ConfigReading[]): Found[] {
  return readings.filter((one): one is Found => own(serversIn(one), name) !== undefined);
}

const serversIn = ({ config, locations }: ConfigReading) =>
  config ? entriesOf(config, locations[0]) : {};

const readEverywhere = ({ host }: CliContext) =>
  readAll(allLocations(CLIENT_IDS, { host, projectDir: host.cwd }));

/** Where the server is, as the flags that would remove it. */
function flagsFor(found: Found[]): string {
  const each = SCOPES.flatMap((scope) => {
    const ids = found.flatMap(({ locations: [location] }) =>
      location.scope === scope ? location.client.id : [],
    );
    return ids.length > 0 ? `--client ${[...new Set(ids)].join(",")} --scope ${scope}` : [];
  });
  return listed(each, "or");
}

async function inNamedClients(context: CliContext, name: string, flags: UninstallFlags) {
  const { host, ui } = context;
  const selection = selectionOf(context, flags.client ?? [], flags);
  const locations = selectedLocations(selection, { host, projectDir: host.cwd }).flat();
  const readings = await readAll(locations);
  const unreadable = readings.find(({ error, locations }) => error && !locations[0].status);
  if (unreadable) throw unreadable.error;

  const found = holding(name, readings);
  const having = labelsOf(found.flatMap(({ locations }) => locations));
  const lacking = labelsOf(locations).filter((label) => !having.includes(label));
  const absence = `There is no server "${name}" in the ${selection.scope} scope of ${listed(lacking, "or")}.`;
  if (found.length === 0) throw notFound(absence, name, await readEverywhere(context));
  if (lacking.length > 0) ui.info(absence);
  return sparingOwners(context, found, selection.clients);
}

/** A client's entry in a file that it borrows goes only when it has none in its own. */
async function sparingOwners({ ui, host }: CliContext, found: Found[], named: ClientId[]) {
  const roots = { host, projectDir: host.cwd };
  const hasOwn = ({ client }: ConfigLocation) =>
    found.some(({ locations }) =>
      locations.some((one) => one.client.id === client.id && !one.status),
    );
  const chosen: Found[] = [];
  for (const reading of found) {
    const [location] = reading.locations;
    if (isBorrowed(location) && hasOwn(location)) {
      const owners = listed(labelsOf(ownersOf(location, roots)));
      ui.info(
        `The entry in ${shownPath(location.path, host)} stays for ${owners}. Newer versions of ${location.client.label} read it too.`,
      );
    } else {
      await refuseSurprisingOwners(location, named, roots);
      chosen.push(reading);
    }
  }
  return chosen;
}

async function chosenAtPrompt(context: CliContext, name: string, { scope }: UninstallFlags) {
  const { ui, host } = context;
  const readings = await readEverywhere(context);
  for (const { error } of readings) if (error) ui.warn(error.message);
  const found = holding(name, readings).filter(
    ({ locations }) => !scope || locations[0].scope === scope,
  );
  const absence = `No client has a server "${name}"${scope ? ` in its ${scope} scope` : ""}.`;
  if (found.length === 0) throw notFound(absence, name, readings);
  if (!ui.ask) throw notGiven("A client", flagsFor(found));
  const choices = found.map(({ locations }, index) => ({
    value: String(index),
    label: `${listed(labelsOf(locations))}, ${locations[0].scope}`,
    hint: shownPath(locations[0].path, host),
  }));
  const all = choices.map(({ value }) => value);
  const chosen = await ui.ask.many(`Remove "${name}" from which?`, choices, all);
  if (chosen.length === 0) throw new UsageError("No client was chosen, so there is nothing to do.");
  return found.filter((_, index) => chosen.includes(String(index)));
}

function notFound(message: string, name: string, readings: ConfigReading[]): CliError {
  const elsewhere = holding(name, readings);
  const alike = readings
    .flatMap((reading) => Object.keys(serversIn(reading)))
    .find((other) => other.toLowerCase() === name.trim().toLowerCase());
  const otherwise = alike ? `Did you mean "${alike}"?` : "The list command shows every server.";
  const hint = elsewhere.length > 0 ? `It is found with ${flagsFor(elsewhere)}.` : otherwise;
  return new CliError("not-registered", message, { hint });
}
