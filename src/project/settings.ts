import { appendOnce, neededFile, type ProjectDraft, sourcePath } from "../generate/target.ts";
import type { LanguageId } from "../languages/project.ts";
import { ENV_FILE, readEnv } from "../secrets/env-file.ts";
import { quote } from "../util/quote.ts";
import { recordedSecrets, recordSecrets } from "./recorded-secrets.ts";
import {
  type DeclaredSetting,
  readSettingsModule,
  type SettingsModule,
} from "./settings-module.ts";

export interface Setting {
  /** The variable's name. */
  name: string;
  /** One line, for `.env.example`. */
  description: string;
  /** Kept out of logs and errors, and never given a default. */
  secret?: boolean;
  /** For a secret that the server can do without, so that `install` does not ask for it. */
  optional?: boolean;
  /** Without one, the setting may be unset, and `requireSetting` says where to set it. */
  default?: string;
}

interface Module {
  file: string;
  secretField(name: string): string;
  optionalField(name: string): string;
  fieldWithDefault(name: string, literal: string): string;
}

const MODULES: Record<LanguageId, Module> = {
  typescript: {
    file: "settings.ts",
    secretField: (name) => `${name}: secret,`,
    optionalField: (name) => `${name}: z.string().optional(),`,
    fieldWithDefault: (name, literal) => `${name}: z.string().default(${literal}),`,
  },
  python: {
    file: "settings.py",
    secretField: (name) => `${name}: SecretStr | None = None`,
    optionalField: (name) => `${name}: str | None = None`,
    fieldWithDefault: (name, literal) => `${name}: str = ${literal}`,
  },
};

const ENV_EXAMPLE = ".env.example";
/** A variable's line, which is a comment where the variable is optional. */
const EXAMPLE_LINE = /^[# \t]*([A-Z]\w*)[ \t]*=/gm;

export function settingsPath(target: ProjectDraft): string {
  return sourcePath(target, MODULES[target.language].file);
}

/** A file that cannot be read declares nothing, which leaves the list of settings incomplete. */
function readIfPossible({ draft }: ProjectDraft, path: string): string {
  try {
    return draft.read(path) ?? "";
  } catch {
    return "";
  }
}

/** What the settings module declares. The record has the last word on which of them are secret. */
function knownSettings(target: ProjectDraft): SettingsModule {
  const module = readSettingsModule(target.language, readIfPossible(target, settingsPath(target)));
  const secrecy = new Map(module.settings.map(({ name, secret }) => [name, secret]));
  for (const name of recordedSecrets(target))
    if (secrecy.has(name) || !module.isComplete) secrecy.set(name, true);
  return { ...module, settings: [...secrecy].map(([name, secret]) => ({ name, secret })) };
}

/** Where the settings module cannot be read in full, each of these that it may declare is a secret. */
function settingsWithDoubts(target: ProjectDraft, names: string[]): DeclaredSetting[] {
  const { settings, isComplete } = knownSettings(target);
  if (isComplete) return settings;
  const example = readIfPossible(target, ENV_EXAMPLE).matchAll(EXAMPLE_LINE);
  const doubtful = new Set([...[...example].map(([, name = ""]) => name), ...names]);
  for (const { name } of settings) doubtful.delete(name);
  return [...settings, ...[...doubtful].map((name) => ({ name, secret: name !== "LOG_LEVEL" }))];
}

const secretNames = (settings: DeclaredSetting[]) =>
  settings.filter(({ secret }) => secret).map(({ name }) => name);

/** The settings that we or the project's owner declared. */
export function declaredSettings(target: ProjectDraft): DeclaredSetting[] {
  return settingsWithDoubts(target, []);
}

/** The names whose values must be guarded. `given` are variables that the server gets from elsewhere. */
export function declaredSecrets(target: ProjectDraft, given: string[] = []): string[] {
  const stored = readEnv(readIfPossible(target, ENV_FILE)).keys();
  const declared = secretNames(settingsWithDoubts(target, [...stored, ...given]));
  return [...new Set([...declared, ...recordedSecrets(target)])];
}

/** The secrets that some tool cannot do without. In `.env.example`, an optional one is a comment. */
export function neededSecrets(target: ProjectDraft): string[] {
  const example = target.draft.read(ENV_EXAMPLE) ?? "";
  const listed = new Set(example.match(/^\w+(?==)/gm));
  return secretNames(declaredSettings(target)).filter((name) => listed.has(name));
}

/** Copies the secrets' names into the record, those that the owner declared by hand too. */
export function recordDeclaredSecrets(target: ProjectDraft): void {
  recordSecrets(target, secretNames(knownSettings(target).settings));
}

/** Types the setting in the settings module and lists it in `.env.example`, unless it is there. */
export function declareSetting(target: ProjectDraft, setting: Setting): void {
  const path = settingsPath(target);
  const existing = knownSettings(target).settings.find(({ name }) => name === setting.name);
  if (!existing) insertField(target, path, setting);
  else if (setting.secret && !existing.secret) {
    target.draft.conflict(path, `already declares ${setting.name}, and not as a secret`);
  }
  if (setting.secret) recordDeclaredSecrets(target);
  const comment = setting.description.replace(/\s+/g, " ");
  const line =
    setting.secret && !setting.optional
      ? `${setting.name}=`
      : `# ${setting.name}=${(setting.default ?? "").replace(/\s+/g, " ")}`;
  appendOnce(
    target,
    ENV_EXAMPLE,
    new RegExp(`^[#\\s]*${setting.name}\\s*=`, "m"),
    `# ${comment}\n${line}`,
  );
}

function insertField(target: ProjectDraft, path: string, setting: Setting): void {
  const text = neededFile(target, path, "settings are declared there");
  if (text === undefined) return;
  const field = fieldOf(MODULES[target.language], setting);
  const { insertion } = readSettingsModule(target.language, text);
  if (!insertion) {
    const problem = `has no Settings list that can be found. Declare it by hand: ${field}`;
    target.draft.conflict(path, problem);
    return;
  }
  const { offset, indent } = insertion;
  target.draft.write(path, `${text.slice(0, offset)}\n${indent}${field}${text.slice(offset)}`);
}

function fieldOf(module: Module, { name, secret, default: fallback }: Setting): string {
  if (secret) return module.secretField(name);
  if (fallback === undefined) return module.optionalField(name);
  return module.fieldWithDefault(name, quote(fallback));
}
