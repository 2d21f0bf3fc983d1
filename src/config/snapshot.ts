import * as fs from "node:fs";
import { dirname } from "node:path";
import { renameOver, stageFile } from "../util/atomic-write.ts";
import { CliError, causeOf } from "../util/errors.ts";
import { realPathOf } from "../util/files.ts";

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

/**
 * Puts `bytes` in place of a locked file in one step, with its mode and owner, or with `newMode`.
 * Gives false, and changes nothing, if the file is no longer as in the snapshot.
 */
export function replaceIfUnchanged(old: Snapshot, bytes: Buffer, newMode: number): boolean {
  const staged = stageFile(old, bytes, old.stats?.mode ?? newMode);
  try {
    return renameOver(staged.path, old.realPath, () => !hasChanged(old));
  } finally {
    staged.discard();
  }
}
