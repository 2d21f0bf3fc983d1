import { rmSync } from "node:fs";
import { dirname } from "node:path";
import { PRIVATE_FILE, PRIVATE_FOLDER } from "../util/atomic-write.ts";
import { CliError, causeOf, systemCodeOf } from "../util/errors.ts";
import { realPathOf } from "../util/files.ts";
import type { Runtime } from "../util/host.ts";
import { type Fields, own, sameData } from "../util/json.ts";
import { withLock } from "../util/lock.ts";
import { makeFolders } from "../util/owner.ts";
import {
  type Backup,
  backupFolder,
  discardBackup,
  type EntryChange,
  pruneBackups,
  saveBackup,
} from "./backups.ts";
import { type Config, type ConfigFile, readConfig } from "./config.ts";
import { hasChanged, refuseUnwritable, replaceIfUnchanged, type Snapshot } from "./snapshot.ts";

const ATTEMPTS = 5;

/** One entry of a config as it was read, and what it is to become. `undefined` removes it. */
export interface EntryEdit {
  config: Config;
  name: string;
  entry: Fields | undefined;
}

/**
 * Writes one entry under the file's lock, after a backup. What others wrote elsewhere in the file
 * since it was read is kept; if they changed this very entry, it throws.
 */
export async function writeEntry(edit: EntryEdit, runtime: Runtime): Promise<Backup | undefined> {
  const { name, entry } = edit;
  const { file, servers } = edit.config;
  const expected = own(servers, name);
  const action = actionOf(expected, entry);
  const change = { action, format: file.format, table: file.table, name } as const;

  return whileLocked(file, runtime, async () => {
    const isFresh = !hasChanged(edit.config.snapshot);
    let config = isFresh ? edit.config : await readConfig(file);
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      if (!sameData(own(config.servers, name), expected)) break;
      const bytes = config.edited(name, entry);
      const backup = await overwrite(config.snapshot, bytes, change, runtime, file.shared);
      if (backup) return backup;
      config = await readConfig(file);
    }
    // Another program may have made the very same change.
    if (sameData(own(config.servers, name), entry)) return undefined;
    throw changedMeanwhile(file.path);
  });
}

function actionOf(old: unknown, entry: Fields | undefined): EntryChange["action"] {
  if (!entry) return "remove";
  return old === undefined ? "add" : "replace";
}

export function changedMeanwhile(path: string): CliError {
  return new CliError("config-changed", `Another program changed ${path} in the meantime.`, {
    hint: "Its version was left in place. Try again.",
  });
}

/** Creates the file's folder, takes its lock, and turns a system error into a CliError. */
export async function whileLocked<Result>(
  { path, shared }: ConfigFile,
  { signal }: Runtime,
  work: () => Promise<Result>,
): Promise<Result> {
  try {
    const mode = shared ? undefined : PRIVATE_FOLDER;
    makeFolders(dirname(realPathOf(path)), mode);
    return await withLock(path, signal, work);
  } catch (error) {
    if (error instanceof CliError || !systemCodeOf(error)) throw error;
    throw new CliError("config-write-failed", `${path} was not changed: ${causeOf(error)}.`, {
      cause: error,
    });
  }
}

/** Backs up a locked file, then replaces or deletes it. Does neither if it has just changed. */
export async function overwrite(
  old: Snapshot,
  bytes: Buffer | undefined,
  change: EntryChange,
  { host }: Runtime,
  shared = false,
): Promise<Backup | undefined> {
  refuseUnwritable(old);
  let backup: Backup;
  try {
    backup = saveBackup(host, old, bytes, change);
  } catch (error) {
    const message = `${old.path} was not changed, since no backup could be made: ${causeOf(error)}.`;
    throw new CliError("backup-failed", message, { hint: `Backups go in ${backupFolder(host)}` });
  }
  let written = false;
  try {
    written = await putBytes(old, bytes, shared);
  } finally {
    if (!written) discardBackup(backup.stem);
  }
  try {
    pruneBackups(host, old.realPath);
  } catch {
    // The write has succeeded, so failing to prune old backups must not be reported as its failure.
  }
  return written ? backup : undefined;
}

export async function putBytes(old: Snapshot, bytes: Buffer | undefined, shared = false) {
  if (bytes) return replaceIfUnchanged(old, bytes, shared ? 0o644 : PRIVATE_FILE);
  if (hasChanged(old)) return false;
  rmSync(old.realPath, { force: true });
  return true;
}
