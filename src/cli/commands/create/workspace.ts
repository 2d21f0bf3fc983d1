// What `create` does differently in a monorepo's workspace.

import { join, relative, sep } from "node:path";
import type { FileChange } from "../../../draft/draft.ts";
import { LANGUAGES } from "../../../languages/index.ts";
import type { Language, ProjectAnswers } from "../../../languages/language.ts";
import type { Workspace } from "../../../languages/workspace.ts";
import { CliError, UsageError } from "../../../util/errors.ts";
import type { Host } from "../../../util/host.ts";
import { listed, shownPath } from "../../../util/text.ts";
import type { CliContext } from "../../command.ts";

/** The workspace that a new project in this folder joins. Throws if it would break one. */
export function workspaceToJoin(dir: string, language: Language): Workspace | undefined {
  for (const other of LANGUAGES.filter((one) => one !== language)) {
    const workspace = other.findWorkspace(dir);
    if (!workspace?.refusesOtherLanguages) continue;
    throw new CliError(
      "workspace-unusable",
      `The ${other.label} workspace in ${workspace.root} covers ${dir}, and its install would fail on a ${language.label} project there.`,
      {
        hint: `Add the folder to the workspace's "exclude" in ${other.manifest}, choose another folder, or pass --language ${other.id}.`,
      },
    );
  }
  return language.findWorkspace(dir);
}

export function managerIn(workspace: Workspace, given: string | undefined, usual: string): string {
  const { root, packageManagers } = workspace;
  const chosen = packageManagers.find((name) => name === (given ?? usual));
  if (chosen || !given) return chosen ?? (packageManagers[0] as string);
  throw new UsageError(
    `The folder is in the workspace in ${root}, which is installed with ${listed(packageManagers, "or")}, not ${given}.`,
    "Leave out --package-manager, or choose a folder that the workspace does not cover.",
  );
}

/** The changes to the root, with paths from the project's folder. */
export function rootChanges({ dir, workspace }: Omit<ProjectAnswers, "tools">): FileChange[] {
  if (!workspace) return [];
  return workspace.changesToJoin().map((change) => ({
    ...change,
    path: relative(dir, join(workspace.root, change.path)).replaceAll(sep, "/"),
  }));
}

export function showJoined(
  { ui, host }: CliContext,
  answers: ProjectAnswers,
  changed: FileChange[],
) {
  const { workspace, packageManager } = answers;
  if (!workspace) return;
  const paths = changed.map(({ path }) => path);
  const edits = paths.length > 0 ? `, and edited its ${listed(paths)}` : "";
  ui.success(
    `Joined the ${packageManager} workspace in ${shownPath(workspace.root, host)}${edits}`,
  );
  if (workspace.note) ui.warn(workspace.note);
}

export function withRemovalHint(error: unknown, { root }: Workspace, host: Host): unknown {
  if (!(error instanceof CliError)) return error;
  const removal = `The project was removed, so that the workspace in ${shownPath(root, host)} is as it was. To keep its files and install them yourself, pass --no-install.`;
  return error.withHint([error.hint, removal].filter(Boolean).join("\n"));
}
