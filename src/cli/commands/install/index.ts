import { existsSync } from "node:fs";
import { adapt } from "../../../clients/adapt.ts";
import { fileOf, groupByTable, labelsOf, selectedLocations } from "../../../clients/locations.ts";
import { serverNameFrom, serverNameProblem } from "../../../clients/names.ts";
import { maskedFields } from "../../../clients/secrets.ts";
import { valuesOf, withValues } from "../../../clients/shape.ts";
import { TYPICAL_CLIENT } from "../../../clients/table.ts";
import { storedRelay, storeRelay } from "../../../relay/store.ts";
import { MASK } from "../../../secrets/redact.ts";
import { isHttp } from "../../../server/entry.ts";
import { isUrl } from "../../../targets/remote.ts";
import type { Report } from "../../../util/context.ts";
import { UsageError } from "../../../util/errors.ts";
import { resolveTyped } from "../../../util/files.ts";
import { findOnPath } from "../../../util/path-lookup.ts";
import { NAME } from "../../../util/self.ts";
import { listed, shownPath } from "../../../util/text.ts";
import { notGiven, promptsFor } from "../../../util/ui.ts";
import { selectionOf } from "../../client-selection.ts";
import type { CliContext, CommandSpec } from "../../command.ts";
import { askIfPortable, withPortableScope } from "../../portable.ts";
import { refuseDeclaredSecrets } from "../../public-values.ts";
import {
  applyRegistration,
  chooseClients,
  planRegistration,
  previewRegistration,
  type RegistrationPlan,
} from "../../register.ts";
import type { RegistrationRequest } from "../../registration-request.ts";
import { showRegistrations, snippetOf } from "../../views/registrations.ts";
import { checkWatchFlag, watchedEntry } from "../../watch.ts";
import { INSTALL_OPTIONS, type InstallFlags } from "./options.ts";
import { entryToRegister } from "./own-token.ts";
import { type Source, sourceOf } from "./source.ts";
import { verifyPlan } from "./verify.ts";

export const command: CommandSpec = {
  usage: "[options] [dir | --url URL | -- COMMAND ARG...]",
  arguments: [
    {
      name: "[dir]",
      description: "a project's folder or a server's script (default: this folder)",
    },
  ],
  options: INSTALL_OPTIONS,
  takesCommandLine: true,
  examples: `
  install --client claude-code,cursor            the project in this folder
  install server.py --client claude-desktop      a script with a .venv beside it
  install --name files --client codex -- npx -y @modelcontextprotocol/server-filesystem .
  install --name docs --client vscode --url https://example.com/mcp --token-env DOCS_TOKEN`,
  run: install,
};

export async function install(
  context: CliContext,
  dir: string | undefined,
  flags: InstallFlags,
): Promise<Report> {
  if (isUrl(dir) && flags.url === undefined)
    return install(context, undefined, { ...flags, url: dir });
  if (dir !== undefined && isLoneCommand(context, dir, flags))
    return install({ ...context, commandLine: [dir] }, undefined, flags);
  const { ui, host } = context;
  const writes = !flags.print && !flags.dryRun;
  checkWatchFlag(flags);
  const source = await sourceOf(context, dir, flags);
  if (writes) ui.intro(`${NAME} install`);
  const clients = await clientsFor(context, flags);
  const name = await nameFor(context, source, flags.name, clients);
  const request: RegistrationRequest = {
    ...selectionOf(context, clients, withPortableScope(flags)),
    name,
    entry: await source.entry(),
    references: source.references,
    cleared: flags.public,
    projectDir: host.cwd,
    force: flags.force,
    dryRun: flags.dryRun,
  };
  if (flags.url !== undefined) {
    request.entry = await entryToRegister(context, request);
  }
  await putBehindRelay(context, request, source, flags);
  await makePortable(context, request, source, flags);
  if (flags.print)
    return { ok: true, name, snippets: await printSnippets(context, request, source) };

  let plan = await planRegistration(context, request);
  if (flags.dryRun) return preview(context, request, plan);
  if (await source.prepare?.()) {
    request.entry = await source.entry();
    if (request.portable) await makePortable(context, request, source, { portable: true });
    await putBehindRelay(context, request, source, flags);
    plan = await planRegistration(context, request, plan);
  }
  const tools = flags.verify ? await verifyPlan(context, request, plan) : undefined;
  const registrations = await applyRegistration(context, plan);
  showRegistrations(context, registrations);
  ui.outro(`"${name}" is registered${flags.verify ? "" : ", without having been tried"}.`);
  return { ok: true, name, verified: flags.verify, tools, registrations };
}

async function preview(
  context: CliContext,
  { name, force }: RegistrationRequest,
  plan: RegistrationPlan,
): Promise<Report> {
  const registrations = await previewRegistration(context, plan);
  if (!force && plan.changes.some(({ action }) => action === "replace")) {
    context.ui.warn("Replacing an entry needs --force, or a yes at the prompt.");
  }
  context.ui.info("Dry run: nothing was installed, started or written.");
  return { ok: true, name, dryRun: true, registrations };
}

/** A command with no arguments, whose `--` PowerShell has removed. */
function isLoneCommand({ host, commandLine }: CliContext, word: string, flags: InstallFlags) {
  if (flags.name === undefined || commandLine.length > 0) return false;
  return !existsSync(resolveTyped(word, host)) && findOnPath(word, host) !== undefined;
}

/** Changes the request. Even a printed entry needs the relay to be where it says. */
async function putBehindRelay(
  context: CliContext,
  request: RegistrationRequest,
  source: Source,
  { watch: isAsked, dryRun }: InstallFlags,
): Promise<void> {
  const { entry, cleared = [] } = request;
  if (!isAsked || !source.watch || isHttp(entry)) return;
  const watch = source.watch(entry);
  request.entry = await watchedEntry(context, entry, watch);
  request.cleared = [...cleared, storedRelay(context.host), watch.dir];
  if (!dryRun) storeRelay(context.host);
}

/** Changes the request, if the flag or the person asks for that. A URL is portable as it is. */
async function makePortable(
  context: CliContext,
  request: RegistrationRequest,
  { portable }: Source,
  { portable: isAsked, watch }: Pick<InstallFlags, "portable" | "watch">,
): Promise<void> {
  const { entry } = request;
  if (!portable || watch || isHttp(entry)) return;
  if (!isAsked && !(await askIfPortable(context, request, () => portable(entry)))) return;
  request.entry = portable(entry);
  request.portable = {};
}

async function clientsFor(
  context: CliContext,
  flags: InstallFlags,
): Promise<RegistrationRequest["clients"]> {
  if (flags.print && !flags.client && !flags.config) return [TYPICAL_CLIENT];
  if (!flags.client && !context.ui.ask)
    throw notGiven("A client", "--client, as in --client cursor,codex");
  const clients = await chooseClients(context, withPortableScope(flags), {
    remote: flags.url !== undefined,
  });
  if (clients.length > 0) return clients;
  throw new UsageError("No client was chosen, so there is nothing to do.");
}

async function nameFor(
  { ui }: CliContext,
  source: Source,
  given: string | undefined,
  clients: RegistrationRequest["clients"],
): Promise<string> {
  const validate = (name: string) => serverNameProblem(name, clients);
  const name = given?.trim() ?? serverNameFrom(source.name ?? "");
  if (given === undefined && (!name || (ui.ask && validate(name)))) {
    const message = "What should the clients call it?";
    return promptsFor(ui, "A name for the server", "--name").text({ message, validate });
  }
  const problem = validate(name);
  if (problem) throw new UsageError(problem, "Choose another with --name.");
  return name;
}

async function printSnippets(
  context: CliContext,
  request: RegistrationRequest,
  { secretNames = [] }: Source,
) {
  const { ui, host } = context;
  const { name, references = {}, cleared = [], projectDir, portable } = request;
  refuseDeclaredSecrets(context, request, cleared);
  const hidden = Object.fromEntries(secretNames.map((secret) => [secret, MASK]));
  const entry = withValues(request.entry, { ...valuesOf(request.entry), ...hidden });
  const roots = { host, projectDir };
  const targets = selectedLocations(request, roots).flatMap((locations) => locations.slice(0, 1));
  const snippets = [];
  for (const locations of groupByTable(targets)) {
    const [{ path }] = locations;
    const { fields } = adapt(name, { entry, references, cleared, portable }, locations, roots);
    const text = await snippetOf(fileOf(locations), name, maskedFields(fields, false, cleared));
    ui.info(`For ${listed(labelsOf(locations))}, in ${shownPath(path, host)}:`);
    ui.print(text.trimEnd());
    if (text.includes(MASK)) {
      ui.warn(
        `Put the real value in place of ${MASK}. If it is not secret, --public NAME shows it.`,
      );
    }
    snippets.push({ clients: locations.map(({ client }) => client.id), path, text });
  }
  return snippets;
}
