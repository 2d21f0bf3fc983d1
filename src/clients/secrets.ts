import { type Fields, isFields } from "../config/format.ts";
import { isHttp, type ServerEntry } from "../entry.ts";
import { isSecret, MASK, maskedText, secretsIn, secretsInText } from "../redact.ts";
import { isSecretSetting, WHOLE_REFERENCE } from "../secret-names.ts";
import { valuesOf } from "./shape.ts";

function followsSecretFlag(word: string, previous = ""): boolean {
  return /^--?[\w-]+$/.test(previous) && !word.startsWith("-") && isSecretSetting(previous, word);
}

/** The secrets in an entry's arguments or URL, where no variable can stand in for them. */
export function secretsOnLine(entry: ServerEntry): string[] {
  const words = isHttp(entry) ? [entry.url] : entry.args;
  return words.flatMap((word, index) => [
    ...(followsSecretFlag(word, words[index - 1]) ? [word] : []),
    ...secretsInText(word),
  ]);
}

/** Everything in an entry that must not be shown. */
export function secretsOf(entry: ServerEntry): string[] {
  return [...secretsOnLine(entry), ...secretsIn(valuesOf(entry))];
}

/** A command line or a URL, fit to show. */
export function maskedWords(words: string[]): string[] {
  return words.map((word, index) =>
    followsSecretFlag(word, words[index - 1]) ? MASK : maskedText(word),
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
