// Gets secrets' values from the person or the environment into a project's private .env.

import { join } from "node:path";
import type { RegisterFlags } from "../cli/options.ts";
import { declaredSecretError } from "../cli/public-values.ts";
import { applyChanges } from "../draft/transaction.ts";
import { targetOf } from "../generate/open.ts";
import type { ProjectDraft } from "../generate/target.ts";
import type { Project } from "../languages/project.ts";
import { namesSetIn, storeSecret } from "../project/env-file.ts";
import { declaredSecrets, neededSecrets } from "../project/settings.ts";
import { ENV_FILE } from "../secrets/env-file.ts";
import type { Context } from "../util/context.ts";
import { listed, shownPath } from "../util/text.ts";

export type SecretValues = Map<string, string | undefined>;

/** Each value from the variable of that name, or else from a masked prompt, or else none. */
export async function gatherSecrets(
  { host, ui }: Context,
  names: string[],
  { dryRun = false } = {},
): Promise<SecretValues> {
  const values: SecretValues = new Map();
  for (const name of names) {
    const ask = dryRun ? undefined : ui.ask;
    const value =
      host.env[name]?.trim() || (await ask?.secret(`The value of ${name} (Enter to set it later)`));
    values.set(name, value?.trim() || undefined);
  }
  return values;
}

/** For a secret that has a value. This shell's may be stale, so a terminal asks before it is taken. */
export async function gatherReplacement(
  { host, ui }: Context,
  name: string,
  stored: string,
  { dryRun = false } = {},
): Promise<SecretValues> {
  const ask = dryRun ? undefined : ui.ask;
  const inShell = host.env[name]?.trim();
  const question = `${name} has another value in this shell. Store that one instead?`;
  const isTaken = inShell && inShell !== stored && (!ask || (await ask.confirm(question, false)));
  if (isTaken) ui.info(`The value of ${name} in this shell replaces the one in ${ENV_FILE}.`);
  const value = isTaken
    ? inShell
    : await ask?.secret(`The new value of ${name} (Enter to keep it)`);
  return new Map([[name, value?.trim() || undefined]]);
}

/** Puts the values in the draft, and gives a line for each secret that is still unset. */
export function storeSecrets({ draft }: ProjectDraft, values: SecretValues): string[] {
  for (const [name, value] of values) if (value) storeSecret(draft, name, value);
  const set = namesSetIn(draft);
  const unset = [...values.keys()].filter((name) => !set.has(name));
  return unset.length > 0
    ? [`Set ${listed(unset)} in ${join(draft.dir, ENV_FILE)}, as .env.example shows.`]
    : [];
}

/** For a project on disk: gathers and stores those of these secrets that its .env lacks. */
export async function fillSecrets(
  context: Context,
  target: ProjectDraft,
  names: string[],
  options = {},
): Promise<string[]> {
  const set = namesSetIn(target.draft);
  const unset = names.filter((name) => !set.has(name));
  return storeSecrets(target, await gatherSecrets(context, unset, options));
}

/**
 * The variables of `--env` that the project declares as secrets, which may have any name. Throws if
 * one would go into a project's config, or is said to be public.
 */
export async function secretsAmongVariables(
  { host }: Context,
  target: ProjectDraft,
  { env = [], scope, public: cleared = [] }: RegisterFlags,
): Promise<string[]> {
  const given = env.map(([name]) => name);
  const names = declaredSecrets(target, given).filter((name) => given.includes(name));
  const refused = names.find((name) => scope === "project" || cleared.includes(name));
  if (refused) throw await declaredSecretError(refused, host);
  return names;
}

/** In a fresh clone of a project of ours, asks for the secrets that `.env.example` lists as needed. */
export async function askForMissingSecrets(
  context: Context,
  project: Project,
  given: string[],
): Promise<void> {
  const target = targetOf(project, context.host);
  // An optional one may be set in this shell for some other program.
  const needed = neededSecrets(target).filter((name) => !given.includes(name));
  const notes = await fillSecrets(context, target, needed);
  const changes = target.draft.changes();
  applyChanges(project.dir, changes);
  if (changes.length > 0)
    context.ui.success(
      `Saved its secrets in ${shownPath(join(project.dir, ENV_FILE), context.host)}`,
    );
  for (const note of notes) context.ui.warn(note);
}
