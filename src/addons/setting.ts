import type { Project } from "../languages/language.ts";
import { declaredSettings, declareSetting, settingsPath } from "../project/settings.ts";
import { ENV_FILE } from "../secrets/env-file.ts";
import { isSecretName, isSecretSetting } from "../secrets/names.ts";
import { secretsInText } from "../secrets/patterns.ts";
import type { Context } from "../util/context.ts";
import { UsageError } from "../util/errors.ts";
import type { FlagsOf, OptionTable } from "../util/options.ts";
import type { Addon, AddonResult } from "./addon.ts";
import { descriptionOption, holdsValue, usualDescription, variableName } from "./setting-names.ts";

const OPTIONS = {
  description: descriptionOption,
  default: { value: "<value>", description: "its value where nothing sets it (default: none)" },
} satisfies OptionTable;

export const settingAddon: Addon = {
  id: "setting",
  summary: "a variable that is not secret, declared in the settings module and .env.example",
  argument: { name: "<name>", description: "the variable's name", parse: parseSettingName },
  addOptions: OPTIONS,
  apply: addSetting,
};

function parseSettingName(typed: string): string {
  if (holdsValue(typed))
    throw new UsageError("Give only the setting's name.", "Its value goes after --default.");
  return variableName(typed, "setting", "PAGE_SIZE");
}

async function addSetting(
  { ui }: Context,
  project: Project,
  [name = ""]: string[],
  flags: FlagsOf<typeof OPTIONS>,
): Promise<AddonResult> {
  // A server takes an empty variable as unset.
  const fallback = flags.default || undefined;
  if (fallback) refuseSecret(name, fallback);
  else if (isSecretName(name))
    ui.warn(`${name} is not masked in logs. For a key or a password, use: add secret ${name}`);

  const existing = declaredSettings(project).find((setting) => setting.name === name);
  if (existing?.secret) {
    project.draft.conflict(settingsPath(project), `already declares ${name}, as a secret`);
  } else if (existing && fallback) {
    project.draft.conflict(
      settingsPath(project),
      `already declares ${name}: set its default there`,
    );
  }
  declareSetting(project, {
    name,
    description: flags.description || usualDescription(name),
    isDescribedByOwner: Boolean(flags.description),
    default: fallback,
  });

  const reading = fallback ? `settings.${name}` : `${project.language.settings.reader}("${name}")`;
  const next = [
    `Read it inside a tool with ${reading}, from the settings module.`,
    `Set it in ${ENV_FILE}, or in a client with: install --env ${name}=VALUE`,
  ];
  return {
    what: `the setting ${name}`,
    title: existing && `Updated the setting ${name}`,
    next: existing ? [] : next,
    report: { setting: name },
  };
}

function refuseSecret(name: string, value: string): void {
  if (!isSecretSetting(name, value) && secretsInText(value).length === 0) return;
  throw new UsageError(
    `The default of ${name} looks like a secret, and a default goes into files that are committed.`,
    `Use: add secret ${name}`,
  );
}
