import type { AddonRequest } from "../../../addons/addon.ts";
import { checkSelection } from "../../../clients/locations.ts";
import type { Project, ProjectAnswers } from "../../../languages/language.ts";
import type { Workspace } from "../../../languages/workspace.ts";
import { NewFolder } from "../../../project/new-folder.ts";
import { draftProject } from "../../../project/new-project.ts";
import { WorkspaceRoot } from "../../../project/workspace-root.ts";
import { storeRelay } from "../../../relay/store.ts";
import type { Report } from "../../../util/context.ts";
import { Cancelled, CliError, UsageError } from "../../../util/errors.ts";
import { initRepository } from "../../../util/git.ts";
import { NAME } from "../../../util/self.ts";
import { counted, shownPath } from "../../../util/text.ts";
import type { CliContext, CommandSpec } from "../../command.ts";
import { withPortableScope, withShellPath } from "../../portable.ts";
import { applyRegistration, planRegistration, previewRegistration } from "../../register.ts";
import { awaitInstall, verifyWithProgress } from "../../steps.ts";
import { showChanges } from "../../views/changes.ts";
import { checkWatchFlag } from "../../watch.ts";
import { finishAddons, warnOfKeptFiles } from "../../workflow.ts";
import { requestedAddons } from "./addons.ts";
import { askBasics } from "./answers.ts";
import { BackgroundInstall } from "./install.ts";
import { CREATE_OPTIONS, type CreateFlags, checkToolsFlag } from "./options.ts";
import { type CreatePlan, draftWithAddons, planClients } from "./plan.ts";
import { finishingCommand, showSummary } from "./summary.ts";
import { rootChanges, showJoined, withRemovalHint } from "./workspace.ts";

type Basics = Omit<ProjectAnswers, "tools">;

export const command: CommandSpec = {
  arguments: [
    { name: "[dir]", description: "a folder that is new or empty (default: my-mcp-server)" },
  ],
  options: CREATE_OPTIONS,
  run: create,
};

async function create(
  context: CliContext,
  typedDir: string | undefined,
  typedFlags: CreateFlags,
): Promise<Report> {
  const flags = withPortableScope(typedFlags);
  checkFlags(flags);
  checkWatchFlag(flags);
  const addons = requestedAddons(flags);
  context.ui.intro(NAME);
  const basics = await askBasics(context, typedDir, flags);
  if (flags.dryRun) {
    const drafted = await draftWithAddons(context, basics, addons, flags);
    return preview(context, await planClients(context, drafted, flags));
  }
  return basics.workspace
    ? createMember(context, basics, basics.workspace, addons, flags)
    : createStandalone(context, basics, addons, flags);
}

/** Nothing is written before the last answer, and a member that fails would break the root's install. */
async function createMember(
  context: CliContext,
  basics: Basics,
  workspace: Workspace,
  addons: AddonRequest[],
  flags: CreateFlags,
): Promise<Report> {
  const changes = workspace.changesToJoin();
  const drafted = await draftWithAddons(context, basics, addons, flags);
  const plan = await planClients(context, drafted, flags);
  const folder = new NewFolder(basics.dir, basics.language);
  const root = new WorkspaceRoot(workspace, basics);
  let install: BackgroundInstall | undefined;
  try {
    root.join(changes);
    folder.write(plan.files);
    showJoined(context, plan.answers, changes);
    install = flags.install ? new BackgroundInstall(context, plan.project) : undefined;
    return await finish(context, plan, folder, install);
  } catch (error) {
    if (folder.isKept) throw withWayToFinish(error, context, plan);
    await install?.stop();
    warnOfKeptFiles(context, basics.dir, folder.remove());
    root.restore();
    throw isCancellation(error, context) ? error : withRemovalHint(error, workspace, context.host);
  }
}

async function createStandalone(
  context: CliContext,
  basics: Basics,
  addons: AddonRequest[],
  flags: CreateFlags,
): Promise<Report> {
  const folder = new NewFolder(basics.dir, basics.language);
  let install: BackgroundInstall | undefined;
  let plan: CreatePlan | undefined;
  const writeAndInstall = (project: Project) => {
    folder.write(project.draft.changes());
    return flags.install ? new BackgroundInstall(context, project) : undefined;
  };
  try {
    const installsEarly = context.ui.ask && flags.install;
    // Few of the later answers add a dependency, so the install can run while the person gives them.
    if (installsEarly && addons.length === 0) {
      install = writeAndInstall(draftProject({ ...basics, tools: [] }, context.host));
    }
    const drafted = await draftWithAddons(context, basics, addons, flags);
    if (drafted.results.some(({ needsInstall }) => needsInstall))
      install?.queue(drafted.project, () => folder.write(drafted.files));
    if (installsEarly) install ??= writeAndInstall(drafted.project);
    const planned = await planClients(context, drafted, flags);
    install ??= writeAndInstall(drafted.project);
    plan = planned;
    return await finish(context, plan, folder, install);
  } catch (error) {
    if (plan && !isCancellation(error, context)) throw withWayToFinish(error, context, plan);
    await install?.stop();
    warnOfKeptFiles(context, basics.dir, folder.remove());
    throw error;
  }
}

const isCancellation = (error: unknown, { signal }: CliContext) =>
  signal.aborted || error instanceof Cancelled;

function checkFlags({ client = [], scope = "user", install, tools }: CreateFlags): void {
  checkSelection({ clients: client, scope });
  checkToolsFlag(tools ?? []);
  if (client.length > 0 && !install) {
    throw new UsageError(
      "--client cannot go with --no-install: only a server that has answered is registered.",
      "Leave out one of them. The install command registers the project later.",
    );
  }
}

async function preview(context: CliContext, plan: CreatePlan): Promise<Report> {
  const files = showChanges(context, plan.project.dir, [
    ...rootChanges(plan.answers),
    ...plan.files,
  ]);
  const registrations = await previewRegistration(context, plan.registration);
  context.ui.outro("Dry run: nothing was written.");
  return { ok: true, dryRun: true, ...reportOfPlan(plan), files, registrations };
}

async function finish(
  context: CliContext,
  plan: CreatePlan,
  folder: NewFolder,
  install: BackgroundInstall | undefined,
): Promise<Report> {
  const { project, flags, request, files } = plan;
  context.ui.success(
    `Wrote ${counted(files.length, "file")} to ${shownPath(project.dir, context.host)}`,
  );
  const git = flags.git && (await initRepository(project.dir, context));
  // What was chosen while it ran is written even if it fails.
  if (install)
    await awaitInstall(context, project, () => install.finished).finally(() => folder.write(files));
  await folder.including(() => finishAddons(context, project, plan.results));
  if (flags.watch) storeRelay(context.host);
  const tried = request.portable ? withShellPath(request.entry, context.host) : request.entry;
  const verification = install && (await verifyWithProgress(context, tried));
  // From here the repository must really be there.
  request.portable &&= {};

  // Planned again, since the files may have changed, and a repository changes the local scope's key.
  const registration = await planRegistration(context, request, plan.registration);
  context.signal.throwIfAborted();
  // From here the project stays, whatever happens: a client may already point at it.
  folder.keep();
  const registrations = await applyRegistration(context, registration);

  const repeat = showSummary(context, plan, registrations, verification?.tools);
  const paths = files.map(({ path }) => path);
  return {
    ok: true,
    ...reportOfPlan(plan),
    files: paths,
    git,
    verified: Boolean(verification),
    registrations,
    repeat,
  };
}

function reportOfPlan({ answers, results, request }: CreatePlan) {
  const { dir, name, language, packageManager, tools } = answers;
  const { command, args } = request.entry;
  return {
    dir,
    name,
    language: language.id,
    workspace: answers.workspace?.root,
    packageManager,
    tools,
    entry: { command, args },
    ...Object.assign({}, ...results.map(({ report }) => report)),
  };
}

function withWayToFinish(error: unknown, context: CliContext, plan: CreatePlan): unknown {
  if (!(error instanceof CliError)) return error;
  const way = `The project's files are kept. To finish, run:\n${finishingCommand(context, plan, error)}`;
  return error.withHint([error.hint, way].filter(Boolean).join("\n"));
}
