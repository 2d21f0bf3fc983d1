// Keeps possible secrets out of a config file that may be committed.

import { existsSync } from "node:fs";
import { dirname, isAbsolute } from "node:path";
import { isHttp, type ServerEntry } from "../server/entry.ts";
import { CliError, orElse } from "../util/errors.ts";
import { findUp, realPathOf } from "../util/files.ts";
import { shellLine } from "../util/shell.ts";
import { listed } from "../util/text.ts";
import { type ConfigLocation, isInProject, knownLocationsOf } from "./locations.ts";
import type { Portable } from "./portable.ts";
import type { ConfigRoots } from "./roots.ts";
import { type Doubt, doubtsOf } from "./secrets.ts";
import { type Server, valuesOf, withValues } from "./shape.ts";

export interface GivenServer extends Server {
  /** The names and values that the person says are public. */
  cleared?: string[];
  /** Set where the entry is to work in any clone. */
  portable?: Portable;
}

/** A project's file, or any file in a repository that is not where the client keeps its own. */
export function mayBeCommitted(location: ConfigLocation, roots: ConfigRoots): boolean {
  if (isInProject(location, roots)) return true;
  const { client, scope, path } = location;
  const paths = [path, orElse(() => realPathOf(path), path)];
  if (!paths.some((one) => findUp(dirname(one), ".git"))) return false;
  return !knownLocationsOf(client, scope, roots).some((own) => own.path === path);
}

/** What keeps an entry from being committed as it is. A file's path is public, however odd. */
export function openDoubts(entry: ServerEntry, cleared: string[] = []): Doubt[] {
  const files = isHttp(entry) ? [] : entry.args.filter((arg) => isAbsolute(arg) && existsSync(arg));
  return doubtsOf(entry, [...cleared, ...files]);
}

/** The flags that would clear these doubts. They hold no value. */
export function publicFlags(doubts: Doubt[], platform: NodeJS.Platform): string {
  const names = [...new Set(doubts.map(({ name }) => name))];
  const words = names.flatMap((name) => ["--public", name]);
  return shellLine(words, platform);
}

/** The server as this file may hold it. Throws where no reference can stand for a doubtful value. */
export function withoutSecrets(
  name: string,
  { entry, references, cleared }: GivenServer,
  location: ConfigLocation,
  roots: ConfigRoots,
): Server {
  if (!mayBeCommitted(location, roots)) return { entry, references };
  const doubts = openDoubts(entry, cleared);
  refuseUnreferable(doubts, entry, location, roots);
  const values = { ...valuesOf(entry) };
  const all = { ...references };
  for (const { name: key, value } of doubts) {
    delete values[key];
    const bearer = isHttp(entry) && /^authorization$/i.test(key) && /^bearer /i.test(value);
    const derived = `${name}_${bearer ? "token" : key}`.toUpperCase().replace(/\W+/g, "_");
    all[key] = { variable: isHttp(entry) ? derived.replace(/^(?=\d)/, "_") : key, bearer };
  }
  return { entry: withValues(entry, values), references: all };
}

function refuseUnreferable(
  doubts: Doubt[],
  entry: ServerEntry,
  location: ConfigLocation,
  { host }: ConfigRoots,
) {
  const ifPublic = (some: Doubt[]) => `If it is public, add ${publicFlags(some, host.platform)}.`;
  const onLine = doubts.filter(({ key }) => key === undefined);
  if (onLine.length > 0) {
    const labels = [...new Set(onLine.map(({ label }) => label))];
    throw new CliError(
      "secret-in-project",
      `${listed(labels)} may hold a secret, and ${location.path} may be committed.`,
      {
        hint: `Pass a secret with ${isHttp(entry) ? "--token-env or --header" : "--env"}, or use the client's own file with --scope user. ${ifPublic(onLine)}`,
      },
    );
  }
  if (doubts.length === 0 || location.shape.namesVariables || location.expansion.reference) return;
  throw new CliError(
    "no-variable-reference",
    `${location.client.label} cannot take ${listed(doubts.map(({ name }) => name))} from the environment, so what may be a secret would have to be in ${location.path}.`,
    { hint: `Use the client's own file, with --scope user. ${ifPublic(doubts)}` },
  );
}
