import { entriesOf } from "../clients/entries.ts";
import { CLIENT_IDS, type ClientId, SCOPES } from "../clients/ids.ts";
import { allPlaces, type Reading, readAll } from "../clients/inventory.ts";
import { labelsOf, type Place, selectedPlaces } from "../clients/places.ts";
import { planRemoval } from "../clients/plan.ts";
import { isBorrowed, ownersOf, refuseSurprisingOwners } from "../clients/sharing.ts";
import { own } from "../config/format.ts";
import { CliError, UsageError } from "../errors.ts";
import { NAME } from "../self.ts";
import { listed, shownPath } from "../ui/text.ts";
import { notGiven } from "../ui/ui.ts";
import type { Context, Report } from "./command.ts";
import { applyRegistration, previewRegistration } from "./register.ts";
import { showRegistrations } from "./register-report.ts";
import { selectionOf } from "./register-selection.ts";
import type { UninstallFlags } from "./uninstall.ts";

type Found = Reading & { error?: undefined };

export async function uninstall(
  context: Context,
  name: string,
  flags: UninstallFlags,
): Promise<Report> {
  const { ui, host } = context;
  if (!flags.dryRun) ui.intro(`${NAME} uninstall`);
  const named = flags.client?.length || flags.config;
  const found = await (named ? inNamedClients : chosenAtPrompt)(context, name, flags);
  const changes = found.map(({ config, places }) => planRemoval(config, places, name));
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

function holding(name: string, readings: Reading[]): Found[] {
  return readings.filter((one): one is Found => own(serversIn(one), name) !== undefined);
}

const serversIn = ({ config, places }: Reading) => (config ? entriesOf(config, places[0]) : {});

const readEverywhere = ({ host }: Context) =>
  readAll(allPlaces(CLIENT_IDS, { host, projectDir: host.cwd }));

/** Where the server is, as the flags that would remove it. */
function flagsFor(found: Found[]): string {
  const each = SCOPES.flatMap((scope) => {
    const ids = found.flatMap(({ places: [place] }) =>
      place.scope === scope ? place.client.id : [],
    );
    return ids.length > 0 ? `--client ${[...new Set(ids)].join(",")} --scope ${scope}` : [];
  });
  return listed(each, "or");
}

async function inNamedClients(context: Context, name: string, flags: UninstallFlags) {
  const { host, ui } = context;
  const selection = selectionOf(context, flags.client ?? [], flags);
  const places = selectedPlaces(selection, { host, projectDir: host.cwd }).flat();
  const readings = await readAll(places);
  const unreadable = readings.find(({ error, places }) => error && !places[0].status);
  if (unreadable) throw unreadable.error;

  const found = holding(name, readings);
  const having = labelsOf(found.flatMap(({ places }) => places));
  const lacking = labelsOf(places).filter((label) => !having.includes(label));
  const absence = `There is no server "${name}" in the ${selection.scope} scope of ${listed(lacking, "or")}.`;
  if (found.length === 0) throw notFound(absence, name, await readEverywhere(context));
  if (lacking.length > 0) ui.info(absence);
  return sparingOwners(context, found, selection.clients);
}

/** A client's entry in a file that it borrows goes only when it has none in its own. */
async function sparingOwners({ ui, host }: Context, found: Found[], named: ClientId[]) {
  const where = { host, projectDir: host.cwd };
  const hasOwn = ({ client }: Place) =>
    found.some(({ places }) => places.some((one) => one.client.id === client.id && !one.status));
  const chosen: Found[] = [];
  for (const reading of found) {
    const [place] = reading.places;
    if (isBorrowed(place) && hasOwn(place)) {
      const owners = listed(labelsOf(ownersOf(place, where)));
      ui.info(
        `The entry in ${shownPath(place.path, host)} stays for ${owners}. Newer versions of ${place.client.label} read it too.`,
      );
    } else {
      await refuseSurprisingOwners(place, named, where);
      chosen.push(reading);
    }
  }
  return chosen;
}

async function chosenAtPrompt(context: Context, name: string, { scope }: UninstallFlags) {
  const { ui, host } = context;
  const readings = await readEverywhere(context);
  for (const { error } of readings) if (error) ui.warn(error.message);
  const found = holding(name, readings).filter(({ places }) => !scope || places[0].scope === scope);
  const absence = `No client has a server "${name}"${scope ? ` in its ${scope} scope` : ""}.`;
  if (found.length === 0) throw notFound(absence, name, readings);
  if (!ui.ask) throw notGiven("A client", flagsFor(found));
  const choices = found.map(({ places }, index) => ({
    value: String(index),
    label: `${listed(labelsOf(places))}, ${places[0].scope}`,
    hint: shownPath(places[0].path, host),
  }));
  const all = choices.map(({ value }) => value);
  const chosen = await ui.ask.many(`Remove "${name}" from which?`, choices, all);
  if (chosen.length === 0) throw new UsageError("No client was chosen, so there is nothing to do.");
  return found.filter((_, index) => chosen.includes(String(index)));
}

function notFound(message: string, name: string, readings: Reading[]): CliError {
  const elsewhere = holding(name, readings);
  const alike = readings
    .flatMap((reading) => Object.keys(serversIn(reading)))
    .find((other) => other.toLowerCase() === name.trim().toLowerCase());
  const otherwise = alike ? `Did you mean "${alike}"?` : "The list command shows every server.";
  const hint = elsewhere.length > 0 ? `It is found with ${flagsFor(elsewhere)}.` : otherwise;
  return new CliError("not-registered", message, { hint });
}
