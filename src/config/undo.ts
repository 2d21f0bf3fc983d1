import { CliError, orElse } from "../util/errors.ts";
import type { Host, Runtime } from "../util/host.ts";
import { differingKeys, type Fields, own } from "../util/json.ts";
import { type Backup, copyOf, digestOf, discardBackup, listBackups } from "./backups.ts";
import { type ConfigFile, loadFormat, parseConfig } from "./config.ts";
import { refuseUnwritable, type Snapshot, takeSnapshot } from "./snapshot.ts";
import { changedMeanwhile, overwrite, putBytes, whileLocked } from "./write.ts";

/** How to take back one write. */
export interface Undo {
  backup: Backup;
  file: ConfigFile;
  current: Snapshot;
  /** The file before that write, if there was one. */
  former: Buffer | undefined;
  /** `edited` means that someone has changed the file since. */
  state: "as we left it" | "edited" | "already undone";
  /** The entry as it is now, as far as the file can be read, and as it was. */
  entries: { now: unknown; before: unknown };
  /** The names of other entries that differ from then. */
  otherServers: string[];
  /** The present file with only the entry put back. Throws if that file cannot be edited. */
  keepingEdits(): Buffer;
}

/** For each file, the newest write that can be undone. Newest first. */
export function lastChanges(host: Host): Backup[] {
  const changes = listBackups(host).filter(({ action }) => action !== "restore");
  return changes.filter((one) => one === changes.find(({ realPath }) => realPath === one.realPath));
}

export async function planUndo(backup: Backup): Promise<Undo> {
  const { name, realPath, table } = backup;
  const file = { path: backup.path, format: backup.format, table };
  const format = await loadFormat(file.format);
  const current = takeSnapshot(realPath, format.maxBytes);
  const copy = takeSnapshot(copyOf(backup), format.maxBytes);
  if (digestOf(copy.bytes) !== backup.before) {
    throw new CliError("backup-damaged", `The backup ${copy.path} is missing or was altered.`, {
      hint: `${backup.path} was left as it is.`,
    });
  }
  const digest = digestOf(current.bytes);
  const undone = digest === backup.before;
  if (!undone) refuseUnwritable(current);

  // A file that cannot be parsed can still be restored, so it counts as having no servers.
  const serversIn = (snapshot: Snapshot) =>
    orElse(() => parseConfig(file, snapshot, format).servers, {});
  const [now, before] = [serversIn(current), serversIn(copy)];
  const stateSince = digest === backup.after ? "as we left it" : "edited";
  const entries = { now: own(now, name), before: own(before, name) };
  return {
    backup,
    file,
    current,
    former: copy.bytes,
    state: undone ? "already undone" : stateSince,
    entries,
    otherServers: differingKeys(now, before).filter((other) => other !== name),
    keepingEdits: () =>
      parseConfig(file, current, format).edited(name, entries.before as Fields | undefined),
  };
}

/** Puts `bytes` in place, or deletes the file. A file edited since is backed up first. */
export async function applyUndo(
  { backup, file, current, state }: Undo,
  bytes: Buffer | undefined,
  runtime: Runtime,
): Promise<Backup | undefined> {
  const { format, table, name } = backup;
  return whileLocked(file, runtime, async () => {
    let saved: Backup | undefined;
    if (state === "edited") {
      const change = { action: "restore", format, table, name } as const;
      saved = await overwrite(current, bytes, change, runtime);
      if (!saved) throw changedMeanwhile(backup.path);
    } else if (state === "as we left it" && !(await putBytes(current, bytes))) {
      throw changedMeanwhile(backup.path);
    }
    discardBackup(backup.stem);
    return saved;
  });
}
