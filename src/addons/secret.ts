import type { Project } from "../languages/language.ts";
import { valuesSetIn } from "../project/env-file.ts";
import { declaredSettings, declareSetting } from "../project/settings.ts";
import { ENV_FILE } from "../secrets/env-file.ts";
import type { Context } from "../util/context.ts";
import { UsageError } from "../util/errors.ts";
import type { FlagsOf, OptionTable } from "../util/options.ts";
import { listed } from "../util/text.ts";
import type { Addon, AddonResult } from "./addon.ts";
import { gatherSecrets, type SecretValues, storeSecrets } from "./secret-values.ts";
import { descriptionOption, holdsValue, usualDescription, variableName } from "./setting-names.ts";

const OPTIONS = { description: descriptionOption } satisfies OptionTable;

type SecretFlags = FlagsOf<typeof OPTIONS> & { dryRun?: boolean };

export const secretAddon: Addon = {
  id: "secret",
  summary: "a key or token, declared in the settings module and kept in a private .env",
  argument: {
    name: "<name>",
    description: "the variable's name. Its value comes from that variable, or from a masked prompt",
    parse: parseSecretName,
  },
  addOptions: OPTIONS,
  onCreate: {
    key: "secret",
    description:
      "declare a secret, whose value comes from that variable or a masked prompt; may be repeated",
    question: "What is the secret called? Its value is asked for next",
    repeatable: true,
  },
  apply: addSecrets,
};

function parseSecretName(typed: string): string {
  // What was typed may hold the value, so it is not repeated.
  if (holdsValue(typed)) {
    throw new UsageError(
      "Give only the secret's name: a value on the command line would stay in your shell's history.",
      "The value comes from a masked prompt, or from the variable of that name.",
    );
  }
  return variableName(typed, "secret", "API_KEY");
}

/** A new value for a secret that has one. This shell's may be stale, so a terminal asks first. */
async function gatherReplacement(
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

async function addSecrets(
  context: Context,
  project: Project,
  names: string[],
  flags: SecretFlags,
): Promise<AddonResult> {
  const declared = declaredSettings(project).map(({ name }) => name);
  for (const name of names) {
    declareSetting(project, {
      name,
      description: flags.description || usualDescription(name),
      isDescribedByOwner: Boolean(flags.description),
      secret: true,
    });
  }
  // A conflict shows before the person is asked for a value.
  project.draft.throwOnConflict();
  const stored = valuesSetIn(project.draft);
  const values: SecretValues = new Map();
  for (const name of names) {
    const old = stored.get(name);
    const given = await (old
      ? gatherReplacement(context, name, old, flags)
      : gatherSecrets(context, project, [name], flags));
    values.set(name, given.get(name));
  }
  const unset = storeSecrets(project, values);

  const [first = ""] = names;
  const what = `the secret${names.length > 1 ? "s" : ""} ${listed(names)}`;
  const result = { what, report: { secrets: names } };
  if (!names.every((name) => declared.includes(name))) {
    const { reader } = project.language.settings;
    const usage = `Read it inside a tool with ${reader}("${first}"), from the settings module.`;
    return { ...result, next: [...unset, usage] };
  }
  const advice = values.get(first)
    ? "The server reads it when it next starts."
    : `To change it, run this in a terminal, or with the variable ${first} set.`;
  return { ...result, title: `Set ${what}`, next: unset.length > 0 ? unset : [advice] };
}
