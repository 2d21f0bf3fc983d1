// Which parts of an entry may be secret, and the entry without them, fit to show.

import { doubtsInValue, doubtsInWords } from "../secrets/doubts.ts";
import {
  bareName,
  maskedValue,
  maskedWords,
  maskParts,
  placeName,
  unclearedInValue,
  unclearedInWords,
} from "../secrets/masked-words.ts";
import { isSecretSetting, WHOLE_REFERENCE } from "../secrets/names.ts";
import type { Part } from "../secrets/part.ts";
import { secretsIn, secretsInText } from "../secrets/patterns.ts";
import { MASK } from "../secrets/redact.ts";
import { isHttp, type ServerEntry } from "../server/entry.ts";
import { type Fields, isFields } from "../util/json.ts";
import { URL_KEYS, valuesOf } from "./shape.ts";

/** A value that may be secret. */
export interface Doubt {
  /** Where it is, as in "Argument 3". */
  label: string;
  /** What `--public` takes for it. */
  name: string;
  value: string;
  /** The variable or header that holds it, for which a reference can stand. */
  key?: string;
  /** Whether it looks like a secret, and does not merely fail to look public. */
  isKnown: boolean;
}

const wordsOf = (entry: ServerEntry) =>
  isHttp(entry) ? [entry.url] : [entry.command, ...entry.args];

/** What is not plainly public in an entry's arguments, URL, variables and headers. */
export function doubtsOf(entry: ServerEntry, cleared: string[] = []): Doubt[] {
  const words = wordsOf(entry);
  const known = new Set(secretsOnLine(entry));
  const onLine = unclearedInWords(words, cleared).flatMap((parts, index) => {
    if (index === 0 && !isHttp(entry)) return [];
    const location = index === 0 ? "The URL" : `Argument ${index}`;
    return parts.map(({ name, text }) => ({
      label: name ? `${location} (${name})` : location,
      name: name ? bareName(name) : placeName(words[index] ?? "", index),
      value: text,
      isKnown: known.has(text),
    }));
  });
  const inValues = Object.entries(valuesOf(entry))
    .filter(([key, value]) => unclearedInValue(key, value, cleared).length > 0)
    .map(([key, value]) => {
      const isKnown = secretsIn({ [key]: value }).length > 0;
      return { label: `The value of ${key}`, name: key, value, key, isKnown };
    });
  return [...onLine, ...inValues];
}

function followsSecretFlag(word: string, previous = ""): boolean {
  return /^--?[\w-]+$/.test(previous) && !word.startsWith("-") && isSecretSetting(previous, word);
}

/** What is known to look like a secret in an entry's arguments or URL. */
export function secretsOnLine(entry: ServerEntry): string[] {
  const words = isHttp(entry) ? [entry.url] : entry.args;
  return words.flatMap((word, index) => [
    ...(followsSecretFlag(word, words[index - 1]) ? [word] : []),
    ...secretsInText(word),
  ]);
}

/** A value that is only in doubt, and shorter than this, is more often a word than a secret. */
const SHORTEST_DOUBT = 4;

function textsOf(parts: Part[]): string[] {
  return parts
    .filter(({ text, name = "", role }) => {
      return text.length >= SHORTEST_DOUBT || role === "secret" || isSecretSetting(name, text);
    })
    .flatMap(({ text }) => [text, ...text.split(/^[\w.-]+[:=] ?/).slice(1)]);
}

/** What must not be shown of some variables or headers, wherever it is repeated. */
export function secretsOfValues(values: Record<string, string>): string[] {
  const doubts = Object.entries(values).flatMap(([key, value]) => doubtsInValue(key, value));
  return [...secretsIn(values), ...textsOf(doubts)];
}

/** What must not be shown of an entry, wherever it is repeated. */
export function secretsOf(entry: ServerEntry): string[] {
  return [
    ...secretsOnLine(entry),
    ...textsOf(doubtsInWords(wordsOf(entry)).flat()),
    ...secretsOfValues(valuesOf(entry)),
  ];
}

const VALUE_MAPS = ["env", "environment", "headers", "http_headers"];
const NAMES_OF_VARIABLES = ["env_vars", "env_http_headers", "bearer_token_env_var"];

/** An entry fit to show. `all` hides every variable and header, even those that are public. */
export function maskedFields(fields: Fields, all: boolean, cleared: string[] = []): Fields {
  const mapValues = (from: Fields, change: (key: string, value: unknown) => unknown) =>
    Object.fromEntries(Object.entries(from).map(([key, value]) => [key, change(key, value)]));

  const maskVariable = (key: string, value: unknown): unknown => {
    const text = isFields(value) ? MASK : String(value);
    if (WHOLE_REFERENCE.test(text)) return value;
    return all ? MASK : maskedValue(key, text, cleared);
  };
  const maskList = (key: string, items: unknown[]): unknown[] => {
    if (items.some((item) => typeof item === "object")) return items.map((item) => mask(key, item));
    const words = items.map(String);
    if (key === "command") return maskedWords(words, cleared);
    if (key !== "args") return words.map((word) => mask(key, word));
    return maskedWords([String(fields.command), ...words], cleared).slice(1);
  };
  const mask = (key: string, value: unknown): unknown => {
    if (NAMES_OF_VARIABLES.includes(key)) return value;
    if (Array.isArray(value)) return maskList(key, value);
    if (isFields(value)) {
      return VALUE_MAPS.includes(key)
        ? mapValues(value, maskVariable)
        : maskedFields(value, all, cleared);
    }
    if (typeof value === "string") return maskedField(key, value, cleared);
    if (isSecretSetting(key, String(value))) return MASK;
    return typeof value === "bigint" ? String(value) : value;
  };
  return mapValues(fields, mask);
}

function maskedField(key: string, text: string, cleared: string[]): string | undefined {
  const isWord = key === "command" || URL_KEYS.includes(key);
  return isWord ? maskedWords([text], cleared)[0] : maskParts(text, doubtsInValue(key, text));
}
