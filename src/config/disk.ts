import * as fs from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { CliError, messageOf, systemCodeOf } from "../errors.ts";

export const PRIVATE_FILE = 0o600;
export const PRIVATE_FOLDER = 0o700;

const SYSTEM_CAUSES: Record<string, string> = {
  EACCES: "permission is denied",
  EPERM: "permission is denied",
  EROFS: "the file system is read-only",
  ENOSPC: "the disk is full",
  EDQUOT: "the disk quota is used up",
  EFBIG: "the limit on file size was reached",
  EBUSY: "it is in use, or is a mount point",
  ELOOP: "its links form a loop",
  ENOTDIR: "part of its path is a file",
};

export function causeOf(error: unknown): string {
  return SYSTEM_CAUSES[systemCodeOf(error) ?? ""] ?? messageOf(error);
}

/** Where a path leads, even through a link whose target, or a folder, does not exist yet. */
export function realPathOf(path: string): string {
  const exists = fs.statSync(path, { throwIfNoEntry: false }) !== undefined;
  if (exists || dirname(path) === path) return fs.realpathSync.native(path);
  const folder = realPathOf(dirname(path));
  const isLink = fs.lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? realPathOf(resolve(folder, fs.readlinkSync(path))) : join(folder, basename(path));
}

/** A file at one moment. One that does not exist has no `stats` and no `bytes`. */
export interface Snapshot {
  path: string;
  realPath: string;
  stats?: fs.Stats;
  bytes?: Buffer;
}

export function takeSnapshot(path: string, maxBytes: number): Snapshot {
  const unreadable = (cause: string) =>
    new CliError("config-unreadable", `${path} cannot be read: ${cause}.`);
  try {
    const realPath = realPathOf(path);
    const stats = fs.statSync(realPath, { throwIfNoEntry: false });
    if (!stats) return { path, realPath };
    if (!stats.isFile()) throw unreadable("it is not a file");
    if (stats.size > maxBytes) throw unreadable(`it is larger than ${maxBytes / 2 ** 20} MB`);
    return { path, realPath, stats, bytes: fs.readFileSync(realPath) };
  } catch (error) {
    throw error instanceof CliError ? error : unreadable(causeOf(error));
  }
}

export function hasChanged({ realPath, stats }: Snapshot): boolean {
  const now = fs.statSync(realPath, { throwIfNoEntry: false });
  return (["ino", "size", "mtimeMs", "ctimeMs"] as const).some(
    (key) => now?.[key] !== stats?.[key],
  );
}

/** A rename would replace even a read-only file, and the superuser passes every access check. */
export function refuseUnwritable({ path, realPath, stats }: Snapshot): void {
  const refusal = (cause: string) =>
    new CliError("config-read-only", `${path} cannot be changed: ${cause}.`, {
      hint: "Make it writable, or edit it yourself: install --print shows the entry.",
    });
  if (stats && !(stats.mode & 0o200)) throw refusal("it is read-only");
  let folder = dirname(realPath);
  while (!fs.existsSync(folder) && folder !== dirname(folder)) folder = dirname(folder);
  for (const target of stats ? [realPath, folder] : [folder]) {
    try {
      fs.accessSync(target, fs.constants.W_OK);
    } catch (error) {
      throw refusal(`${causeOf(error)} (${target})`);
    }
  }
}

/** Creates a file that only its owner can read, has `finish` adjust it, and flushes it to disk. */
export function writeNewFile(path: string, data: Buffer | string, finish?: (fd: number) => void) {
  const fd = fs.openSync(path, "wx", PRIVATE_FILE);
  try {
    // Unlike one writeSync, this does not take a short write on a full disk for success.
    fs.writeFileSync(fd, data);
    finish?.(fd);
    fs.fsyncSync(fd);
  } finally {
    fs.closeSync(fd);
  }
}

/** Writes a file's next version beside it, with its owner, and gives the path to rename from. */
export function writeBeside(
  { realPath, stats }: Snapshot,
  bytes: Buffer | string,
  mode: number,
): string {
  const folder = dirname(realPath);
  const prefix = `.${basename(realPath)}.create-mcp-server-`;
  // Left by a run that was killed.
  for (const name of fs.readdirSync(folder)) {
    if (name.startsWith(prefix)) fs.rmSync(join(folder, name), { force: true });
  }
  const temporary = join(folder, `${prefix}${process.pid}.tmp`);
  try {
    writeNewFile(temporary, bytes, (fd) => {
      const made = fs.fstatSync(fd);
      const { uid, gid } = stats ?? made;
      if (made.uid !== uid || made.gid !== gid) fs.fchownSync(fd, uid, gid);
      if ((made.mode & 0o7777) !== (mode & 0o7777)) fs.fchmodSync(fd, mode & 0o7777);
    });
    return temporary;
  } catch (error) {
    fs.rmSync(temporary, { force: true });
    throw error;
  }
}

/**
 * Puts `bytes` in place of a locked file in one step, with its mode and owner, or with `newMode`.
 * Gives false, and changes nothing, if the file is no longer as in the snapshot.
 */
export async function replaceFile(old: Snapshot, bytes: Buffer, newMode: number): Promise<boolean> {
  const temporary = writeBeside(old, bytes, old.stats?.mode ?? newMode);
  try {
    for (let attempt = 1; !hasChanged(old); attempt++) {
      try {
        fs.renameSync(temporary, old.realPath);
        return true;
      } catch (error) {
        // On Windows, a virus scanner or an indexer holds a new file for a moment.
        if (attempt === 10 || !/^(EPERM|EACCES|EBUSY)$/.test(systemCodeOf(error) ?? ""))
          throw error;
        await delay(attempt * 20);
      }
    }
    return false;
  } finally {
    fs.rmSync(temporary, { force: true });
  }
}
