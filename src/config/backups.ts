import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import { PRIVATE_FILE, PRIVATE_FOLDER, writeNewFile } from "../util/atomic-write.ts";
import type { Host } from "../util/host.ts";
import { inheritedOwner, inheritOwner, makeFolders } from "../util/owner.ts";
import { NAME } from "../util/self.ts";
import type { Snapshot } from "./snapshot.ts";

/** docs/config-safety.md describes this format. Every later release must read it. */
const FORMAT_VERSION = 1;
const KEPT_PER_FILE = 10;
const KEPT_IN_ALL = 200;
const BACKUP_FILE = /^(\d{15}-[0-9a-f]{16})\.(json|bak)$/;

/** Which entry a write was about. A `restore` keeps what it overwrote, but is not itself undone. */
export interface EntryChange {
  action: "add" | "replace" | "remove" | "restore";
  format: "json" | "toml";
  table: string[];
  name: string;
}

export interface Backup extends EntryChange {
  version: number;
  path: string;
  realPath: string;
  time: string;
  /** SHA-256 of the file before and after the write, or null where there was no file. */
  before: string | null;
  after: string | null;
  /** The path of the record and of the copy, less their extensions. Not stored. */
  stem: string;
}

export function digestOf(data: Buffer | string | undefined): string | null {
  return data === undefined ? null : createHash("sha256").update(data).digest("hex");
}

const fileKey = (realPath: string) => `-${digestOf(realPath)?.slice(0, 16)}`;

export const copyOf = (backup: Backup) => `${backup.stem}.bak`;

export function backupFolder({ platform, home, env }: Host): string {
  const given = platform === "win32" ? env.LOCALAPPDATA : env.XDG_STATE_HOME;
  const usual = { win32: "AppData/Local", darwin: "Library/Application Support" };
  const fallback = join(home, usual[platform as keyof typeof usual] ?? ".local/state");
  return join(given && isAbsolute(given) ? given : fallback, NAME, "backups");
}

/** Newest first. */
function stemsIn(folder: string): string[] {
  const names = existsSync(folder) ? readdirSync(folder) : [];
  const stems = new Set(names.flatMap((name) => name.match(BACKUP_FILE)?.[1] ?? []));
  return [...stems].sort().reverse();
}

/** Newest first, for one file or for all. */
export function listBackups(host: Host, realPath?: string): Backup[] {
  const folder = backupFolder(host);
  const key = realPath ? fileKey(realPath) : "";
  const stems = stemsIn(folder).filter((stem) => stem.endsWith(key));
  return stems.flatMap((stem) => readRecord(join(folder, stem)) ?? []);
}

function readRecord(stem: string): Backup | undefined {
  try {
    const record = JSON.parse(readFileSync(`${stem}.json`, "utf8"));
    return record.version === FORMAT_VERSION ? { ...record, stem } : undefined;
  } catch {
    // Cut short by a kill, before its config was touched.
    return undefined;
  }
}

export function saveBackup(
  host: Host,
  { path, realPath, bytes, stats }: Snapshot,
  after: Buffer | undefined,
  change: EntryChange,
): Backup {
  const folder = backupFolder(host);
  makeFolders(folder, PRIVATE_FOLDER);
  // Some people keep their whole home folder in Git.
  writeFileSync(join(folder, ".gitignore"), "*\n", { mode: PRIVATE_FILE });
  inheritOwner(join(folder, ".gitignore"));
  // In order even if the clock was set back.
  const serial = Math.max(Date.now(), Number.parseInt(stemsIn(folder)[0] ?? "0", 10) + 1);
  const stem = join(folder, String(serial).padStart(15, "0") + fileKey(realPath));
  const record = {
    version: FORMAT_VERSION,
    path,
    realPath,
    time: new Date().toISOString(),
    ...change,
    before: digestOf(bytes),
    after: digestOf(after),
  };
  try {
    // Under sudo, the copy is for whoever could read the original.
    const owner = inheritedOwner(stem) && stats;
    if (bytes) writeNewFile(`${stem}.bak`, bytes, { owner });
    writeNewFile(`${stem}.json`, `${JSON.stringify(record, null, 2)}\n`);
  } catch (error) {
    discardBackup(stem);
    throw error;
  }
  return { ...record, stem };
}

export function discardBackup(stem: string): void {
  for (const extension of [".json", ".bak"]) rmSync(stem + extension, { force: true });
}

export function pruneBackups(host: Host, realPath: string): void {
  const folder = backupFolder(host);
  const stems = stemsIn(folder);
  const key = fileKey(realPath);
  const surplus = stems.filter((stem) => stem.endsWith(key)).slice(KEPT_PER_FILE);
  const oldest = stems.filter((stem) => !surplus.includes(stem)).slice(KEPT_IN_ALL);
  for (const stem of [...surplus, ...oldest]) discardBackup(join(folder, stem));
}
