import { type Project, type SettingsWriter, sourcePath } from "../languages/language.ts";
import { SKIP_ENV_FILE } from "../languages/settings-syntax.ts";
import { ENV_FILE, envLine, readEnv } from "../secrets/env-file.ts";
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
  /** Such a description also goes in the settings module, and replaces one in `.env.example`. */
  isDescribedByOwner?: boolean;
  /** Kept out of logs and errors, and never given a default. */
  secret?: boolean;
  /** For a secret that the server can do without, so that `install` does not ask for it. */
  optional?: boolean;
  /** Without one, the setting may be unset, and `requireSetting` says where to set it. */
  default?: string;
}

const ENV_EXAMPLE = ".env.example";
/** A variable's line, which is a comment where the variable is optional. */
const EXAMPLE_LINE = /^[# \t]*([A-Z]\w*)[ \t]*=/gm;
/** A value that needs no quotes in `.env`. */
const PLAIN_VALUE = /^[^\s#"'`\\]*$/;

export function settingsPath(project: Project): string {
  return sourcePath(project, project.language.settings.file);
}

/** A file that cannot be read declares nothing, which leaves the list of settings incomplete. */
function readIfPossible({ draft }: Project, path: string): string {
  try {
    return draft.read(path) ?? "";
  } catch {
    return "";
  }
}

/** What the settings module declares. The record has the last word on which of them are secret. */
function knownSettings(project: Project): SettingsModule {
  const module = readSettingsModule(
    project.language,
    readIfPossible(project, settingsPath(project)),
  );
  const secrecy = new Map(module.settings.map(({ name, secret }) => [name, secret]));
  for (const name of recordedSecrets(project))
    if (secrecy.has(name) || !module.isComplete) secrecy.set(name, true);
  return { ...module, settings: [...secrecy].map(([name, secret]) => ({ name, secret })) };
}

/** Where the settings module cannot be read in full, each of these that it may declare is a secret. */
function settingsWithDoubts(project: Project, names: string[]): DeclaredSetting[] {
  const { settings, isComplete } = knownSettings(project);
  if (isComplete) return settings;
  const example = readIfPossible(project, ENV_EXAMPLE).matchAll(EXAMPLE_LINE);
  const doubtful = new Set([...[...example].map(([, name = ""]) => name), ...names]);
  for (const { name } of settings) doubtful.delete(name);
  return [...settings, ...[...doubtful].map((name) => ({ name, secret: name !== "LOG_LEVEL" }))];
}

const secretNames = (settings: DeclaredSetting[]) =>
  settings.filter(({ secret }) => secret).map(({ name }) => name);

/** The settings that we or the project's owner declared. */
export function declaredSettings(project: Project): DeclaredSetting[] {
  return settingsWithDoubts(project, []);
}

/** The names whose values must be guarded. `given` are variables that the server gets from elsewhere. */
export function declaredSecrets(project: Project, given: string[] = []): string[] {
  const stored = readEnv(readIfPossible(project, ENV_FILE)).keys();
  const declared = secretNames(settingsWithDoubts(project, [...stored, ...given]));
  return [...new Set([...declared, ...recordedSecrets(project)])];
}

/** The secrets that some tool cannot do without. In `.env.example`, an optional one is a comment. */
export function neededSecrets(project: Project): string[] {
  const example = project.draft.read(ENV_EXAMPLE) ?? "";
  const listed = new Set(example.match(/^\w+(?==)/gm));
  return secretNames(declaredSettings(project)).filter((name) => listed.has(name));
}

/** Copies the secrets' names into the record, those that the owner declared by hand too. */
export function recordDeclaredSecrets(project: Project): void {
  recordSecrets(project, secretNames(knownSettings(project).settings));
}

/** Types the setting in the settings module and lists it in `.env.example`, unless it is there. */
export function declareSetting(project: Project, setting: Setting): void {
  const path = settingsPath(project);
  const existing = knownSettings(project).settings.find(({ name }) => name === setting.name);
  if (!existing) insertField(project, path, setting);
  else if (setting.secret && !existing.secret) {
    project.draft.conflict(path, `already declares ${setting.name}, and not as a secret`);
  }
  if (setting.secret) recordDeclaredSecrets(project);
  listInExample(project, setting);
}

/** A variable's line in `.env.example`, and the comment above it unless that is another variable. */
const exampleEntry = (name: string) =>
  new RegExp(`^(?:# *(?! |\\w+ *=)(?<comment>.+)\\n)?(?<line>[# \\t]*${name}[ \\t]*=.*\\n?)`, "m");

export function descriptionOf({ draft }: Project, name: string): string | undefined {
  return draft.read(ENV_EXAMPLE)?.match(exampleEntry(name))?.groups?.comment?.trim();
}

function listInExample({ draft }: Project, setting: Setting): void {
  const { name, secret, optional, default: fallback = "" } = setting;
  const description = setting.description.replace(/\s+/g, " ");
  // Or one such as "1=on, 0=off" would be read as a variable.
  const comment = /^[#\s]*\w+ *=/.test(description)
    ? `# ${name}: ${description}`
    : `# ${description}`;
  const assignment = PLAIN_VALUE.test(fallback) ? `${name}=${fallback}` : envLine(name, fallback);
  const line = secret && !optional ? assignment : `# ${assignment}`;
  const entry = exampleEntry(name);
  draft.appendOnce(ENV_EXAMPLE, entry, `${comment}\n${line}`);
  const text = draft.read(ENV_EXAMPLE);
  if (text === undefined || !setting.isDescribedByOwner) return;
  draft.write(
    ENV_EXAMPLE,
    text.replace(entry, (_, __, listed) => `${comment}\n${listed}`),
  );
}

/** Takes a setting out of the settings module and `.env.example`, if it has a line to itself. */
export function removeSetting(project: Project, name: string): void {
  const { draft } = project;
  const path = settingsPath(project);
  const text = draft.read(path) ?? "";
  const field = text.match(new RegExp(`^[ \\t]+${name}:.*\\n(?![ \\t]*[."'])`, "m"))?.[0];
  if (!field || field.split("(").length !== field.split(")").length) return;
  const rest = text.replace(field, "");
  if (new RegExp(`\\b${name}\\b`).test(rest)) return;
  draft.write(path, rest);
  const example = draft.read(ENV_EXAMPLE);
  if (example === undefined) return;
  const shorter = example.replace(exampleEntry(name), "").replace(/\n{3,}/g, "\n\n");
  draft.write(ENV_EXAMPLE, `${shorter.trimEnd()}\n`);
}

function insertField(project: Project, path: string, setting: Setting): void {
  const text = project.draft.readRequired(path, "settings are declared there");
  if (text === undefined) return;
  const field = fieldOf(project.language.settings, setting);
  const { insertion } = readSettingsModule(project.language, text);
  if (!insertion) {
    const problem = `has no Settings list that can be found. Declare it by hand: ${field}`;
    project.draft.conflict(path, problem);
    return;
  }
  const { offset, indent } = insertion;
  const lines = setting.isDescribedByOwner
    ? project.language.settings.documented(field, setting.description)
    : [field];
  const added = lines.map((line) => `\n${indent}${line}`).join("");
  project.draft.write(path, text.slice(0, offset) + added + text.slice(offset));
}

function fieldOf(module: SettingsWriter, { name, secret, default: fallback }: Setting): string {
  if (secret) return module.secretField(name);
  if (fallback === undefined) return module.optionalField(name);
  return module.fieldWithDefault(name, quote(fallback));
}

/**
 * Teaches the variable to a settings module from before it existed. Gives false if the module loads
 * `.env` in a way of its own, where a test that calls the server could reach real services.
 */
export function makeEnvFileSkippable(project: Project): boolean {
  const path = settingsPath(project);
  const text = project.draft.read(path) ?? "";
  if (text.includes(SKIP_ENV_FILE)) return true;
  const { call, guarded } = project.language.settings.envFileLoader;
  if (!call.test(text)) return false;
  project.draft.write(path, text.replace(call, guarded));
  return true;
}
