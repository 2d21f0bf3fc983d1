import { dirname } from "node:path";

/** From the nearest to the farthest. */
export function foldersAbove(dir: string): string[] {
  const parent = dirname(dir);
  return parent === dir ? [] : [parent, ...foldersAbove(parent)];
}
