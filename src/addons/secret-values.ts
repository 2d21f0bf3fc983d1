// Gets secrets' values from the person or the environment into a project's private .env.

import { join } from "node:path";
import type { Project } from "../languages/language.ts";
import { namesSetIn, storeSecret } from "../project/env-file.ts";
import { descriptionOf } from "../project/settings.ts";
import { ENV_FILE } from "../secrets/env-file.ts";
import type { Context } from "../util/context.ts";
import { listed, printable } from "../util/text.ts";
import { usualDescription } from "./setting-names.ts";

export type SecretValues = Map<string, string | undefined>;

/** Each value from the variable of that name, or else from a masked prompt, or else none. */
export async function gatherSecrets(
  { host, ui }: Context,
  project: Project,
  names: string[],
  { dryRun = false } = {},
): Promise<SecretValues> {
  const values: SecretValues = new Map();
  for (const name of names) {
    const ask = dryRun ? undefined : ui.ask;
    const value = host.env[name]?.trim() || (await ask?.secret(questionFor(project, name)));
    values.set(name, value?.trim() || undefined);
  }
  return values;
}

function questionFor(project: Project, name: string): string {
  const question = `The value of ${name} (Enter to set it later)`;
  const description = descriptionOf(project, name);
  const saysMore = description && description !== usualDescription(name);
  return saysMore ? `${question}\n${printable(description)}` : question;
}

/** Puts the values in the draft, and gives a line for each secret that is still unset. */
export function storeSecrets({ draft }: Project, values: SecretValues): string[] {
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
  project: Project,
  names: string[],
  options = {},
): Promise<string[]> {
  const set = namesSetIn(project.draft);
  const unset = names.filter((name) => !set.has(name));
  return storeSecrets(project, await gatherSecrets(context, project, unset, options));
}
