import { secretsAmongVariables } from "../../../addons/secret-values.ts";
import { checkSelection } from "../../../clients/locations.ts";
import { EXTRAS, type SettledExtra } from "../../../commands/create-extras.ts";
import type { FileChange } from "../../../draft/draft.ts";
import type { AddonResult } from "../../../generate/addition.ts";
import { NewFolder } from "../../../project/new-folder.ts";
import { draftProject, type ProjectAnswers } from "../../../project/new-project.ts";
import { generatedEntry, openProject } from "../../../project/open.ts";
import type { StdioEntry } from "../../../server/entry.ts";
import type { Context, Report } from "../../../util/context.ts";
import { Cancelled, CliError, UsageError } from "../../../util/errors.ts";
import { initRepository } from "../../../util/git.ts";
import { NAME } from "../../../util/self.ts";
import { counted, shownPath } from "../../../util/text.ts";
import {
  applyRegistration,
  chooseClients,
  planRegistration,
  previewRegistration,
  type RegistrationPlan,
  type RegistrationRequest,
} from "../../register.ts";
import { awaitInstall, verifyWithProgress } from "../../steps.ts";
import { showChanges } from "../../views/changes.ts";
import { finishAdditions, warnOfKeptFiles } from "../../workflow.ts";
import { settleBasics } from "./answers.ts";
import { type Install, startInstall } from "./install.ts";
import { type CreateFlags, checkTools, expandTools, settle, toolsQuestion } from "./options.ts";
import { finishingCommand, showSummary } from "./summary.ts";

/** Every answer, and what follows from it. Settling it writes no client's file. */
export interface Creation {
  answers: ProjectAnswers;
  flags: CreateFlags;
  extras: SettledExtra[];
  files: FileChange[];
  additions: AddonResult[];
  request: RegistrationRequest & { entry: StdioEntry };
  registration: RegistrationPlan;
  /** Those of `--env` that the project declares as secrets. */
  secretNames: string[];
}

export async function create(
  context: Context,
  typedDir: string | undefined,
  flags: CreateFlags,
): Promise<Report> {
  checkFlags(flags);
  context.ui.intro(NAME);
  const basics = await settleBasics(context, typedDir, flags);
  const extras = await settleExtras(context, flags, basics);
  if (flags.dryRun) return preview(context, await settleRest(context, basics, extras, flags));

  const folder = new NewFolder(basics.dir);
  let install: Install | undefined;
  let creation: Creation;
  try {
    if (context.ui.ask && flags.install) {
      // The example tools add no dependency, so the install can run while the person chooses.
      folder.write((await planFiles({ ...basics, tools: [] }, extras)).files);
      install = startInstall(context, basics);
    }
    creation = await settleRest(context, basics, extras, flags);
    if (!install) folder.write(creation.files);
  } catch (error) {
    await install?.stop();
    warnOfKeptFiles(context, basics.dir, folder.remove());
    throw error;
  }

  try {
    install ??= flags.install ? startInstall(context, basics) : undefined;
    return await finish(context, creation, folder, install);
  } catch (error) {
    if (!context.signal.aborted && !(error instanceof Cancelled))
      throw await withWayToFinish(error, context, creation);
    await install?.stop();
    warnOfKeptFiles(context, basics.dir, folder.remove());
    throw error;
  }
}

function checkFlags({ client = [], scope = "user", install, tools }: CreateFlags): void {
  checkSelection({ clients: client, scope });
  checkTools(tools ?? []);
  if (client.length > 0 && !install) {
    throw new UsageError(
      "--client cannot go with --no-install: only a server that has answered is registered.",
      "Leave out one of them. The install command registers the project later.",
    );
  }
}

async function settleExtras(
  context: Context,
  flags: CreateFlags,
  basics: Omit<ProjectAnswers, "tools">,
): Promise<SettledExtra[]> {
  const settled: (SettledExtra | undefined)[] = [];
  for (const extra of EXTRAS) settled.push(await extra.settle(context, flags as never, basics));
  return settled.filter((extra) => extra !== undefined);
}

async function planFiles(answers: ProjectAnswers, extras: SettledExtra[]) {
  const target = draftProject(answers);
  const additions: AddonResult[] = [];
  for (const { generate } of extras) additions.push(await generate(target));
  return { target, files: target.draft.changes(), additions };
}

async function settleRest(
  context: Context,
  basics: Omit<ProjectAnswers, "tools">,
  extras: SettledExtra[],
  flags: CreateFlags,
): Promise<Creation> {
  const { dir, language, name } = basics;
  const { scope = "user", force, dryRun, env = [] } = flags;
  const tools = flags.tools ?? (extras.some(({ bringsTools }) => bringsTools) ? [] : undefined);
  const answers = {
    ...basics,
    tools: expandTools(await settle(toolsQuestion, tools, context.ui)),
  };
  const clients = flags.install ? await chooseClients(context, flags) : [];
  if (env.length > 0 && clients.length === 0) {
    context.ui.warn(
      "--env goes into clients' entries, and no client was chosen. The project reads .env.",
    );
  }
  const entry = { ...(await generatedEntry(language, dir, context)), env: Object.fromEntries(env) };
  // The launcher's path is public, whatever the new folder is called.
  const cleared = [...(flags.public ?? []), ...entry.args];
  const request = { name, entry, clients, scope, cleared, projectDir: dir, force, dryRun };
  const { target, files, additions } = await planFiles(answers, extras);
  const secretNames = await secretsAmongVariables(context, target, flags);
  const registration = await planRegistration(context, request);
  return { answers, flags, request, registration, extras, files, additions, secretNames };
}

async function preview(context: Context, creation: Creation): Promise<Report> {
  const files = await showChanges(context, creation.answers.dir, creation.files);
  const registrations = await previewRegistration(context, creation.registration);
  context.ui.outro("Dry run: nothing was written.");
  return { ok: true, dryRun: true, ...describe(creation), files, registrations };
}

async function finish(
  context: Context,
  creation: Creation,
  folder: NewFolder,
  install: Install | undefined,
): Promise<Report> {
  const { answers, flags, request, files } = creation;
  context.ui.success(
    `Wrote ${counted(files.length, "file")} to ${shownPath(answers.dir, context.host)}`,
  );
  const git = flags.git && (await initRepository(answers.dir, context));
  // The example tools, if they were chosen while it ran, are written even if it fails.
  if (install)
    await awaitInstall(context, install.project, () => install.runnable).finally(() =>
      folder.write(files),
    );
  await folder.including(() =>
    finishAdditions(context, openProject(answers.dir, context.host), creation.additions),
  );
  const verification = await install?.finishDuring(() =>
    verifyWithProgress(context, request.entry),
  );

  // Planned again, since the files may have changed, and a repository changes the local scope's key.
  const plan = await planRegistration(context, request, creation.registration);
  context.signal.throwIfAborted();
  // From here the project stays, whatever happens: a client may already point at it.
  folder.keep();
  const registrations = await applyRegistration(context, plan);
  const repeat = await showSummary(context, creation, registrations, verification?.tools);
  const paths = files.map(({ path }) => path);
  return {
    ok: true,
    ...describe(creation),
    files: paths,
    git,
    verified: Boolean(verification),
    registrations,
    repeat,
  };
}

function describe({
  additions,
  answers: { dir, name, language, packageManager, tools },
  request: {
    entry: { command, args },
  },
}: Creation) {
  return {
    dir,
    name,
    language,
    packageManager,
    tools,
    entry: { command, args },
    ...Object.assign({}, ...additions.map(({ report }) => report)),
  };
}

async function withWayToFinish(
  error: unknown,
  context: Context,
  creation: Creation,
): Promise<unknown> {
  if (!(error instanceof CliError)) return error;
  const way = `The project's files are kept. To finish, run:\n${await finishingCommand(context, creation, error)}`;
  return new CliError(error.code, error.message, {
    evidence: error.evidence,
    hint: [error.hint, way].filter(Boolean).join("\n"),
    cause: error,
  });
}
