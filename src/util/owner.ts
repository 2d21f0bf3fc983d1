// Under sudo, a private file that root creates in a user's folder could not be read by that user.
import { existsSync, lchownSync, mkdirSync, type Stats, statSync } from "node:fs";
import { dirname } from "node:path";
import { systemCodeOf } from "./errors.ts";

export type Owner = Pick<Stats, "uid" | "gid">;

/** Who should own something new at this path, where that is not the user who runs us. */
export function inheritedOwner(path: string): Owner | undefined {
  if (process.geteuid?.() !== 0) return undefined;
  const folder = statSync(dirname(path));
  return folder.uid === 0 ? undefined : folder;
}

export function inheritOwner(path: string): void {
  const owner = inheritedOwner(path);
  if (owner) lchownSync(path, owner.uid, owner.gid);
}

/** Creates a folder and its missing parents, and gives those that it created, outermost first. */
export function makeFolders(path: string, mode?: number): string[] {
  if (existsSync(path) || dirname(path) === path) return [];
  const parents = makeFolders(dirname(path), mode);
  try {
    mkdirSync(path, { mode });
  } catch (error) {
    // Another run made it first.
    if (systemCodeOf(error) === "EEXIST") return parents;
    throw error;
  }
  inheritOwner(path);
  return [...parents, path];
}
