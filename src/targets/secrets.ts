import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { parseEnv } from "node:util";
import { secretsOf, secretsOfValues, secretsOnLine } from "../clients/secrets.ts";
import { valuesOf } from "../clients/shape.ts";
import { openGenerated } from "../generate/open.ts";
import { expandLogLine } from "../mcp/log-lines.ts";
import { declaredSecrets } from "../project/settings.ts";
import { ENV_FILE, envFileText, readEnv } from "../secrets/env-file.ts";
import { isSecretName } from "../secrets/names.ts";
import { findSecrets, secretsIn } from "../secrets/patterns.ts";
import { MASK, maskSpans, redact, redactor } from "../secrets/redact.ts";
import { isHttp, type ServerEntry, type StdioEntry } from "../server/entry.ts";
import { CliError } from "../util/errors.ts";
import { isFile } from "../util/files.ts";
import type { Host } from "../util/host.ts";
import { isFields } from "../util/json.ts";
import { printable } from "../util/text.ts";

/** Every secret that a server could repeat: its entry's, our variables', and its .env file's. */
export function knownSecrets(entry: ServerEntry, host: Host): string[] {
  const named = Object.entries(host.env).filter(([name]) => isSecretName(name));
  const known = [...secretsIn(Object.fromEntries(named)), ...secretsOf(entry)];
  if (isHttp(entry)) return known;
  const stored = foldersOf(entry, host).flatMap(envReadings).flatMap(secretsOfValues);
  const declared = declaredAround(entry, host).flatMap(({ values }) => values);
  return [
    ...known,
    ...secretsOnLine({ ...entry, args: splitWords(entry) }),
    ...stored,
    ...declared,
  ];
}

/** The secrets that the server's project declares, each with the values that it has here. */
export function declaredAround(entry: ServerEntry, host: Host) {
  const folders = isHttp(entry) ? [host.cwd] : foldersOf(entry, host);
  return folders.flatMap((folder) => {
    const readings = envReadings(folder);
    const sources = [...readings, valuesOf(entry), host.env];
    return declaredSecretsIn(folder, host, readings, Object.keys(valuesOf(entry))).map((name) => ({
      name,
      values: sources.flatMap((values) => values[name] || []),
    }));
  });
}

/** A whole command line may stand in one word. */
const splitWords = ({ command, args }: StdioEntry) =>
  [command, ...args].flatMap((word) => word.split(/\s+/));

function envReadings(folder: string): Record<string, string>[] {
  const text = envFileText(join(folder, ENV_FILE));
  // A server that we did not generate may read the file as Node does.
  return [Object.fromEntries(readEnv(text)), parseEnv(text) as Record<string, string>];
}

/** Where the server's project may be. */
function foldersOf({ command, args, cwd }: StdioEntry, host: Host): string[] {
  const start = resolve(host.cwd, cwd ?? ".");
  const paths = [command, ...args].map((word) => resolve(start, word)).filter(existsSync);
  const near = paths.flatMap((path) => [path, dirname(path), join(path, "../..")]);
  return [...new Set([start, ...near])];
}

function declaredSecretsIn(
  folder: string,
  host: Host,
  stored: object[],
  given: string[],
): string[] {
  if (!["package.json", "pyproject.toml"].some((name) => isFile(join(folder, name)))) return [];
  try {
    return declaredSecrets(openGenerated(folder, host).target, given);
  } catch (error) {
    // Only a generated project declares any. If its record cannot be read, any variable may be on it.
    const isForeign = error instanceof CliError && error.code === "not-generated";
    return isForeign ? [] : stored.flatMap(Object.keys);
  }
}

/** The same data, with `change` made to each string in it. */
function withStrings<Data>(
  data: Data,
  change: (text: string, key: string) => string,
  key = "",
): Data {
  if (typeof data === "string") return change(data, key) as Data;
  if (Array.isArray(data)) return data.map((item) => withStrings(item, change, key)) as Data;
  if (!isFields(data)) return data;
  const pairs = Object.entries(data).map(([key, value]) => [key, withStrings(value, change, key)]);
  return Object.fromEntries(pairs);
}

/** Masking one such as `test` or `42` inside a sentence would spoil ordinary results. */
const ORDINARY_WORD = /^(?:[A-Za-z]{1,7}|\d{1,7})$/;
const PROTOCOL_KEYS = ["type", "name", "role", "method", "required"];

export function maskedData<Data>(data: Data, secrets: string[]): Data {
  if (secrets.length === 0) return data;
  const mask = redactor(secrets.filter((secret) => !ORDINARY_WORD.test(secret)));
  return withStrings(data, (text, key) => {
    if (PROTOCOL_KEYS.includes(key) && ORDINARY_WORD.test(text)) return text;
    return secrets.includes(text) ? MASK : mask(text);
  });
}

function withKnownFormsMasked(word: string): string {
  const spans = findSecrets(word).map(({ start, secret }) => ({
    start,
    end: start + secret.length,
  }));
  return maskSpans(word, spans);
}

const SHOWN_LINES = 20;
const SHOWN_LINE_LENGTH = 300;

/** The end of what a server wrote, fit to show. It is cut after masking, so no secret is split. */
export function outputExcerpt(output: string | undefined, secrets: string[]): string | undefined {
  // Masked twice: unfolding may drop a part of a secret, and may undo the escapes in one.
  const text = redact(output ?? "", secrets).replace(/^\{.*/gm, expandLogLine);
  const lines = printable(redact(text, secrets))
    .split("\n")
    // Frames inside Node would push the error itself out of sight.
    .filter((line) => line.trim() && !/^\s+at (.* \()?node:/.test(line))
    .slice(-SHOWN_LINES);
  const cut = (line: string) =>
    line.length > SHOWN_LINE_LENGTH ? `${line.slice(0, SHOWN_LINE_LENGTH)}...` : line;
  // Word by word, so that "API_KEY: missing" stays readable while a known kind of token does not.
  return (
    lines.map((line) => cut(line.replace(/\S+/g, withKnownFormsMasked))).join("\n") || undefined
  );
}
