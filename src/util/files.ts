import {
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  rmdirSync,
  statSync,
} from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import type { Host } from "./host.ts";

/** A path as typed. A quoted `~` reaches us unexpanded, and nobody means a folder of that name. */
export function resolveTyped(path: string, host: Host): string {
  return resolve(
    host.cwd,
    path.replace(/^~(?=$|[\\/])/, () => host.home),
  );
}

/** A UTF-8 file's text, without a byte-order mark. */
export function readText(path: string): string {
  return new TextDecoder().decode(readFileSync(path));
}

export function isFile(path: string): boolean {
  return existsSync(path) && statSync(path).isFile();
}

/** Whether a path is that folder, or lies below it. No link is resolved. */
export function isWithin(path: string, folder: string): boolean {
  const fromFolder = relative(folder, path);
  return fromFolder.split(sep)[0] !== ".." && !isAbsolute(fromFolder);
}

/** Letter case counts, except on Windows. No link is resolved. */
export function isSamePath(one: string, other: string): boolean {
  return relative(one, other) === "";
}

/** The nearest `name` in `dir` or a folder above it. */
export function findUp(dir: string, name: string): string | undefined {
  const folder = folderWith(dir, [name]);
  return folder && join(folder, name);
}

/** The files below a folder, relative to it, with forward slashes. */
export function filesIn(folder: string): string[] {
  if (!existsSync(folder)) return [];
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)).replaceAll(sep, "/"));
}

/** The nearest folder, from `dir` upward, that holds any of `marks`. */
export function folderWith(dir: string, marks: string[]): string | undefined {
  if (marks.some((mark) => existsSync(join(dir, mark)))) return dir;
  return dirname(dir) === dir ? undefined : folderWith(dirname(dir), marks);
}

/** Where a path leads, even through a link whose target, or a folder, does not exist yet. */
export function realPathOf(path: string): string {
  const exists = statSync(path, { throwIfNoEntry: false }) !== undefined;
  if (exists || dirname(path) === path) return realpathSync.native(path);
  const folder = realPathOf(dirname(path));
  const isLink = lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? realPathOf(resolve(folder, readlinkSync(path))) : join(folder, basename(path));
}

export function removeIfEmpty(folder: string): void {
  if (existsSync(folder) && readdirSync(folder).length === 0) rmdirSync(folder);
}

export const WINDOWS_DEVICE = /^(con|prn|aux|nul|com\d|lpt\d)(\..*)?$/i;
