import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { parseEnv } from "node:util";
import { secretsOf, secretsOfValues, secretsOnLine } from "../clients/secrets.ts";
import { valuesOf } from "../clients/shape.ts";
import { MANIFESTS, openGenerated } from "../project/open.ts";
import { declaredSecrets } from "../project/settings.ts";
import { ENV_FILE, envFileText, readEnv } from "../secrets/env-file.ts";
import { isSecretName } from "../secrets/names.ts";
import { secretsIn } from "../secrets/patterns.ts";
import { isHttp, type ServerEntry, type StdioEntry } from "../server/entry.ts";
import { CliError } from "../util/errors.ts";
import { isFile } from "../util/files.ts";
import type { Host } from "../util/host.ts";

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
  if (!MANIFESTS.some((name) => isFile(join(folder, name)))) return [];
  try {
    return declaredSecrets(openGenerated(folder, host), given);
  } catch (error) {
    // Only a generated project declares secrets. If its record is unreadable, any variable may be one.
    const isForeign = error instanceof CliError && error.code === "not-generated";
    return isForeign ? [] : stored.flatMap(Object.keys);
  }
}
