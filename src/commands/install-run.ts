import { adapt } from "../clients/adapt.ts";
import { nameProblem, serverNameFrom } from "../clients/names.ts";
import { fileOf, groupByTable, labelsOf, selectedPlaces } from "../clients/places.ts";
import { maskedFields } from "../clients/secrets.ts";
import { valuesOf, withValues } from "../clients/shape.ts";
import { UsageError } from "../errors.ts";
import { MASK } from "../redact.ts";
import { NAME } from "../self.ts";
import { listed, shownPath } from "../ui/text.ts";
import { notGiven, promptsFor } from "../ui/ui.ts";
import type { Context, Report } from "./command.ts";
import type { InstallFlags } from "./install.ts";
import { type Source, sourceOf } from "./install-source.ts";
import {
  applyRegistration,
  chooseClients,
  planRegistration,
  previewRegistration,
  type Request,
} from "./register.ts";
import { refuseDeclaredSecrets } from "./register-public.ts";
import { showRegistrations, snippetOf } from "./register-report.ts";
import { selectionOf } from "./register-selection.ts";
import { isUrl } from "./remote.ts";

export async function install(
  context: Context,
  dir: string | undefined,
  flags: InstallFlags,
): Promise<Report> {
  if (isUrl(dir) && flags.url === undefined)
    return install(context, undefined, { ...flags, url: dir });
  const { ui, host } = context;
  const writes = !flags.print && !flags.dryRun;
  const source = await sourceOf(context, dir, flags);
  if (writes) ui.intro(`${NAME} install`);
  const clients = await clientsFor(context, flags);
  const name = await nameFor(context, source, flags.name, clients);
  const request: Request = {
    ...selectionOf(context, clients, flags),
    name,
    entry: await source.entry(),
    references: source.references,
    cleared: flags.public,
    projectDir: host.cwd,
    force: flags.force,
    dryRun: flags.dryRun,
  };
  if (flags.url !== undefined) {
    const { entryToRegister } = await import("./own-server.ts");
    request.entry = await entryToRegister(context, request);
  }
  if (flags.print)
    return { ok: true, name, snippets: await printSnippets(context, request, source) };

  let plan = await planRegistration(context, request);
  if (flags.dryRun) {
    const registrations = await previewRegistration(context, plan);
    if (!flags.force && plan.changes.some(({ action }) => action === "replace")) {
      ui.warn("Replacing an entry needs --force, or a yes at the prompt.");
    }
    ui.info("Dry run: nothing was installed, started or written.");
    return { ok: true, name, dryRun: true, registrations };
  }
  if (await source.prepare?.()) {
    request.entry = await source.entry();
    plan = await planRegistration(context, request, plan);
  }
  const tools = flags.verify
    ? await (await import("./install-verify.ts")).verifyPlan(context, request, plan)
    : undefined;
  const registrations = await applyRegistration(context, plan);
  showRegistrations(context, registrations);
  ui.outro(`"${name}" is registered${flags.verify ? "" : ", without having been tried"}.`);
  return { ok: true, name, verified: flags.verify, tools, registrations };
}

async function clientsFor(context: Context, flags: InstallFlags): Promise<Request["clients"]> {
  // Claude Code's entry has the form that most clients' manuals show.
  if (flags.print && !flags.client && !flags.config) return ["claude-code"];
  if (!flags.client && !context.ui.ask)
    throw notGiven("A client", "--client, as in --client cursor,codex");
  const clients = await chooseClients(context, flags, { remote: flags.url !== undefined });
  if (clients.length > 0) return clients;
  throw new UsageError("No client was chosen, so there is nothing to do.");
}

async function nameFor(
  { ui }: Context,
  source: Source,
  given: string | undefined,
  clients: Request["clients"],
): Promise<string> {
  const validate = (name: string) => nameProblem(name, clients);
  const name = given?.trim() ?? serverNameFrom(source.name ?? "");
  if (given === undefined && (!name || (ui.ask && validate(name)))) {
    const message = "What should the clients call it?";
    return promptsFor(ui, "A name for the server", "--name").text({ message, validate });
  }
  const problem = validate(name);
  if (problem) throw new UsageError(problem, "Choose another with --name.");
  return name;
}

async function printSnippets(context: Context, request: Request, { secretNames = [] }: Source) {
  const { ui, host } = context;
  const { name, references = {}, cleared = [], projectDir } = request;
  await refuseDeclaredSecrets(context, request, cleared);
  const hidden = Object.fromEntries(secretNames.map((secret) => [secret, MASK]));
  const entry = withValues(request.entry, { ...valuesOf(request.entry), ...hidden });
  const where = { host, projectDir };
  const targets = selectedPlaces(request, where).flatMap((places) => places.slice(0, 1));
  const snippets = [];
  for (const places of groupByTable(targets)) {
    const [{ path }] = places;
    const { fields } = adapt(name, { entry, references, cleared }, places, where);
    const text = await snippetOf(fileOf(places), name, maskedFields(fields, false, cleared));
    ui.info(`For ${listed(labelsOf(places))}, in ${shownPath(path, host)}:`);
    ui.print(text.trimEnd());
    if (text.includes(MASK)) {
      ui.warn(
        `Put the real value in place of ${MASK}. If it is not secret, --public NAME shows it.`,
      );
    }
    snippets.push({ clients: places.map(({ client }) => client.id), path, text });
  }
  return snippets;
}
