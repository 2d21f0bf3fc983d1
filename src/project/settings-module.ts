// Reads a project's settings module without running it. Its owner may have reshaped it in any way.

import type { Language } from "../languages/language.ts";
import { SETTING_FIELD, type SettingsList } from "../languages/settings-syntax.ts";

export interface DeclaredSetting {
  name: string;
  secret: boolean;
}

export interface SettingsModule {
  settings: DeclaredSetting[];
  /** False where there may be more: the list was not found, or it takes in another one. */
  isComplete: boolean;
  insertion?: SettingsList["insertion"];
}
/** A field of any object or class in the module, if it is named like a variable. */
const ANY_FIELD = /\b([A-Z][A-Z\d_]*)["']?[ \t]*:([^,:;=]*)/g;
const DEFINITION = /^(?:export\s+)?(?:(?:const|let|function|type|class)\s+)?(\w+)/;

export function readSettingsModule(language: Language, text: string): SettingsModule {
  const { stringsAndComments, findList } = language.settings;
  const code = blankedOut(text, stringsAndComments);
  const isSecretType = secretTypeTest(code);
  const list = findList(code);

  const secrecy = new Map<string, boolean>();
  const fields = (list?.entries ?? []).map((entry) => entry.match(SETTING_FIELD));
  for (const [, name = "", type = ""] of fields.filter((field) => field !== null))
    secrecy.set(name, isSecretType(type));
  for (const [, name = "", type = ""] of code.matchAll(ANY_FIELD))
    if (!secrecy.has(name) && isSecretType(type)) secrecy.set(name, true);

  return {
    settings: [...secrecy].map(([name, secret]) => ({ name, secret })),
    isComplete: list !== undefined && !list.inherits,
    insertion: list?.insertion,
  };
}

/** The same length of text, with comments as spaces and strings as quotes. A quoted key stays. */
function blankedOut(text: string, stringsAndComments: RegExp): string {
  let code = "";
  for (const { 0: found, index, groups } of text.matchAll(stringsAndComments)) {
    const isKey = /^.\w+.$/.test(found) && text[index + found.length] === ":";
    code += text.slice(code.length, index);
    code += isKey ? found : (groups?.comment ? " " : '"').repeat(found.length);
  }
  return code + text.slice(code.length);
}

/** A type is secret if it is named so, or is built from a definition in the module that is. */
function secretTypeTest(code: string): (type: string) => boolean {
  const aliases = new Set([...code.matchAll(/\bSecret\w* as (\w+)/g)].map(([, name]) => name));
  const isSecretType = (type: string) =>
    (type.match(/\w+/g) ?? []).some((word) => /[Ss]ecret/.test(word) || aliases.has(word));
  for (const statement of code.split(/\n(?=\w)/)) {
    const name = statement.match(DEFINITION)?.[1];
    if (name && isSecretType(statement)) aliases.add(name);
  }
  return isSecretType;
}
