// The one path by which every `add` changes a project: plan, then write all or nothing, then tasks.

import type { AddFlags } from "../commands/add.ts";
import { applyChanges } from "../draft/transaction.ts";
import type { AddonResult, Generate } from "../generate/addition.ts";
import { openGenerated } from "../generate/open.ts";
import type { Project } from "../languages/project.ts";
import { formatFiles } from "../project/format.ts";
import { openProject } from "../project/open.ts";
import type { Context, Report } from "../util/context.ts";
import { withProjectLock } from "../util/lock.ts";
import { indent, printable } from "../util/text.ts";
import { awaitInstall } from "./steps.ts";
import { describeChanges, showChanges, summarize } from "./views/changes.ts";

export async function runAddon(
  context: Context,
  flags: AddFlags,
  generate: Generate,
): Promise<Report> {
  const { dir } = openGenerated(flags.dir ?? ".", context.host).project;
  const change = () => changeProject(context, flags, generate);
  return flags.dryRun ? change() : withProjectLock(dir, context.signal, change);
}

async function changeProject(
  context: Context,
  flags: AddFlags,
  generate: Generate,
): Promise<Report> {
  const { ui, host } = context;
  const { project, target } = openGenerated(flags.dir ?? ".", host);
  ui.intro(project.name);
  const addition = await generate(target);
  const changes = target.draft.changes();
  const report = { ok: true, dir: project.dir, files: changes.map(summarize), ...addition.report };
  if (flags.dryRun) {
    await showChanges(context, project.dir, changes);
    ui.outro("Dry run: nothing was written.");
    return { ...report, dryRun: true };
  }

  const wasInstalled = addition.needsInstall && project.isReady();
  context.signal.throwIfAborted();
  const undo = applyChanges(project.dir, changes);
  try {
    if (wasInstalled) {
      const grown = openProject(project.dir, host);
      await awaitInstall(context, grown, () => grown.prepare(context));
    }
  } catch (error) {
    warnOfKeptFiles(context, project.dir, undo());
    throw error;
  }
  // The change is complete, so Ctrl-C no longer stops the moment that formatting takes.
  await finishAdditions({ ...context, signal: new AbortController().signal }, project, [addition]);

  if (changes.length > 0)
    ui.section(addition.title ?? `Added ${addition.what}`, describeChanges(changes));
  if (addition.next.length > 0) ui.section("Next", printable(addition.next.join("\n")));
  ui.outro(
    changes.length > 0 ? "Done." : `Nothing to change: the project already has ${addition.what}.`,
  );
  return report;
}

export function warnOfKeptFiles({ ui }: Context, dir: string, paths: string[]): void {
  if (paths.length === 0) return;
  const list = indent(printable(paths.join("\n")), 2);
  ui.warn(`You changed files in ${printable(dir)} while this ran, so these were kept:\n${list}`);
}

export async function finishAdditions(
  context: Context,
  project: Project,
  additions: AddonResult[],
): Promise<void> {
  await formatFiles(
    project,
    additions.flatMap(({ generated = [] }) => generated),
    context,
  );
  for (const { afterwards } of additions) await afterwards?.(project);
}
