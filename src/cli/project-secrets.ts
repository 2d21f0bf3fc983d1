import { join } from "node:path";
import { fillSecrets } from "../addons/secret-values.ts";
import { applyChanges } from "../draft/transaction.ts";
import type { Project } from "../languages/language.ts";
import { openProject } from "../project/open.ts";
import { declaredSecrets, neededSecrets } from "../project/settings.ts";
import { ENV_FILE } from "../secrets/env-file.ts";
import { shownPath } from "../util/text.ts";
import type { CliContext } from "./command.ts";
import type { RegisterFlags } from "./options.ts";
import { declaredSecretError } from "./public-values.ts";

/**
 * The variables of `--env` that the project declares as secrets, which may have any name. Throws if
 * one would go into a project's config, or is said to be public.
 */
export function secretsAmongVariables(
  { host }: CliContext,
  project: Project,
  { env = [], scope, public: cleared = [] }: RegisterFlags,
): string[] {
  const given = env.map(([name]) => name);
  const names = declaredSecrets(project, given).filter((name) => given.includes(name));
  const refused = names.find((name) => scope === "project" || cleared.includes(name));
  if (refused) throw declaredSecretError(refused, host);
  return names;
}

/** In a fresh clone of a project of ours, asks for the secrets that `.env.example` lists as needed. */
export async function askForMissingSecrets(
  context: CliContext,
  { dir }: Project,
  given: string[],
): Promise<void> {
  const project = openProject(dir, context.host);
  // An optional one may be set in this shell for some other program.
  const needed = neededSecrets(project).filter((name) => !given.includes(name));
  const notes = await fillSecrets(context, project, needed);
  const changes = project.draft.changes();
  applyChanges(project.dir, changes);
  if (changes.length > 0)
    context.ui.success(
      `Saved its secrets in ${shownPath(join(project.dir, ENV_FILE), context.host)}`,
    );
  for (const note of notes) context.ui.warn(note);
}
