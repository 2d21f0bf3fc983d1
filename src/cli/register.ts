// The steps of registering a server, for `create` and `install` alike.

import type { GivenServer } from "../clients/committed.ts";
import type { ClientId, Scope } from "../clients/ids.ts";
import { type ConfigLocation, installedClients, labelsOf } from "../clients/locations.ts";
import { type ConfigChange, needsWrite, planInstall } from "../clients/plan.ts";
import { CLIENTS } from "../clients/table.ts";
import { writeEntry } from "../config/write.ts";
import { Cancelled, CliError } from "../util/errors.ts";
import { own, sameData } from "../util/json.ts";
import { listed, shownPath } from "../util/text.ts";
import type { CliContext } from "./command.ts";
import { askWhichArePublic, publicValues, refuseDeclaredSecrets } from "./public-values.ts";
import type { RegistrationRequest } from "./registration-request.ts";
import { changeDiff, type Registration, registrationOf } from "./views/registrations.ts";

export interface RegistrationPlan {
  projectDir: string;
  changes: ConfigChange[];
  /** Files whose entry the person chose to keep. */
  declined?: string[];
  /** The names of the values that the person, when asked, said are public. */
  confirmedPublic?: string[];
}

/** The clients that `--client` names, or else those chosen at a prompt, or else none. */
export async function chooseClients(
  { ui, host }: CliContext,
  flags: { client?: ClientId[]; scope?: Scope },
  { remote = false } = {},
): Promise<ClientId[]> {
  if (flags.client || !ui.ask) return flags.client ?? [];
  const offered = CLIENTS.filter(
    ({ scopes, dialect }) => scopes[flags.scope ?? "user"] && (!remote || dialect.shape.http),
  );
  const installed = installedClients({ host, projectDir: host.cwd });
  const found = offered.filter(({ id }) => installed.includes(id));
  const choices = [...new Set([...found, ...offered])].map(({ id, label }) => ({
    value: id,
    label,
    hint: installed.includes(id) ? "found" : undefined,
  }));
  const preselected = found.map(({ id }) => id);
  return ui.ask.many("Register it in which clients?", choices, preselected);
}

/**
 * Checks the name and every file, and settles conflicts. Writes nothing. Call it again when the
 * entry is final, with the `earlier` plan, so that what was agreed then is not asked twice.
 */
export async function planRegistration(
  context: CliContext,
  request: RegistrationRequest,
  earlier?: RegistrationPlan,
): Promise<RegistrationPlan> {
  const { name, entry, references = {}, projectDir } = request;
  const roots = { host: context.host, projectDir };
  const confirmedPublic = earlier?.confirmedPublic ?? (await askWhichArePublic(context, request));
  const cleared = [...(request.cleared ?? []), ...confirmedPublic];
  refuseDeclaredSecrets(context, request, cleared);
  context.redactor.allow([name, projectDir, ...publicValues(entry, cleared)]);
  const server: GivenServer = { entry, references, cleared, portable: request.portable };
  const all = await planInstall(name, server, request, roots);
  if (request.dryRun) return { projectDir, changes: all };
  const declined = [...(earlier?.declined ?? [])];
  const isDeclined = ({ config }: ConfigChange) => declined.includes(config.file.path);
  for (const change of all) {
    const agreed = request.force || earlier?.changes.some((other) => alreadyAgreed(other, change));
    if (change.action !== "replace" || agreed || isDeclined(change)) continue;
    if (await confirmReplacing(context, change)) continue;
    declined.push(change.config.file.path);
    // Without a prompt nobody has chosen, so nothing is written.
    if (!context.ui.consent || all.every(isDeclined)) throw conflict(context, change);
  }
  const changes = all.filter((change) => !isDeclined(change));
  await waitForClientsToQuit(
    context,
    changes.filter(needsWrite).flatMap(({ locations }) => locations),
  );
  return { projectDir, changes, declined, confirmedPublic };
}

function alreadyAgreed(earlier: ConfigChange, change: ConfigChange): boolean {
  const [before, now] = [earlier, change].map(({ config, name }) => own(config.servers, name));
  const sameFile = earlier.config.file.path === change.config.file.path;
  return earlier.action === "replace" && sameFile && sameData(before, now);
}

async function confirmReplacing({ ui, host }: CliContext, change: ConfigChange): Promise<boolean> {
  if (!ui.consent) return false;
  const title = `${listed(labelsOf(change.locations))} already has a different "${change.name}"`;
  ui.section(title, await changeDiff(change, host));
  return ui.consent.confirm("Replace it?", false);
}

function conflict({ host }: CliContext, { name, locations, config }: ConfigChange): CliError {
  const message = `${shownPath(config.file.path, host)} (${listed(labelsOf(locations))}) already has a different server called "${name}".`;
  return new CliError("conflict", message, {
    hint: "Choose another name with --name, or replace it with --force, which keeps its env and other settings.",
  });
}

export async function waitForClientsToQuit(
  { ui, host }: CliContext,
  locations: ConfigLocation[],
): Promise<void> {
  for (const location of locations) {
    const { label } = location.client;
    while (location.client.wouldOverwrite?.(location, host)) {
      const message = `${label} is running, and could write its old settings over this change.`;
      const hint = `Quit ${label} fully, from its menu or tray icon`;
      if (!ui.consent)
        throw new CliError("client-running", message, { hint: `${hint}, then try again.` });
      ui.warn(message);
      if (!(await ui.consent.confirm(`${hint}. Done?`, true))) throw new Cancelled();
    }
  }
}

/** For a dry run: prints each change as a diff with secrets masked, and says what would happen. */
export async function previewRegistration({ ui, host }: CliContext, plan: RegistrationPlan) {
  const registrations: (Registration & { diff: string })[] = [];
  for (const change of plan.changes) {
    const diff = await changeDiff(change, host);
    ui.print(`${diff}\n`);
    registrations.push({ ...registrationOf(change, { host, ...plan }), diff });
  }
  return registrations;
}

/** Writes each file. If one fails, a warning names those already written. */
export async function applyRegistration(
  context: CliContext,
  plan: RegistrationPlan,
): Promise<Registration[]> {
  const { host } = context;
  const pending = plan.changes.filter(needsWrite);
  // It may have been opened while the server was being installed or verified.
  await waitForClientsToQuit(
    context,
    pending.flatMap(({ locations }) => locations),
  );
  // First, since what it says may depend on which files exist.
  const registrations = plan.changes.map((change) => registrationOf(change, { host, ...plan }));
  const written: string[] = [];
  for (const change of pending) {
    try {
      await writeEntry(change, context);
    } catch (error) {
      if (written.length > 0) context.ui.warn(`Already written: ${listed(written)}.`);
      throw error;
    }
    written.push(shownPath(change.config.file.path, host));
  }
  return registrations;
}
