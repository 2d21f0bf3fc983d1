import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { parseEnv } from "node:util";
import { secretsOf } from "../clients/secrets.ts";
import { isFields } from "../config/format.ts";
import { isHttp, type ServerEntry, type StdioEntry } from "../entry.ts";
import { isFile, readText } from "../files.ts";
import { ENV_FILE, readEnv } from "../generate/env-file.ts";
import { openGenerated } from "../generate/open.ts";
import { declaredSecrets } from "../generate/settings.ts";
import type { Host } from "../host.ts";
import { maskedText, redact, secretsIn } from "../redact.ts";
import { isSecretName } from "../secret-names.ts";
import { printable } from "../ui/text.ts";
import { unfolded } from "./log-lines.ts";

/** Every secret that a server could repeat: its entry's, our variables', and its .env file's. */
export function secretsAround(entry: ServerEntry, host: Host): string[] {
  const named = Object.entries(host.env).filter(([name]) => isSecretName(name));
  const known = [...secretsIn(Object.fromEntries(named)), ...secretsOf(entry)];
  if (isHttp(entry)) return known;
  // A whole command line may stand in one word.
  const args = [entry.command, ...entry.args].flatMap((word) => word.split(/\s+/));
  const stored = foldersOf(entry, host).flatMap((folder) => {
    const text = envFileText(join(folder, ENV_FILE));
    // A server that we did not generate may read the file as Node does.
    const readings = [Object.fromEntries(readEnv(text)), parseEnv(text) as Record<string, string>];
    const declared = declaredSecretsIn(folder, host).flatMap((name) =>
      [...readings, entry.env, host.env].flatMap((values) => values[name] ?? []),
    );
    return [...readings.flatMap(secretsIn), ...declared];
  });
  return [...known, ...secretsOf({ ...entry, args }), ...stored];
}

/** Where the server's project may be. */
function foldersOf({ command, args, cwd }: StdioEntry, host: Host): string[] {
  const start = resolve(host.cwd, cwd ?? ".");
  const paths = [command, ...args].map((word) => resolve(start, word)).filter(existsSync);
  const near = paths.flatMap((path) => [path, dirname(path), join(path, "../..")]);
  return [...new Set([start, ...near])];
}

function declaredSecretsIn(folder: string, host: Host): string[] {
  if (!["package.json", "pyproject.toml"].some((name) => isFile(join(folder, name)))) return [];
  try {
    return declaredSecrets(openGenerated(folder, host).target);
  } catch {
    // Only a generated project that can be read declares any.
    return [];
  }
}

export function envFileText(path: string): string {
  try {
    return isFile(path) ? readText(path) : "";
  } catch {
    // A server that runs as us cannot read it either.
    return "";
  }
}

/** The same data, with `change` made to each string in it. */
function withStrings<Data>(data: Data, change: (text: string) => string): Data {
  if (typeof data === "string") return change(data) as Data;
  if (Array.isArray(data)) return data.map((item) => withStrings(item, change)) as Data;
  if (!isFields(data)) return data;
  const pairs = Object.entries(data).map(([key, value]) => [key, withStrings(value, change)]);
  return Object.fromEntries(pairs);
}

/** Masking a shorter one, such as `test`, would spoil ordinary results. */
const SHORTEST_IN_RESULTS = 8;

export function maskedData<Data>(data: Data, secrets: string[]): Data {
  const long = secrets.filter((secret) => secret.length >= SHORTEST_IN_RESULTS);
  return long.length > 0 ? withStrings(data, (text) => redact(text, long)) : data;
}

const SHOWN_LINES = 20;
const SHOWN_LINE_LENGTH = 300;

/** The end of what a server wrote, fit to show. It is cut after masking, so no secret is split. */
export function shownOutput(output: string | undefined, secrets: string[]): string | undefined {
  // Masked twice: unfolding may drop a part of a secret, and may undo the escapes in one.
  const text = redact(output ?? "", secrets).replace(/^\{.*/gm, unfolded);
  const lines = printable(redact(text, secrets))
    .split("\n")
    // Frames inside Node would push the error itself out of sight.
    .filter((line) => line.trim() && !/^\s+at (.* \()?node:/.test(line))
    .slice(-SHOWN_LINES);
  const cut = (line: string) =>
    line.length > SHOWN_LINE_LENGTH ? `${line.slice(0, SHOWN_LINE_LENGTH)}...` : line;
  // Word by word, so that "API_KEY: missing" stays readable while a known kind of token does not.
  return lines.map((line) => cut(line.replace(/\S+/g, maskedText))).join("\n") || undefined;
}
