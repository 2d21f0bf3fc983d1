// `--watch`, for `create`, `install` and `dev` alike.

import { existsSync } from "node:fs";
import { dirname, isAbsolute } from "node:path";
import type { Project } from "../languages/language.ts";
import { projectAround } from "../project/open.ts";
import { throughRelay, type Watch } from "../relay/command.ts";
import { storedRelay } from "../relay/store.ts";
import type { StdioEntry } from "../server/entry.ts";
import { lastingNode } from "../server/interpreter.ts";
import { SCRIPT } from "../server/scripts.ts";
import { UsageError } from "../util/errors.ts";
import type { Host, Runtime } from "../util/host.ts";

/** A script in TypeScript needs no build, and a generated project's launcher does its own. */
const RUNS_FROM_SOURCE = /\.[cm]?ts$/i;

export function checkWatchFlag(flags: { watch?: boolean; portable?: boolean; url?: string }): void {
  if (!flags.watch) return;
  if (flags.url !== undefined)
    throw new UsageError(
      "--watch is for a server that the client starts, so it cannot go with a URL.",
      "To restart a project's HTTP server on each save, use the dev command with --http.",
    );
  if (flags.portable)
    throw new UsageError(
      "--watch cannot go with --portable: the relay is on this machine alone.",
      "Register it with --watch in the user or local scope.",
    );
}

export function watchOfProject({ dir, hasBuild, record }: Project, { args }: StdioEntry): Watch {
  const build = Boolean(hasBuild) && !record && !args.some((arg) => RUNS_FROM_SOURCE.test(arg));
  return { dir, build };
}

/** The project of the script that a command runs, or else the one that the working folder is in. */
export function watchOfCommand(entry: StdioEntry, host: Host): Watch {
  const script = entry.args.find((arg) => isAbsolute(arg) && SCRIPT.test(arg) && existsSync(arg));
  const project = projectAround(script ? dirname(script) : host.cwd, host);
  if (project) return watchOfProject(project, entry);
  if (script) return { dir: dirname(script), build: false };
  throw new UsageError(
    "--watch found no project to watch: the command names no script, and this folder is in none.",
    "Run this in the server's own folder.",
  );
}

export async function watchedEntry(
  runtime: Runtime,
  entry: StdioEntry,
  watch: Watch,
  script = storedRelay(runtime.host),
): Promise<StdioEntry> {
  return throughRelay(entry, { ...watch, script, node: await lastingNode(runtime) });
}
