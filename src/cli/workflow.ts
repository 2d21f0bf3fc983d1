// The one path by which `add` and `remove` change a project: plan, write all or nothing, then tasks.

import type { AddonResult } from "../addons/addon.ts";
import { applyChanges } from "../draft/transaction.ts";
import type { Project } from "../languages/language.ts";
import { formatFiles } from "../project/format.ts";
import { openGenerated, openProject } from "../project/open.ts";
import type { Report } from "../util/context.ts";
import { withProjectLock } from "../util/lock.ts";
import type { FlagsOf, OptionTable } from "../util/options.ts";
import { indent, printable } from "../util/text.ts";
import type { CliContext } from "./command.ts";
import { dryRunOption, jsonOption, yesOption } from "./options.ts";
import { awaitInstall } from "./steps.ts";
import { describeChanges, showDiffs, summarize } from "./views/changes.ts";

export const CHANGE_OPTIONS = {
  dir: { value: "<folder>", description: "the project (default: this folder)" },
  yes: yesOption,
  dryRun: dryRunOption,
  json: jsonOption,
} satisfies OptionTable;

type ChangeFlags = FlagsOf<typeof CHANGE_OPTIONS>;

type DraftChange = (project: Project) => Promise<AddonResult>;

export function changeProject(
  context: CliContext,
  flags: ChangeFlags,
  change: DraftChange,
): Promise<Report> {
  const { dir } = openGenerated(flags.dir ?? ".", context.host);
  // Opened again under the lock, since another run may change it first.
  const run = () => planAndWrite(context, openGenerated(dir, context.host), flags, change);
  return flags.dryRun ? run() : withProjectLock(dir, context.signal, run);
}

async function planAndWrite(
  context: CliContext,
  project: Project,
  flags: ChangeFlags,
  change: DraftChange,
): Promise<Report> {
  const { ui, host } = context;
  ui.intro(project.name);
  const result = await change(project);
  const changes = project.draft.changes();
  const report = { ok: true, dir: project.dir, files: changes.map(summarize), ...result.report };
  if (flags.dryRun) {
    showDiffs(context, project, changes);
    ui.outro("Dry run: nothing was written.");
    return { ...report, dryRun: true };
  }

  const wasInstalled = result.needsInstall && project.isReady();
  context.signal.throwIfAborted();
  const undo = applyChanges(project.dir, changes);
  try {
    if (wasInstalled) {
      const changed = openProject(project.dir, host);
      await awaitInstall(context, changed, () => changed.prepare(context));
    }
  } catch (error) {
    warnOfKeptFiles(context, project.dir, undo());
    throw error;
  }
  // The change is complete, so Ctrl-C no longer stops the moment that formatting takes.
  await finishAddons({ ...context, signal: new AbortController().signal }, project, [result]);

  if (changes.length > 0)
    ui.section(result.title ?? `Added ${result.what}`, describeChanges(changes));
  if (result.next.length > 0) ui.section("Next", printable(result.next.join("\n")));
  ui.outro(
    changes.length > 0 ? "Done." : `Nothing to change: the project already has ${result.what}.`,
  );
  return report;
}

export function warnOfKeptFiles({ ui }: CliContext, dir: string, paths: string[]): void {
  if (paths.length === 0) return;
  const list = indent(printable(paths.join("\n")), 2);
  ui.warn(`You changed files in ${printable(dir)} while this ran, so these were kept:\n${list}`);
}

export async function finishAddons(
  context: CliContext,
  project: Project,
  results: AddonResult[],
): Promise<void> {
  await formatFiles(
    project,
    results.flatMap(({ generated = [] }) => generated),
    context,
  );
  for (const { afterwards } of results) await afterwards?.(project);
}
