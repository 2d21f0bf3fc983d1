import { type Fields, isFields } from "../config/format.ts";
import { isHttp, type ServerEntry } from "../entry.ts";
import { isSecretName, MASK } from "../redact.ts";
import { valuesOf } from "./shape.ts";

const WELL_KNOWN_TOKEN =
  /\b(?:sk-|[sr]k_(?:live|test)_|gh[pousr]_|github_pat_|glpat-|xox[abprs]-|hf_|npm_|AKIA|AIza|eyJ)[\w.-]{16,}/g;
const URL_PASSWORD = /(?<=:\/\/[^/:@\s]{0,256}:)[^/\s]+(?=@)/g;
const AFTER_SCHEME = /(?<=\b(?:Bearer|Basic) )\S+/gi;
const ASSIGNMENT = /(?<![\w-])([\w-]+)(=|: +)(?=([^&;\s"']{1,4096}))/g;
const WHOLE_REFERENCE = /^(?:Bearer )?(?:\$?\{(?:env:|input:)?[\w-]+\}|\$[A-Z_]+)$/;
/** Letters and digits that look random. A UUID or a slug is broken up too often to count. */
const isOpaque = (word: string) =>
  word.split(/[^A-Za-z0-9]/).some((run) => run.length >= 20 && /\d/.test(run) && /\D/.test(run));

/** The parts of a word, a value or a URL that look like secrets. */
function secretsInText(text: string): string[] {
  const assigned = [...text.matchAll(ASSIGNMENT)].flatMap(([, name = "", , value = ""]) =>
    isSecretSetting(name, value) && !/^(Bearer|Basic)$/i.test(value) ? value : [],
  );
  const marked = [WELL_KNOWN_TOKEN, URL_PASSWORD, AFTER_SCHEME].flatMap(
    (pattern) => text.match(pattern) ?? [],
  );
  // Webhooks and some hosted servers have a key in their path.
  const path = text.match(/^https?:\/\/[^/?]+(.*)/)?.[1] ?? "";
  return [...assigned, ...marked, ...path.split(/[/?&=]/).filter(isOpaque)].filter(
    (secret) => !WHOLE_REFERENCE.test(secret),
  );
}

/** `--token-file` and `AUTH_URL` say where a secret is, and `USE_AUTH=true` is a switch. */
function isSecretSetting(name: string, value: string): boolean {
  const harmless =
    /[_-](file|path|dir|url|env|mode|type)$|^(--no-|max[_-])/i.test(name) ||
    /^(true|false|)$/i.test(value);
  return isSecretName(name) && !harmless && !WHOLE_REFERENCE.test(value);
}

/** Whether a variable or a header should be kept out of a repository. */
export function isSecret(name: string, value: string): boolean {
  const isPath = /^([A-Za-z]:)?[\\/.~]/.test(value);
  return (
    isSecretSetting(name, value) || secretsInText(value).length > 0 || (!isPath && isOpaque(value))
  );
}

function secretsInWord(word: string, previous = ""): string[] {
  const followsFlag = /^--?[\w-]+$/.test(previous) && !word.startsWith("-");
  return followsFlag && isSecretSetting(previous, word) ? [word] : secretsInText(word);
}

/** The secrets in an entry's arguments or URL, where no variable can stand in for them. */
export function secretsOnLine(entry: ServerEntry): string[] {
  const words = isHttp(entry) ? [entry.url] : entry.args;
  return words.flatMap((word, index) => secretsInWord(word, words[index - 1]));
}

/** Everything in an entry that must not be shown. */
export function secretsOf(entry: ServerEntry): string[] {
  const values = Object.entries(valuesOf(entry)).filter(([name, value]) => isSecret(name, value));
  return [
    ...secretsOnLine(entry),
    ...values.flatMap(([, value]) => [value, ...secretsInText(value)]),
  ];
}

/** A command line or a URL, fit to show. */
export function maskedWords(words: string[]): string[] {
  return words.map((word, index) =>
    secretsInWord(word, words[index - 1])
      .sort((a, b) => b.length - a.length)
      .reduce((rest, secret) => rest.replaceAll(secret, MASK), word),
  );
}

const VALUE_MAPS = ["env", "environment", "headers", "http_headers"];
const NAMES_OF_VARIABLES = ["env_vars", "env_http_headers", "bearer_token_env_var"];

/** An entry fit to show. `all` hides every variable and header, not only those that look secret. */
export function maskedFields(fields: Fields, all: boolean, inValueMap = false): Fields {
  const mask = (key: string, value: unknown): unknown => {
    if (NAMES_OF_VARIABLES.includes(key)) return value;
    if (isFields(value)) return maskedFields(value, all, VALUE_MAPS.includes(key));
    if (Array.isArray(value)) {
      return value.some((item) => typeof item === "object")
        ? value.map((item) => mask(key, item))
        : maskedWords(value.map(String));
    }
    const text = String(value);
    if (WHOLE_REFERENCE.test(text)) return value;
    if (inValueMap ? all || isSecret(key, text) : isSecretSetting(key, text)) return MASK;
    if (typeof value === "bigint") return text;
    return typeof value === "string" ? maskedWords([value])[0] : value;
  };
  return Object.fromEntries(Object.entries(fields).map(([key, value]) => [key, mask(key, value)]));
}
