import { type AddonRequest, type AddonResult, applyAddon } from "../../../addons/addon.ts";
import type { FileChange } from "../../../draft/draft.ts";
import type { Project, ProjectAnswers } from "../../../languages/language.ts";
import { draftProject } from "../../../project/new-project.ts";
import { storedRelay } from "../../../relay/store.ts";
import type { StdioEntry } from "../../../server/entry.ts";
import type { CliContext } from "../../command.ts";
import { askIfPortable, portableProjectEntry } from "../../portable.ts";
import { secretsAmongVariables } from "../../project-secrets.ts";
import { chooseClients, planRegistration, type RegistrationPlan } from "../../register.ts";
import type { RegistrationRequest } from "../../registration-request.ts";
import { watchedEntry, watchOfProject } from "../../watch.ts";
import { askAddons, requestedAddons } from "./addons.ts";
import { askTools } from "./answers.ts";
import type { CreateFlags } from "./options.ts";

/** A new project in its draft, with its add-ons. */
interface DraftedProject {
  answers: ProjectAnswers;
  project: Project;
  files: FileChange[];
  /** As the repeat command gives them. */
  addons: AddonRequest[];
  results: AddonResult[];
}

/** Every answer, and what follows from it. Planning it writes no client's file. */
export interface CreatePlan extends DraftedProject {
  flags: CreateFlags;
  request: RegistrationRequest & { entry: StdioEntry };
  registration: RegistrationPlan;
  /** Those of `--env` that the project declares as secrets. */
  secretNames: string[];
}

export const bringsTools = (addons: AddonRequest[]) =>
  addons.some(({ addon }) => addon.bringsTools);

export async function draftWithAddons(
  context: CliContext,
  basics: Omit<ProjectAnswers, "tools">,
  given: AddonRequest[],
  flags: CreateFlags,
): Promise<DraftedProject> {
  const tools = await askTools(context, flags.tools ?? (bringsTools(given) ? [] : undefined));
  // Flags that say what the project holds leave nothing to ask.
  const ask = given.length === 0 && !flags.tools ? context.ui.ask : undefined;
  const requests = ask ? requestedAddons({ ...flags, ...(await askAddons(ask)) }) : given;
  const answers = { ...basics, tools };
  const project = draftProject(answers, context.host);
  const results: AddonResult[] = [];
  for (const request of requests) results.push(await applyAddon(context, project, request));
  const addons = requests.map((request, index) => ({ ...request, ...results[index]?.repeat }));
  return { answers, project, files: project.draft.changes(), addons, results };
}

export async function planClients(
  context: CliContext,
  drafted: DraftedProject,
  flags: CreateFlags,
): Promise<CreatePlan> {
  const { project } = drafted;
  const { scope = "user", force, dryRun, env = [] } = flags;
  const clients = flags.install ? await chooseClients(context, flags) : [];
  if (env.length > 0 && clients.length === 0) {
    context.ui.warn(
      "--env goes into clients' entries, and no client was chosen. The project reads .env.",
    );
  }
  const entry = { ...(await project.entry(context)), env: Object.fromEntries(env) };
  // The launcher's path is public, whatever the new folder is called.
  const cleared = [...(flags.public ?? []), ...entry.args];
  const request: CreatePlan["request"] = {
    name: project.name,
    entry,
    clients,
    scope,
    cleared,
    projectDir: project.dir,
    force,
    dryRun,
  };
  const bare = () => portableProjectEntry(project, entry);
  if (flags.watch) {
    request.entry = await watchedEntry(context, entry, watchOfProject(project, entry));
    cleared.push(storedRelay(context.host), project.dir);
    if (clients.length === 0)
      context.ui.warn("--watch changes clients' entries, and no client was chosen.");
  } else if (
    clients.length > 0 &&
    (flags.portable || (await askIfPortable(context, request, bare, flags.git)))
  ) {
    request.entry = bare();
    request.portable = { isNewRepository: flags.git };
    cleared.push(project.dir);
  }
  const secretNames = secretsAmongVariables(context, project, flags);
  const registration = await planRegistration(context, request);
  return { ...drafted, flags, request, registration, secretNames };
}
