import * as fs from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { CliError, messageOf, systemCodeOf } from "../errors.ts";
import { inheritedOwner, makeFolders, type Owner } from "./owner.ts";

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

/** Creates a file, private unless a `mode` is given, and flushes it to disk. */
export function writeNewFile(
  path: string,
  data: Buffer | string,
  { owner = inheritedOwner(path), mode = PRIVATE_FILE }: { owner?: Owner; mode?: number } = {},
): void {
  const fd = fs.openSync(path, "wx", PRIVATE_FILE);
  try {
    // Unlike one writeSync, this does not take a short write on a full disk for success.
    fs.writeFileSync(fd, data);
    const made = fs.fstatSync(fd);
    const { uid, gid } = owner ?? made;
    if (made.uid !== uid || made.gid !== gid) fs.fchownSync(fd, uid, gid);
    if ((made.mode & 0o7777) !== (mode & 0o7777)) fs.fchmodSync(fd, mode & 0o7777);
    fs.fsyncSync(fd);
  } finally {
    fs.closeSync(fd);
  }
}

/**
 * Writes a file's next version, with its owner, ready to be renamed into place. It lies in a folder
 * that Git ignores, since it may hold secrets and a killed run leaves it behind.
 */
export function stageFile({ realPath, stats }: Snapshot, bytes: Buffer | string, mode: number) {
  const prefix = `.${basename(realPath)}.create-mcp-server-`;
  removeAbandoned(dirname(realPath), prefix);
  const folder = join(dirname(realPath), `${prefix}${process.pid}.tmp`);
  const staged = {
    path: join(folder, "next"),
    discard: () => fs.rmSync(folder, { recursive: true, force: true }),
  };
  try {
    makeFolders(folder);
    fs.writeFileSync(join(folder, ".gitignore"), "*\n", { flag: "wx" });
    writeNewFile(staged.path, bytes, { owner: stats, mode });
    return staged;
  } catch (error) {
    staged.discard();
    throw error;
  }
}

function removeAbandoned(folder: string, prefix: string): void {
  for (const name of fs.readdirSync(folder)) {
    if (!name.startsWith(prefix) || isOtherRun(Number.parseInt(name.slice(prefix.length), 10)))
      continue;
    fs.rmSync(join(folder, name), { recursive: true, force: true });
  }
}

function isOtherRun(pid: number): boolean {
  try {
    return pid !== process.pid && process.kill(pid, 0);
  } catch (error) {
    return systemCodeOf(error) === "EPERM";
  }
}

/**
 * Puts `bytes` in place of a locked file in one step, with its mode and owner, or with `newMode`.
 * Gives false, and changes nothing, if the file is no longer as in the snapshot.
 */
export async function replaceFile(old: Snapshot, bytes: Buffer, newMode: number): Promise<boolean> {
  const staged = stageFile(old, bytes, old.stats?.mode ?? newMode);
  try {
    for (let attempt = 1; !hasChanged(old); attempt++) {
      try {
        fs.renameSync(staged.path, old.realPath);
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
    staged.discard();
  }
}
