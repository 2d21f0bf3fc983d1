// Entries that name no path of this machine, and so work in any clone of a repository.

import { existsSync } from "node:fs";
import { dirname, isAbsolute, relative, sep } from "node:path";
import type { StdioEntry } from "../server/entry.ts";
import { CliError } from "../util/errors.ts";
import { findUp, isWithin } from "../util/files.ts";
import type { ConfigLocation } from "./locations.ts";
import type { ConfigRoots } from "./roots.ts";

export interface Portable {
  /** Set where the project's folder is yet to become a repository. */
  isNewRepository?: boolean;
}

/** Git runs an alias that begins with `!` in the repository's top folder, on every system. */
const ALIAS = "from-root";
const ALIAS_SETTING = `alias.${ALIAS}=!`;

const ASSIGNED_FLAG = /^(--?[\w-]+=)?(.*)$/s;

export const notPortable = (reason: string, hint = "Leave out --portable.") =>
  new CliError("not-portable", reason, { hint });

function topFolderOf(dir: string): string | undefined {
  const git = findUp(dir, ".git");
  return git && dirname(git);
}

/** Takes an entry whose command is a bare name, and whose paths are absolute. */
export function portableEntry(
  entry: StdioEntry,
  { isNewRepository }: Portable,
  { client }: ConfigLocation,
  { host, projectDir }: ConfigRoots,
): StdioEntry {
  const top = topFolderOf(projectDir);
  const boundary = top ?? projectDir;
  for (const [name, value] of Object.entries(entry.env)) {
    if (isAbsolute(value) && [boundary, host.home].some((dir) => isWithin(value, dir)))
      throw notPortable(`The value of ${name} is a path of this machine.`);
  }
  const fromTop = withPaths(entry.args, boundary, (path) => `./${slashed(boundary, path)}`);
  if (fromTop.every((arg, index) => arg === entry.args[index])) return entry;

  const { portableRoot: root, label } = client;
  if (!root) {
    throw notPortable(
      `${label} has no known way to name a path in the project.`,
      "Leave this client out, or have each person register the server with --scope user.",
    );
  }
  if (root !== "git") {
    const spell = (path: string) => `${root.variable}/${slashed(projectDir, path)}`;
    return { ...entry, args: withPaths(entry.args, boundary, spell) };
  }
  if (!top && !isNewRepository) {
    throw notPortable(
      `For ${label}, a portable entry asks Git for the project's folder, and ${projectDir} is in no repository.`,
      "Run git init there, or leave out --portable.",
    );
  }
  const args = ["-c", ALIAS_SETTING + entry.command, ALIAS, ...fromTop];
  return { ...entry, command: "git", args };
}

const slashed = (from: string, path: string) => relative(from, path).replaceAll(sep, "/");

function withPaths(args: string[], boundary: string, spell: (path: string) => string): string[] {
  return args.map((arg) => {
    const [, flag = "", path = ""] = arg.match(ASSIGNED_FLAG) ?? [];
    if (!isAbsolute(path)) return arg;
    if (isWithin(path, boundary)) return flag + spell(path).replace(/\/$/, "");
    // Text such as /api only looks like a path.
    if (!existsSync(path)) return arg;
    throw notPortable(`${path} is outside ${boundary}, so a clone would not have it.`);
  });
}

/** What Git starts for a portable entry, when the client runs in `cwd`. Else the entry itself. */
export function behindGit(entry: StdioEntry, cwd: string): StdioEntry {
  const [flag, setting = "", alias, ...args] = entry.args;
  const isOurs = entry.command === "git" && flag === "-c" && alias === ALIAS;
  const top = isOurs && setting.startsWith(ALIAS_SETTING) && topFolderOf(entry.cwd ?? cwd);
  return top ? { ...entry, command: setting.slice(ALIAS_SETTING.length), args, cwd: top } : entry;
}
