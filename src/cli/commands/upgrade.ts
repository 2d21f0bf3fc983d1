import { readOpenapiRecord, recordFormatted } from "../../addons/openapi/record.ts";
import type { Project } from "../../languages/language.ts";
import { formatFiles } from "../../project/format.ts";
import { TOKEN_ADVICE } from "../../project/http-token.ts";
import { openGenerated, openProject } from "../../project/open.ts";
import { knownSecrets } from "../../targets/secrets.ts";
import { checkHealth, type Health, regression } from "../../upgrade/health.ts";
import { planUpgrade, type UpgradePlan } from "../../upgrade/plan.ts";
import { removeEmptiedFolders, writeUpgrade } from "../../upgrade/write.ts";
import type { Report } from "../../util/context.ts";
import { Cancelled, CliError, messageOf } from "../../util/errors.ts";
import { withProjectLock } from "../../util/lock.ts";
import type { FlagsOf, OptionTable } from "../../util/options.ts";
import { counted } from "../../util/text.ts";
import type { CliContext, CommandSpec } from "../command.ts";
import { dryRunOption, jsonOption, yesOption } from "../options.ts";
import { awaitInstall, ensurePrepared } from "../steps.ts";
import { describeChanges, maskSecretsOf, showDiffs, summarize } from "../views/changes.ts";
import { showKept } from "../views/upgrade.ts";
import { warnOfKeptFiles } from "../workflow.ts";

const OPTIONS = { yes: yesOption, dryRun: dryRunOption, json: jsonOption } satisfies OptionTable;
type UpgradeFlags = FlagsOf<typeof OPTIONS>;

export const command: CommandSpec = {
  arguments: [{ name: "[dir]", description: "a generated project (default: this folder)" }],
  options: OPTIONS,
  run(context: CliContext, typedDir: string | undefined, flags: UpgradeFlags) {
    const { dir } = openOurs(context, typedDir ?? ".");
    // Opened again under the lock, since another run may change it first.
    const run = () => upgrade(context, openGenerated(dir, context.host), flags);
    return flags.dryRun ? run() : withProjectLock(dir, context.signal, run);
  },
};

function openOurs({ host }: CliContext, dir: string): Project {
  try {
    return openGenerated(dir, host);
  } catch (error) {
    if (!(error instanceof CliError) || error.code !== "not-generated") throw error;
    throw error.withHint(
      "upgrade works only on generated projects. It does not move other servers from SDK 1.x to 2.",
    );
  }
}

async function upgrade(
  context: CliContext,
  project: Project,
  flags: UpgradeFlags,
): Promise<Report> {
  const { ui } = context;
  ui.intro(project.name);
  // Throws if that record is damaged.
  readOpenapiRecord(project.draft);
  const plan = await planUpgrade(project, context);
  const { changes, kept } = plan;
  // The newer text of a settings module holds its owner's fields, which may hold a secret.
  maskSecretsOf(context, project);
  const report = { ok: true, dir: project.dir, files: changes.map(summarize), kept };
  const except = kept.length > 0 ? `, except for ${counted(kept.length, "file")} named above` : "";

  if (changes.length === 0 || flags.dryRun) {
    if (changes.length > 0) showDiffs(context, project, changes);
    showKept(context, project, kept);
    ui.outro(changes.length > 0 ? "Dry run: nothing was written." : `Already up to date${except}.`);
    return flags.dryRun ? { ...report, dryRun: true } : report;
  }

  const { tools } = await applyAndCheck(context, project, plan).finally(() =>
    showKept(context, project, kept),
  );
  ui.section("Changed", describeChanges(changes));
  const next = ["Restart the server in your clients.", ...(plan.hasNewToken ? TOKEN_ADVICE : [])];
  ui.section("Next", next.join("\n"));
  ui.outro(`Upgraded${except}.`);
  return { ...report, tools, newToken: plan.hasNewToken };
}

async function applyAndCheck(context: CliContext, project: Project, plan: UpgradePlan) {
  const { changes, kept, apiFiles } = plan;
  await ensurePrepared(context, project);
  // Old files beside new ones may disagree in a way that only a call would show.
  const withTypes = kept.some(({ path }) => path.endsWith(project.language.extension));
  const before = await checkWithProgress(context, project, "Before", withTypes);
  context.signal.throwIfAborted();

  const transaction = writeUpgrade(project, changes);
  const needsInstall = changes.some(({ path }) => path === project.language.manifest);
  try {
    await transaction.including(async () => {
      if (needsInstall) await install(context, project);
      const written = changes.flatMap(({ path, after }) => (after === undefined ? [] : path));
      await formatFiles(project, written, context);
      if (apiFiles.length > 0) recordFormatted(project.dir, apiFiles);
    });
    const after = await checkWithProgress(context, project, "After", withTypes);
    const problem = regression(before, after);
    if (problem) throw problem;
    removeEmptiedFolders(project, changes);
    return after;
  } catch (error) {
    warnOfKeptFiles(context, project.dir, transaction.undo());
    if (needsInstall) await reinstall(context, project);
    if (!(error instanceof CliError) || error instanceof Cancelled) throw error;
    throw new CliError("upgrade-undone", `The upgrade was undone. ${error.message}`, {
      output: error.output,
      evidence: error.evidence,
      hint: adviceFor(before, plan),
    });
  }
}

function adviceFor(before: Health, { kept }: UpgradePlan): string {
  if (!before.tools)
    return "The server did not answer before the upgrade either. Run doctor on it.";
  const edited = kept.filter(({ path, text }) => text && !path.endsWith(".md"));
  if (edited.length === 0) return "Your files are as they were. --dry-run shows the changes.";
  const paths = edited.map(({ path }) => path).join(", ");
  return `The new code may need the newer version of a file that you edited: ${paths}. Move it out of the project, run this again, and make your edit in the version that is put back.`;
}

async function checkWithProgress(
  context: CliContext,
  { dir }: Project,
  when: string,
  withTypes: boolean,
): Promise<Health> {
  const project = openProject(dir, context.host);
  context.redactor.add(knownSecrets(await project.entry(context), context.host));
  return context.ui.task(
    "Checking the server",
    () => checkHealth(project, context, { withTypes }),
    ({ tools }) =>
      `${when}: the server ${tools ? `lists ${counted(tools.length, "tool")}` : "does not answer"}`,
  );
}

function install(context: CliContext, { dir }: Project): Promise<void> {
  const project = openProject(dir, context.host);
  return awaitInstall(context, project, () => project.prepare(context));
}

/** Puts the earlier dependencies back, even after Ctrl-C. */
async function reinstall(context: CliContext, project: Project): Promise<void> {
  const { install: line } = project.language.commands(project.packageManager, project.platform);
  await install({ ...context, signal: new AbortController().signal }, project).catch((error) =>
    context.ui.warn(`${messageOf(error)} Run ${line} to put the earlier dependencies back.`),
  );
}
