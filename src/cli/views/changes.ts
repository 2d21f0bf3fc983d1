import { join } from "node:path";
import type { FileChange } from "../../draft/draft.ts";
import type { Project } from "../../languages/language.ts";
import { declaredSecrets } from "../../project/settings.ts";
import { ENV_FILE, envFileText, readEnv } from "../../secrets/env-file.ts";
import { secretsIn } from "../../secrets/patterns.ts";
import type { Host } from "../../util/host.ts";
import { printable, shownPath } from "../../util/text.ts";
import type { Ui } from "../../util/ui.ts";
import type { CliContext } from "../command.ts";
import { paint } from "../ui/paint.ts";
import { renderDiffs } from "./diff.ts";

interface ChangeSummary {
  path: string;
  action: "create" | "update" | "delete";
}

export function summarize({ path, before, after }: FileChange): ChangeSummary {
  if (before === undefined) return { path, action: "create" };
  return { path, action: after === undefined ? "delete" : "update" };
}

export function describeChanges(
  changes: FileChange[],
  stream: NodeJS.WriteStream = process.stderr,
): string {
  const colours = { create: "green", update: "yellow", delete: "red" } as const;
  return changes
    .map(summarize)
    .map(({ path, action }) => `${paint(colours[action], action, stream)}  ${printable(path)}`)
    .join("\n");
}

/** For a dry run: lists what would happen to each file. */
export function showChanges(
  { ui, host }: { ui: Ui; host: Host },
  dir: string,
  changes: FileChange[],
): ChangeSummary[] {
  ui.print(`In ${shownPath(dir, host)}:\n${describeChanges(changes, process.stdout)}\n`);
  return changes.map(summarize);
}

/** For a dry run in a project that exists: the list of files, and then a diff of each. */
export function showDiffs(
  context: CliContext,
  project: Project,
  changes: FileChange[],
): ChangeSummary[] {
  const files = showChanges(context, project.dir, changes);
  if (changes.length > 0) context.ui.print(`${describeDiffs(context, project, changes)}\n`);
  return files;
}

/** The diffs, with the project's secrets masked wherever its owner has pasted one. */
export function describeDiffs(
  context: CliContext,
  project: Project,
  changes: FileChange[],
): string {
  maskSecretsOf(context, project);
  return renderDiffs(changes, context.redactor.mask);
}

export function maskSecretsOf({ host, redactor }: CliContext, project: Project): void {
  const stored = Object.fromEntries(readEnv(envFileText(join(project.dir, ENV_FILE))));
  const declared = declaredSecrets(project).flatMap((name) => [stored[name], host.env[name]]);
  redactor.add([...secretsIn(stored), ...declared.flatMap((value) => value || [])]);
  redactor.allow([project.name]);
}
