import {
  closeSync,
  fchmodSync,
  fchownSync,
  fstatSync,
  fsyncSync,
  openSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { CliError, systemCodeOf } from "./errors.ts";
import { realPathOf } from "./files.ts";
import { inheritedOwner, makeFolders, type Owner } from "./owner.ts";

export const PRIVATE_FILE = 0o600;
export const PRIVATE_FOLDER = 0o700;

const IN_USE = /^(EPERM|EACCES|EBUSY)$/;
const IN_USE_PATIENCE_MS = 5000;
const IN_USE_PAUSE_MS = 50;

/** Creates a file, private unless a `mode` is given, and flushes it to disk. */
export function writeNewFile(
  path: string,
  data: Buffer | string,
  { owner = inheritedOwner(path), mode = PRIVATE_FILE }: { owner?: Owner; mode?: number } = {},
): void {
  const fd = openSync(path, "wx", PRIVATE_FILE);
  try {
    // Unlike one writeSync, this does not take a short write on a full disk for success.
    writeFileSync(fd, data);
    const made = fstatSync(fd);
    const { uid, gid } = owner ?? made;
    if (made.uid !== uid || made.gid !== gid) fchownSync(fd, uid, gid);
    if ((made.mode & 0o7777) !== (mode & 0o7777)) fchmodSync(fd, mode & 0o7777);
    fsyncSync(fd);
  } finally {
    closeSync(fd);
  }
}

/**
 * Writes a file's next version, with its owner, ready to be renamed into place. It lies in a folder
 * that Git ignores, since it may hold secrets and a killed run leaves it behind.
 */
export function stageFile(
  { realPath, stats }: { realPath: string; stats?: Owner },
  bytes: Buffer | string,
  mode: number,
) {
  const prefix = `.${basename(realPath)}.create-mcp-server-`;
  removeAbandoned(dirname(realPath), prefix);
  const folder = join(dirname(realPath), `${prefix}${process.pid}.tmp`);
  const staged = {
    path: join(folder, "next"),
    discard: () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }),
  };
  try {
    makeFolders(folder);
    writeFileSync(join(folder, ".gitignore"), "*\n", { flag: "wx" });
    writeNewFile(staged.path, bytes, { owner: stats, mode });
    return staged;
  } catch (error) {
    staged.discard();
    throw error;
  }
}

function removeAbandoned(folder: string, prefix: string): void {
  for (const name of readdirSync(folder)) {
    if (!name.startsWith(prefix) || isOtherRun(Number.parseInt(name.slice(prefix.length), 10)))
      continue;
    rmSync(join(folder, name), { recursive: true, force: true });
  }
}

function isOtherRun(pid: number): boolean {
  try {
    return pid !== process.pid && process.kill(pid, 0);
  } catch (error) {
    return systemCodeOf(error) === "EPERM";
  }
}

export function replaceFile(path: string, text: string | Buffer, mode?: number): void {
  const realPath = realPathOf(path);
  const stats = statSync(realPath, { throwIfNoEntry: false });
  const staged = stageFile({ realPath, stats }, text, mode ?? stats?.mode ?? 0o644);
  try {
    renameOver(staged.path, realPath);
  } finally {
    staged.discard();
  }
}

/**
 * Renames a file over another. Windows refuses that while a virus scanner or an editor has either one
 * open, so there it tries for a few seconds. Gives false if `isWanted` does before an attempt.
 */
export function renameOver(from: string, to: string, isWanted = () => true): boolean {
  const deadline = Date.now() + IN_USE_PATIENCE_MS;
  while (isWanted()) {
    try {
      renameSync(from, to);
      return true;
    } catch (error) {
      if (process.platform !== "win32" || !IN_USE.test(systemCodeOf(error) ?? "")) throw error;
      if (Date.now() > deadline) throw inUse(to, error);
      // A blocking pause, since Ctrl-C must not be handled in the middle of a transaction.
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, IN_USE_PAUSE_MS);
    }
  }
  return false;
}

function inUse(path: string, cause: unknown): CliError {
  const message = `${path} cannot be replaced: another program has it open, or it is read-only.`;
  return new CliError("file-in-use", message, {
    cause,
    hint: "Close that program, then run this again.",
  });
}
